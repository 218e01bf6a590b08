// Stops Kruskal's algorithm after looking at n - 1 edges, not after taking that many.
#include <stdio.h>
#include <stdlib.h>

enum { kSize = 201 };
struct Edge {
  int u, v, weight, index;
} edges[3 * kSize];
int leader[kSize];

int Find(int v) { return leader[v] ? Find(leader[v]) : v; }

static int Compare(const void* left, const void* right) {
  const struct Edge *a = left, *b = right;
  return a->weight != b->weight ? a->weight - b->weight : a->index - b->index;
}

int main(void) {
  int n, m, total = 0;
  scanf("%d %d", &n, &m);
  for (int i = 0; i < m; ++i) {
    scanf("%d %d %d", &edges[i].u, &edges[i].v, &edges[i].weight);
    edges[i].index = i;
  }
  qsort(edges, m, sizeof *edges, Compare);
  for (int i = 0; i < n - 1; ++i) {
    int u = Find(edges[i].u), v = Find(edges[i].v);
    if (u == v) continue;
    leader[u] = v;
    total += edges[i].weight;
  }
  printf("%d\n", total);
}
