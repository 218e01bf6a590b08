#ifndef SERVER_PLUGINS_PLUGIN_JURY_H_
#define SERVER_PLUGINS_PLUGIN_JURY_H_

#include <memory>

#include "server/plugins/host.h"
#include "server/sandbox/runner.h"
#include "server/task/jury.h"

namespace assay {

// The jury of a task whose code is a plugin. `runner` runs the programs that it talks with.
std::shared_ptr<Jury> MakePluginJury(std::unique_ptr<PluginHost> host, Runner& runner);

}  // namespace assay

#endif  // SERVER_PLUGINS_PLUGIN_JURY_H_
