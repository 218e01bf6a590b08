#include "server/inputs/shrink_text.h"

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "server/inputs/cuts.h"
#include "server/inputs/graph_cuts.h"
#include "server/inputs/lower.h"
#include "server/status/status.h"
namespace assay {
namespace {

class Editor {
 public:
  Editor(std::string text, absl::FunctionRef<absl::StatusOr<Outcome>(const std::string&)> judge)
      : best_(std::move(text)), judge_(judge) {}

  absl::Status Run() {
    for (std::string before; before != best_;) {
      before = best_;
      RETURN_IF_ERROR(DropVertices());
      if (before == best_) RETURN_IF_ERROR(CutItems());
      if (before == best_) RETURN_IF_ERROR(LowerNumbers());
    }
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Outcome> Try(std::string candidate) {
    const bool is_smaller =
        candidate.size() == best_.size() ? candidate < best_ : candidate.size() < best_.size();
    if (!is_smaller) return Outcome::kPasses;
    ASSIGN_OR_RETURN(const Outcome outcome, judge_(candidate));
    if (outcome == Outcome::kFails) best_ = std::move(candidate);
    return outcome;
  }

  absl::Status DropVertices() {
    const std::string text = best_;
    const Lines lines = SplitIntoLines(text);
    for (const GraphText& graph : GuessGraphs(lines)) {
      for (const LooseEdges loose : {LooseEdges::kMoveToNearest, LooseEdges::kDrop}) {
        if (loose == LooseEdges::kDrop && !graph.edge_counter) continue;
        RETURN_IF_ERROR(DropRuns(graph.vertex_count, [&](const std::vector<bool>& kept) {
          return CutVertices(lines, graph, kept, loose);
        }));
        if (best_ != text) return absl::OkStatus();
      }
    }
    return absl::OkStatus();
  }

  // Prefixes come first for every guess: they are quick to run, and often enough.
  absl::Status CutItems() {
    const std::string text = best_;
    const Lines lines = SplitIntoLines(text);
    std::vector<Items> valid;
    for (Items& items : GuessItems(lines)) {
      const bool is_bound = items.starts.empty() && !items.are_tokens && !items.are_characters;
      ASSIGN_OR_RETURN(const bool is_valid,
                       is_bound ? LowerBound(lines, items) : KeepPrefix(lines, items));
      if (best_ != text) return absl::OkStatus();
      if (is_valid) valid.push_back(std::move(items));
    }
    for (const Items& items : valid) {
      RETURN_IF_ERROR(DropRuns(lines, items));
      if (best_ != text) break;
    }
    return absl::OkStatus();
  }

  // For a count that only says how high other numbers go. Returns false: there is nothing to drop.
  absl::StatusOr<bool> LowerBound(const Lines& lines, Items& items) {
    items.are_referred_to = true;
    RETURN_IF_ERROR(Lower(items.count - 1, [&](uint64_t above_one) -> absl::StatusOr<bool> {
      std::vector<bool> kept(items.count);
      std::fill_n(kept.begin(), above_one + 1, true);
      ASSIGN_OR_RETURN(const Outcome outcome, Try(Cut(lines, items, kept)));
      return outcome == Outcome::kFails;
    }));
    return false;
  }

  // Returns whether the guess gives valid inputs, and settles `are_referred_to`.
  absl::StatusOr<bool> KeepPrefix(const Lines& lines, Items& items) {
    const auto attempt = [&](size_t length, bool with_last) {
      std::vector<bool> kept(items.count);
      std::fill_n(kept.begin(), length, true);
      kept.back() = with_last;
      return Try(Cut(lines, items, kept));
    };
    // The last item may be what ends the input.
    for (const auto& [are_referred_to, with_last] :
         {std::pair(false, false), std::pair(items.counter.has_value(), !items.counter)}) {
      items.are_referred_to = are_referred_to;
      ASSIGN_OR_RETURN(const Outcome half, attempt(items.count / 2, with_last));
      if (half == Outcome::kInvalid) {
        ASSIGN_OR_RETURN(const Outcome most, attempt(items.count - (with_last ? 2 : 1), with_last));
        if (most == Outcome::kInvalid) continue;
        if (most == Outcome::kFails) RETURN_IF_ERROR(DropRuns(lines, items));
      }
      for (size_t length = 1; half == Outcome::kFails && length < items.count / 2; length *= 2) {
        ASSIGN_OR_RETURN(const Outcome outcome, attempt(length, with_last));
        if (outcome == Outcome::kFails) break;
      }
      return true;
    }
    return false;
  }

  absl::Status DropRuns(const Lines& lines, const Items& items) {
    return DropRuns(items.count,
                    [&](const std::vector<bool>& kept) { return Cut(lines, items, kept); });
  }

  // Drops runs of items, from long ones to short, until a quarter or less is left: by then the
  // other guesses deserve another turn.
  absl::Status DropRuns(size_t count,
                        absl::FunctionRef<std::string(const std::vector<bool>&)> cut) {
    // A guess is wrong if it has given nothing but so many invalid inputs.
    constexpr int kMostInvalid = 12;
    int patience = kMostInvalid;
    std::vector<size_t> left(count);
    std::iota(left.begin(), left.end(), 0);
    for (size_t length = left.size() / 2; length > 0 && left.size() * 4 > count; length /= 2) {
      for (size_t start = 0; start < left.size() && length < left.size();) {
        std::vector<size_t> fewer = left;
        const auto first = fewer.begin() + static_cast<ptrdiff_t>(start);
        fewer.erase(first, first + static_cast<ptrdiff_t>(std::min(length, left.size() - start)));
        std::vector<bool> kept(count);
        for (const size_t item : fewer) kept[item] = true;
        ASSIGN_OR_RETURN(const Outcome outcome, Try(cut(kept)));
        if (outcome != Outcome::kInvalid) patience = INT_MAX;
        if (--patience == 0 && count > kMostInvalid) return absl::OkStatus();
        if (outcome == Outcome::kFails) {
          left = std::move(fewer);
        } else {
          start += length;
        }
      }
    }
    return absl::OkStatus();
  }

  absl::Status LowerNumbers() {
    constexpr std::string_view kDigits = "0123456789";
    for (size_t start = best_.find_first_of(kDigits); start != std::string::npos;) {
      const std::string text = best_;
      const size_t end = std::min(text.find_first_not_of(kDigits, start), text.size());
      if (uint64_t value = 0; absl::SimpleAtoi(text.substr(start, end - start), &value)) {
        RETURN_IF_ERROR(Lower(value, [&](uint64_t lower) -> absl::StatusOr<bool> {
          ASSIGN_OR_RETURN(const Outcome outcome,
                           Try(absl::StrCat(text.substr(0, start), lower, text.substr(end))));
          return outcome == Outcome::kFails;
        }));
      }
      start = best_.find_first_of(kDigits, best_.find_first_not_of(kDigits, start));
    }
    return absl::OkStatus();
  }

  std::string best_;
  absl::FunctionRef<absl::StatusOr<Outcome>(const std::string&)> judge_;
};

}  // namespace

absl::Status ShrinkText(std::string text,
                        absl::FunctionRef<absl::StatusOr<Outcome>(const std::string&)> judge) {
  return Editor(std::move(text), judge).Run();
}

}  // namespace assay
