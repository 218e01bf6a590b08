#ifndef SERVER_JUDGING_JUDGE_PROGRAM_H_
#define SERVER_JUDGING_JUDGE_PROGRAM_H_

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "assay/v1/judge_service.pb.h"
#include "assay/v1/submission.pb.h"
#include "server/judging/test_runner.h"
#include "server/languages/toolchains.h"
#include "server/os/spare_slots.h"
#include "server/os/stop_token.h"
#include "server/task/task.h"

namespace assay {

// Refuses what no judge could take for this problem. Returns the language's id, and runs nothing.
absl::StatusOr<std::string> AdmitProgram(const Task& task, const LanguageDefinitions& languages,
                                         const v1::Program& program);

// The same for a submission, which may be the answers to an output-only task. They have no
// language.
absl::StatusOr<std::string> AdmitSubmission(const Task& task, const LanguageDefinitions& languages,
                                            const v1::Program& program);

// Compiles a contestant's program, and notes all that is known by then in `submission`. After a
// compile error the result is empty, and the submission is done.
absl::StatusOr<std::optional<TestRunner>> PrepareProgram(const Task& task, const HostTools& host,
                                                         const v1::Program& program,
                                                         v1::Submission& submission,
                                                         const StopToken& stop);

// The same, for a program that is compiled already.
absl::StatusOr<std::optional<TestRunner>> PrepareBuild(const Task& task, const HostTools& host,
                                                       const std::string& language, Build build,
                                                       v1::Submission& submission,
                                                       const StopToken& stop);

struct JudgingProgress {
  std::function<void(const v1::Submission&)> compiled;
  std::function<void(int, const v1::TestResult&)> tested;
};

// Leaves unset the fields that the caller and the database give, such as the id and labels.
absl::StatusOr<v1::Submission> JudgeProgram(const Task& whole, const HostTools& host,
                                            const v1::Payload::Source& work,
                                            SpareSlots& spare_slots,
                                            const JudgingProgress& progress, const StopToken& stop);

// With the task's macros and harness. `language` is what AdmitProgram has returned.
absl::StatusOr<Build> CompileProgram(const Task& task, const HostTools& host,
                                     const std::string& language, const v1::Program& program,
                                     const StopToken& stop);

// Compiles some of a task's own programs side by side, and fails if one does not compile.
absl::Status CompileAll(const Task& task, std::span<const Code> programs, const HostTools& host,
                        const StopToken& stop);

// Fails if a harness is broken. Returns the languages of those that cannot be tried here.
absl::StatusOr<std::vector<std::string>> CheckHarnesses(const Task& task, const HostTools& host,
                                                        const StopToken& stop);

}  // namespace assay

#endif  // SERVER_JUDGING_JUDGE_PROGRAM_H_
