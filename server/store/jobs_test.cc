#include "server/store/jobs.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/store/contract.h"

namespace assay {
namespace {

using testing::ElementsAre;

class JobsTest : public StoreContract {
 protected:
  // In PostgreSQL, its claims are over as soon as they are made.
  std::unique_ptr<Jobs> OpenMortal() { return Open({.lease = absl::ZeroDuration()}); }
  std::unique_ptr<Jobs> Open(const Jobs::Options& options = {}) {
    return Jobs::Open(*store_, options).value();
  }

  static absl::StatusOr<v1::Submission> TryEnqueue(Jobs& jobs, const std::string& contestant = "",
                                                   const std::string& language = "c") {
    v1::Submission submission;
    submission.set_state(v1::Submission::STATE_QUEUED);
    submission.set_contestant(contestant);
    submission.mutable_program()->set_language(language);
    return jobs.Enqueue({.submission = submission});
  }
  static std::string Enqueue(Jobs& jobs, const std::string& contestant = "",
                             const std::string& language = "c") {
    return TryEnqueue(jobs, contestant, language).value().name();
  }

  static Job Claim(Jobs& jobs, const std::vector<std::string>& languages = {"c", "java"},
                   Priority lowest = Priority::kStress) {
    return jobs.Claim(languages, lowest).value().value_or(Job());
  }
  static std::string Name(const Job& job) { return SubmissionName(job.submission_id); }

  static v1::Submission Done(v1::Verdict verdict) {
    v1::Submission result;
    result.set_state(v1::Submission::STATE_DONE);
    result.set_verdict(verdict);
    return result;
  }

