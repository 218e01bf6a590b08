#include "server/task/code.h"

#include <string>

#include "gtest/gtest.h"

namespace assay {
namespace {

TEST(WithConstants, ReplacesKnownNamesOnceAndBoundsTheGrowth) {
  EXPECT_EQ(WithConstants("{{a}} {{b}} {{c}}", {{"{{a}}", "{{b}}"}, {"{{b}}", "2"}}).value(),
            "{{b}} 2 {{c}}");
  std::string text;
  for (int i = 0; i < 65; ++i) text += "{{a}}";
  EXPECT_TRUE(
      absl::IsInvalidArgument(WithConstants(text, {{"{{a}}", std::string(kMiB, 'x')}}).status()));
}

}  // namespace
}  // namespace assay
