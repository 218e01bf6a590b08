// The rules live here, in code that takes one gap and one token at a time. Between its steps, the
// vector code of skip.h jumps over whatever plainly agrees.

#include "server/compare/compare.h"

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/compare/cursor.h"
#include "server/compare/hint.h"
#include "server/compare/scan.h"
#include "server/compare/skip.h"
#include "server/compare/snippet.h"
#include "server/status/status.h"
#include "server/text/decode.h"

namespace assay {
namespace {

// How far past a wrong token to look for the right one, which would mean a prompt.
constexpr size_t kHintLookahead = 256;

enum class Run : bool { kToken, kGap };

// One of the two files, with what is kept of the token or gap being read.
class Side {
 public:
  explicit Side(Source& source) : cursor_(source) {}

  Cursor& cursor() { return cursor_; }
  bool ended() { return cursor_.Ahead().empty(); }
  const Snippet& snippet() const { return snippet_; }
  const Decimal& number() const { return number_; }

  void Begin(Run run, bool read_number) {
    run_ = run;
    read_number_ = read_number;
    snippet_ = {};
    if (read_number) number_ = {};
  }

  // The next part of the run. Empty at its end.
  std::string_view Piece() { return cursor_.Run(run_ == Run::kGap); }

  void PassCommon(std::string_view piece) {
    snippet_.AddCommon(piece);
    Pass(piece);
  }

  // Reads on from a difference, as far as the snippet and the number need.
  void PassRest() {
    while (read_number_ || !snippet_.full()) {
      const std::string_view piece = Piece();
      if (piece.empty()) return;
      snippet_.AddRest(piece);
      Pass(piece);
    }
  }

  // Returns whether the gap holds a line break.
  bool PassGap() {
    bool broken = false;
    for (std::string_view gap; !(gap = cursor_.Run(true)).empty(); cursor_.Advance(gap.size())) {
      broken = broken || std::ranges::any_of(gap, IsLineBreak);
    }
    return broken;
  }

  // Notes the place of the token that would come next on this line.
  void Mark() { mark_ = cursor_.position(); }
  bool marked_at_start() const { return mark_.line == 1 && mark_.tokens == 0; }

  v1::Difference::Place Place() const {
    v1::Difference::Place place;
    place.set_line(mark_.line);
    place.set_token(mark_.tokens + 1);
    place.set_excerpt(snippet_.Excerpt());
    return place;
  }

 private:
  void Pass(std::string_view piece) {
    if (read_number_) number_.Append(piece);
    cursor_.Advance(piece.size());
  }

  Cursor cursor_;
  Position mark_;
  Run run_ = Run::kToken;
  bool read_number_ = false;
  Snippet snippet_;
  Decimal number_;
};

class Comparer {
 public:
  Comparer(Source& answer, Source& output, const Rules& rules)
      : answer_(answer), output_(output), rules_(rules) {}

  absl::StatusOr<std::optional<Mismatch>> Compare() {
    std::optional<Mismatch> mismatch;
    for (bool first = true; !mismatch && (first || !answer_.ended() || !output_.ended());
         first = false) {
      mismatch = MatchGaps(first);
      if (!mismatch) mismatch = MatchTokens();
    }
    RETURN_IF_ERROR(answer_.cursor().status());
    RETURN_IF_ERROR(output_.cursor().status());
    RETURN_IF_ERROR(undecided_);
    return mismatch;
  }

 private:
  std::optional<Mismatch> MatchGaps(bool first) {
    answer_.Mark();
    output_.Mark();
    if (rules_.gaps == Gaps::kIdentical) {
      if (MatchRuns(Run::kGap)) return std::nullopt;
      return Report(output_, absl::StrFormat("expected %s, got %s", Whitespace(answer_),
                                             Whitespace(output_)));
    }
    const bool answer_breaks = answer_.PassGap();
    const bool output_breaks = output_.PassGap();
    if (rules_.gaps == Gaps::kAny || answer_breaks == output_breaks || first || answer_.ended() ||
        output_.ended()) {
      return std::nullopt;
    }
    MatchRuns(Run::kToken);  // For the excerpts.
    return Report(output_, answer_breaks ? "expected a line break, got " + Quoted(output_)
                                         : "expected " + Quoted(answer_) + ", got a line break");
  }

