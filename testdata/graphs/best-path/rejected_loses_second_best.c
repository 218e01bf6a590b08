// Does not keep the best branch as the second best when a better one comes.
#include <stdio.h>

enum { kSize = 201 };
int n, value[kSize], toll[kSize][kSize], best;

// Returns the best profit of a path that goes down from v.
int Down(int v, int parent) {
  int first = 0, second = 0;
  for (int child = 1; child <= n; ++child) {
    if (!toll[v][child] || child == parent) continue;
    int profit = Down(child, v) - toll[v][child];
    if (profit > first) {
      first = profit;
    } else if (profit > second) {
      second = profit;
    }
  }
  if (value[v] + first + second > best) best = value[v] + first + second;
  return value[v] + first;
}

int main(void) {
  scanf("%d", &n);
  for (int v = 1; v <= n; ++v) scanf("%d", &value[v]);
  for (int i = 1, u, v, w; i < n; ++i) {
    scanf("%d %d %d", &u, &v, &w);
    toll[u][v] = toll[v][u] = w;
  }
  Down(1, 0);
  printf("%d\n", best);
}
