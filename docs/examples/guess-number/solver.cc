// An interactive problem. The input is the secret, and only Interact sees it.

#include "solvers/sdk/solver.h"

namespace assay::sdk {
namespace {

constexpr int kMaxN = 1'000'000'000;
constexpr int kMaxGuesses = 30;

struct Game {
  int n;
  int secret;
};

Game Parse(Reader& in) {
  const int n = in.Int("n", 1, kMaxN);
  return {.n = n, .secret = in.Int("secret", 1, n)};
}

void Interact(const Game& game, Reader& program, Writer& reply) {
  reply.Line(game.n);
  for (int guesses = 1;; ++guesses) {
    const int guess = program.Int("guess", 1, game.n);
    program.Require(guesses <= kMaxGuesses, "too many guesses");
    reply.Line(guess < game.secret ? "higher" : guess > game.secret ? "lower" : "correct");
    if (guess == game.secret) return;
  }
}

void Generate(Random& random, Writer& out) {
  const int n = random.Count(1, kMaxN);
  out.Line(n, random.Int(1, n));
}

}  // namespace

Solver DefineSolver() {
  return {{.title = "Guess the number",
           .summary = "Read n, and find a secret from 1 to n in 30 guesses. After each, read "
                      "higher, lower or correct.",
           .samples = {{.input = "10 7\n"}},
           .tests = {{.name = "only", .input = "1 1\n"},
                     {.name = "first", .input = "1000000000 1\n"},
                     {.name = "last", .input = "1000000000 1000000000\n"},
                     {.name = "random", .seed = 1}}},
          Parse,
          Interact,
          Generate};
}

}  // namespace assay::sdk
