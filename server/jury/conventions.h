#ifndef SERVER_JURY_CONVENTIONS_H_
#define SERVER_JURY_CONVENTIONS_H_

#include <span>
#include <string>
#include <vector>

#include "server/jury/code_compiler.h"
#include "server/task/task.h"

namespace assay {

// Calls the jury's programs with the arguments and files that their convention gives them, and
// reads their results. The methods without a comment are those of Jury. Thread-safe.
class JuryCalls {
 public:
  JuryCalls(const Task& task, const HostTools& host)
      : id_(task.id()), programs_(task.programs), runner_(host.runner), compiler_(task, host) {}

  const JuryPrograms& programs() const { return programs_; }

  absl::Status Validate(const Case& test, const StopToken& stop);
  absl::StatusOr<CheckResult> Check(const OutputToCheck& output, const StopToken& stop);
  absl::StatusOr<Grade> GradeGroup(const Group& group, std::span<const Grade> members,
                                   const StopToken& stop);

  absl::StatusOr<double> ScoreProgram(std::span<const ScoredTest> tests, const StopToken& stop);
  absl::StatusOr<CheckResult> CheckSource(const Case& test, const ProgramSource& program,
                                          const StopToken& stop);
  // Runs a program with CMS's manager. If there is a checker, the run's output is what the manager
  // printed for it, which it sees only with `calls_checker`.
  absl::StatusOr<CheckedRun> Communicate(const Case& test, const RunSpec& program,
                                         bool calls_checker, const StopToken& stop);
  // The run's output is what a testlib interactor wrote for the checker, which has yet to see it.
  absl::StatusOr<CheckedRun> Interact(const Case& test, const RunSpec& program,
                                      const StopToken& stop);

  // Compiles one of the jury's programs, and returns how to run it.
  absl::StatusOr<RunSpec> Spec(const Code& code, const std::vector<std::string>& arguments,
                               const StopToken& stop);

  // The error for a run that did not end as it should.
  absl::Status Blame(const Code& code, const RunResult& run) const;

 private:
  bool is_kattis() const { return programs_.convention == JuryPrograms::Convention::kKattis; }
  bool is_cms() const { return programs_.convention == JuryPrograms::Convention::kCms; }
  // How to run a checker, or an interactor if `output` is null.
  absl::StatusOr<RunSpec> CheckerSpec(const Code& code, const Case& test, const Content* output,
                                      const StopToken& stop);
  absl::StatusOr<CheckResult> ReadResult(const Code& code, const Case& test,
                                         const RunResult& run) const;

  const std::string id_;
  const JuryPrograms programs_;
  Runner& runner_;
  CodeCompiler compiler_;
};

}  // namespace assay

#endif  // SERVER_JURY_CONVENTIONS_H_
