#include "server/jury/scorer_input.h"

#include "gtest/gtest.h"

namespace assay {

namespace {

TEST(ScorerInput, HasTwelveFieldsForEachTest) {
  const assay::Test test = {
      .settings = {.full_score = 4, .score_factor = 2, .place = {"7", "tests", "a;b"}}};
  std::vector<ScoredTest> tests(3, {.test = &test});
  tests[0].result.set_verdict(v1::VERDICT_ACCEPTED);
  tests[0].result.mutable_execution()->mutable_scaled_cpu_time()->set_seconds(1);
  tests[0].result.mutable_execution()->set_peak_memory_bytes(99);
  tests[1].result.set_verdict(v1::VERDICT_PARTIALLY_ACCEPTED);
  tests[1].result.set_score(3);
  tests[1].result.set_reason("\\;\n");
  EXPECT_EQ(ScorerInput(tests), R"(7;tests;a\;b;OK;4.000;1000;99;;;;0;
7;tests;a\;b;OK;1.500;0;0;;;;0;\\\;\n
7;tests;a\;b;SKIPPED;0.000;0;0;;;;0;
)");
}

}  // namespace

}  // namespace assay
