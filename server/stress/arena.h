#ifndef SERVER_STRESS_ARENA_H_
#define SERVER_STRESS_ARENA_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "server/grading/contender.h"
#include "server/os/file.h"
#include "server/os/pool.h"
#include "server/os/stop_token.h"
#include "server/problems/problem.h"
#include "server/status/status.h"
namespace assay {

// Bounds how many runs all stress jobs have waiting for slots, so that submissions get their share.
using Turns = Pool<std::monostate>;

// One input, and what a program did with it.
struct Bout {
  static constexpr int64_t kMaxInputBytes = 32 * kMiB;

  bool failed() const { return !Passes(run.result.verdict()); }
  // The same verdict, and the same exit code or signal.
  bool FailedLike(const Bout& other) const;

  // Fills in the first MiB of the fields `answer` and `output`.
  template <typename Message>
  absl::Status RecordOutputs(Message& message) const {
    message.set_output(run.output.substr(0, kMiB));
    ASSIGN_OR_RETURN(const std::string answer, test.answer.Read(test.answer.Size()));
    message.set_answer(answer.substr(0, kMiB));
    return absl::OkStatus();
  }

  Case test;
  TestRun run;
};

// Where one program meets inputs of one problem. Thread-safe. The references must outlive it.
class Arena {
 public:
  Arena(Problem& problem, const Contender& contender, Turns& turns, const StopToken& stop)
      : problem_(problem), contender_(contender), turns_(turns), stop_(stop) {}

  Problem& problem() const { return problem_; }
  const StopToken& stop() const { return stop_; }

  absl::StatusOr<Generated> Generate(const Recipe& recipe) const;

  // INVALID_ARGUMENT if the input is not valid. `settings` are those of the test it stands in for.
  absl::StatusOr<Bout> Play(std::string input, const TestSettings* settings = nullptr) const;
  absl::StatusOr<Bout> Play(Case test) const;

 private:
  Problem& problem_;
  const Contender& contender_;
  Turns& turns_;
  const StopToken& stop_;
};

}  // namespace assay

#endif  // SERVER_STRESS_ARENA_H_
