#include "server/stress/shrink.h"

#include <iterator>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "server/problems/problem.h"
#include "server/status/status.h"
#include "server/stress/shrink_draws.h"
#include "server/stress/shrink_text.h"
#include "server/text/sha256.h"
namespace assay {
namespace {

class Shrinker {
 public:
  Shrinker(const Arena& arena, const Find& find, absl::Duration budget,
           absl::FunctionRef<void(int64_t)> improved)
      : arena_(arena), find_(find), budget_(budget), improved_(improved), best_(find.bout) {}

  absl::StatusOr<Shrunk> Run() {
    const absl::Status ending = ChooseAndShrink();
    if (absl::IsDeadlineExceeded(ending)) {
      method_ += ", until the time ran out";
    } else {
      RETURN_IF_ERROR(ending);
    }
    return Shrunk{.bout = std::move(best_), .method = std::move(method_)};
  }

 private:
  absl::Status ChooseAndShrink() {
    if (find_.recipe) {
      Recipe recipe = *find_.recipe;
      recipe.record = true;
      ASSIGN_OR_RETURN(Generated made, arena_.Generate(recipe));
      if (made.draws) {
        method_ = "replayed simpler random draws";
        return Replay(recipe, *std::move(made.draws));
      }
      method_ = "tried other seeds and sizes; ";
      RETURN_IF_ERROR(TryOtherSeeds(recipe.seed + 1));
    }
    if (!CanValidate(arena_.problem())) {
      method_ += "did not edit the input, because the problem has no validator";
      return absl::OkStatus();
    }
    if (const TestSettings* settings = find_.bout.test.settings;
        settings != nullptr && !settings->arguments.empty()) {
      method_ += "did not edit the input, because its test has arguments";
      return absl::OkStatus();
    }
    method_ += "edited the input under the validator";
    ASSIGN_OR_RETURN(std::string text, best_.test.input.Read(Bout::kMaxInputBytes));
    return ShrinkText(std::move(text), [this](const std::string& input) { return Try(input); });
  }

  absl::Status Replay(Recipe recipe, Draws draws) {
    const auto generate = [&](const Draws& offered) -> absl::StatusOr<Generated> {
      RETURN_IF_ERROR(CheckTime());
      recipe.replay = &offered;
      return arena_.Generate(recipe);
    };
    const auto replay = [&](const Draws& offered) -> absl::StatusOr<Draws> {
      ASSIGN_OR_RETURN(const Generated made, generate(offered));
      return made.draws.value_or(offered);
    };
    const auto fails = [&](const Draws& offered) -> absl::StatusOr<bool> {
      ASSIGN_OR_RETURN(const Generated made, generate(offered));
      ASSIGN_OR_RETURN(const Fate fate, Try(made.input));
      return fate == Fate::kFails;
    };
    return ShrinkDraws(std::move(draws), {.replay = replay, .fails = fails});
  }

  // Without a validator there is nothing else to spend the time on.
  absl::Status TryOtherSeeds(uint64_t first_seed) {
    const bool can_edit = CanValidate(arena_.problem());
    const absl::Time end = start_ + (budget_ * (can_edit ? 0.15 : 0.9));
    for (int n = 0; n < Problem::kFullSize * (can_edit ? 1 : 10) && absl::Now() < end; ++n) {
      const absl::StatusOr<Generated> made = arena_.Generate(NthRecipe(first_seed, n));
      if (IsTransient(made.status())) return made.status();
      if (made.ok() && std::ssize(made->input) < best_.test.input.Size()) {
        RETURN_IF_ERROR(Try(made->input).status());
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Fate> Try(const std::string& input) {
    RETURN_IF_ERROR(CheckTime());
    Fate& fate = fates_.try_emplace(Sha256().Add(input).Finish(), Fate::kFails).first->second;
    if (fate != Fate::kFails) return fate;
    absl::StatusOr<Bout> bout = arena_.Play(input, find_.bout.test.settings);
    if (IsTransient(bout.status())) return bout.status();
    if (!bout.ok()) return fate = Fate::kInvalid;
    if (!bout->FailedLike(best_)) return fate = Fate::kPasses;
    best_ = *std::move(bout);
    improved_(best_.test.input.Size());
    return fate;
  }

  absl::Status CheckTime() const {
    return absl::Now() < start_ + budget_ ? arena_.stop().Check() : absl::DeadlineExceededError("");
  }

  const Arena& arena_;
  const Find& find_;
  const absl::Time start_ = absl::Now();
  const absl::Duration budget_;
  absl::FunctionRef<void(int64_t)> improved_;
  Bout best_;
  std::string method_;
  // By the input's hash.
  absl::flat_hash_map<std::string, Fate> fates_;
};

}  // namespace

absl::StatusOr<Shrunk> Shrink(const Arena& arena, const Find& find, absl::Duration budget,
                              absl::FunctionRef<void(int64_t)> improved) {
  return Shrinker(arena, find, budget, improved).Run();
}

}  // namespace assay
