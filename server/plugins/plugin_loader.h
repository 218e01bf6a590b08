#ifndef SERVER_PLUGINS_PLUGIN_LOADER_H_
#define SERVER_PLUGINS_PLUGIN_LOADER_H_

#include <memory>

#include "server/plugins/limits.h"
#include "server/sandbox/runner.h"
#include "server/task/loader.h"

namespace assay {

// Loads plugins, by starting each and asking it what it is. `runner` must outlive the tasks.
std::unique_ptr<TaskLoader> MakePluginLoader(const PluginLimits& limits, Runner& runner);

}  // namespace assay

#endif  // SERVER_PLUGINS_PLUGIN_LOADER_H_
