#include "server/service/caller.h"

#include <cerrno>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "server/wire/error.h"

namespace assay {
namespace {

TEST(ShownTo, ASubmitterSeesOnlyErrorsThatAreAboutTheirCall) {
  const Caller submitter = {.name = "kim", .role = Role::kSubmit};
  for (const absl::Status& secret :
       {SystemError(ENOSPC, "all-equal.in"), SystemError(ENOENT, "all-equal.in"),
        ProblemError("all-equal.in"), absl::FailedPreconditionError("all-equal.in"),
        absl::ResourceExhaustedError("all-equal.in")}) {
    const v1::Error shown = ToProto(ShownTo(submitter, secret));
    EXPECT_THAT(shown.message(), testing::Not(testing::HasSubstr("all-equal")));
    EXPECT_EQ(shown.code(), ToProto(secret).code());
    EXPECT_EQ(ShownTo(Caller(), secret), secret);
  }
  for (const absl::Status& own :
       {absl::NotFoundError("no such problem"), LimitError("the queue is full")}) {
    EXPECT_EQ(ShownTo(submitter, own), own);
  }
}

TEST(ShownTo, AContestantSeesTheDataOfSamplesAndOfNoOtherTest) {
  v1::Submission record;
  record.set_reason("secret");
  record.set_request_id("secret");
  (*record.mutable_labels())["note"] = "secret";
  for (const std::string text : {"public", "secret"}) {
    v1::TestResult& test = *record.mutable_program()->add_tests();
    test.set_name("secret");
    test.set_reason(text);
    test.mutable_execution()->set_stderr(text);
    test.set_transcript(text);
    test.mutable_difference()->mutable_answer()->set_excerpt(text);
  }
  record.mutable_program()->mutable_tests(0)->mutable_sample()->set_output("output");
  record.mutable_program()->add_invalid_tests("secret");
  const v1::Submission shown = ShownTo(Caller(), record, v1::SUBMISSION_VIEW_CONTESTANT).value();
  EXPECT_THAT(shown.SerializeAsString(), testing::Not(testing::HasSubstr("secret")));
  EXPECT_EQ(
      shown.program().tests(0).sample().output() + shown.program().tests(0).execution().stderr(),
      "outputpublic");
  EXPECT_EQ(shown.program().tests(0).transcript(), "public");
  EXPECT_FALSE(ShownTo(Caller(), record, static_cast<v1::SubmissionView>(99)).ok());
}

TEST(OwnerOf, OnlyATrustedCallersContestantsTakeTurns) {
  const Caller site = {.name = "site", .role = Role::kJudge};
  const Caller team = {.name = "team", .role = Role::kSubmit};
  EXPECT_NE(OwnerOf(site, "kim"), OwnerOf(site, "lee"));
  EXPECT_EQ(OwnerOf(team, "kim"), OwnerOf(team, "lee"));
}

}  // namespace
}  // namespace assay
