// Recognises problem packages, and loads them.

#ifndef SERVER_PROBLEMS_PACKAGE_LOAD_H_
#define SERVER_PROBLEMS_PACKAGE_LOAD_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/languages/toolchains.h"
#include "server/problems/problem.h"

namespace assay {

struct PackageOptions {
  // Where the symbolic links of a package folder may lead.
  std::vector<Path> link_roots;
  // For packages that lack one. By default it is looked for in the folders above them.
  Path testlib;
};

enum class Format { kKattis, kPolygon, kTestcaseAc, kZip };

// By its name or its files' names. Empty if it is no package.
std::optional<Format> FormatOf(const Path& path);

std::string PackageId(const Path& path, Format format);

// A value that changes whenever anything in the package does.
std::string PackageStamp(const Path& path);

// The testlib.h for a package that has none of its own. May be empty.
Path TestlibFor(const Path& package, const PackageOptions& options);

// Runs nothing. A fault of the package is FAILED_PRECONDITION.
absl::StatusOr<std::shared_ptr<Problem>> LoadPackage(std::string_view id, const Path& path,
                                                     const PackageOptions& options,
                                                     Toolchains& toolchains, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_LOAD_H_