  std::optional<Mismatch> MatchTokens() {
    const Offsets skipped =
        SkipAgreement(answer_.cursor().Ahead(), output_.cursor().Ahead(), rules_);
    answer_.cursor().Advance(skipped.answer);
    output_.cursor().Advance(skipped.output);

    // The place of a file's end is just after its last token, where MatchGaps marked it.
    const bool answer_ended = answer_.ended();
    const bool output_ended = output_.ended();
    if (!answer_ended) answer_.Mark();
    if (!output_ended) output_.Mark();
    if (MatchRuns(Run::kToken) || NumbersAgree()) return std::nullopt;

    if (output_ended) {
      return Report(answer_, absl::StrCat("expected ", Quoted(answer_), ", but the output ",
                                          output_.marked_at_start() ? "is empty" : "ends early"));
    }
    const std::string following = output_.cursor().Take(kHintLookahead);
    const std::string_view hint = Hint({.expected = answer_.snippet().whole(),
                                        .actual = output_.snippet().whole(),
                                        .following = following},
                                       rules_);
    const std::string expected = answer_ended ? "the end of the output" : Quoted(answer_);
    return Report(output_, absl::StrCat("expected ", expected, ", got ", Quoted(output_),
                                        hint.empty() ? "" : absl::StrCat(" (", hint, ")")));
  }

  // Reads a token or a gap from each side, and returns whether they are the same text.
  bool MatchRuns(Run run) {
    const bool read_number = run == Run::kToken && rules_.tolerance;
    answer_.Begin(run, read_number);
    output_.Begin(run, read_number);
    while (true) {
      const std::string_view expected = answer_.Piece();
      const std::string_view actual = output_.Piece();
      if (expected.empty() && actual.empty()) return true;
      const size_t common = CommonPrefix(expected, actual, rules_.ignore_case);
      if (common == 0) break;
      answer_.PassCommon(expected.substr(0, common));
      output_.PassCommon(actual.substr(0, common));
    }
    answer_.PassRest();
    output_.PassRest();
    return false;
  }

  bool NumbersAgree() {
    if (!rules_.tolerance) return false;
    // Only a short cut: the snippet of a long token is not whole, and then this is false.
    if (TokensWithin(answer_.snippet().whole(), output_.snippet().whole(), *rules_.tolerance))
      return true;
    const Closeness closeness =
        CompareNumbers(answer_.number(), output_.number(), *rules_.tolerance);
    if (closeness == Closeness::kUndecided) {
      undecided_ = absl::OutOfRangeError(absl::StrFormat(
          "answer line %d: this tolerance needs more than %d digits; compare without one",
          answer_.Place().line(), Decimal::kMaxDigits));
    }
    return closeness == Closeness::kWithin;
  }

  static std::string Quoted(const Side& side) {
    return absl::StrCat("\"", side.snippet().Excerpt(), "\"");
  }

  static std::string Whitespace(const Side& side) {
    return side.snippet().Excerpt().empty() ? "no whitespace" : "whitespace " + Quoted(side);
  }

  Mismatch Report(const Side& located, std::string_view what) const {
    Mismatch mismatch;
    *mismatch.difference.mutable_answer() = answer_.Place();
    *mismatch.difference.mutable_output() = output_.Place();
    const v1::Difference::Place place = located.Place();
    mismatch.reason = absl::StrFormat("line %d, token %d: %s", place.line(), place.token(), what);
    return mismatch;
  }

  Side answer_;
  Side output_;
  const Rules& rules_;
  absl::Status undecided_;
};

}  // namespace

absl::StatusOr<std::optional<Mismatch>> Compare(Source& answer, Source& output,
                                                const Rules& rules) {
  if (!rules.decode) return Comparer(answer, output, rules).Compare();
  DecodingSource decoded_answer(answer);
  DecodingSource decoded_output(output);
  return Comparer(decoded_answer, decoded_output, rules).Compare();
}

}  // namespace assay
