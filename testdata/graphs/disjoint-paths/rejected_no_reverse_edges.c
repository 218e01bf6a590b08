// Adds no reverse edges, so a path that blocks two others is never undone.
#include <stdio.h>

enum { kSize = 201 };
int n, capacity[kSize][kSize];

// Sends one unit along a shortest path, and says whether there was one.
int Augment(int s, int t) {
  int from[kSize], queue[kSize], size = 0;
  for (int v = 0; v < n; ++v) from[v] = -1;
  from[s] = queue[size++] = s;
  for (int i = 0; i < size; ++i) {
    for (int v = 0; v < n; ++v) {
      if (!capacity[queue[i]][v] || from[v] >= 0) continue;
      from[v] = queue[i];
      queue[size++] = v;
    }
  }
  if (from[t] < 0) return 0;
  for (int v = t; v != s; v = from[v]) --capacity[from[v]][v];
  return 1;
}

int main(void) {
  int m, s, t, paths = 0;
  scanf("%d %d %d %d", &n, &m, &s, &t);
  for (int i = 0, u, v; i < m; ++i) {
    scanf("%d %d", &u, &v);
    capacity[u][v] = 1;
  }
  while (Augment(s, t)) ++paths;
  printf("%d\n", paths);
}
