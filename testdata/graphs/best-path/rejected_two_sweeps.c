// Sweeps twice from the richest vertex as for a diameter, though a step may lose profit.
#include <stdio.h>

enum { kSize = 201 };
int n, value[kSize], toll[kSize][kSize], best, end;

void Sweep(int v, int parent, int profit) {
  profit += value[v];
  if (profit > best) {
    best = profit;
    end = v;
  }
  for (int child = 1; child <= n; ++child) {
    if (toll[v][child] && child != parent) Sweep(child, v, profit - toll[v][child]);
  }
}

int main(void) {
  scanf("%d", &n);
  for (int v = 1; v <= n; ++v) scanf("%d", &value[v]);
  for (int i = 1, u, v, w; i < n; ++i) {
    scanf("%d %d %d", &u, &v, &w);
    toll[u][v] = toll[v][u] = w;
  }
  int richest = 1;
  for (int v = 2; v <= n; ++v) {
    if (value[v] > value[richest]) richest = v;
  }
  Sweep(richest, 0, 0);
  Sweep(end, 0, 0);
  printf("%d\n", best);
}
