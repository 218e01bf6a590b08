#include "server/store/uploads.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

constexpr std::string_view kNamePrefix = "uploads/";
constexpr std::string_view kCannotStore = "cannot store the upload";

absl::StatusOr<Fd> CreateUnnamed(const Path& folder) {
  RETURN_IF_ERROR(MakeFolder(folder));
  return OpenFile(folder, O_TMPFILE | O_WRONLY);
}

absl::Status Publish(const Fd& unnamed, const Path& path) {
  RETURN_IF_ERROR(Sync(unnamed));
  const std::string self = absl::StrCat("/proc/self/fd/", unnamed.get());
  if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0 &&
      errno != EEXIST) {
    return absl::ErrnoToStatus(errno, path.native());
  }
  // The folder itself may be new too.
  RETURN_IF_ERROR(SyncPath(path.parent_path()));
  return SyncPath(path.parent_path().parent_path());
}

}  // namespace

absl::StatusOr<v1::Upload> Uploads::Create(Source& source) const {
  ASSIGN_OR_RETURN(const Fd file, JudgeFailure(kCannotStore, CreateUnnamed(folder_)));
  v1::Upload upload;
  Sha256 hash;
  while (true) {
    ASSIGN_OR_RETURN(const std::string_view chunk, source.Next());
    if (chunk.empty()) break;
    upload.set_size_bytes(upload.size_bytes() + std::ssize(chunk));
    if (upload.size_bytes() > max_bytes_) {
      return absl::InvalidArgumentError(
          absl::StrCat("the upload is larger than the limit of ", max_bytes_ / kMiB, " MiB"));
    }
    hash.Add(chunk);
    RETURN_IF_ERROR(JudgeFailure(kCannotStore, WriteAll(file.get(), chunk)));
  }
  const std::string digest = hash.Finish();
  RETURN_IF_ERROR(JudgeFailure(kCannotStore, Publish(file, folder_ / digest)));
  upload.set_name(absl::StrCat(kNamePrefix, digest));
  return upload;
}

absl::StatusOr<Content> Uploads::Find(std::string_view name) const {
  std::string_view digest = name;
  if (!absl::ConsumePrefix(&digest, kNamePrefix) ||
      !std::ranges::all_of(digest, absl::ascii_isxdigit)) {
    return absl::InvalidArgumentError(Quote(name) + " is not a name that CreateUpload returns");
  }
  if (!IsFile(folder_ / digest)) return absl::NotFoundError("there is no upload " + Quote(name));
  return Content::File(folder_ / digest);
}

}  // namespace assay
