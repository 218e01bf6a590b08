// The method RunProgram.

#ifndef SERVER_JUDGING_RUN_PROGRAM_H_
#define SERVER_JUDGING_RUN_PROGRAM_H_

#include "assay/v1/judge_service.pb.h"
#include "server/judging/run_request.h"
#include "server/languages/toolchains.h"
#include "server/task/task.h"

namespace assay {

// Runs a program on the request's input, under the task's limits and macros.
absl::StatusOr<v1::RunProgramResponse> RunProgram(const Task& task, const HostTools& host,
                                                  const v1::RunProgramRequest& request,
                                                  const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_RUN_PROGRAM_H_
