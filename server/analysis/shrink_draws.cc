#include "server/analysis/shrink_draws.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "server/inputs/lower.h"
#include "server/status/status.h"
namespace assay {
namespace {

// Sizes are usually drawn first, and lowering them makes every other step cheaper.
constexpr size_t kLeadingDraws = 8;

Draws Without(Draws draws, size_t start, size_t count) {
  const auto first = draws.begin() + static_cast<ptrdiff_t>(start);
  draws.erase(first, first + static_cast<ptrdiff_t>(std::min(count, draws.size() - start)));
  return draws;
}

class DrawShrinker {
 public:
  DrawShrinker(Draws draws, const DrawTrials& trials) : best_(std::move(draws)), trials_(trials) {}

  absl::Status Run() {
    for (Draws before; before != best_;) {
      before = best_;
      for (size_t i = 0; i < std::min(kLeadingDraws, best_.size()); ++i) {
        RETURN_IF_ERROR(LowerDraw(i));
      }
      for (size_t i = 0; i < std::min(kLeadingDraws, best_.size()); ++i) {
        RETURN_IF_ERROR(DropCounted(i));
      }
      RETURN_IF_ERROR(ClearRuns());
      for (size_t i = kLeadingDraws; i < best_.size(); ++i) RETURN_IF_ERROR(LowerDraw(i));
    }
    return absl::OkStatus();
  }

 private:
  // Fewer draws are simpler, and then lower ones. So shrinking always ends.
  absl::StatusOr<bool> Try(const Draws& candidate) {
    ASSIGN_OR_RETURN(Draws taken, trials_.replay(candidate));
    if (taken.size() == best_.size() ? taken >= best_ : taken.size() > best_.size()) return false;
    ASSIGN_OR_RETURN(const bool fails, trials_.fails(taken));
    if (fails) best_ = std::move(taken);
    return fails;
  }

  absl::Status LowerDraw(size_t index) {
    return Lower(best_[index], [&](uint64_t value) -> absl::StatusOr<bool> {
      if (index >= best_.size()) return false;
      Draws candidate = best_;
      candidate[index] = value;
      return Try(candidate);
    });
  }

  // Lowering a count drops the last items. This drops others in their place.
  absl::Status DropCounted(size_t index) {
    for (uint64_t items = (best_[index] / 2) + 1; items > 0; items /= 2) {
      for (size_t step = 2; index < best_.size() && best_[index] >= items;) {
        Draws fewer = best_;
        fewer[index] -= items;
        ASSIGN_OR_RETURN(const Draws taken, trials_.replay(fewer));
        if (taken.size() >= best_.size()) break;
        const size_t lost = best_.size() - taken.size();
        if (step * lost >= best_.size() - index) break;
        ASSIGN_OR_RETURN(const bool fails, Try(Without(fewer, best_.size() - (step * lost), lost)));
        if (!fails) ++step;
      }
    }
    return absl::OkStatus();
  }

  // Deletes or zeroes runs of draws, from long ones to short.
  absl::Status ClearRuns() {
    for (size_t length = best_.size() / 2; length > 0; length /= 2) {
      for (size_t start = 0; start < best_.size(); start += length) {
        Draws zeroed = best_;
        std::ranges::fill(std::span(zeroed).subspan(start, std::min(length, best_.size() - start)),
                          0);
        if (zeroed == best_) continue;
        ASSIGN_OR_RETURN(const bool fails, Try(zeroed));
        if (!fails) RETURN_IF_ERROR(Try(Without(best_, start, length)).status());
      }
    }
    return absl::OkStatus();
  }

  Draws best_;
  const DrawTrials& trials_;
};

}  // namespace

absl::Status ShrinkDraws(Draws draws, const DrawTrials& trials) {
  return DrawShrinker(std::move(draws), trials).Run();
}

}  // namespace assay
