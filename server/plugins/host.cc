#include "server/plugins/host.h"

#include <algorithm>

#include "server/os/host.h"
#include "server/text/escape.h"

namespace assay {

PluginHost::PluginHost(std::string_view id, const Path& executable, const PluginLimits& limits)
    : id_(id),
      processes_(std::max(2, CoreCount()), [executable, limits, stamp = FileStamp(executable)] {
        auto process = PluginProcess::Start(executable, limits);
        // Its answers would be recorded under the old file's revision.
        if (FileStamp(executable) != stamp) process = absl::AbortedError("its file has changed");
        if (process.ok() || AsksForRetry(process.status())) return process;
        // It may lack its interpreter, or be built for another machine.
        process = WithFault(Fault::kHostSetup, process.status());
        return process;
      }) {}

absl::StatusOr<v1::SolverResponse> PluginHost::Call(v1::SolverRequest& request,
                                                    const StopToken& stop) {
  absl::StatusOr<v1::SolverResponse> response = CallReadyProcess(request, stop);
  if (!response.ok()) return Blame(response.status());
  if (response->has_failure()) return Blame(ProblemError(Printable(response->failure())));
  // Both messages number their alternatives alike.
  if (static_cast<int>(response->response_case()) != static_cast<int>(request.request_case())) {
    return Blame(ProblemError("it answered another kind of request"));
  }
  return response;
}

absl::Status PluginHost::Blame(const absl::Status& fault) const {
  return BlameProblem(absl::StrCat("the plugin of ", id_, " failed"), fault);
}

absl::StatusOr<v1::SolverResponse> PluginHost::CallReadyProcess(v1::SolverRequest& request,
                                                                const StopToken& stop) {
  while (true) {
    RETURN_IF_ERROR(stop.Check());
    ASSIGN_OR_RETURN(Pool<PluginProcess>::Lease process, processes_.Acquire(stop));
    if (!process->Ready()) {
      process.Discard();
      continue;
    }
    absl::StatusOr<v1::SolverResponse> response = process->Call(request, stop);
    if (!response.ok()) process.Discard();
    return response;
  }
}

}  // namespace assay