  const std::unique_ptr<Jobs> jobs_ = Open();
};

TEST_P(JobsTest, OneCallersJobsGoOldestFirstAndStayWithALiveJudge) {
  const std::unique_ptr<Jobs> second = Open();
  const std::array names = {Enqueue(*jobs_, "", "java"), Enqueue(*second)};
  EXPECT_EQ(Name(Claim(*second)), names[0]);
  EXPECT_EQ(Name(Claim(*jobs_)), names[1]);
  EXPECT_EQ(OpenMortal()->Sweep().value(), 0);
  EXPECT_EQ(Claim(*jobs_).id, 0);
}

TEST_P(JobsTest, RacingJudgesClaimEachJobOnce) {
  constexpr int kCount = 200;
  for (int i = 0; i < kCount; ++i) Enqueue(*jobs_, absl::StrCat(i % 7), i % 3 == 0 ? "java" : "c");
  std::array<std::atomic<int>, kCount + 1> claims{};
  std::vector<std::jthread> judges(4);
  for (std::jthread& judge : judges) {
    judge = std::jthread([&] {
      const std::unique_ptr<Store> store = OpenAgain();
      const std::unique_ptr<Jobs> jobs = Jobs::Open(*store, {}).value();
      for (Job job; (job = Claim(*jobs)).id != 0;) {
        ++claims[job.submission_id];
        EXPECT_TRUE(jobs->Report(job, Done(v1::VERDICT_ACCEPTED)).value());
      }
    });
  }
  judges.clear();
  EXPECT_EQ(std::ranges::count_if(claims, [](auto& count) { return count == 1; }), kCount);
}

TEST_P(JobsTest, ClaimsFollowANaiveModelOfPrioritiesTurnsAndLanguages) {
  struct Waiting {
    Priority priority;
    int64_t turn;
    int64_t id;
    Ticket ticket;
  };
  std::vector<Waiting> model;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
  for (int step = 0; step < 400; ++step) {
    const std::string language = random() % 2 == 0 ? "c" : "java";
    const auto priority = static_cast<Priority>(random() % 3);
    if (random() % 5 < 3) {
      const Ticket ticket = {
          .priority = priority, .caller = absl::StrCat(random() % 8 / 3), .language = language};
      std::optional<int64_t> first;
      int64_t own = 0;
      for (const Waiting& other : model) {
        if (other.priority != priority) continue;
        first = std::min(first.value_or(other.turn), other.turn);
        if (other.ticket.caller == ticket.caller) own = std::max(own, other.turn);
      }
      model.push_back({.priority = priority,
                       .turn = 1 + std::max(own, first.value_or(0)),
                       .id = jobs_->PostErrand(ticket, "").value(),
                       .ticket = ticket});
      continue;
    }
    const std::vector<std::string> languages = {"c", language};
    std::ranges::sort(model, {},
                      [](auto& job) { return std::tuple(job.priority, job.turn, job.id); });
    const auto expected = std::ranges::find_if(model, [&](const Waiting& job) {
      return job.priority <= priority && std::ranges::count(languages, job.ticket.language) > 0;
    });
    const Job job = Claim(*jobs_, languages, priority);
    ASSERT_EQ(job.id, expected == model.end() ? 0 : expected->id) << "step " << step;
    if (job.id == 0) continue;
    ASSERT_TRUE(jobs_->Reply(job, "", /*is_last=*/true).value());
    model.erase(expected);
  }
}

TEST_P(JobsTest, AFloodTakesTurnsWithOthers) {
  for (int i = 0; i < 50; ++i) Enqueue(*jobs_, "flood");
  for (int i = 0; i < 10; ++i)
    ASSERT_TRUE(jobs_->Report(Claim(*jobs_), Done(v1::VERDICT_ACCEPTED)).value());
  for (int i = 0; i < 2; ++i) Enqueue(*jobs_, "kim");
  std::vector<std::string> order(5);
  for (std::string& contestant : order) contestant = store_->Get(Name(Claim(*jobs_)))->contestant();
  EXPECT_THAT(order, ElementsAre("flood", "flood", "kim", "flood", "kim"));
}

TEST_P(JobsTest, NewcomersCannotKeepPassingAJob) {
  Enqueue(*jobs_, "stuck", "cobol");
  std::string last;
  for (int i = 0; i < 5; ++i) last = Enqueue(*jobs_, "kim");
  int newcomers = 0;
  for (Job job; Name(job = Claim(*jobs_)) != last; ++newcomers) {
    ASSERT_LT(newcomers, 30);
    Enqueue(*jobs_, absl::StrCat(newcomers));
    ASSERT_TRUE(jobs_->Report(job, Done(v1::VERDICT_ACCEPTED)).value());
  }
}

TEST_P(JobsTest, AFloodCannotFillTheQueue) {
  const std::unique_ptr<Jobs> small = Open({.max_waiting = 20});
  for (int i = 0; i < 18; ++i) Enqueue(*small, "flood");
  EXPECT_THAT(TryEnqueue(*small, "flood").status().message(), testing::HasSubstr("other callers"));
  for (int i = 0; i < 2; ++i) Enqueue(*small, "kim");
  EXPECT_TRUE(absl::IsResourceExhausted(TryEnqueue(*small, "lee").status()));
}

TEST_P(JobsTest, AStaleClaimWritesNothing) {
  const std::string name = Enqueue(*jobs_);
  const std::unique_ptr<Jobs> sweeper = OpenMortal();
  const Job stale = Claim(*OpenMortal());
  ASSERT_EQ(sweeper->Sweep().value(), 1);
  EXPECT_FALSE(jobs_->Report(stale, Done(v1::VERDICT_WRONG_ANSWER)).value());
  const Job current = Claim(*jobs_);
  EXPECT_FALSE(jobs_->Renew(stale).value());
  EXPECT_FALSE(jobs_->Release(stale, "it failed").value());
  EXPECT_FALSE(jobs_->Report(stale, Done(v1::VERDICT_WRONG_ANSWER)).value());
  EXPECT_TRUE(jobs_->Report(current, Done(v1::VERDICT_ACCEPTED)).value());
  EXPECT_FALSE(jobs_->Report(current, Done(v1::VERDICT_RUNTIME_ERROR)).value());
  ASSERT_TRUE(jobs_->Cancel(name).ok());
  EXPECT_EQ(store_->Get(name)->verdict(), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(store_->Get(name)->program().attempt(), 2);
}

TEST_P(JobsTest, RenewingKeepsAClaim) {
  Enqueue(*jobs_);
  const std::unique_ptr<Jobs> slow = OpenMortal();
  ASSERT_TRUE(jobs_->Renew(Claim(*slow)).value());
  EXPECT_EQ(slow->Sweep().value(), 0);
}

TEST_P(JobsTest, OnlyBadEndingsCountTowardTheLastAttempt) {
  const std::string name = Enqueue(*jobs_);
  for (int i = 0; i < 2 * Jobs::kMaxAttempts; ++i)
    ASSERT_TRUE(jobs_->Release(Claim(*jobs_), "").value());
  for (int i = 0; i < Jobs::kMaxAttempts; ++i) {
    EXPECT_EQ(store_->Get(name)->state(), v1::Submission::STATE_QUEUED);
    Claim(*OpenMortal());
    ASSERT_TRUE(OpenMortal()->Sweep().ok());
  }
  EXPECT_EQ(store_->Get(name)->state(), v1::Submission::STATE_FAILED);
  EXPECT_EQ(store_->Get(name)->reason(), "after 5 attempts: its judge died");
  EXPECT_TRUE(jobs_->Count()->empty());
}

TEST_P(JobsTest, CancellingEndsAClaim) {
  const std::string name = Enqueue(*jobs_);
  const Job job = Claim(*jobs_);
  ASSERT_TRUE(jobs_->Cancel(name).ok());
  EXPECT_FALSE(jobs_->Report(job, Done(v1::VERDICT_ACCEPTED)).value());
  EXPECT_EQ(store_->Get(name)->state(), v1::Submission::STATE_CANCELLED);
}

TEST_P(JobsTest, AnErrandCarriesBytesBothWays) {
  const std::string request("a\0\xff", 3);
  const int64_t id = jobs_->PostErrand({.language = "c"}, request).value();
  const Job job = Claim(*jobs_);
  EXPECT_EQ(jobs_->ReadErrand(job).value(), request);
  for (const bool is_last : {false, true}) {
    ASSERT_TRUE(jobs_->Reply(job, is_last ? "result" : "progress", is_last).value());
    EXPECT_EQ(jobs_->CollectErrand(id)->reply, is_last ? "result" : "progress");
    EXPECT_EQ(jobs_->CollectErrand(id)->has_ended, is_last);
  }
}

TEST_P(JobsTest, AnErrandThatNobodyCollectsIsDropped) {
  const int64_t id = OpenMortal()->PostErrand({.language = "c"}, "").value();
  ASSERT_TRUE(jobs_->Sweep().ok());
  EXPECT_EQ(Claim(*jobs_).id, 0);
  EXPECT_TRUE(absl::IsAborted(jobs_->CollectErrand(id).status()));
}

TEST_P(JobsTest, ADamagedRecordFailsAlone) {
  const std::array names = {Enqueue(*jobs_), Enqueue(*jobs_)};
  ASSERT_TRUE(
      Run("UPDATE details SET record = $1 WHERE submission_id = 1", {Database::Blob{"\xff"}}).ok());
  EXPECT_FALSE(jobs_->Renew(Claim(*jobs_)).value());
  EXPECT_EQ(store_->Get(names[0])->state(), v1::Submission::STATE_FAILED);
  EXPECT_EQ(Name(Claim(*jobs_)), names[1]);
}

INSTANTIATE_TEST_SUITE_P(, JobsTest, JobsTest::BothEngines(), JobsTest::NameOf);

class SqliteJobsTest : public JobsTest {};

TEST_P(SqliteJobsTest, PrivateJobsGoToNobodyElseAndEndWithTheirOwner) {
  std::unique_ptr<Jobs> owner = Open({.is_private = true});
  const std::string name = Enqueue(*owner);
  EXPECT_EQ(Claim(*jobs_).id, 0);
  owner.reset();
  ASSERT_TRUE(jobs_->Sweep().ok());
  EXPECT_EQ(store_->Get(name)->state(), v1::Submission::STATE_CANCELLED);
}

INSTANTIATE_TEST_SUITE_P(, SqliteJobsTest, testing::Values(Database::Engine::kSqlite),
                         JobsTest::NameOf);

class PostgresJobsTest : public JobsTest {};

TEST_P(PostgresJobsTest, TheBellReachesOtherProcesses) {
  const std::unique_ptr<Jobs> other = Open();
  // The first ring is that of connecting.
  ASSERT_TRUE(other->bell().AwaitAfter(Bell::kArrivals, 0, absl::Minutes(1)));
  const uint64_t rings = other->bell().count(Bell::kArrivals);
  Enqueue(*jobs_);
  EXPECT_TRUE(other->bell().AwaitAfter(Bell::kArrivals, rings, absl::Minutes(1)));
}

TEST_P(PostgresJobsTest, AJobThatIsLockedHoldsUpNeitherClaimsNorSweeps) {
  const std::array names = {Enqueue(*jobs_), Enqueue(*jobs_), Enqueue(*jobs_)};
  Claim(*OpenMortal());
  Postgres paused(options_.database_url);
  ASSERT_TRUE(paused.RunScript("BEGIN; SELECT FROM jobs WHERE submission_id < 3 FOR UPDATE").ok());
  EXPECT_EQ(OpenMortal()->Sweep().value(), 0);
  EXPECT_EQ(Name(Claim(*jobs_)), names[2]);
}

INSTANTIATE_TEST_SUITE_P(, PostgresJobsTest, testing::Values(Database::Engine::kPostgres),
                         JobsTest::NameOf);

}  // namespace
}  // namespace assay
