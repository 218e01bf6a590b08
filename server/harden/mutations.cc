#include "server/harden/mutations.h"

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace assay {

namespace {

struct SourceToken {
  std::string_view text;
  int line = 0;
  // Whether it is between the angle brackets of a template, or one of them.
  bool is_in_type = false;
};

bool IsWordLetter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// The length of the comment, directive or literal that `rest` starts with, or 0.
size_t SkippedLength(std::string_view rest, Syntax syntax) {
  const auto through = [&](std::string_view end, size_t from) {
    return std::min(rest.find(end, from), rest.size()) + end.size();
  };
  if (rest.front() == '#' || (syntax == Syntax::kLikeC && rest.starts_with("//")))
    return through("\n", 1);
  if (syntax == Syntax::kLikeC && rest.starts_with("/*")) return through("*/", 2);
  if (rest.starts_with(R"(""")") || rest.starts_with("'''")) return through(rest.substr(0, 3), 3);
  if (rest.front() != '"' && rest.front() != '\'') return absl::ascii_isspace(rest.front()) ? 1 : 0;
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest.front() && rest[end] != '\n')
    end += rest[end] == '\\' ? 2 : 1;
  return end + 1;
}

size_t TokenLength(std::string_view rest) {
  size_t length = 0;
  const bool is_number = absl::ascii_isdigit(rest.front());
  while (length < rest.size() &&
         (IsWordLetter(rest[length]) || (is_number && absl::StrContains(".'", rest[length]))))
    ++length;
  if (length > 0) return length;
  for (const std::string_view symbol : {"<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&",
                                        "||", "++", "--", "+=", "-=", "->", "=>", "::"}) {
    if (rest.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

// An opening bracket starts a type if it is closed with nothing but names and numbers between.
void MarkTypes(std::span<SourceToken> tokens) {
  constexpr size_t kLongestType = 40;
  for (size_t start = 0; start < tokens.size(); ++start) {
    if (tokens[start].text != "<" || tokens[start].is_in_type) continue;
    int depth = 0;
    for (size_t end = start; end < std::min(tokens.size(), start + kLongestType); ++end) {
      const std::string_view text = tokens[end].text;
      if (text == "<") {
        ++depth;
      } else if (text == ">" || text == ">>") {
        depth -= static_cast<int>(text.size());
      } else if (text == "and" || text == "or" ||
                 (!IsWordLetter(text.front()) && !absl::StrContains("::,*&[]", text))) {
        break;
      }
      if (depth > 0) continue;
      for (SourceToken& token : tokens.subspan(start, end - start + 1)) token.is_in_type = true;
      break;
    }
  }
}

std::vector<SourceToken> SplitSource(std::string_view rest, Syntax syntax) {
  std::vector<SourceToken> tokens;
  for (int line = 1; !rest.empty();) {
    const size_t skipped = SkippedLength(rest, syntax);
    const std::string_view text = rest.substr(0, skipped > 0 ? skipped : TokenLength(rest));
    if (skipped == 0) tokens.push_back({.text = text, .line = line});
    line += static_cast<int>(std::ranges::count(text, '\n'));
    rest.remove_prefix(text.size());
  }
  if (syntax == Syntax::kLikeC) MarkTypes(tokens);
  return tokens;
}

enum class Mistake { kComparison, kNarrowing, kCondition, kConstant, kSize, kLogic, kSign };

struct Swap {
  std::string_view from;
  std::string_view to;
  Mistake kind;
};

constexpr auto kSwaps = std::to_array<Swap>({
    {"<", "<=", Mistake::kComparison},
    {"<=", "<", Mistake::kComparison},
    {">", ">=", Mistake::kComparison},
    {">=", ">", Mistake::kComparison},
    {"==", "<=", Mistake::kLogic},
    {"!=", ">", Mistake::kLogic},
    {"&&", "||", Mistake::kLogic},
    {"||", "&&", Mistake::kLogic},
    {"and", "or", Mistake::kLogic},
    {"or", "and", Mistake::kLogic},
    {"min", "max", Mistake::kLogic},
    {"max", "min", Mistake::kLogic},
    {"lower_bound", "upper_bound", Mistake::kComparison},
    {"upper_bound", "lower_bound", Mistake::kComparison},
    {"while", "if", Mistake::kCondition},
    {"+", "-", Mistake::kSign},
    {"-", "+", Mistake::kSign},
    {"+=", "=", Mistake::kSign},
    {"long", "int", Mistake::kNarrowing},
    {"ll", "int", Mistake::kNarrowing},
    {"int64_t", "int32_t", Mistake::kNarrowing},
    {"uint64_t", "uint32_t", Mistake::kNarrowing},
    {"__int128", "long long", Mistake::kNarrowing},
    {"i64", "i32", Mistake::kNarrowing},
    {"u64", "u32", Mistake::kNarrowing},
    {"int64", "int32", Mistake::kNarrowing},
    {"double", "float", Mistake::kNarrowing},
    {"1LL", "1", Mistake::kNarrowing},
});

class MutationFinder {
 public:
  MutationFinder(std::string_view source, Syntax syntax)
      : source_(source), syntax_(syntax), tokens_(SplitSource(source, syntax)) {}

  std::map<Mistake, std::vector<Mutation>> Find() {
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const SourceToken& token = tokens_[i];
      if (token.text == "long" && TextAt(i + 1) == "long") {
        Add(Mistake::kNarrowing, i, i + 1, "int");
        ++i;
      } else if (token.text == "if" || token.text == "elif") {
        DisableCondition(i);
      } else if (absl::ascii_isdigit(token.text.front())) {
        ChangeConstant(i);
      }
      for (const Swap& swap : kSwaps) {
        const bool applies = swap.kind == Mistake::kNarrowing
                                 ? TextAt(i - 1) != "long" && TextAt(i + 1) != "double"
                                 : !token.is_in_type;
        if (swap.from == token.text && applies) Add(swap.kind, i, i, swap.to);
      }
    }
    return std::move(found_);
  }

 private:
  std::string_view TextAt(size_t index) const {
    return index < tokens_.size() ? tokens_[index].text : "";
  }

  // The source from one token through another.
  std::string_view Span(size_t first, size_t last) const {
    return {tokens_[first].text.begin(), tokens_[last].text.end()};
  }

  void Add(Mistake kind, size_t first, size_t last, std::string_view replacement,
           std::string_view what = "") {
    const std::string_view old = Span(first, last);
    found_[kind].push_back({.offset = static_cast<size_t>(old.data() - source_.data()),
                            .length = old.size(),
                            .replacement = std::string(replacement),
                            .description = absl::StrCat(
                                tokens_[first].line, ": ",
                                what.empty() ? absl::StrCat(old, " to ", replacement) : what)});
  }

  // As when a special case is forgotten.
  void DisableCondition(size_t index) {
    constexpr std::string_view kWhat = "the condition is never true";
    if (syntax_ == Syntax::kPython || TextAt(index + 1) != "(") {
      Add(Mistake::kCondition, index, index,
          absl::StrCat(TextAt(index), syntax_ == Syntax::kPython ? " 1 < 0 and" : " 1 < 0 &&"),
          kWhat);
      return;
    }
    constexpr size_t kLongestCondition = 200;
    int depth = 0;
    for (size_t end = index + 1; end < std::min(tokens_.size(), index + kLongestCondition); ++end) {
      depth += (TextAt(end) == "(" ? 1 : 0) - (TextAt(end) == ")" ? 1 : 0);
      if (depth > 0) continue;
      // The condition stays, since it may have effects.
      Add(Mistake::kCondition, index + 1, end,
          absl::StrCat("(", Span(index + 1, end), " && 1 < 0)"), kWhat);
      return;
    }
  }

  void ChangeConstant(size_t index) {
    const std::string_view text = TextAt(index);
    // These set up the streams, or give the exit code.
    if (TextAt(index - 2) == "sync_with_stdio" || TextAt(index - 2) == "tie" ||
        (text == "0" && TextAt(index - 1) == "return"))
      return;
    if (text == "1e18" || text == "1e9")
      Add(Mistake::kSize, index, index, text == "1e9" ? "1e6" : "1e9");
    const size_t digits = std::min(text.find_first_not_of("0123456789'"), text.size());
    const std::string_view suffix = text.substr(digits);
    std::string number(text.substr(0, digits));
    std::erase(number, '\'');
    int64_t value = 0;
    if (!absl::SimpleAtoi(number, &value) || suffix.find_first_not_of("uUlL") != std::string::npos)
      return;
    // A large constant is mostly a size or an infinity, which one more would not harm.
    constexpr int64_t kLarge = 100;
    if (value >= kLarge) {
      Add(Mistake::kSize, index, index, absl::StrCat(value / 10, suffix));
    } else {
      Add(Mistake::kConstant, index, index, absl::StrCat(value + 1, suffix));
    }
    if (value > 0)
      Add(value >= kLarge ? Mistake::kSize : Mistake::kConstant, index, index,
          absl::StrCat(value - 1, suffix));
  }

  std::string_view source_;
  const Syntax syntax_;
  const std::vector<SourceToken> tokens_;
  std::map<Mistake, std::vector<Mutation>> found_;
};

}  // namespace

std::string Mutation::ApplyTo(std::string_view source) const {
  return std::string(source).replace(offset, length, replacement);
}

std::vector<Mutation> FindMutations(std::string_view source, Syntax syntax, uint64_t seed) {
  std::map<Mistake, std::vector<Mutation>> by_kind = MutationFinder(source, syntax).Find();
  std::mt19937_64 random(seed);
  for (auto& [kind, mutations] : by_kind) std::ranges::shuffle(mutations, random);
  std::vector<Mutation> ordered;
  while (!by_kind.empty()) {
    for (auto& [kind, mutations] : by_kind) {
      ordered.push_back(std::move(mutations.back()));
      mutations.pop_back();
    }
    std::erase_if(by_kind, [](const auto& entry) { return entry.second.empty(); });
  }
  return ordered;
}

}  // namespace assay
