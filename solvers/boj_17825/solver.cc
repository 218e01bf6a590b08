#include "solvers/sdk/solver.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <vector>

namespace assay::sdk {
namespace {

constexpr int kTurns = 10;
constexpr int kMaxRoll = 5;

using Rolls = std::array<int, kTurns>;

// clang-format off
enum Cell : uint8_t {
  kStart, k2, k4, k6, k8, k10, k12, k14, k16, k18, k20, k22, k24, k26, k28, k30, k32, k34, k36, k38,
  kWest13, kWest16, kWest19,
  kSouth22, kSouth24,
  kEast28, kEast27, kEast26,
  kCentre25, kCentre30, kCentre35,
  k40, kFinish, kCellCount,
};

constexpr std::array<int, kCellCount> kScore = {
  0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38,
  13, 16, 19,
  22, 24,
  28, 27, 26,
  25, 30, 35,
  40, 0,
};
// clang-format on

constexpr Cell Step(Cell cell) {
  if (cell == kWest19 || cell == kSouth24) return kCentre25;
  if (cell == k38) return k40;
  return cell == kFinish ? kFinish : static_cast<Cell>(cell + 1);
}

// Only a move that begins on one of three cells takes a shortcut.
constexpr Cell FirstStep(Cell cell) {
  if (cell == k10) return kWest13;
  if (cell == k20) return kSouth22;
  if (cell == k30) return kEast28;
  return Step(cell);
}

// kLanding[roll][cell] is where a move ends.
constexpr auto kLanding = [] {
  std::array<std::array<Cell, kCellCount>, kMaxRoll + 1> landing{};
  for (int cell = kStart; cell < kCellCount; ++cell) {
    landing[1][cell] = FirstStep(static_cast<Cell>(cell));
    for (int roll = 2; roll <= kMaxRoll; ++roll)
      landing[roll][cell] = Step(landing[roll - 1][cell]);
  }
  return landing;
}();

// Branch and bound. For the bound, let each piece play alone and take whichever turns it likes, but
// pay a toll for each. A real game uses every turn once, so it scores at most what the pieces gain
// that way plus one toll a turn.
class Search {
 public:
  explicit Search(const Rolls& rolls) : rolls_(rolls) {
    for (int turn = kTurns - 1; turn >= 0; --turn) {
      for (int cell = kStart; cell < kFinish; ++cell) {
        const Cell to = kLanding[rolls[turn]][cell];
        solo_gain_[turn][cell] =
            std::max(solo_gain_[turn + 1][cell], kScore[to] - kToll + solo_gain_[turn + 1][to]);
      }
    }
  }

  int HighestTotal() {
    Play(0, {kStart, kStart, kStart, kStart}, 0);
    return best_;
  }

 private:
  using Pieces = std::array<Cell, 4>;

  // Any toll gives the right answer. One near the score of a typical move prunes most.
  static constexpr int kToll = 26;

  void Play(int turn, const Pieces& pieces, int total) {
    int bound = total + (kToll * (kTurns - turn));
    for (const Cell cell : pieces) bound += solo_gain_[turn][cell];
    if (bound <= best_) return;
    if (turn == kTurns) {
      best_ = total;
      return;
    }
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
      const Cell from = pieces[piece];
      const Cell to = kLanding[rolls_[turn]][from];
      const bool blocked = to != kFinish && std::ranges::count(pieces, to) > 0;
      if (from != kFinish && !blocked) {
        Pieces moved = pieces;
        moved[piece] = to;
        Play(turn + 1, moved, total + kScore[to]);
      }
      if (from == kStart) break;  // The pieces after it wait there too, and are alike.
    }
  }

