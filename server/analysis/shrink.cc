#include "server/analysis/shrink.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "server/analysis/shrink_draws.h"
#include "server/inputs/shrink_text.h"
#include "server/status/status.h"
#include "server/task/task.h"
#include "server/text/escape.h"
#include "server/text/sha256.h"

namespace assay {
namespace {

class Shrinker {
 public:
  Shrinker(const InputRunner& inputs, const TestRunner& program, const FailingInput& failing,
           absl::Duration budget, absl::FunctionRef<void(int64_t)> improved)
      : inputs_(inputs),
        program_(program),
        failing_(failing),
        budget_(budget),
        improved_(improved),
        best_(failing.result) {}

  absl::StatusOr<Shrunk> Run() {
    const absl::Status ending = ChooseAndShrink();
    RETURN_IF_ERROR(inputs_.stop().Check());
    if (absl::IsDeadlineExceeded(ending)) {
      method_ += ", until the time ran out";
    } else if (!ending.ok()) {
      absl::StrAppend(&method_, method_.empty() ? "" : "; ", "stopped because ",
                      Printable(ending.message()));
    }
    return Shrunk{.result = std::move(best_), .method = std::move(method_)};
  }

 private:
  absl::Status ChooseAndShrink() {
    if (failing_.recipe) {
      Recipe recipe = *failing_.recipe;
      recipe.record = true;
      ASSIGN_OR_RETURN(Generated made, inputs_.Generate(recipe));
      if (made.draws) return Alternate(recipe, *std::move(made.draws));
      method_ = "tried other seeds and sizes; ";
      RETURN_IF_ERROR(TryOtherSeeds(recipe.seed + 1));
    }
    if (!inputs_.task().has_validator) {
      method_ += "did not edit the input, because the problem has no validator";
      return absl::OkStatus();
    }
    if (!best_.test.settings->arguments.empty() || !best_.test.files.empty()) {
      method_ += "did not edit the input, because its test has arguments or files";
      return absl::OkStatus();
    }
    method_ += "edited the input under the validator";
    return Edit();
  }

  // An edited text has no draws, so each turn of replaying goes on from the draws of the last.
  absl::Status Alternate(const Recipe& recipe, Draws draws) {
    method_ = "replayed simpler random draws";
    if (!inputs_.task().has_validator) return Replay(recipe, draws);
    method_ += "; edited the input under the validator";
    while (true) {
      turn_end_ = absl::Now() + (budget_ / 4);
      const absl::Status replayed = Replay(recipe, draws);
      if (!absl::IsDeadlineExceeded(replayed)) RETURN_IF_ERROR(replayed);
      turn_end_ = absl::InfiniteFuture();
      RETURN_IF_ERROR(Edit());
      if (replayed.ok()) return absl::OkStatus();
      RETURN_IF_ERROR(CheckTime());
    }
  }

  absl::Status Edit() {
    ASSIGN_OR_RETURN(std::string text, latest_.Read(InputResult::kMaxInputBytes));
    return ShrinkText(std::move(text), [this](const std::string& input) { return Try(input); });
  }

  // Leaves the simplest that fail in `draws`.
  absl::Status Replay(Recipe recipe, Draws& draws) {
    const auto generate = [&](const Draws& offered) -> absl::StatusOr<Generated> {
      RETURN_IF_ERROR(CheckTime());
      recipe.replay = &offered;
      return inputs_.Generate(recipe);
    };
    const auto replay = [&](const Draws& offered) -> absl::StatusOr<Draws> {
      const absl::StatusOr<Generated> made = generate(offered);
      // Draws that the generator fails on lead to nothing simpler.
      if (IsFault(Fault::kProblem, made.status())) return draws;
      RETURN_IF_ERROR(made.status());
      return made->draws.value_or(offered);
    };
    const auto fails = [&](const Draws& offered) -> absl::StatusOr<bool> {
      ASSIGN_OR_RETURN(const Generated made, generate(offered));
      ASSIGN_OR_RETURN(const Outcome outcome, Try(made.input));
      if (outcome == Outcome::kFails) draws = offered;
      return outcome == Outcome::kFails;
    };
    return ShrinkDraws(draws, {.replay = replay, .fails = fails});
  }

  // Without a validator there is nothing else to spend the time on.
  absl::Status TryOtherSeeds(uint64_t first_seed) {
    const bool can_edit = inputs_.task().has_validator;
    const absl::Time end = start_ + (budget_ * (can_edit ? 0.15 : 0.9));
    for (int n = 0; n < kFullSize * (can_edit ? 1 : 10) && absl::Now() < end; ++n) {
      const absl::StatusOr<Generated> made = inputs_.Generate(NthRecipe(first_seed, n));
      if (IsTransient(made.status())) return made.status();
      if (made.ok() && std::ssize(made->input) < best_.test.input.Size()) {
        RETURN_IF_ERROR(Try(made->input).status());
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Outcome> Try(const std::string& input) {
    RETURN_IF_ERROR(CheckTime());
    Outcome& outcome =
        outcomes_.try_emplace(Sha256().Add(input).Finish(), Outcome::kFails).first->second;
    if (outcome != Outcome::kFails) return outcome;
    const absl::StatusOr<Case> test = inputs_.Solve(input, failing_.result.test.settings);
    absl::StatusOr<InputResult> result = test.ok() ? inputs_.Run(program_, *test) : test.status();
    if (IsTransient(result.status())) return result.status();
    if (!result.ok()) return outcome = Outcome::kInvalid;
    if (!result->FailedLike(best_)) return outcome = Outcome::kPasses;
    latest_ = test->input;
    if (latest_.Size() > best_.test.input.Size()) return outcome;
    best_ = *std::move(result);
    improved_(best_.test.input.Size());
    return outcome;
  }

  absl::Status CheckTime() const {
    return absl::Now() < std::min(start_ + budget_, turn_end_) ? inputs_.stop().Check()
                                                               : absl::DeadlineExceededError("");
  }

  const InputRunner& inputs_;
  const TestRunner& program_;
  const FailingInput& failing_;
  const absl::Time start_ = absl::Now();
  const absl::Duration budget_;
  absl::FunctionRef<void(int64_t)> improved_;
  absl::Time turn_end_ = absl::InfiniteFuture();
  InputResult best_;
  // The input that failed last, which may be longer than the best.
  Content latest_ = best_.test.input;
  std::string method_;
  // By the input's hash.
  std::map<std::string, Outcome> outcomes_;
};

}  // namespace

absl::StatusOr<Shrunk> Shrink(const InputRunner& inputs, const TestRunner& program,
                              const FailingInput& failing, absl::Duration budget,
                              absl::FunctionRef<void(int64_t)> improved) {
  return Shrinker(inputs, program, failing, budget, improved).Run();
}

}  // namespace assay
