// A submission that was sent with a Run: what RunProgram does, with a record.

#ifndef SERVER_JUDGING_RECORDED_RUN_H_
#define SERVER_JUDGING_RECORDED_RUN_H_

#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"

namespace assay {

v1::RunProgramRequest RunRequestOf(const v1::Program& program, const v1::Limits& limits,
                                   const v1::Run& run);

// Like JudgeProgram.
absl::StatusOr<v1::Submission> JudgeRun(const HostTools& host, const v1::Payload::Source& work,
                                        const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_RECORDED_RUN_H_
