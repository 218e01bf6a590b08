#ifndef SERVER_FORMATS_ARCHIVE_H_
#define SERVER_FORMATS_ARCHIVE_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "server/os/file.h"
#include "server/os/stop_token.h"

namespace assay {

inline constexpr int64_t kMaxUnzippedBytes = 8192 * kMiB;

// Unpacks a zip file into an empty folder, and writes nothing outside it. What is damaged, or over
// `max_bytes` or the limits of PackageFiles, is INVALID_ARGUMENT.
absl::Status Unzip(const Path& zip, const Path& folder, const StopToken& stop,
                   int64_t max_bytes = kMaxUnzippedBytes);

// The same in memory, by path. A folder's path ends in "/". It refuses links.
absl::StatusOr<std::map<std::string, std::string>> UnzipInMemory(std::string_view zip,
                                                                 int64_t max_bytes,
                                                                 int max_entries);

// Packs a folder's regular files into a new zip file, without compressing them.
absl::Status Zip(const Path& folder, const Path& zip, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_FORMATS_ARCHIVE_H_
