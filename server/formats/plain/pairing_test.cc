#include "server/formats/plain/pairing.h"

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace assay {
namespace {

// Each test as "NAME=INPUT>ANSWER", or the fault.
std::string Paired(std::string_view paths) {
  const Pairing pairing = PairFiles(absl::StrSplit(paths, ' '));
  if (!pairing.fault.ok()) return std::string(pairing.fault.message());
  return absl::StrJoin(pairing.tests, " ", [](std::string* text, const PairOfFiles& test) {
    absl::StrAppend(text, test.is_sample ? "*" : "", test.name, "=", test.input, ">", test.answer);
  });
}

TEST(PairFiles, TakesTheNamesThatPeopleGive) {
  for (const auto& [name, input, answer] :
       std::vector<std::array<std::string, 3>>{{"1", "1.in", "1.out"},
                                               {"1", "1.in", "1.ans"},
                                               {"sum.3", "sum.3.in", "sum.3.out"},
                                               {"3", "input3.txt", "output3.txt"},
                                               {"1", "in/1.txt", "out/1.txt"},
                                               {"1", "in/1.in", "out/1.out"},
                                               {"00", "input/input00.txt", "output/output00.txt"},
                                               {"sum.3", "sum.in.3", "sum.out.3"},
                                               {"sum.1a", "sum.in.1a", "sum.out.1a"},
                                               {"01", "01", "01.a"},
                                               {"3", "I.3", "O.3"},
                                               {"A1", "A1.IN", "a1.Out"},
                                               {"1", "1.in.txt", "1.out"},
                                               {"a", "a.in", "a.out"},
                                               {"i", "i.in", "i.out"},
                                               {"test1", "testInput1.txt", "testOutput1.txt"},
                                               {"a01", "a01", "a01.a"},
                                               {"1a", "1a", "1a.a"},
                                               {"1i", "1i", "1i.a"},
                                               {"1", "1.txt", "1.ans"},
                                               {"1", "out/tests/1.in", "out/tests/1.out"},
                                               {"input.txt", "input.txt", "output.txt"},
                                               {"시험1", "시험1.in", "시험1.out"}}) {
    EXPECT_EQ(Paired(absl::StrCat(answer, " ", input)),
              absl::StrCat(name, "=", input, ">", answer));
  }
}

TEST(PairFiles, PutsSamplesFirstAndPassesOverWhatIsNoTest) {
  EXPECT_EQ(
      Paired("10.in 10.out 9.in 9.out sample.in sample.out README.txt Makefile sol2.cpp output.md"),
      "*sample=sample.in>sample.out 9=9.in>9.out 10=10.in>10.out");
  for (const std::string name : {"counter_example", "sample_size", "not-sample-2"}) {
    EXPECT_FALSE(PairFiles({name + ".in", name + ".out"}).tests.at(0).is_sample) << name;
  }
  EXPECT_EQ(Paired("grader/a.cpp grader/in/example1 grader/out/example1"),
            "*example1=grader/in/example1>grader/out/example1");
  EXPECT_EQ(Paired("a/1.in a/1.out b/1.in b/1.out"), "a/1=a/1.in>a/1.out b/1=b/1.in>b/1.out");
}

TEST(PairFiles, RefusesByName) {
  EXPECT_EQ(Paired("1.in 1.out 2.in"), "\"2.in\" has no answer");
  EXPECT_EQ(Paired("1.in 1.out big.out"), "\"big.out\" has no input");
  EXPECT_THAT(Paired("sum.in.b sum.out.b sum.in.c sum.out.c"),
              testing::StartsWith("\"sum.in.c\" and \"sum.out.c\" could be a test"));
  for (const std::string name : {"prog/abcchk.cpp", "sum_checker.py", "checker/main.cpp",
                                 "Check.java", "output_validator/v.c"}) {
    EXPECT_THAT(Paired("1.in 1.out " + name), testing::HasSubstr("looks like a checker")) << name;
  }
  EXPECT_FALSE(PairFiles({"1.in", "1.out"}, {"checker"}).fault.ok());
  EXPECT_EQ(Paired("01 01.a 02"), "\"02\" has no answer");
  EXPECT_EQ(Paired("1.in 01.out"), "\"01.out\" has no input");
  EXPECT_THAT(Paired("1.in 1.out 1.ans"),
              testing::StartsWith("\"1.out\" and \"1.ans\" could both be the answer"));
  EXPECT_THAT(Paired("1.in 1.in.txt 1.out"), testing::HasSubstr("could both be the input"));
}

TEST(PairFiles, ShuffledNumbersComeInOrderAndAMissingFileIsAlwaysNoticed) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
  const std::vector<std::pair<std::string, std::string>> forms = {
      {"#.in", "#.out"}, {"in/#", "out/#"},     {"#", "#.a"},
      {"I.#", "O.#"},    {"a.in.#", "a.out.#"}, {"t#i.txt", "t#o.txt"}};
  for (int round = 0; round < 300; ++round) {
    const auto& [input, answer] = forms[random() % forms.size()];
    std::vector<std::string> inputs;
    std::vector<std::string> paths;
    for (uint32_t number = 0; inputs.size() < 12; number += 1 + (random() % 30)) {
      paths.push_back(
          inputs.emplace_back(absl::StrReplaceAll(input, {{"#", absl::StrCat(number)}})));
      paths.push_back(absl::StrReplaceAll(answer, {{"#", absl::StrCat(number)}}));
    }
    std::ranges::shuffle(paths, random);
    const Pairing pairing = PairFiles(paths);
    ASSERT_TRUE(pairing.fault.ok()) << pairing.fault;
    EXPECT_TRUE(std::ranges::equal(pairing.tests, inputs, {}, &PairOfFiles::input));
    paths.pop_back();
    EXPECT_FALSE(PairFiles(paths).fault.ok());
  }
}

}  // namespace
}  // namespace assay
