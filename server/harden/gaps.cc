#include "server/harden/gaps.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "server/inputs/draw_input.h"
#include "server/inputs/traits.h"
#include "server/text/escape.h"

namespace assay {

namespace {

constexpr const char* kLargestInput = "the largest input";
constexpr const char* kSlowestInput = "the slowest input for the reference";
constexpr std::string_view kAnswerPrefix = "the answer ";
// With more kinds than this, answers are data, and not cases that a program tells apart.
constexpr int kMostAnswerKinds = 6;
constexpr size_t kMostTraits = 500;
constexpr int kFewTests = 12;
constexpr int64_t kLargestRandomInput = 64 << 10;

void MeasureAnswer(std::string_view answer, std::map<std::string, double>& measures) {
  constexpr int kMostLines = 100;
  constexpr size_t kLongestWord = 20;
  double& magnitude = measures["the largest number in an answer"];
  int lines = 0;
  for (std::string_view line : absl::StrSplit(answer, '\n', absl::SkipWhitespace())) {
    if (++lines > kMostLines) break;
    line = absl::StripAsciiWhitespace(line);
    const bool is_word =
        line.size() <= kLongestWord && std::ranges::none_of(line, absl::ascii_isdigit);
    if (is_word || line == "0" || line == "-1")
      measures[absl::StrCat(kAnswerPrefix, Quote(line))] = 1;
    // By its length, so that only one of far more digits counts as new.
    if (const auto number = IntegerIn(line.substr(0, line.find(' '))))
      magnitude = std::max(magnitude, std::log10(std::abs(*number) + 1));
  }
}

}  // namespace

Gaps::Gaps(const Shape* shape, const std::vector<Case>& tests, absl::Duration reference_time,
           absl::Duration time_limit)
    : shape_(shape),
      time_limit_(time_limit),
      lacking_tests_(std::max(0, kFewTests - static_cast<int>(tests.size()))),
      known_({{kSlowestInput, absl::ToDoubleSeconds(reference_time)}}) {
  for (const Case& test : tests) {
    for (const auto& [trait, measure] : Measure(test))
      known_[trait] = std::max(known_[trait], measure);
  }
}

Gaps::Measures Gaps::Measure(const Case& test) const {
  Measures measures;
  const auto bytes = static_cast<double>(test.input.Size());
  constexpr double kNotWorthMentioning = 1000;
  measures[kLargestInput] = std::max(bytes, kNotWorthMentioning);
  const int64_t scale = std::llround(std::pow(10, std::floor(std::log10(std::max(bytes, 1.0)))));
  measures[absl::StrCat("an input of ", scale, " to ", (10 * scale) - 1, " bytes")] = 1;
  if (test.reference_time.value_or(absl::ZeroDuration()) > time_limit_ / 10)
    measures[kSlowestInput] = absl::ToDoubleSeconds(*test.reference_time);
  if (const absl::StatusOr<std::string> input = test.input.Read(kMaxDrawnBytes);
      input.ok() && shape_ != nullptr) {
    for (const std::string& trait : TraitsOf(*shape_, *input)) measures[Printable(trait)] = 1;
  }
  if (const absl::StatusOr<std::string> answer = test.answer.Read(kMaxDrawnBytes); answer.ok())
    MeasureAnswer(*answer, measures);
  return measures;
}

void Gaps::Offer(const Case& test, bool is_generated) {
  Measures measures = Measure(test);
  std::erase_if(measures, [&](const auto& entry) {
    const auto known = known_.find(entry.first);
    return entry.second <= (known == known_.end() ? 0 : 2 * known->second);
  });
  const auto offered = std::make_shared<const Holder>(test, std::move(measures));
  const absl::StatusOr<std::string> answer = test.answer.Read(kLargestRandomInput);
  const absl::MutexLock lock(mutex_);
  if (answer.ok() && test.input.Size() <= kLargestRandomInput && by_answer_.size() < kMostTraits) {
    std::vector<Case>& alike = by_answer_[{!is_generated, std::hash<std::string>()(*answer)}];
    if (std::ssize(alike) < lacking_tests_) alike.push_back(test);
  }
  for (const auto& [trait, measure] : offered->measures) {
    if (holders_.size() >= kMostTraits && trait.starts_with(kAnswerPrefix)) continue;
    std::shared_ptr<const Holder>& holder = holders_[trait];
    // An input that fills more gaps at once spares a test.
    if (holder == nullptr || std::pair(measure, offered->measures.size()) >
                                 std::pair(holder->measures.at(trait), holder->measures.size()))
      holder = offered;
  }
}

std::vector<Gaps::Filler> Gaps::Fillers() {
  const absl::MutexLock lock(mutex_);
  const auto is_answer = [](const auto& entry) { return entry.first.starts_with(kAnswerPrefix); };
  const bool answers_are_data =
      std::ranges::count_if(holders_, is_answer) + std::ranges::count_if(known_, is_answer) >
      kMostAnswerKinds;
  std::set<const Holder*> listed;
  std::vector<Filler> fillers;
  for (const auto& [held, holder] : holders_) {
    if (!listed.insert(holder.get()).second) continue;
    Filler filler = {.test = holder->test};
    for (const auto& entry : holder->measures) {
      const auto best = holders_.find(entry.first);
      if (best == holders_.end() || (answers_are_data && is_answer(entry))) continue;
      constexpr double kNearly = 0.9;
      if (entry.second >= kNearly * best->second->measures.at(entry.first))
        filler.fills.insert(entry.first);
    }
    if (!filler.fills.empty()) fillers.push_back(std::move(filler));
  }
  AddRandomInputs(fillers);
  return fillers;
}

void Gaps::AddRandomInputs(std::vector<Filler>& fillers) {
  int count = 0;
  for (const bool are_drawn : {false, true}) {
    for (int turn = 0; turn < lacking_tests_; ++turn) {
      for (const auto& [key, alike] : by_answer_) {
        if (key.first != are_drawn || turn >= std::ssize(alike) || count == lacking_tests_)
          continue;
        fillers.push_back(
            {.test = alike[turn],
             .fills = {absl::StrCat("random input ", ++count, ", since there are few tests")}});
      }
    }
  }
}

bool Gaps::AreTestsTooSmall() {
  const absl::MutexLock lock(mutex_);
  return holders_.contains(kLargestInput) || holders_.contains(kSlowestInput);
}

}  // namespace assay
