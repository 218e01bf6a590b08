#include "server/db/file_store.h"

#include <fcntl.h>

namespace assay {

absl::StatusOr<Fd> FileStore::CreateUnnamed() const {
  RETURN_IF_ERROR(MakeFolder(data_folder_ / kUploads));
  return OpenFile(data_folder_ / kUploads, O_TMPFILE | O_RDWR);
}

Path PathOf(const Fd& file) { return absl::StrCat("/proc/self/fd/", file.get()); }

}  // namespace assay
