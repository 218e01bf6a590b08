// Written for release 1.0. It makes the SDK's objects itself, calls its own solver, has a global,
// and has names that a later SDK might want.

#include "solvers/sdk/solver.h"

#include <vector>

using namespace std;

int map[2];

namespace assay::sdk {

struct Edge {};
struct Subtask {};
struct Allowance {};
enum class Shape {};
int internal = 0;
int total = 0;

// With EMPTY_LINE its format has an empty line, which Parse could not ask for.
std::vector<int> Parse(Reader& in) {
  const int count = in.Int("N", 1, 5);
  in.EndLine();
  return in.Ints("value", count, 0, 9);
}

int Solve(const std::vector<int>& values) {
  for (const int value : values) total += value;
  return total + map[0];
}

void Generate(Random& random, Writer& out) {
  std::vector<int> values(random.Count(1, 5));
  for (int& value : values) value = random.Int(0, 9);
  out.Line(values.size());
#ifdef EMPTY_LINE
  if (values.size() > 1) out.Line();
#endif
  out.Line(values);
}

void Check(const std::vector<int>&, Reader& answer, Reader& output) noexcept {
  output.Require(output.Int("sum", 0, 45) == answer.Int("sum", 0, 45), "it is not the sum");
}

Solver DefineSolver() {
  Description description = {"Released", "", std::chrono::seconds(2), 64};
  const Solver draft(description, Parse, Solve, Generate, Check);
  const std::string input = draft.Generate(3);
  const std::string answer = draft.Solve(input).answer;
  total = 0;
  Reader own(answer);
  Writer out;
  out.Line(own.Int("sum", 0, 45));
  if (own.ok() && draft.Check(input, answer, "x").judge_error.empty()) {
    description.samples = {{input, out.Take()}};
  }
  description.tests = {{"nines", "2\n9 9\n"}, {"random", std::nullopt, 7, 50}};
  return {description, Parse, Solve, Generate, Check};
}

}  // namespace assay::sdk
