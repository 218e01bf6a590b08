// From what a request says of its problem to a task.

#ifndef SERVER_SERVICE_TASKS_H_
#define SERVER_SERVICE_TASKS_H_

#include <string>

#include "server/formats/definition/definition_package.h"
#include "server/service/caller.h"
#include "server/service/parts.h"

namespace assay {

// For one who is not trusted, a hidden problem is as unknown as any other.
absl::StatusOr<TaskPtr> FindProblem(const ServiceParts& parts, const Caller& caller,
                                    const std::string& id, const StopToken& stop);

// Stores the definition if it is new, so that any worker finds it.
absl::StatusOr<TaskPtr> PinDefinition(const ServiceParts& parts, const DefinitionPackage& package,
                                      const StopToken& stop);

absl::Status WriteDefinition(const ServiceParts& parts, const DefinitionPackage& package,
                             const Path& folder, const StopToken& stop);

// Compiles the jury's programs and settles the limits.
absl::Status CheckReadyToJudge(const ServiceParts& parts, const Task& task, const StopToken& stop);

}  // namespace assay

#endif  // SERVER_SERVICE_TASKS_H_
