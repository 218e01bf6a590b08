#include <stdio.h>

enum { kSize = 201 };
int degree[kSize], next[kSize][kSize], chosen;

// Chooses v if none of its children is chosen, and says whether it did.
int Choose(int v, int parent) {
  int available = 1;
  for (int i = 0; i < degree[v]; ++i) {
    if (next[v][i] != parent && Choose(next[v][i], v)) available = 0;
  }
  chosen += available;
  return available;
}

int main(void) {
  int n;
  scanf("%d", &n);
  for (int i = 1, u, v; i < n; ++i) {
    scanf("%d %d", &u, &v);
    next[u][degree[u]++] = v;
    next[v][degree[v]++] = u;
  }
  Choose(1, 0);
  printf("%d\n", chosen);
}
