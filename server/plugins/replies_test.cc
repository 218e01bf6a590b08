#include "server/plugins/replies.h"

#include <string>

#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(ReadSolution, ChangesSpacesAlwaysAndEmptyLinesOnlyIfAllowed) {
  const auto input_of = [](const char* given, bool may_change_lines) {
    v1::SolverResponse::Solve::Result result;
    result.set_answer("");
    result.set_canonical_input("1 2\n3\n");
    const Case solved = ReadSolution(given, result, [&] { return may_change_lines; }).value();
    return solved.input.Read(99).value() + (solved.had_other_lines ? "moved" : "");
  };
  EXPECT_EQ(input_of("1  2 \n3", false), "1 2\n3\n");
  EXPECT_EQ(input_of("1 2\n\n3\n", true), "1 2\n3\nmoved");
  EXPECT_EQ(input_of("\n1  2\n3 \n\n", false), "1 2\n3\n\nmoved");
}

TEST(ReadCheckResult, TheScoreDecidesTheVerdict) {
  const auto verdict = [](const std::string& fields) {
    v1::SolverResponse::Check::Result result;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &result));
    const absl::StatusOr<CheckResult> check = ReadCheckResult(result);
    return check.ok() ? check->verdict : v1::VERDICT_UNSPECIFIED;
  };
  const std::string accepted = "outcome: OUTCOME_ACCEPTED ";
  EXPECT_EQ(verdict(accepted), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(verdict(accepted + "score: 0.9999999999999"), v1::VERDICT_ACCEPTED);
  EXPECT_EQ(verdict(accepted + "score: 0.99"), v1::VERDICT_PARTIALLY_ACCEPTED);
  EXPECT_EQ(verdict(accepted + "score: 0"), v1::VERDICT_WRONG_ANSWER);
  EXPECT_EQ(verdict("outcome: OUTCOME_WRONG_ANSWER score: 1"), v1::VERDICT_WRONG_ANSWER);
  for (const char* score : {"1.01", "-0.1", "nan"}) {
    EXPECT_EQ(verdict(accepted + "score: " + score), v1::VERDICT_UNSPECIFIED) << score;
  }
}

}  // namespace
}  // namespace assay
