#include "server/records/uploads.h"

#include <algorithm>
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

constexpr std::string_view kUploadPrefix = "uploads/";
constexpr std::string_view kCannotStore = "cannot store the upload";

}  // namespace

absl::StatusOr<v1::Upload> Uploads::Create(Source& source) const {
  ASSIGN_OR_RETURN(const Fd file, BlameHost(kCannotStore, files_.CreateUnnamed()));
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
    RETURN_IF_ERROR(BlameHost(kCannotStore, WriteAll(file.get(), chunk)));
  }
  const std::string digest = hash.Finish();
  RETURN_IF_ERROR(BlameHost(kCannotStore, files_.PutUpload(file, digest)));
  upload.set_name(absl::StrCat(kUploadPrefix, digest));
  return upload;
}

absl::StatusOr<Content> Uploads::Find(std::string_view name) const {
  std::string_view hash = name;
  if (!absl::ConsumePrefix(&hash, kUploadPrefix) ||
      !std::ranges::all_of(hash, absl::ascii_isxdigit)) {
    return absl::InvalidArgumentError(Quote(name) + " is not a name that CreateUpload returns");
  }
  absl::StatusOr<Content> found = files_.FindUpload(hash);
  if (absl::IsNotFound(found.status()))
    return absl::NotFoundError("there is no upload " + Quote(name));
  return found;
}

}  // namespace assay
