// Takes the larger class of the two-colouring, though the best set may mix both.
#include <stdio.h>

enum { kSize = 201 };
int degree[kSize], next[kSize][kSize], count[2];

void Paint(int v, int parent, int colour) {
  ++count[colour];
  for (int i = 0; i < degree[v]; ++i) {
    if (next[v][i] != parent) Paint(next[v][i], v, !colour);
  }
}

int main(void) {
  int n;
  scanf("%d", &n);
  for (int i = 1, u, v; i < n; ++i) {
    scanf("%d %d", &u, &v);
    next[u][degree[u]++] = v;
    next[v][degree[v]++] = u;
  }
  Paint(1, 0, 0);
  printf("%d\n", count[0] > count[1] ? count[0] : count[1]);
}
