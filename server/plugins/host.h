#ifndef SERVER_PLUGINS_HOST_H_
#define SERVER_PLUGINS_HOST_H_

#include <memory>
#include <string>
#include <vector>

#include "assay/v1/solver.pb.h"
#include "server/os/pool.h"
#include "server/plugins/process.h"
#include "server/sandbox/runner.h"

namespace assay {

struct PluginFile {
  std::string id;
  Path path;
  // The file's stamp when its revision was computed.
  std::string stamp;
};

// The processes of one plugin: started when needed, one a core, and replaced when they fail.
// Thread-safe.
class PluginHost {
 public:
  PluginHost(PluginFile file, const PluginLimits& limits);

  // Leaves the reference twice what a contestant gets. For before the host is shared.
  void RaiseLimitsFor(const v1::Limits& problem);

  // A reply of another kind than the request is an error.
  absl::StatusOr<v1::SolverResponse> Call(v1::SolverRequest& request, const StopToken& stop);

  struct Interacted {
    v1::SolverResponse response;
    // It has the pipes open, unless it has closed them itself.
    std::unique_ptr<PluginProcess> process;
    // Since the program's start.
    SchedulerTimes times;
  };

  // The same in a new process, which gets the two pipes, and the program's time more to reply in.
  absl::StatusOr<Interacted> Interact(v1::SolverRequest& request, ProgramLink link,
                                      const StopToken& stop) const;

  // Another host of the same plugin, with no process yet.
  std::unique_ptr<PluginHost> Restarted() const {
    return std::make_unique<PluginHost>(file_, limits_);
  }

  const std::string& id() const { return file_.id; }

  // Reports something that the plugin did wrong.
  absl::Status Blame(const absl::Status& fault) const;

  void StopIdle(absl::Duration age) { processes_.DropIdle(age); }

 private:
  absl::StatusOr<std::unique_ptr<PluginProcess>> Start(const std::vector<int>& extra) const;
  absl::StatusOr<v1::SolverResponse> CallReadyProcess(v1::SolverRequest& request,
                                                      const StopToken& stop);
  absl::StatusOr<v1::SolverResponse> Checked(const v1::SolverRequest& request,
                                             absl::StatusOr<v1::SolverResponse> response) const;

  const PluginFile file_;
  PluginLimits limits_;
  Pool<PluginProcess> processes_;
};

}  // namespace assay

#endif  // SERVER_PLUGINS_HOST_H_
