#include "solvers/boj_17825/exhaustive.h"

#include <algorithm>
#include <array>
#include <cstddef>

namespace assay::sdk {
namespace {

// A cell is its score, plus 100 off the outer ring.
constexpr int kGoal = 99;
using Moves = std::array<std::array<int, 6>, 200>;

constexpr Moves MakeMoves() {
  Moves moves{};
  const auto add_route = [&moves](const std::vector<int>& route) {
    for (size_t i = 0; i < route.size(); ++i) {
      for (size_t roll = 1; roll <= 5; ++roll) {
        moves[route[i]][roll] = i + roll < route.size() ? route[i + roll] : kGoal;
      }
    }
  };
  add_route({0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40});
  add_route({10, 113, 116, 119, 125, 130, 135, 40});
  add_route({20, 122, 124, 125, 130, 135, 40});
  add_route({30, 128, 127, 126, 125, 130, 135, 40});
  return moves;
}

constexpr Moves kMoves = MakeMoves();

int Best(const std::vector<int>& rolls, size_t turn, std::array<int, 4>& pieces) {
  if (turn == rolls.size()) return 0;
  int best = -1000;
  for (int& piece : pieces) {
    const int from = piece;
    if (from == kGoal) continue;
    const int to = kMoves[from][rolls[turn]];
    if (to != kGoal && std::ranges::find(pieces, to) != pieces.end()) continue;
    piece = to;
    best = std::max(best, (to == kGoal ? 0 : to % 100) + Best(rolls, turn + 1, pieces));
    piece = from;
  }
  return best;
}

}  // namespace

int ExhaustiveYut(const std::vector<int>& rolls) {
  std::array<int, 4> pieces{};
  return Best(rolls, 0, pieces);
}

}  // namespace assay::sdk
