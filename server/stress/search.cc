#include "server/stress/search.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "server/os/parallel.h"
#include "server/status/status.h"
namespace assay {
namespace {

// Ends ForEachInParallel. Those with lower numbers still finish, so a seed always finds the same.
absl::Status Enough() { return absl::OutOfRangeError("enough"); }

class Searcher {
 public:
  Searcher(const Arena& arena, const SearchPlan& plan) : arena_(arena), plan_(plan) {}

  absl::StatusOr<SearchResult> Run() {
    const absl::Status first = arena_.Generate(NthRecipe(plan_.seed, 0)).status();
    const int64_t seeds =
        absl::IsFailedPrecondition(first) ? 0 : std::numeric_limits<int64_t>::max();
    const absl::Time start = absl::Now();
    int64_t skipped = 0;
    const auto generated = [&](int64_t n) { return PlayGenerated(skipped + n); };
    const auto own = [this](int64_t n) { return PlayTest(static_cast<int>(n)); };
    RETURN_IF_ERROR(Sweep(seeds, start + (plan_.budget * 0.75), generated));
    skipped = result_.input_count + result_.unusable_count;
    RETURN_IF_ERROR(Sweep(arena_.problem().description().tests_size(), start + plan_.budget, own));
    RETURN_IF_ERROR(Sweep(seeds, start + plan_.budget, generated));
    if (result_.input_count == 0) {
      RETURN_IF_ERROR(JudgeFailure("no input could be tried", result_.unusable));
    }
    return std::move(result_);
  }

 private:
  absl::StatusOr<Find> PlayGenerated(int64_t n) const {
    const Recipe recipe = NthRecipe(plan_.seed, n);
    ASSIGN_OR_RETURN(Generated made, arena_.Generate(recipe));
    ASSIGN_OR_RETURN(Bout bout, arena_.Play(std::move(made.input)));
    return Find{.bout = std::move(bout), .recipe = recipe};
  }

  absl::StatusOr<Find> PlayTest(int index) const {
    ASSIGN_OR_RETURN(Case test, arena_.problem().GetTest(index, arena_.stop()));
    ASSIGN_OR_RETURN(Bout bout, arena_.Play(std::move(test)));
    return Find{.bout = std::move(bout), .test = arena_.problem().description().tests(index)};
  }

  absl::Status Sweep(int64_t count, absl::Time deadline,
                     absl::FunctionRef<absl::StatusOr<Find>(int64_t)> play) {
    if (result_.find) return absl::OkStatus();
    int64_t earliest = count;
    const absl::Status ending = ForEachInParallel(count, plan_.threads, [&](int64_t n) {
      if (absl::Now() >= deadline) return Enough();
      absl::StatusOr<Find> played = play(n);
      if (IsTransient(played.status())) return played.status();
      const absl::MutexLock lock(mutex_);
      if (!played.ok()) {
        ++result_.unusable_count;
        result_.unusable.Update(played.status());
        return absl::OkStatus();
      }
      plan_.counted(++result_.input_count);
      if (!played->bout.failed()) return absl::OkStatus();
      if (n < earliest) result_.find = *std::move(played);
      earliest = std::min(earliest, n);
      return Enough();
    });
    return ending == Enough() ? absl::OkStatus() : ending;
  }

  const Arena& arena_;
  const SearchPlan& plan_;

  absl::Mutex mutex_;
  SearchResult result_;
};

}  // namespace

Recipe NthRecipe(uint64_t first_seed, int64_t n) {
  return {.seed = first_seed + n, .size = 1 + static_cast<int>(n % Problem::kFullSize)};
}

absl::StatusOr<SearchResult> Search(const Arena& arena, const SearchPlan& plan) {
  return Searcher(arena, plan).Run();
}

}  // namespace assay
