#include "solvers/sdk/writer.h"

#include <cmath>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay::sdk {
namespace {

TEST(WriterTest, SeparatesValuesOfEveryKind) {
  Writer out;
  out.Line(-1, 'x', "word", Fixed{.value = 0.5, .decimals = 3}, std::vector{1, 2});
  out.Line();
  EXPECT_EQ(out.Take(), "-1 x word 0.500 1 2\n\n");
}

TEST(WriterTest, WritesDoublesWholeAndRowsAsLines) {
  Writer out;
  out.Line(0.1, 2.0, 1e-9, -1e15);
  out.Lines(std::vector<std::vector<int>>{{1, 2}, {}, {3}});
  EXPECT_EQ(out.Take(), "0.1 2 0.000000001 -1000000000000000\n1 2\n\n3\n");
  EXPECT_DEATH(out.Line(std::nan("")), "wrote nan as a number");
}

}  // namespace
}  // namespace assay::sdk
