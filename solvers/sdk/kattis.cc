#include "solvers/sdk/kattis.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>
#include <string_view>

#include "solvers/sdk/large_stack.h"
#include "solvers/sdk/misuse.h"
#include "solvers/sdk/plain_decimal.h"
#include "solvers/sdk/solver.h"

namespace assay::sdk::internal {
namespace {

constexpr int kKattisAccepted = 42;
constexpr int kKattisRejected = 43;

std::string ReadWhole(std::FILE* file) {
  if (file == nullptr) Misuse("cannot open the input or the answer");
  std::string text;
  std::string piece(size_t{1} << 16, '\0');
  while (const size_t count = std::fread(piece.data(), 1, piece.size(), file))
    text.append(piece, 0, count);
  std::fclose(file);
  return text;
}

// Returns a descriptor for stdout, which a plugin's stray printf can then no longer reach.
int TakeStdout() {
  const int output = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}

std::string WithoutEmptyLines(std::string_view text) {
  std::string kept;
  for (const char byte : text) {
    if (byte != '\n' || !(kept.empty() || kept.back() == '\n')) kept += byte;
  }
  return kept;
}

// Judges give a large stack to solutions alone, and may count it against a validator's memory.
size_t ValidatorStackBytes(const Solver& solver) {
  return static_cast<size_t>(std::clamp(solver.description().memory_limit_mib, 8, 1024)) << 20;
}

}  // namespace

int RunInputValidator(int /*count*/, char** /*arguments*/) {
  const std::string input = ReadWhole(stdin);
  const Solver solver = DefineSolver();
  Solver::Solution solution;
  RunOnLargeStack(ValidatorStackBytes(solver), [&] { solution = solver.Solve(input); });
  // Empty lines are left alone, since a generator may write some that Parse does not know of.
  if (solution.canonical_input &&
      WithoutEmptyLines(*solution.canonical_input) != WithoutEmptyLines(input)) {
    solution.input_error = "it needs one space between values, and LF after each line";
  }
  std::fprintf(stderr, "%s\n", solution.input_error.c_str());
  return solution.input_error.empty() ? kKattisAccepted : kKattisRejected;
}

int RunOutputValidator(int count, char** arguments) {
  if (count < 4) Misuse("usage: ", arguments[0], " INPUT ANSWER FEEDBACK_FOLDER [scores] < OUTPUT");
  std::signal(SIGPIPE, SIG_IGN);
  const int to_program = TakeStdout();
  const Solver solver = DefineSolver();
  const std::string input = ReadWhole(std::fopen(arguments[1], "rb"));
  Solver::Ruling ruling;
  RunOnLargeStack(ValidatorStackBytes(solver), [&] {
    ruling = solver.is_interactive()
                 ? solver.Interact(input, STDIN_FILENO, to_program).ruling
                 : solver.Check(input, ReadWhole(std::fopen(arguments[2], "rb")), ReadWhole(stdin));
  });
  if (std::abs(ruling.score - 1) <= 1e-9) ruling.score = 1;  // A ratio has rounding errors.
  if (!ruling.judge_error.empty()) Misuse(ruling.judge_error);
  const std::string feedback = std::string(arguments[3]) + "/";
  if (!ruling.output_error.empty() || ruling.score == 0) {
    std::ofstream(feedback + "judgemessage.txt") << ruling.output_error << "\n";
    return kKattisRejected;
  }
  if (!(ruling.score > 0 && ruling.score <= 1))
    Misuse("the score is ", ruling.score, ", expected 0 to 1");
  if (std::string_view(arguments[count - 1]) == "scores") {
    std::ofstream(feedback + "score_multiplier.txt") << PlainDecimal(ruling.score) << "\n";
  }
  return kKattisAccepted;
}

int RunSolution(int /*count*/, char** /*arguments*/) {
  std::FILE* const output = fdopen(TakeStdout(), "wb");
  const Solver::Solution solution = DefineSolver().Solve(ReadWhole(stdin));
  if (!solution.input_error.empty()) Misuse(solution.input_error);
  std::fwrite(solution.answer.data(), 1, solution.answer.size(), output);
  return std::fclose(output) == 0 ? 0 : 1;
}

}  // namespace assay::sdk::internal
