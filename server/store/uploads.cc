#include "server/store/uploads.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "server/status/status.h"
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

Path PathOf(const Fd& unnamed) { return absl::StrCat("/proc/self/fd/", unnamed.get()); }

void Touch(const Path& file) { utimensat(AT_FDCWD, file.c_str(), nullptr, 0); }

absl::Status Publish(const Fd& unnamed, const Path& path) {
  RETURN_IF_ERROR(Sync(unnamed));
  if (linkat(AT_FDCWD, PathOf(unnamed).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0 &&
      errno != EEXIST) {
    return absl::ErrnoToStatus(errno, path.native());
  }
  Touch(path);
  // The folder itself may be new too.
  RETURN_IF_ERROR(SyncPath(path.parent_path()));
  return SyncPath(path.parent_path().parent_path());
}

}  // namespace

absl::StatusOr<v1::Upload> Uploads::Create(Source& source) const {
  ASSIGN_OR_RETURN(const Fd file, JudgeFailure(kCannotStore, CreateUnnamed(folder())));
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
  RETURN_IF_ERROR(store_.is_shared()
                      ? store_.shared_files().Put(SharedFiles::Kind::kUpload, PathOf(file)).status()
                      : JudgeFailure(kCannotStore, Publish(file, folder() / digest)));
  upload.set_name(absl::StrCat(kNamePrefix, digest));
  return upload;
}

absl::StatusOr<Content> Uploads::Find(std::string_view name) const {
  std::string_view hash = name;
  if (!absl::ConsumePrefix(&hash, kNamePrefix) ||
      !std::ranges::all_of(hash, absl::ascii_isxdigit)) {
    return absl::InvalidArgumentError(Quote(name) + " is not a name that CreateUpload returns");
  }
  absl::StatusOr<Content> found = store_.is_shared() ? Fetch(hash) : FindHere(hash);
  if (absl::IsNotFound(found.status()))
    return absl::NotFoundError("there is no upload " + Quote(name));
  return found;
}

absl::StatusOr<Content> Uploads::FindHere(std::string_view hash) const {
  if (!IsFile(folder() / hash)) return absl::NotFoundError(hash);
  Touch(folder() / hash);
  return Content::File(folder() / hash);
}

absl::StatusOr<Content> Uploads::Fetch(std::string_view hash) const {
  RETURN_IF_ERROR(store_.shared_files().TouchUpload(hash));
  // Without a name, the copy goes when it is closed, even if this process is killed.
  ASSIGN_OR_RETURN(Fd copy, JudgeFailure("cannot fetch the upload", CreateUnnamed(folder())));
  const Path path = PathOf(copy);
  RETURN_IF_ERROR(store_.shared_files().Fetch(SharedFiles::Kind::kUpload, hash, path));
  return Content::File(path, std::make_shared<Fd>(std::move(copy)));
}

}  // namespace assay