  const Rolls& rolls_;
  std::array<std::array<int, kCellCount>, kTurns + 1> solo_gain_{};
  int best_ = 0;
};

Rolls Parse(Reader& in) {
  Rolls rolls;
  for (int& roll : rolls) roll = in.Int("roll", 1, kMaxRoll);
  return rolls;
}

int Solve(const Rolls& rolls) { return Search(rolls).HighestTotal(); }

void Generate(Random& random, Writer& out) {
  // Fives lead to the shortcuts, where pieces meet, so some inputs get more of them.
  const bool favour_fives = random.OneIn(2);
  Rolls rolls;
  for (int& roll : rolls)
    roll = std::min(kMaxRoll, random.Int(1, kMaxRoll + (favour_fives ? 3 : 0)));
  out.Line(rolls);
}

// Each named test gives another answer if that rule is misread.
std::vector<PlannedTest> TestPlan() {
  return {
      {.name = "collision", .input = "3 1 1 1 5 1 4 2 4 1\n"},
      {.name = "one-forty", .input = "5 2 1 2 5 5 2 4 5 3\n"},
      {.name = "shared-centre", .input = "2 4 3 5 4 2 3 2 5 2\n"},
      {.name = "same-number-other-cell", .input = "4 1 5 5 5 1 5 3 4 1\n"},
      {.name = "centre-thirty", .input = "2 5 1 5 5 1 5 5 4 2\n"},
      {.name = "passing-a-shortcut", .input = "2 5 1 3 1 4 4 4 4 2\n"},
      {.name = "blocked-is-no-pass", .input = "5 5 5 5 2 3 5 1 5 3\n"},
      {.name = "overshooting", .input = "5 5 3 2 5 2 3 3 3 3\n"},
      {.name = "finish-holds-many", .input = "5 5 5 5 5 5 5 3 3 5\n"},
      {.name = "finished-pieces-rest", .input = "5 5 5 5 5 5 5 1 4 1\n"},
      {.name = "blocked-on-centre", .input = "5 3 5 4 5 4 3 5 3 3\n"},
      {.name = "blocked-on-2", .input = "1 1 3 1 3 1 2 3 3 1\n"},
      {.name = "blocked-on-4", .input = "2 2 4 1 1 1 3 3 1 2\n"},
      {.name = "blocked-on-6", .input = "5 5 5 4 3 3 3 5 5 4\n"},
      {.name = "blocked-on-12", .input = "2 3 3 4 3 3 3 4 4 3\n"},
      {.name = "blocked-on-16", .input = "4 4 4 2 2 4 2 3 2 1\n"},
      {.name = "blocked-on-18-and-34", .input = "3 5 4 1 5 3 4 4 5 3\n"},
      {.name = "blocked-on-22", .input = "2 4 5 2 4 5 3 4 3 2\n"},
      {.name = "blocked-on-24", .input = "4 2 5 5 3 5 2 3 3 4\n"},
      {.name = "blocked-on-32-36-and-38", .input = "4 5 5 3 5 3 5 2 4 2\n"},
      {.name = "random-1", .seed = 1},
      {.name = "random-2", .seed = 2},
      {.name = "random-3", .seed = 3},
  };
}

}  // namespace

Solver DefineSolver() {
  return {{.title = "Dice yut",
           .summary =
               "Read ten rolls, 1 to 5. Each turn, move one of four unfinished pieces by the roll, "
               "never onto another, and score the cell where it stops. A move that begins on 10, "
               "20 or the outer 30 takes the shortcut. Print the highest total.",
           .time_limit = std::chrono::seconds(2),
           .memory_limit_mib = 512,
           .samples = {{.input = "1 2 3 4 1 2 3 4 1 2\n", .answer = "190\n"},
                       {.input = "1 1 1 1 1 1 1 1 1 1\n", .answer = "133\n"},
                       {.input = "5 1 2 3 4 5 5 3 2 4\n", .answer = "214\n"},
                       {.input = "5 5 5 5 5 5 5 5 5 5\n", .answer = "130\n"}},
           .tests = TestPlan(),
           .stateless = true},
          Parse,
          Solve,
          Generate};
}

}  // namespace assay::sdk
