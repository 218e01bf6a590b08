#include "solvers/sdk/reader.h"

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay::sdk {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

// Reads a count, then that many lines of two faces.
std::string ErrorIn(std::string_view text) {
  Reader in(text);
  const int rows = in.Int("N", 1, 3);
  for (int row = 0; row < rows; ++row) {
    in.EndLine();
    in.Ints("face", 2, 1, 6);
  }
  in.Finish();
  return in.error();
}

TEST(ReaderTest, IgnoresExtraWhitespace) {
  EXPECT_EQ(ErrorIn("2\n1 2\n3 4\n"), "");
  EXPECT_EQ(ErrorIn("\n 2 \n\n1\t2\t\n\n3   4"), "");
}

TEST(ReaderTest, GivesLineColumnAndCause) {
  EXPECT_EQ(ErrorIn("1\n3   7\n"), "line 2, column 5: face is 7, expected 1 to 6");
  EXPECT_EQ(ErrorIn("1\n1 2 3\n"), "line 2, column 5: extra value 3, expected the end of the line");
  EXPECT_EQ(ErrorIn("1\n1 2\n3\n"),
            "line 3, column 1: extra value 3, expected the end of the file");
  EXPECT_THAT(ErrorIn("2\n1\n2 3 4\n"),
              HasSubstr("line 2, column 2: face is missing (the line ends early)"));
  EXPECT_THAT(ErrorIn("2\n1 2\n"), HasSubstr("line 3, column 1: face is missing (the file ends"));
  EXPECT_THAT(ErrorIn(""), HasSubstr("line 1, column 1: N is missing (the file is empty)"));
  EXPECT_THAT(ErrorIn("1\n1,2\n"), HasSubstr("no commas"));
  EXPECT_THAT(ErrorIn("Dice\n1\n1 2\n"), EndsWith("remove any title line"));
}

TEST(ReaderTest, TakesWholeNumbersInOneSpellingOnly) {
  for (const char* text : {"+1", "01", "-0", "1.0", "1e0", "0x1", "-", "9223372036854775808"}) {
    Reader in(text);
    EXPECT_EQ(in.Long("x", INT64_MIN, INT64_MAX), INT64_MIN) << text;
    EXPECT_FALSE(in.ok()) << text;
  }
}

TEST(ReaderTest, ReadsRealsAndWords) {
  Reader in("2.5e1 abba nan");
  EXPECT_EQ(in.Real("x", 0, 100), 25);
  EXPECT_EQ(in.Word("s", 1, 4, "ab"), "abba");
  EXPECT_EQ(in.Real("y", 1, 2), 1);
  EXPECT_EQ(in.error(), R"(line 1, column 12: y is "nan", expected a number from 1 to 2)");
  EXPECT_EQ(in.Word("t", 2, 4, "xy"), "xx");
}

// The error without its place.
std::string ComplaintAbout(std::string_view text, const std::function<void(Reader&)>& read,
                           Reader::Layout layout = Reader::Layout::kLines) {
  Reader in(text, layout);
  read(in);
  in.Finish();
  return in.ok() ? "" : in.error().substr(in.error().find(": ") + 2);
}

TEST(ReaderTest, OnlyAnOutputMayHaveAPlusBeforeAReal) {
  const auto read = [](Reader& in) { in.Real("x", -9, 9); };
  EXPECT_EQ(ComplaintAbout("+2.0", read, Reader::Layout::kFree), "");
  EXPECT_NE(ComplaintAbout("+-2.0", read, Reader::Layout::kFree), "");
  EXPECT_NE(ComplaintAbout("++2.0", read, Reader::Layout::kFree), "");
  EXPECT_NE(ComplaintAbout("+2.0", read), "");
}

TEST(ReaderTest, ARealTooSmallForADoubleIsZeroAndOneTooLargeIsWrong) {
  EXPECT_EQ(ComplaintAbout("1e-400", [](Reader& in) { in.Real("x", 0, 0); }), "");
  EXPECT_NE(ComplaintAbout("1e400", [](Reader& in) { in.Real("x", 0, HUGE_VAL); }), "");
}

TEST(ReaderTest, CountsDecimals) {
  const auto read = [](Reader& in) { in.Real("x", -9, 9, 1, 2); };
  for (const char* text : {"0.0", "-0.01", "9.00"})
    EXPECT_EQ(ComplaintAbout(text, read), "") << text;
  for (const char* text : {"1", "1.", ".5", "01.5", "1.000", "1.0e0", "-0.0", "9.01"}) {
    EXPECT_NE(ComplaintAbout(text, read), "") << text;
  }
  EXPECT_EQ(ComplaintAbout("1.5", [](Reader& in) { in.Real("x", 0, 9, 3); }),
            R"(x is "1.5", expected a plain number with 3 decimals)");
}

TEST(ReaderTest, TakesOneOfSomeWords) {
  const auto read = [](Reader& in) { EXPECT_EQ(in.OneOf("kind", {"add", "ask"}), "add"); };
  EXPECT_EQ(ComplaintAbout("add", read), "");
  EXPECT_EQ(ComplaintAbout("Add", read), R"(kind is "Add", expected one of add, ask)");
}

TEST(ReaderTest, NamesWhatIsWrongWithAStructure) {
  const auto permutation = [](Reader& in) {
    EXPECT_THAT(in.Permutation("p", 3), ElementsAre(1, 2, 3));
  };
  EXPECT_EQ(ComplaintAbout("2 3 2", permutation), "p is 2 for a second time");
  EXPECT_EQ(ComplaintAbout("2 3 4", permutation), "p is 4, expected 1 to 3");
  const auto tree = [](Reader& in) {
    EXPECT_THAT(in.Tree(3), ElementsAre(Reader::Edge{1, 2}, Reader::Edge{1, 3}));
  };
  EXPECT_EQ(ComplaintAbout("2 3\n3 2", tree), "the edge 3 2 closes a cycle");
  EXPECT_EQ(ComplaintAbout("2 2", tree), "the edge 2 2 is a loop");
  EXPECT_THAT(ComplaintAbout("1 2 1 3", tree), HasSubstr("expected the end of the line"));
  const auto graph = [](const Reader::EdgeRules& rules) {
    return [=](Reader& in) { in.Graph(3, 2, rules); };
  };
  EXPECT_EQ(ComplaintAbout("1 2\n2 1", graph({})), "the edge 2 1 is there already");
  EXPECT_EQ(ComplaintAbout("1 2\n2 1", graph({.directed = true})), "");
  EXPECT_EQ(ComplaintAbout("1 2\n2 1", graph({.directed = true, .connected = true})),
            "the graph is not connected");
  EXPECT_EQ(ComplaintAbout("0 2\n2 3", graph({.from_zero = true})), "vertex is 3, expected 0 to 2");
}

TEST(ReaderTest, ATreeEndsTheLineBeforeItEvenWithoutAnEdge) {
  EXPECT_EQ(ComplaintAbout("1\n5\n",
                           [](Reader& in) {
                             in.Tree(in.Int("n", 1, 9));
                             in.Int("q", 1, 9);
                           }),
            "");
}

TEST(ReaderTest, ReadsTheRestOfAnEdgesLine) {
  Reader in("1 2 7\n2 3 8\n");
  std::vector<int> weights;
  in.Tree(3, {.rest_of_line = [&] { weights.push_back(in.Int("w", 1, 9)); }});
  EXPECT_THAT(weights, ElementsAre(7, 8));
}

// By Cayley's formula, and each of those in 3! orders with 2^3 directions.
TEST(ReaderTest, TakesJustTheTreesAmongAllListsOfEdges) {
  int trees = 0;
  for (int ends = 0; ends < 4096; ++ends) {
    std::string text;
    for (int i = 0; i < 6; ++i)
      text += {static_cast<char>('1' + ((ends >> (2 * i)) & 3)), " \n"[i % 2]};
    trees += ComplaintAbout(text, [](Reader& in) { in.Tree(4); }).empty() ? 1 : 0;
  }
  EXPECT_EQ(trees, 16 * 6 * 8);
}

}  // namespace
}  // namespace assay::sdk
