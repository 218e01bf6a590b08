#include "server/harden/choose_tests.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "server/analysis/shrink.h"
#include "server/harden/cover.h"
#include "server/harden/disputes.h"
#include "server/os/parallel.h"
#include "server/task/subtasks.h"

namespace assay {

namespace {

constexpr size_t kMostNewTests = 100;
constexpr int64_t kMostNewBytes = 48 * kMiB;
constexpr size_t kAlwaysShrunk = 3;
// The rest is kept for tests that catch something.
constexpr size_t kMostFillers = 40;
constexpr int64_t kMostFillerBytes = 36 * kMiB;
// Nobody needs to read why a mutant fails, and a larger input catches more.
constexpr int64_t kSmallEnoughForMutants = 16 << 10;
constexpr int64_t kAlwaysKeptOutputBytes = 4 << 10;
constexpr int64_t kMostKeptOutputBytes = 512 * kMiB;

bool IsMutant(const Subject* subject) { return subject->role == Subject::Role::kMutant; }

bool HaveSameInput(const Case& a, const Case& b) {
  return a.input.Size() == b.input.Size() &&
         a.input.Read(a.input.Size()) == b.input.Read(b.input.Size());
}

class TestChooser {
 public:
  TestChooser(const HardenJob& job, std::span<Subject* const> subjects, absl::Time deadline)
      : job_(job), subjects_(subjects), deadline_(deadline) {}

  absl::StatusOr<std::vector<NewTest>> Choose(Gaps& gaps, v1::Hardening& report) {
    RETURN_IF_ERROR(CatchAll(/*mutants=*/false));
    AddFillers(gaps.Fillers());
    RETURN_IF_ERROR(CatchAll(/*mutants=*/true));
    RETURN_IF_ERROR(RunOnAllTests(report));
    RETURN_IF_ERROR(SettleDisputes(job_, tests_, report));
    // Without a sign that the tests are weak, a trait that they lack is a matter of taste.
    const bool catches = std::ranges::any_of(
        tests_, [](const NewTest& test) { return test.failed.size() > test.barely_failed.size(); });
    if (!catches && !gaps.AreTestsTooSmall()) tests_.clear();
    DropNeedlessTests();
    // The test on which a program stopped running may be gone.
    for (const Subject* const subject : subjects_) {
      if (!IsMutant(subject))
        RETURN_IF_ERROR(IsCaughtAlready(*subject, /*is_slow=*/false).status());
    }
    return std::move(tests_);
  }

