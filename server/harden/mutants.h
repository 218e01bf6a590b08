#ifndef SERVER_HARDEN_MUTANTS_H_
#define SERVER_HARDEN_MUTANTS_H_

#include <functional>
#include <span>
#include <vector>

#include "absl/time/time.h"
#include "assay/v1/problem_service.pb.h"
#include "server/harden/subject.h"

namespace assay {

// Compiles mutants of a few of the right `programs` until `deadline`, and runs them on the
// problem's tests. Returns those that pass, and counts all. `counted` is called by one thread at a
// time.
absl::StatusOr<std::vector<Subject>> MakeMutants(const HardenJob& job, std::span<Subject> programs,
                                                 absl::Time deadline,
                                                 v1::Hardening::Mutants& counts,
                                                 absl::FunctionRef<void()> counted);

}  // namespace assay

#endif  // SERVER_HARDEN_MUTANTS_H_
