#include "server/store/jobs.h"

#include <array>
#include <memory>
#include <string>

#include "assay/v1/submission.pb.h"
#include "gtest/gtest.h"
#include "server/os/file.h"
#include "server/store/rows.h"
#include "server/store/sqlite.h"
#include "server/store/store.h"
namespace assay {
namespace {

class JobsTest : public testing::Test {
 protected:
  std::unique_ptr<Jobs> Open(const Jobs::Options& options = {}) {
    return Jobs::Open(*store_, options).value();
  }

  static std::string Enqueue(Jobs& jobs) {
    v1::Submission submission;
    submission.set_state(v1::Submission::STATE_QUEUED);
    return jobs.Enqueue({.submission = submission}).value().name();
  }

  static Job Claim(Jobs& jobs) { return jobs.Claim().value().value_or(Job()); }

  static v1::Submission Done(v1::Verdict verdict) {
    v1::Submission result;
    result.set_state(v1::Submission::STATE_DONE);
    result.set_verdict(verdict);
    return result;
  }

  const Path folder_ =
      Path(testing::TempDir()) / testing::UnitTest::GetInstance()->current_test_info()->name();
  std::unique_ptr<Store> store_ = Store::Open(folder_).value();
};

TEST_F(JobsTest, EachJobGoesToOneJudgeOldestFirst) {
  const std::unique_ptr<Jobs> first = Open();
  const std::unique_ptr<Jobs> second = Open();
  const std::array names = {Enqueue(*first), Enqueue(*second)};
  EXPECT_EQ(SubmissionName(Claim(*second).id), names[0]);
  EXPECT_EQ(SubmissionName(Claim(*first).id), names[1]);
  ASSERT_TRUE(first->Sweep().ok());
  EXPECT_EQ(Claim(*first).id, 0);
}

TEST_F(JobsTest, AStaleClaimWritesNothing) {
  const std::unique_ptr<Jobs> jobs = Open();
  const std::string name = Enqueue(*jobs);
  const Job stale = Claim(*jobs);
  ASSERT_TRUE(jobs->Release(stale, "the sandbox failed").ok());
  const Job current = Claim(*jobs);
  ASSERT_TRUE(jobs->Report(stale, Done(v1::VERDICT_WRONG_ANSWER)).ok());
  ASSERT_TRUE(jobs->Report(current, Done(v1::VERDICT_ACCEPTED)).ok());
  ASSERT_TRUE(jobs->Report(current, Done(v1::VERDICT_RUNTIME_ERROR)).ok());
  EXPECT_EQ(jobs->Cancel(name).value().verdict(), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(store_->Get(name).value().program().attempt(), 2);
}

TEST_F(JobsTest, PrivateJobsGoToNobodyElseAndEndWithTheirOwner) {
  std::unique_ptr<Jobs> owner = Open({.is_private = true});
  const std::unique_ptr<Jobs> server = Open();
  const std::string name = Enqueue(*owner);
  EXPECT_EQ(Claim(*server).id, 0);
  owner.reset();
  ASSERT_TRUE(server->Sweep().ok());
  EXPECT_EQ(store_->Get(name).value().state(), v1::Submission::STATE_CANCELLED);
}

TEST_F(JobsTest, ADamagedRecordFailsAlone) {
  const std::unique_ptr<Jobs> jobs = Open();
  const std::array names = {Enqueue(*jobs), Enqueue(*jobs)};
  ASSERT_TRUE(Database::Open(folder_ / "records.db")
                  .value()
                  ->Run("UPDATE submissions SET record = x'ff' WHERE id = 1")
                  .ok());
  EXPECT_FALSE(jobs->Holds(Claim(*jobs)).value());
  EXPECT_EQ(store_->Get(names[0]).value().state(), v1::Submission::STATE_FAILED);
  EXPECT_EQ(SubmissionName(Claim(*jobs).id), names[1]);
}

TEST_F(JobsTest, RecordsOfTheFirstSchemaOpenWhole) {
  const Path old = folder_ / "old";
  ASSERT_TRUE(MakeFolder(old).ok());
  const std::string dump = ReadFile("testdata/records/version-1.sql", kMiB).value();
  ASSERT_TRUE(Database::Open(old / "records.db").value()->RunScript(dump.c_str()).ok());

  store_ = Store::Open(old).value();
  const v1::Submission record = store_->Get("submissions/1", v1::SUBMISSION_VIEW_FULL).value();
  EXPECT_EQ(record.verdict(), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(record.payload().output().input(), "3 3 6");
  EXPECT_EQ(Enqueue(*Open()), "submissions/2");
}

}  // namespace

}  // namespace assay
