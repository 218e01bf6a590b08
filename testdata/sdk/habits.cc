// Counts distinct values as a setter would in a contest: with a global array, deep recursion, and
// a generator that retries. ASSAY_PLUGIN_FAULT chooses a mistake.

#include <bits/stdc++.h>

#include "solvers/sdk/solver.h"

using namespace std;

namespace assay::sdk {

bool seen[1001];
string table;

bool Has(const string& fault) {
  const char* chosen = getenv("ASSAY_PLUGIN_FAULT");
  return chosen != nullptr && chosen == fault;
}

vector<int> Parse(Reader& in) {
  int n = in.Int("n", 0, 200000);
  in.EndLine();
  return in.Ints("value", n, 1, 1000);
}

int Descend(int depth) {
  volatile char frame[1000] = {1};
  return depth == 0 ? 0 : Descend(depth - 1) + frame[0];
}

int Solve(const vector<int>& values) {
  if (values == vector{7}) Descend(100000);
  if (values == vector{8}) this_thread::sleep_for(1200ms);
  int count = 0;
  for (int value : values) count += !exchange(seen[value], true);
  return count;
}

void Generate(Random& random, Writer& out) {
  size_t n = random.Count(3, 100);
  set<int> values;
  while (values.size() < n) values.insert(random.Int(1, 1000));
  if (Has("fragile") && *values.begin() == 1) abort();
  out.Line(n);
  out.Line(values);
}

Solver DefineSolver() {
  if (Has("table")) table.assign(300 << 20, 1);
  return {{.samples = {{"\n 2\n\n5   5", "1"}},
           .tests = {{"deep", "1\n7\n"}, {"sleepy", "1\n8\n"}, {"none", "0"}, {"again", "1\n5\n"}},
           .stateless = Has("stateless")},
          Parse, Solve, Generate};
}

}  // namespace assay::sdk
