#ifndef SERVER_GRADING_JUDGE_PROGRAM_H_
#define SERVER_GRADING_JUDGE_PROGRAM_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/grading/contender.h"
#include "server/languages/toolchains.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"

namespace assay {

// Refuses what no judge could take for this problem. Returns the language's id, and runs nothing.
// `problem` may be null.
absl::StatusOr<std::string> AdmitProgram(Problem* problem, const Toolchains& toolchains,
                                         const v1::Program& program);

// Compiles a contestant's program, and notes all that is known by then in `submission`. After a
// compile error there is no contender, and the submission is done.
absl::StatusOr<std::optional<Contender>> EnterProgram(Problem& problem, Toolchains& toolchains,
                                                      const v1::Program& program,
                                                      v1::Submission& submission,
                                                      const StopToken& stop);

// The same, for a program that is compiled already.
absl::StatusOr<std::optional<Contender>> EnterBuild(Problem& problem, Toolchains& toolchains,
                                                    std::string_view language, Build build,
                                                    v1::Submission& submission,
                                                    const StopToken& stop);

struct JudgingProgress {
  std::function<void(const v1::Submission&)> compiled;
  std::function<void(int, const v1::TestResult&)> tested;
};

// The result has nothing of the caller or the store.
absl::StatusOr<v1::Submission> JudgeProgram(Problem& problem, Toolchains& toolchains,
                                            const v1::Payload::Source& work,
                                            const JudgingProgress& progress, const StopToken& stop);

// `problem` may be null.
absl::StatusOr<v1::RunProgramResponse> RunProgram(Problem* problem, Toolchains& toolchains,
                                                  const v1::RunProgramRequest& request,
                                                  const StopToken& stop);

// Compiles a package's own programs side by side, and fails if one does not compile.
absl::Status CompileTools(Problem& problem, int threads, const StopToken& stop);

// What to judge for a stored program. It stays in the language that it was first judged in.
v1::Payload::Source WorkOf(const v1::Submission& record);

}  // namespace assay

#endif  // SERVER_GRADING_JUDGE_PROGRAM_H_
