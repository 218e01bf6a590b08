// The farthest vertex from any other is an end of a longest path.
#include <cstdio>
#include <utility>
#include <vector>

std::vector<int> next[200001];

// The distance to the farthest vertex, and that vertex.
std::pair<int, int> Farthest(int vertex, int parent = 0) {
  std::pair<int, int> best = {0, vertex};
  for (const int child : next[vertex]) {
    if (child == parent) continue;
    const auto [distance, end] = Farthest(child, vertex);
    if (distance + 1 > best.first) best = {distance + 1, end};
  }
  return best;
}

int main() {
  int n = 0;
  std::scanf("%d", &n);
  for (int i = 1, u = 0, v = 0; i < n; ++i) {
    std::scanf("%d %d", &u, &v);
    next[u].push_back(v);
    next[v].push_back(u);
  }
  std::printf("%d\n", Farthest(Farthest(1).second).first);
}
