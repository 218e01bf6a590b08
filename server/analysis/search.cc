#include "server/analysis/search.h"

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

// Ends ForEachInParallel. Inputs with lower numbers still finish, so a seed always finds the same
// failing input.
absl::Status EndOfSearch() { return absl::OutOfRangeError("the search is over"); }

class Searcher {
 public:
  Searcher(const InputRunner& inputs, const TestRunner& program, const SearchPlan& plan)
      : inputs_(inputs), program_(program), plan_(plan) {}

  absl::StatusOr<SearchResult> Run() {
    const bool generates = inputs_.task().has_generator;
    // So that the budget does not go to starting the generator.
    if (generates) inputs_.Generate(NthRecipe(plan_.seed, 0)).IgnoreError();
    const int64_t seeds = generates ? std::numeric_limits<int64_t>::max() : 0;
    const absl::Time start = absl::Now();
    int64_t skipped = 0;
    const auto generated = [&](int64_t n) { return RunGenerated(skipped + n); };
    const auto own = [this](int64_t n) { return RunOwnTest(static_cast<int>(n)); };
    RETURN_IF_ERROR(RunMany(seeds, start + (plan_.budget * 0.75), generated));
    skipped = result_.input_count + result_.unusable_count;
    RETURN_IF_ERROR(RunMany(inputs_.task().description.tests_size(), start + plan_.budget, own));
    RETURN_IF_ERROR(RunMany(seeds, start + plan_.budget, generated));
    if (result_.input_count == 0) {
      RETURN_IF_ERROR(BlameProblem("no input could be tried", result_.unusable));
    }
    return std::move(result_);
  }

 private:
  absl::StatusOr<FailingInput> RunGenerated(int64_t n) const {
    const Recipe recipe = NthRecipe(plan_.seed, n);
    ASSIGN_OR_RETURN(Generated made, inputs_.Generate(recipe));
    ASSIGN_OR_RETURN(Case test, inputs_.Solve(std::move(made.input)));
    ASSIGN_OR_RETURN(InputResult result, inputs_.Run(program_, std::move(test)));
    return FailingInput{.result = std::move(result), .recipe = recipe};
  }

  absl::StatusOr<FailingInput> RunOwnTest(int index) const {
    if (inputs_.task().tests[index].settings.is_static)
      return absl::InvalidArgumentError("the test has no input");
    ASSIGN_OR_RETURN(Case test, LoadTest(inputs_.task(), index, inputs_.stop()));
    RETURN_IF_ERROR(CheckInputSize(test.input.Size()));
    ASSIGN_OR_RETURN(InputResult result, inputs_.Run(program_, std::move(test)));
    return FailingInput{.result = std::move(result),
                        .test = inputs_.task().description.tests(index)};
  }

  absl::Status RunMany(int64_t count, absl::Time deadline,
                       absl::FunctionRef<absl::StatusOr<FailingInput>(int64_t)> run) {
    if (result_.failing) return absl::OkStatus();
    int64_t earliest = count;
    const absl::Status ending = ForEachInParallel(count, plan_.threads, [&](int64_t n) {
      if (absl::Now() >= deadline) return EndOfSearch();
      absl::StatusOr<FailingInput> tried = run(n);
      if (IsTransient(tried.status())) return tried.status();
      const absl::MutexLock lock(mutex_);
      if (!tried.ok()) {
        ++result_.unusable_count;
        result_.unusable.Update(tried.status());
        return absl::OkStatus();
      }
      plan_.counted(++result_.input_count);
      if (!tried->recipe) ++result_.test_count;
      if (!tried->result.failed()) return absl::OkStatus();
      if (n < earliest) result_.failing = *std::move(tried);
      earliest = std::min(earliest, n);
      return EndOfSearch();
    });
    return ending == EndOfSearch() ? absl::OkStatus() : ending;
  }

  const InputRunner& inputs_;
  const TestRunner& program_;
  const SearchPlan& plan_;

  absl::Mutex mutex_;
  SearchResult result_;
};

}  // namespace

Recipe NthRecipe(uint64_t first_seed, int64_t n) {
  return {.seed = first_seed + n, .size = 1 + static_cast<int>(n % kFullSize)};
}

absl::StatusOr<SearchResult> Search(const InputRunner& inputs, const TestRunner& program,
                                    const SearchPlan& plan) {
  return Searcher(inputs, program, plan).Run();
}

}  // namespace assay