 private:
  // Gives each subject that has failed a test, unless one that was chosen before catches it too.
  absl::Status CatchAll(bool mutants) {
    std::vector<const Subject*> victims;
    std::ranges::copy_if(subjects_, std::back_inserter(victims), [&](const Subject* subject) {
      return subject->failing && IsMutant(subject) == mutants;
    });
    // A program that is only slow needs a large input, which the others should not settle for.
    std::ranges::stable_partition(
        victims, [](const Subject* victim) { return !TimedOut(victim->failing->result); });
    for (size_t i = 0; i < victims.size(); ++i) {
      const bool is_slow = TimedOut(victims[i]->failing->result);
      ASSIGN_OR_RETURN(const bool is_caught, mutants&& absl::Now() > deadline_
                                                 ? false
                                                 : IsCaughtAlready(*victims[i], is_slow));
      if (is_caught) continue;
      // Some of the others will need no test of their own.
      const auto shares = static_cast<int64_t>(std::min<size_t>(victims.size() - i, 4) + 1);
      absl::Duration time = (deadline_ - absl::Now()) / shares;
      // The first ones are what a person will read.
      if (!mutants && tests_.size() < kAlwaysShrunk) time = std::max(time, absl::Seconds(5));
      RETURN_IF_ERROR(AddTestFor(*victims[i], is_slow ? absl::ZeroDuration() : time));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> IsCaughtAlready(const Subject& victim, bool is_slow) {
    for (NewTest& test : tests_) {
      if (is_slow &&
          std::ranges::none_of(test.failed, [](auto& entry) { return TimedOut(entry.second); }))
        continue;
      ASSIGN_OR_RETURN(const bool fails, Fails(victim, test));
      if (fails) return true;
    }
    return false;
  }

  absl::Status AddTestFor(const Subject& victim, absl::Duration time) {
    InputResult result = victim.failing->result;
    if (time > absl::ZeroDuration() &&
        (!IsMutant(&victim) || result.test.input.Size() > kSmallEnoughForMutants)) {
      ASSIGN_OR_RETURN(Shrunk shrunk, Shrink(job_.inputs, RunnerForSearch(victim, result.test),
                                             *victim.failing, time, [](int64_t) {}));
      if (RequireSubtask(job_.task(), {.input = shrunk.result.test.input}, job_.stop()).ok())
        result = std::move(shrunk.result);
    }
    NewTest& test = TestWithInputOf(result.test);
    // A second run shows whether it fails only by chance. A program that has timed out had time to
    // spare.
    if (TimedOut(result) && !IsMutant(&victim)) {
      test.failed.emplace(&victim, std::move(result));
      test.failed.at(&victim).run.result.set_reason("it needs more than 1.5 times the time limit");
    } else if (absl::Now() < deadline_ || !TimedOut(result)) {
      RETURN_IF_ERROR(Fails(victim, test).status());
    }
    if (test.failed.empty() && test.fills.empty()) tests_.pop_back();
    return absl::OkStatus();
  }

  // One input may have been kept for two reasons. A new one becomes the last test.
  NewTest& TestWithInputOf(const Case& wanted) {
    const auto known = std::ranges::find_if(
        tests_, [&](const NewTest& test) { return HaveSameInput(test.test, wanted); });
    return known == tests_.end() ? tests_.emplace_back(wanted) : *known;
  }

  void AddFillers(std::vector<Gaps::Filler> fillers) {
    std::vector<CoverChoice> choices;
    choices.reserve(fillers.size());
    for (const Gaps::Filler& filler : fillers)
      choices.push_back({.covers = filler.fills, .cost = filler.test.input.Size()});
    for (const size_t i : ChooseCover(choices, kMostFillers, kMostFillerBytes))
      TestWithInputOf(fillers[i].test).fills.merge(fillers[i].fills);
    std::ranges::stable_sort(tests_, {},
                             [](const NewTest& test) { return test.test.input.Size(); });
  }

  // Runs it under the problem's limits, unless it has run there. A checker's failure counts as a
  // pass.
  absl::StatusOr<bool> Fails(const Subject& subject, NewTest& test,
                             v1::Hardening* report = nullptr) {
    if (const absl::MutexLock lock(mutex_);
        test.passed.contains(&subject) || test.failed.contains(&subject))
      return test.failed.contains(&subject);
    absl::StatusOr<InputResult> result = job_.inputs.Run(*subject.runner, test.test);
    if (IsTransient(result.status())) return result.status();
    ASSIGN_OR_RETURN(const bool is_barely_slow, result.ok() && TimedOut(*result)
                                                    ? PassesWithMoreTime(subject, test.test)
                                                    : false);
    const absl::MutexLock lock(mutex_);
    if (is_barely_slow) test.barely_failed.insert(&subject);
    if (!result.ok() && report != nullptr) {
      RETURN_IF_ERROR(AddDispute(test.test, "", {&subject}, result.status().message(), *report));
      broken_.insert(&test);
    }
    if (!result.ok()) return false;
    if (!result->failed()) return !test.passed.insert(&subject).second;
    // Wrong answers are compared with each other later.
    const int64_t bytes = std::ssize(result->run.output);
    if (IsMutant(&subject) || result->run.result.verdict() != v1::VERDICT_WRONG_ANSWER ||
        bytes > std::max(kAlwaysKeptOutputBytes, kMostKeptOutputBytes - kept_bytes_))
      std::string().swap(result->run.output);
    kept_bytes_ += std::ssize(result->run.output);
    test.failed.emplace(&subject, *std::move(result));
    return true;
  }

  absl::StatusOr<bool> PassesWithMoreTime(const Subject& subject, const Case& test) const {
    if (IsMutant(&subject)) return false;
    const absl::StatusOr<InputResult> result =
        job_.inputs.Run(RunnerForSearch(subject, test), test);
    if (IsTransient(result.status())) return result.status();
    return result.ok() && !result->failed();
  }

  // Programs run on every test until they time out, but the jury's go on, since each test that they
  // fail is in doubt. Mutants that are alive run on the large ones.
  absl::Status RunOnAllTests(v1::Hardening& report) {
    RETURN_IF_ERROR(ForEachInParallel(std::ssize(subjects_), job_.threads(), [&](int64_t i) {
      const Subject& subject = *subjects_[i];
      const bool is_jurys =
          subject.role == Subject::Role::kReference || subject.role == Subject::Role::kRight;
      const bool is_slow = !is_jurys && subject.failing && TimedOut(subject.failing->result);
      if (IsMutant(&subject) && subject.failing) return absl::OkStatus();
      for (NewTest& test : tests_) {
        if (IsMutant(&subject) ? absl::Now() > deadline_ : is_slow && !HasWrongAnswer(test))
          continue;
        ASSIGN_OR_RETURN(const bool fails,
                         Fails(subject, test, IsMutant(&subject) ? nullptr : &report));
        const absl::MutexLock lock(mutex_);
        if (fails && !is_jurys && (IsMutant(&subject) || TimedOut(test.failed.at(&subject)))) break;
      }
      return absl::OkStatus();
    }));
    std::vector<NewTest> sound;
    for (NewTest& test : tests_) {
      if (!broken_.contains(&test)) sound.push_back(std::move(test));
    }
    tests_ = std::move(sound);
    return absl::OkStatus();
  }

  // Whether a program's output is wrong on it, so that the others' votes matter.
  bool HasWrongAnswer(const NewTest& test) {
    const absl::MutexLock lock(mutex_);
    return std::ranges::any_of(test.failed, [](const auto& entry) {
      return !IsMutant(entry.first) &&
             entry.second.run.result.verdict() == v1::VERDICT_WRONG_ANSWER;
    });
  }

  void DropNeedlessTests() {
    std::vector<CoverChoice> choices;
    for (const NewTest& test : tests_) {
      CoverChoice& choice = choices.emplace_back(test.fills, test.test.input.Size());
      for (const auto& [subject, result] : test.failed) {
        // A program's own shrunk test explains its failure best, so a larger one does not stand in
        // for it.
        const bool is_first =
            &test == std::to_address(std::ranges::find_if(tests_, [&](const NewTest& other) {
              return other.failed.contains(subject) && !other.barely_failed.contains(subject);
            }));
        if (is_first || IsMutant(subject))
          choice.covers.insert(
              absl::StrCat(std::ranges::find(subjects_, subject) - subjects_.begin()));
      }
    }
    std::vector<size_t> chosen = ChooseCover(choices, kMostNewTests, kMostNewBytes);
    std::ranges::sort(chosen);
    std::vector<NewTest> tests;
    tests.reserve(chosen.size());
    for (const size_t i : chosen) tests.push_back(std::move(tests_[i]));
    tests_ = std::move(tests);
  }

  const HardenJob& job_;
  std::span<Subject* const> subjects_;
  const absl::Time deadline_;
  // It guards the results in the tests, while subjects run side by side.
  absl::Mutex mutex_;
  std::vector<NewTest> tests_;
  int64_t kept_bytes_ = 0;
  // Those on which the checker has failed.
  std::set<const NewTest*> broken_;
};

}  // namespace

absl::StatusOr<std::vector<NewTest>> ChooseTests(const HardenJob& job,
                                                 std::span<Subject* const> subjects, Gaps& gaps,
                                                 absl::Time deadline, v1::Hardening& report) {
  return TestChooser(job, subjects, deadline).Choose(gaps, report);
}

}  // namespace assay
