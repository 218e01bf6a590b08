#include <array>
#include <cstdlib>
#include <random>
#include <string>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "gtest/gtest.h"
#include "server/compare/oracle.h"

namespace assay {
namespace {

// Makes an answer, and an output that differs in ways the rules allow and perhaps one they do not.
class Pairs {
 public:
  explicit Pairs(const Rules& rules) : rules_(rules) {}

  int Below(int limit) { return static_cast<int>(random_() % limit); }

  std::pair<std::string, std::string> Next() {
    const int tokens = Below(20) == 0 ? Below(2500) : Below(80);
    const int variety = 1 + Below(30);
    std::string answer;
    std::string output;
    for (int i = 0; i < tokens; ++i) {
      const std::string gap = Gap(Below(4) == 0);
      const std::string token = Token();
      answer += gap + token;
      output += Below(variety) == 0 ? Respace(gap) : gap;
      output += Below(variety) == 0 ? Respell(token) : token;
    }
    if (Below(2) == 0) Damage(Below(2) == 0 ? answer : output);
    return {answer, output};
  }

 private:
  char OneOf(std::string_view bytes) { return bytes[Below(static_cast<int>(bytes.size()))]; }

  // Sometimes more than a double, a vector or an excerpt holds.
  int Digits() { return Below(5) == 0 ? 70 : 20; }

  std::string Repeat(std::string_view bytes, int count) {
    std::string text;
    while (count-- > 0) text += OneOf(bytes);
    return text;
  }

  std::string Gap(bool broken) {
    const auto blanks = [&] { return Repeat(" \t\v\f", Below(30) == 0 ? Below(150) : Below(2)); };
    const std::string before = blanks();
    return before + (broken ? Repeat("\r\n", 1 + Below(2)) : " ") + blanks();
  }

  std::string Token() {
    if (Below(600) == 0) return Repeat("ab", Below(20'000));
    if (Below(4) == 0) return Repeat("azAZ@[`{\x08\x0e\x1f!\x80\xff\xa0/:.-e1", 1 + Below(40));
    std::string number = Repeat("-", Below(2));
    number += Repeat("0123456789", 1 + Below(Below(4) == 0 ? Digits() : 4));
    if (Below(4) != 0) number += "." + Repeat("0123456789", Below(Digits()));
    return number;
  }

  std::string Respace(const std::string& gap) {
    if (rules_.gaps == Gaps::kIdentical) return gap;
    const bool broken = gap.find_first_of("\r\n") != std::string::npos;
    return Gap(rules_.gaps == Gaps::kSameLines ? broken : Below(2) == 0);
  }

  std::string Respell(const std::string& token) {
    const size_t point = token.find('.');
    if (!rules_.tolerance || token.find_first_not_of("-.0123456789") != std::string::npos) {
      return rules_.ignore_case ? absl::AsciiStrToUpper(token) : token;
    }
    if (point == std::string::npos) return token + (Below(2) == 0 ? ".00" : "0e-1");
    // Changes the third decimal and beyond, which lands on, just within or just outside 0.001.
    std::string near = token + "000";
    if (Below(8) == 0 && near[point + 3] < '9') ++near[point + 3];
    if (Below(8) == 0) near += Repeat("0", Below(Digits())) + OneOf("19");
    return near;
  }

  void Damage(std::string& text) {
    const size_t at = Below(static_cast<int>(text.size()) + 1);
    const size_t removed = Below(20) == 0 ? text.size() : Below(2);
    text.replace(at, removed, Repeat(std::string_view(" \n\r019.-+eaA\0", 13), Below(2)));
  }

  const Rules& rules_;
  std::mt19937 random_{2480};  // NOLINT(bugprone-random-generator-seed): seeded on purpose.
};

constexpr std::array<std::optional<Tolerance>, 5> kTolerances = {
    std::nullopt, Tolerance{.absolute = 1e-3}, Tolerance{.relative = 1e-5}, Tolerance{},
    Tolerance{.absolute = 1e-50, .relative = 1e-30}};

class PropertyTest : public testing::TestWithParam<std::tuple<Gaps, bool, size_t>> {};

// Each is far enough into its file for the vector code to see it.
TEST(CommonDigitsTest, AgreeOnlyUpToThePlaceThatTheToleranceDecides) {
  std::string filler;
  for (int i = 0; i < 40; ++i) filler += "1.5 ";
  const auto numbers = std::to_array<std::string>({"0.0000",
                                                   "0.0009",
                                                   "0.0019",
                                                   "0.00099",
                                                   "0.001",
                                                   "0.00",
                                                   "0.0000e9",
                                                   "0.0000.",
                                                   "0.0000x",
                                                   "0,0000",
                                                   "0,0009",
                                                   "-0.0000",
                                                   "-0.0009",
                                                   "--0.0000",
                                                   "--0.0009",
                                                   ".0000",
                                                   ".0009",
                                                   "1.0000",
                                                   "1.0009",
                                                   "1.0019",
                                                   "01.0000",
                                                   "01.0009",
                                                   "1e0000",
                                                   "1e0009",
                                                   "0.0000" + std::string(25, '9'),
                                                   "0.0000" + std::string(26, '9'),
                                                   "0.0000" + std::string(26, '9') + "e5"});
  for (const Tolerance tolerance :
       {Tolerance{.absolute = 1e-3}, Tolerance{.absolute = 8e-4}, Tolerance{.relative = 1e-3}}) {
    for (const std::string& answer : numbers) {
      for (const std::string& output : numbers) {
        const OracleResult result = CheckAgainstOracle(
            absl::StrCat("2.0 ", answer, " ", filler), 1000,
            absl::StrCat("2.00 ", output, " ", filler), 1000, {.tolerance = tolerance});
        ASSERT_EQ(result.disagreement, "") << answer << " and " << output;
      }
    }
  }
}

TEST_P(PropertyTest, EveryVectorTargetAgreesWithTheOracle) {
  const auto [gaps, ignore_case, tolerance] = GetParam();
  const Rules rules = {
      .gaps = gaps, .ignore_case = ignore_case, .tolerance = kTolerances[tolerance]};
  Pairs pairs(rules);
  const int rounds = std::getenv("ASSAY_SANITIZED") == nullptr ? 400 : 24;
  int accepted = 0;
  for (int round = 0; round < rounds; ++round) {
    const auto [answer, output] = pairs.Next();
    const auto chunk = [&] { return 1 + pairs.Below(std::array{3, 300, 100'000}[round % 3]); };
    const size_t answer_chunk = chunk();
    const OracleResult result = CheckAgainstOracle(answer, answer_chunk, output, chunk(), rules);
    ASSERT_EQ(result.disagreement, "") << "round " << round << "\n"
                                       << absl::CEscape(answer) << "\n"
                                       << absl::CEscape(output);
    accepted += result.accepted ? 1 : 0;
  }
  EXPECT_GT(accepted, rounds / 10);
  EXPECT_LT(accepted, rounds * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(
    AllRules, PropertyTest,
    testing::Combine(testing::Values(Gaps::kAny, Gaps::kSameLines, Gaps::kIdentical),
                     testing::Bool(), testing::Range<size_t>(0, kTolerances.size())));

}  // namespace
}  // namespace assay
