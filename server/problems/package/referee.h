#ifndef SERVER_PROBLEMS_PACKAGE_REFEREE_H_
#define SERVER_PROBLEMS_PACKAGE_REFEREE_H_

#include <span>

#include "server/problems/package/workshop.h"

namespace assay {

// Calls a package's validators, checkers, interactor and grader as its convention says. The methods
// are those of Jury and Problem. Thread-safe.
class Referee {
 public:
  Referee(const Package& package, Workshop& workshop) : package_(package), workshop_(workshop) {}

  absl::Status Validate(const Case& test, const StopToken& stop) const;
  absl::StatusOr<Ruling> Check(const Attempt& attempt, const StopToken& stop) const;
  // The run's output is what a testlib interactor wrote for the checker, which has yet to see it.
  absl::StatusOr<Trial> Interact(const Case& test, const RunSpec& program,
                                 const StopToken& stop) const;
  absl::StatusOr<Grade> RunGrader(const Group& group, std::span<const Grade> members,
                                  const StopToken& stop) const;

 private:
  struct Hearing;

  bool is_kattis() const { return package_.convention == Convention::kKattis; }
  // Without `output`, it is for an interactor.
  absl::Status Prepare(const Code& code, const Case& test, const Content* output, Hearing& hearing,
                       const StopToken& stop) const;
  absl::StatusOr<Ruling> Conclude(const Code& code, const Case& test, const RunResult& run,
                                  Hearing& hearing) const;

  const Package& package_;
  Workshop& workshop_;
};

}  // namespace assay

#endif  // SERVER_PROBLEMS_PACKAGE_REFEREE_H_
