// Files named on the command line, where "-" is stdin.

#ifndef SERVER_CLI_FILES_H_
#define SERVER_CLI_FILES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/cli/session.h"
#include "server/os/temp_folder.h"
#include "server/status/status.h"
#include "server/text/content.h"

namespace assay {

absl::Status CheckStdinUsedOnce(const std::string& first, const std::string& second);

// Reports an unreadable file as the user's mistake.
absl::StatusOr<Content> FileArgument(const std::string& argument);

// For a file that must fit into a message.
absl::StatusOr<std::string> ReadArgument(const std::string& argument);

// For --out, which overwrites nothing. An empty path passes.
absl::Status RequireEmptyFolder(const Path& folder);

bool IsFolderOrZip(const std::string& argument);

// Into a folder for temporary files.
absl::StatusOr<TempFolder> UnzipArgument(const Path& zip, int64_t max_bytes);

// A file of any size, ready for a request.
struct Attachment {
  std::string bytes;
  // Set instead if the file had to be uploaded.
  std::optional<std::string> upload;
};
inline constexpr int64_t kLargestInlineFile = 3 * kMiB;
absl::StatusOr<Attachment> Attach(Session& session, const std::string& argument,
                                  int64_t largest_inline = kLargestInlineFile);

template <typename Request>
absl::Status AttachOutput(Session& session, const std::string& argument, Request& request) {
  ASSIGN_OR_RETURN(Attachment output, Attach(session, argument));
  request.set_output(std::move(output.bytes));
  if (output.upload) request.set_output_upload(*output.upload);
  return absl::OkStatus();
}

}  // namespace assay

#endif  // SERVER_CLI_FILES_H_
