#include <stdio.h>

enum { kSize = 201, kFar = 1000000 };
int weight[kSize][kSize], key[kSize], from[kSize], done[kSize];

int main(void) {
  int n, m, total = 0;
  scanf("%d %d", &n, &m);
  for (int i = 0, u, v, w; i < m; ++i) {
    scanf("%d %d %d", &u, &v, &w);
    weight[u][v] = weight[v][u] = w;
  }
  for (int v = 2; v <= n; ++v) key[v] = kFar;
  for (int step = 0; step < n; ++step) {
    int u = 0;
    for (int v = 1; v <= n; ++v) {
      if (!done[v] && (!u || key[v] < key[u])) u = v;
    }
    done[u] = 1;
    total += weight[from[u]][u];
    for (int v = 1; v <= n; ++v) {
      int offer = weight[u][v];
      if (!weight[u][v] || done[v] || offer >= key[v]) continue;
      key[v] = offer;
      from[v] = u;
    }
  }
  printf("%d\n", total);
}
