#include <stdio.h>

enum { kSize = 201, kLevels = 8 };
int depth[kSize], up[kLevels][kSize];

int Ancestor(int u, int v) {
  if (depth[u] < depth[v]) return Ancestor(v, u);
  int gap = depth[u] - depth[v];
  for (int k = 0; k < kLevels; ++k) {
    if (gap >> k & 1) u = up[k][u];
  }
  if (u == v) return u;
  for (int k = kLevels - 1; k >= 0; --k) {
    if (up[k][u] == up[k][v]) continue;
    u = up[k][u];
    v = up[k][v];
  }
  return up[0][u];
}

int main(void) {
  int n, q;
  scanf("%d %d", &n, &q);
  for (int v = 2; v <= n; ++v) scanf("%d", &up[0][v]);
  for (int v = 2; v <= n; ++v) {
    for (int u = v; u != 1; u = up[0][u]) ++depth[v];
  }
  for (int k = 1; k < kLevels; ++k) {
    for (int v = 1; v <= n; ++v) up[k][v] = up[k - 1][up[k - 1][v]];
  }
  for (int i = 0, u, v; i < q; ++i) {
    scanf("%d %d", &u, &v);
    printf("%d\n", Ancestor(u, v));
  }
}
