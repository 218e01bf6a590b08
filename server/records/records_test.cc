#include "server/records/records.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/records/filter.h"
#include "server/testing/storage_test_base.h"
#include "server/wire/time.h"

namespace assay {
namespace {

class RecordsTest : public StorageTestBase {
 protected:
  v1::Submission Insert(const v1::Submission& submission, const std::string& fingerprint = "") {
    return records_.Insert({{.submission = submission, .fingerprint = fingerprint}})[0].value();
  }

  std::vector<std::string> ListAll(v1::ListSubmissionsRequest request) {
    std::vector<std::string> names;
    do {
      const v1::ListSubmissionsResponse page =
          records_
              .List(FilterOf(request), {.size = request.page_size(), .token = request.page_token()})
              .value();
      EXPECT_LE(page.submissions_size(), request.page_size());
      for (const v1::Submission& submission : page.submissions())
        names.push_back(submission.name());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return names;
  }

  int Below(size_t limit) { return static_cast<int>(random_() % limit); }

  std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
};

bool MatchesNaively(const v1::Submission& record, const v1::ListSubmissionsRequest& filter) {
  const absl::Time time = FromProto(record.create_time());
  for (const auto& [key, value] : filter.labels()) {
    if (!record.labels().contains(key) || record.labels().at(key) != value) return false;
  }
  return (filter.state() == v1::Submission::STATE_UNSPECIFIED ||
          filter.state() == record.state()) &&
         (filter.language().empty() || filter.language() == record.program().language()) &&
         (filter.request_id().empty() || filter.request_id() == record.request_id()) &&
         (filter.problem().empty() || filter.problem() == record.problem()) &&
         (filter.contestant().empty() || filter.contestant() == record.contestant()) &&
         (filter.caller().empty() || filter.caller() == record.caller()) &&
         (filter.verdict() == v1::VERDICT_UNSPECIFIED || filter.verdict() == record.verdict()) &&
         (!filter.has_start_time() || time >= FromProto(filter.start_time())) &&
         (!filter.has_end_time() || time < FromProto(filter.end_time()));
}

TEST_P(RecordsTest, ListsWhatANaiveFilterWould) {
  const std::array<std::string, 3> labels = {"", "a", "'; DROP TABLE submissions; --"};
  const auto add_labels = [&](auto& map) {
    for (const std::string& key : {labels[1], labels[2]}) {
      if (Below(2) == 0) map[key] = labels[Below(2)];
    }
  };
  std::vector<v1::Submission> all;
  while (all.size() < 300) {
    std::vector<NewRecord> batch(1 + Below(20));
    for (NewRecord& record : batch) {
      record.submission.set_problem(labels[1 + Below(2)]);
      record.submission.set_contestant(labels[Below(3)]);
      record.submission.set_caller(labels[Below(3)]);
      record.submission.set_state(
          static_cast<v1::Submission::State>(Below(2) == 0 ? 3 : 1 + Below(5)));
      if (record.submission.state() == v1::Submission::STATE_DONE) {
        record.submission.set_verdict(static_cast<v1::Verdict>(1 + Below(v1::Verdict_MAX)));
      }
      if (Below(4) != 0) record.submission.mutable_program()->set_language(labels[1 + Below(2)]);
      record.submission.set_request_id(absl::StrCat(all.size(), "-", &record - batch.data()));
      add_labels(*record.submission.mutable_labels());
    }
    for (const auto& stored : records_.Insert(batch)) all.push_back(stored.value());
  }
  std::ranges::reverse(all);

  for (int round = 0; round < 300; ++round) {
    v1::ListSubmissionsRequest request;
    request.set_page_size(1 + Below(30));
    const auto seldom = [&](int count) { return Below(2) == 0 ? 0 : Below(count); };
    request.set_problem(labels[seldom(3)]);
    request.set_contestant(labels[seldom(3)]);
    request.set_caller(labels[seldom(3)]);
    request.set_language(labels[seldom(3)]);
    request.set_verdict(static_cast<v1::Verdict>(seldom(3)));
    request.set_state(static_cast<v1::Submission::State>(seldom(6)));
    if (Below(8) == 0) request.set_request_id(all[Below(all.size())].request_id());
    if (Below(2) == 0) add_labels(*request.mutable_labels());
    const auto some_time = [&] {
      return ToProto(FromProto(all[Below(all.size())].create_time()) + absl::Nanoseconds(Below(2)));
    };
    if (Below(3) == 0) *request.mutable_start_time() = some_time();
    if (Below(3) == 0) *request.mutable_end_time() = some_time();

    std::vector<std::string> expected;
    for (const v1::Submission& record : all) {
      if (MatchesNaively(record, request)) expected.push_back(record.name());
    }
    ASSERT_EQ(ListAll(request), expected) << request.DebugString();
  }
}

TEST_P(RecordsTest, PercentilesAreThoseOfTheSortedTimes) {
  std::vector<int64_t> times(1234);
  std::vector<NewRecord> records;
  for (int64_t& time : times) {
    time = 100'000 + Below(900'000);
    v1::Submission& submission = records.emplace_back().submission;
    submission.set_problem("p");
    *submission.mutable_reference_time() = ToProto(absl::Nanoseconds(time));
  }
  records_.Insert(records);
  std::ranges::sort(times);

