#ifndef SERVER_FORMATS_READ_PACKAGE_H_
#define SERVER_FORMATS_READ_PACKAGE_H_

#include <string_view>
#include <vector>

#include "server/cache/folder_cache.h"
#include "server/os/file.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"

namespace assay {

struct PackageOptions {
  // Where the symbolic links of a package folder may lead.
  std::vector<Path> link_roots;
  // For packages that lack one. By default it is looked for in the folders above them.
  Path testlib;
};

// Reads a package in any format, as a folder or a zip file. It runs nothing, so the task has no
// jury yet. A broken package is FAILED_PRECONDITION, and the problem's fault.
absl::StatusOr<Task> ReadPackage(std::string_view id, const Path& path,
                                 const PackageOptions& options, FolderCache& cache,
                                 const StopToken& stop);

// The testlib.h for a package that has none of its own. May be empty.
Path TestlibFor(const Path& package, const PackageOptions& options);

}  // namespace assay

#endif  // SERVER_FORMATS_READ_PACKAGE_H_
