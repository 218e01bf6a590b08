#include "server/cli/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <string_view>
#include <system_error>
#include <utility>

#include "assay/v1/grader_service.pb.h"
#include "server/formats/archive.h"
#include "server/formats/recognise.h"
#include "server/os/file.h"
#include "server/service/limits.h"

namespace assay {
namespace {

// With an inline file beside it, it leaves room in a message for the other fields.
constexpr size_t kLargestInput = kMaxMessageBytes - (4 * kMiB);

}  // namespace

absl::Status CheckStdinUsedOnce(const std::string& first, const std::string& second) {
  if (first != "-" || second != "-") return absl::OkStatus();
  return absl::InvalidArgumentError("only one of the files can be stdin");
}

absl::StatusOr<Content> FileArgument(const std::string& argument) {
  if (argument == "-") return Content::Descriptor(STDIN_FILENO, "stdin");
  int error = access(argument.c_str(), R_OK) == 0 ? 0 : errno;
  if (IsFolder(argument)) error = EISDIR;
  if (error == 0) return Content::File(argument);
  return absl::InvalidArgumentError(SystemError(error, argument).message());
}

absl::StatusOr<std::string> ReadArgument(const std::string& argument) {
  ASSIGN_OR_RETURN(const Content file, FileArgument(argument));
  return InContext(argument, file.Read(kLargestInput));
}

absl::Status RequireEmptyFolder(const Path& folder) {
  if (folder.empty() || (!IsFile(folder) && EntriesOf(folder).empty())) return absl::OkStatus();
  return absl::InvalidArgumentError(folder.native() + " is not an empty folder");
}

bool IsFolderOrZip(const std::string& argument) {
  return IsFolder(argument) || (IsFile(argument) && FormatOf(argument) == Format::kZip);
}

absl::StatusOr<TempFolder> UnzipArgument(const Path& zip, int64_t max_bytes) {
  ASSIGN_OR_RETURN(TempFolder unpacked, TempFolder::Create());
  RETURN_IF_ERROR(Unzip(zip, unpacked.path(), {}, max_bytes));
  return unpacked;
}

absl::StatusOr<Attachment> Attach(Session& session, const std::string& argument,
                                  int64_t largest_inline) {
  ASSIGN_OR_RETURN(const Content file, FileArgument(argument));
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, file.Open());
  std::string start;
  while (std::ssize(start) <= largest_inline) {
    ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
    if (chunk.empty()) return Attachment{.bytes = std::move(start)};
    start += chunk;
  }

  v1::CreateUploadRequest request;
  const auto fill = [&]() -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const std::string_view chunk, source->Next());
    request.set_chunk(std::exchange(start, "").append(chunk));
    return !request.chunk().empty();
  };
  ASSIGN_OR_RETURN(const Client* client, session.Connect());
  ASSIGN_OR_RETURN(const v1::Upload upload,
                   InContext(argument, client->Send<v1::Upload>(request, fill)));
  return Attachment{.upload = upload.name()};
}

}  // namespace assay
