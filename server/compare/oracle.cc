#include "server/compare/oracle.h"

#include <openssl/bn.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "hwy/targets.h"
#include "re2/re2.h"
#include "server/compare/compare.h"

namespace assay {
namespace {

// Numbers become whole by multiplying with 10^kScale, so exponents must stay well below that.
constexpr int kScale = 1200;
constexpr int kLargestExponent = 500;
constexpr size_t kLongestNumber = 300;

using BigNumber = std::unique_ptr<BIGNUM, decltype(&BN_free)>;

struct Token {
  std::string gap;  // Before the token.
  std::string text;
  int line = 1;
  int index = 1;
};

// The last token is empty, and carries the trailing gap.
std::vector<Token> Split(std::string_view text) {
  std::vector<Token> tokens(1);
  for (size_t i = 0; i < text.size(); ++i) {
    if (std::isspace(static_cast<unsigned char>(text[i])) == 0) {
      tokens.back().text += text[i];
      continue;
    }
    if (!tokens.back().text.empty()) {
      tokens.push_back({.line = tokens.back().line, .index = tokens.back().index + 1});
    }
    tokens.back().gap += text[i];
    if (text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'))) {
      ++tokens.back().line;
      tokens.back().index = 1;
    }
  }
  if (!tokens.back().text.empty()) tokens.emplace_back();
  return tokens;
}

class NaiveComparison {
 public:
  explicit NaiveComparison(const Rules& rules) : rules_(rules) {}

  // Whether a number was beyond the oracle, which voids its result.
  bool gave_up() const { return gave_up_; }

  // "accepted", or the place in the output.
  std::string Run(std::string_view answer_text, std::string_view output_text) {
    const std::vector<Token> answer = Split(answer_text);
    const std::vector<Token> output = Split(output_text);
    const auto after_previous = [&](size_t i) {
      return i == 0 ? "1:1" : absl::StrCat(output[i - 1].line, ":", output[i - 1].index + 1);
    };
    for (size_t i = 0;; ++i) {
      const Token& a = answer[i];
      const Token& b = output[i];
      if (rules_.gaps == Gaps::kIdentical && a.gap != b.gap) return after_previous(i);
      if (b.text.empty()) return a.text.empty() ? "accepted" : after_previous(i);
      if (rules_.gaps == Gaps::kSameLines && i > 0 && !a.text.empty() &&
          (a.index == 1) != (b.index == 1)) {
        return after_previous(i);
      }
      if (!Agree(a.text, b.text)) return absl::StrCat(b.line, ":", b.index);
    }
  }

 private:
  bool Agree(const std::string& a, const std::string& b) {
    if (a == b) return true;
    if (rules_.ignore_case && absl::AsciiStrToLower(a) == absl::AsciiStrToLower(b)) return true;
    if (!rules_.tolerance) return false;
    const BigNumber expected = Scaled(a);
    const BigNumber distance = Scaled(b);
    if (expected == nullptr || distance == nullptr) return false;
    BN_sub(distance.get(), distance.get(), expected.get());
    const BigNumber absolute = Scaled(absl::StrFormat("%.14e", rules_.tolerance->absolute));
    if (BN_ucmp(distance.get(), absolute.get()) <= 0) return true;

    const BigNumber relative = Scaled(absl::StrFormat("%.14e", rules_.tolerance->relative));
    const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> scratch(BN_CTX_new(), BN_CTX_free);
    BN_mul(relative.get(), relative.get(), expected.get(), scratch.get());
    BN_mul(distance.get(), distance.get(), Scaled("1").get(), scratch.get());
    return BN_ucmp(distance.get(), relative.get()) <= 0;
  }

  BigNumber Scaled(const std::string& token) {
    static const LazyRE2 kNumber = {.pattern_ = R"(([+-]?)(\d*)\.?(\d*)(?:[eE]([+-]?\d+))?)"};
    std::string sign;
    std::string whole;
    std::string fraction;
    std::string written;
    if (!RE2::FullMatch(token, *kNumber, &sign, &whole, &fraction, &written) ||
        (whole + fraction).empty()) {
      return {nullptr, BN_free};
    }
    int exponent = 0;
    if ((!written.empty() && !absl::SimpleAtoi(written, &exponent)) ||
        exponent > kLargestExponent || exponent < -kLargestExponent ||
        token.size() > kLongestNumber) {
      gave_up_ = true;
      return {nullptr, BN_free};
    }
    const std::string zeros(kScale + exponent - fraction.size(), '0');
    BIGNUM* number = nullptr;
    BN_dec2bn(&number, absl::StrCat(sign == "-" ? "-" : "", whole, fraction, zeros).c_str());
    return {number, BN_free};
  }

  const Rules& rules_;
  bool gave_up_ = false;
};

}  // namespace

OracleResult CheckAgainstOracle(std::string_view answer, size_t answer_chunk,
                                std::string_view output, size_t output_chunk, Rules rules) {
  rules.decode = false;
  NaiveComparison naive(rules);
  const std::string expected = naive.Run(answer, output);
  OracleResult result = {.accepted = expected == "accepted"};

  hwy::SetSupportedTargetsForTest(0);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    MemorySource answer_source(answer, answer_chunk);
    MemorySource output_source(output, output_chunk);
    const std::optional<Mismatch> mismatch = Compare(answer_source, output_source, rules).value();
    const std::string actual = mismatch ? absl::StrCat(mismatch->difference.output().line(), ":",
                                                       mismatch->difference.output().token())
                                        : "accepted";
    if (actual != expected && !naive.gave_up()) {
      result.disagreement =
          absl::StrCat(hwy::TargetName(target), " says ", actual, ", the oracle ", expected);
    }
  }
  return result;
}

}  // namespace assay
