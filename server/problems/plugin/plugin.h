#ifndef SERVER_PROBLEMS_PLUGIN_PLUGIN_H_
#define SERVER_PROBLEMS_PLUGIN_PLUGIN_H_

#include <memory>
#include <string_view>

#include "server/problems/plugin/limits.h"
#include "server/problems/problem.h"

namespace assay {

// Whether `path` is meant as a plugin. A script that lacks its execute permission is, so that the
// mistake gets reported.
bool IsPlugin(const Path& path);

// Starts the plugin and asks it what it is.
absl::StatusOr<std::shared_ptr<Problem>> LoadPlugin(std::string_view id, const Path& executable,
                                                    const PluginLimits& limits,
                                                    const StopToken& stop);

}  // namespace assay

#endif  // SERVER_PROBLEMS_PLUGIN_PLUGIN_H_
