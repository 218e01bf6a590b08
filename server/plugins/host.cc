#include "server/plugins/host.h"

#include <algorithm>
#include <utility>

#include "server/os/host.h"
#include "server/text/escape.h"
#include "server/wire/time.h"

namespace assay {

PluginHost::PluginHost(PluginFile file, const PluginLimits& limits)
    : file_(std::move(file)),
      limits_(limits),
      processes_(std::max(2, CoreCount()), [this] { return Start({}); }) {}

void PluginHost::RaiseLimitsFor(const v1::Limits& problem) {
  limits_.deadline = std::max(limits_.deadline, 2 * FromProto(problem.cpu_time()));
  limits_.memory_bytes = std::max(limits_.memory_bytes, 2 * problem.memory_bytes());
}

absl::StatusOr<v1::SolverResponse> PluginHost::Call(v1::SolverRequest& request,
                                                    const StopToken& stop) {
  return Checked(request, CallReadyProcess(request, stop));
}

absl::StatusOr<PluginHost::Interacted> PluginHost::Interact(v1::SolverRequest& request,
                                                            ProgramLink link,
                                                            const StopToken& stop) const {
  auto started = Start({link.from_program.get(), link.to_program.get()});
  RETURN_IF_ERROR(Blame(started.status()));
  std::unique_ptr<PluginProcess> process = *std::move(started);
  link.to_program.Close();  // The program's input ends when the plugin closes its copy.
  v1::SolverRequest describe;
  describe.mutable_describe();
  RETURN_IF_ERROR(Checked(describe, process->Call(describe, limits_, stop)).status());
  const SchedulerTimes before = SchedulerTimesOfTree(process->pid());
  link.start_program();

  PluginLimits limits = limits_;
  limits.deadline += link.wall_time;
  ASSIGN_OR_RETURN(v1::SolverResponse response,
                   Checked(request, process->Call(request, limits, stop)));
  const SchedulerTimes after = SchedulerTimesOfTree(process->pid());
  return Interacted{
      .response = std::move(response),
      .process = std::move(process),
      .times = {.ran = after.ran - before.ran, .waited = after.waited - before.waited}};
}

absl::Status PluginHost::Blame(const absl::Status& fault) const {
  return BlameProblem(absl::StrCat("the plugin of ", id(), " failed"), fault);
}

absl::StatusOr<std::unique_ptr<PluginProcess>> PluginHost::Start(
    const std::vector<int>& extra) const {
  auto process = PluginProcess::Start(file_.path, extra);
  // Its answers would be recorded under the old file's revision.
  if (FileStamp(file_.path) != file_.stamp) return absl::AbortedError("its file has changed");
  if (process.ok() || AsksForRetry(process.status())) return process;
  // It may lack its interpreter, or be built for another machine.
  return WithFault(Fault::kHostSetup, process.status());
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
    absl::StatusOr<v1::SolverResponse> response = process->Call(request, limits_, stop);
    if (!response.ok()) process.Discard();
    return response;
  }
}

absl::StatusOr<v1::SolverResponse> PluginHost::Checked(
    const v1::SolverRequest& request, absl::StatusOr<v1::SolverResponse> response) const {
  if (!response.ok()) {
    const auto& kind = *v1::SolverRequest::descriptor()->FindFieldByNumber(request.request_case());
    return Blame(InContext(absl::StrCat("asked to ", kind.name()), response.status()));
  }
  if (response->has_failure()) return Blame(ProblemError(Printable(response->failure())));
  // Both messages number their alternatives alike.
  if (static_cast<int>(response->response_case()) != static_cast<int>(request.request_case())) {
    return Blame(ProblemError("it answered another kind of request"));
  }
  return response;
}

}  // namespace assay
