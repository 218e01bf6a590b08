#ifndef SERVER_HARDEN_HARDEN_H_
#define SERVER_HARDEN_HARDEN_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "assay/v1/problem_service.pb.h"
#include "assay/worker/v1/errand.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/pool.h"
#include "server/task/task.h"

namespace assay {

// The work of HardenProblem, but for adding the tests. It calls `progress` at most ten times a
// second, from one thread at a time. `permits` are those of an InputRunner.
absl::StatusOr<v1::Hardening> Harden(const Task& task, const HostTools& host, Permits& permits,
                                     const worker::v1::Errand::Harden& request,
                                     absl::FunctionRef<void(const v1::Hardening&)> progress,
                                     const StopToken& stop);

}  // namespace assay

#endif  // SERVER_HARDEN_HARDEN_H_
