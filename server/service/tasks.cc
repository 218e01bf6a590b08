#include "server/service/tasks.h"

#include <string_view>
#include <vector>

#include "server/judging/judge_program.h"
#include "server/judging/time_limit.h"
#include "server/text/escape.h"

namespace assay {

absl::StatusOr<TaskPtr> FindProblem(const ServiceParts& parts, const Caller& caller,
                                    const std::string& id, const StopToken& stop) {
  absl::StatusOr<TaskPtr> task = parts.catalog.Find(id, stop);
  if (caller.is_trusted() || id.empty() || absl::IsUnavailable(task.status())) return task;
  const bool is_unknown = task.ok() ? (*task)->description.hidden()
                                    : absl::IsNotFound(task.status()) || parts.catalog.IsHidden(id);
  if (!is_unknown) return task;
  // The catalog's own message suggests other ids.
  return absl::NotFoundError("unknown problem " + Quote(id));
}

absl::StatusOr<TaskPtr> PinDefinition(const ServiceParts& parts, const DefinitionPackage& package,
                                      const StopToken& stop) {
  return parts.revisions.PinDefinition(
      package.revision(),
      [&](const Path& folder) { return WriteDefinition(parts, package, folder, stop); },
      [&](const Task& task) { return CheckReadyToJudge(parts, task, stop); }, stop);
}

absl::Status WriteDefinition(const ServiceParts& parts, const DefinitionPackage& package,
                             const Path& folder, const StopToken& stop) {
  return package.Write(
      folder, [&](std::string_view name) { return parts.uploads.Find(name); }, stop);
}

absl::Status CheckReadyToJudge(const ServiceParts& parts, const Task& task, const StopToken& stop) {
  // A worker may have a language that this host lacks.
  const auto needed_for_verdicts = [&](const absl::Status& status) {
    return IsFault(Fault::kHostSetup, status) && !parts.judges_alone ? absl::OkStatus() : status;
  };
  for (const Code& code : task.programs.Deciding()) {
    RETURN_IF_ERROR(needed_for_verdicts(CompileAll(task, {&code, 1}, parts.host, stop)));
  }
  RETURN_IF_ERROR(CheckHarnesses(task, parts.host, stop).status());
  for (const std::vector<Code>* programs : {&task.programs.validators, &task.programs.generators}) {
    for (const Code& code : *programs) {
      if (code.is_optional) continue;
      const absl::Status compiled = CompileAll(task, {&code, 1}, parts.host, stop);
      if (!IsFault(Fault::kHostSetup, compiled)) RETURN_IF_ERROR(compiled);
    }
  }
  return needed_for_verdicts(LimitsOf(task, parts.host, stop).status());
}

}  // namespace assay
