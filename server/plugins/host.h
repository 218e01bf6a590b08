#ifndef SERVER_PLUGINS_HOST_H_
#define SERVER_PLUGINS_HOST_H_

#include <string>
#include <string_view>

#include "assay/v1/solver.pb.h"
#include "server/os/pool.h"
#include "server/plugins/process.h"

namespace assay {

// The processes of one plugin: started when needed, one a core, and replaced when they fail.
// Thread-safe.
class PluginHost {
 public:
  PluginHost(std::string_view id, const Path& executable, const PluginLimits& limits);

  // A reply of another kind than the request is an error.
  absl::StatusOr<v1::SolverResponse> Call(v1::SolverRequest& request, const StopToken& stop);

  const std::string& id() const { return id_; }

  // Reports something that the plugin did wrong.
  absl::Status Blame(const absl::Status& fault) const;

  void StopIdle(absl::Duration age) { processes_.DropIdle(age); }

 private:
  absl::StatusOr<v1::SolverResponse> CallReadyProcess(v1::SolverRequest& request,
                                                      const StopToken& stop);

  const std::string id_;
  Pool<PluginProcess> processes_;
};

}  // namespace assay

#endif  // SERVER_PLUGINS_HOST_H_