  v1::ListTimingsRequest request;
  request.set_page_size(1);
  const v1::ProblemTimings timings = records_.Timings(request, {})->timings(0);
  EXPECT_EQ(timings.reference_time().count(), 1234);
  EXPECT_EQ(timings.reference_time().p50().nanos(), times[616] / 1000 * 1000);
  EXPECT_EQ(timings.reference_time().p95().nanos(), times[1172] / 1000 * 1000);
  EXPECT_EQ(timings.reference_time().p99().nanos(), times[1221] / 1000 * 1000);
  EXPECT_EQ(timings.reference_time().max().nanos(), times.back());
  EXPECT_EQ(timings.check_time().count(), 0);
  int64_t binned = 0;
  for (const v1::Distribution::Bin& bin : timings.reference_time().bins()) {
    binned += bin.count();
    EXPECT_EQ(bin.count(), std::ranges::count_if(times, [&](int64_t time) {
                return time >= bin.start().nanos() && time < bin.end().nanos();
              }));
  }
  EXPECT_EQ(binned, 1234);
}

TEST_P(RecordsTest, RacingRetriesMakeOneRecord) {
  const std::unique_ptr<Storage> other = OpenAgain();
  std::vector<std::jthread> callers;
  for (Storage* storage : {storage_.get(), storage_.get(), other.get(), other.get()}) {
    callers.emplace_back([storage] {
      Records records(storage->connections());
      for (int i = 1; i <= 50; ++i) {
        NewRecord record = {.fingerprint = "same"};
        record.submission.set_request_id(std::to_string(i));
        const std::string name = records.Insert({record})[0].value().name();
        EXPECT_EQ(records.FindRequest(record).value().value().name(), name);
      }
    });
  }
  callers.clear();
  v1::ListSubmissionsRequest everything;
  everything.set_page_size(100);
  EXPECT_EQ(ListAll(everything).size(), 50);
}

TEST_P(RecordsTest, AReusedRequestIdFailsAlone) {
  NewRecord record = {.fingerprint = "second"};
  record.submission.set_request_id("id");
  Insert(record.submission, "first");
  const auto stored = records_.Insert({record, NewRecord()});
  EXPECT_TRUE(absl::IsAlreadyExists(stored[0].status()));
  EXPECT_EQ(stored[1].value().name(), "submissions/2");
}

TEST_P(RecordsTest, CallersHaveTheirOwnRequestIds) {
  v1::Submission submission;
  submission.set_request_id("id");
  const std::string first = Insert(submission, "first").name();
  submission.set_caller("kim");
  EXPECT_NE(Insert(submission, "second").name(), first);
}

TEST_P(RecordsTest, ReplacedResultsAreKeptInOrder) {
  v1::Submission result;
  result.set_reason("0");
  const std::string name = Insert(result).name();
  for (const char* reason : {"1", "2"}) {
    result.set_reason(reason);
    ASSERT_TRUE(records_.Replace(records_.Get(name).value(), result).ok());
  }
  const v1::Submission record = records_.Get(name, v1::SUBMISSION_VIEW_FULL).value();
  ASSERT_EQ(record.earlier_results_size(), 2);
  EXPECT_EQ(
      record.earlier_results(0).reason() + record.earlier_results(1).reason() + record.reason(),
      "012");
}

TEST_P(RecordsTest, AResultDoesNotReplaceOneThatCameMeanwhile) {
  const v1::Submission before = records_.Insert({NewRecord()}).front().value();
  v1::Submission result;
  result.set_problem_revision("newest");
  ASSERT_TRUE(records_.Replace(before, result).ok());
  result.set_problem_revision("newer");
  EXPECT_TRUE(absl::IsAborted(records_.Replace(before, result).status()));
  EXPECT_EQ(records_.Get(before.name())->problem_revision(), "newest");
}

TEST_P(RecordsTest, RefusesANewerSchema) {
  ASSERT_TRUE(
      Run(is_postgres() ? "UPDATE versions SET schema = 99" : "PRAGMA user_version = 99").ok());
  EXPECT_THAT(Storage::Open(options_).status().message(), testing::HasSubstr("schema version 99"));
}

INSTANTIATE_TEST_SUITE_P(, RecordsTest, RecordsTest::BothEngines(), RecordsTest::NameOf);

}  // namespace
}  // namespace assay
