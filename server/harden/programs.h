#ifndef SERVER_HARDEN_PROGRAMS_H_
#define SERVER_HARDEN_PROGRAMS_H_

#include <vector>

#include "assay/v1/problem_service.pb.h"
#include "assay/worker/v1/errand.pb.h"
#include "server/harden/subject.h"

namespace assay {

// Compiles the task's solutions and the candidates, each source once, and runs them on the tests.
// Returns those that pass. The others get their row in `report`.
absl::StatusOr<std::vector<Subject>> PreparePrograms(const HardenJob& job,
                                                     const worker::v1::Errand::Harden& request,
                                                     v1::Hardening& report);

// A plugin's reference as a program that passes the tests, if it can be had. Its name is that of
// the file which the setter wrote.
absl::StatusOr<std::optional<Subject>> PreparePluginReference(const HardenJob& job);

// Compiles `subject.source`, and sets its runner and its time limit. A compile error is
// INVALID_ARGUMENT.
absl::Status CompileSubject(const HardenJob& job, Subject& subject);

}  // namespace assay

#endif  // SERVER_HARDEN_PROGRAMS_H_
