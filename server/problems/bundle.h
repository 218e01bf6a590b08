// A problem as a set of files, from which another machine loads the same revision.

#ifndef SERVER_PROBLEMS_BUNDLE_H_
#define SERVER_PROBLEMS_BUNDLE_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/languages/toolchains.h"
#include "server/os/file.h"
#include "server/problems/package/load.h"
#include "server/problems/plugin/limits.h"
#include "server/problems/problem.h"

namespace assay {

// From a name in the bundle to the file on this machine.
using Bundle = std::map<std::string, Path>;

// For the plugin or package at `path`, with the tests in `added_tests`.
absl::StatusOr<Bundle> ListBundle(const Path& path, const Path& added_tests,
                                  const PackageOptions& options);

// Completes a folder that has a bundle's files.
absl::Status ArrangeBundle(const Path& folder);

absl::StatusOr<std::shared_ptr<Problem>> LoadBundle(std::string_view id, const Path& folder,
                                                    const PluginLimits& limits,
                                                    Toolchains& toolchains, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_PROBLEMS_BUNDLE_H_
