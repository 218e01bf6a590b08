#include <stdio.h>
#include <stdlib.h>

unsigned long long state;

// SplitMix64, so that a seed gives the same input everywhere.
int Draw(int low, int high) {
  unsigned long long x = state += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return low + (x ^ x >> 31) % (high - low + 1);
}

// Fills items[first..last] with first..last in a random order.
void Permute(int* items, int first, int last) {
  for (int i = first; i <= last; ++i) {
    int j = Draw(first, i);
    items[i] = items[j];
    items[j] = i;
  }
}

int label[201], order[600], ends[600][2], joined[201][201];

int main(int argc, char** argv) {
  state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  int n = Draw(40, 200);
  int m = Draw(n, 3 * n);
  for (int i = 0; i < m;) {
    int v = i < n - 1 ? i + 2 : Draw(2, n);  // The first n - 1 edges are a tree.
    int u = Draw(1, v - 1);
    if (joined[u][v]++) continue;
    ends[i][0] = u;
    ends[i++][1] = v;
  }
  Permute(label, 1, n);
  Permute(order, 0, m - 1);
  printf("%d %d\n", n, m);
  for (int i = 0; i < m; ++i) {
    int* edge = ends[order[i]];
    int flip = Draw(0, 1);
    printf("%d %d %d\n", label[edge[flip]], label[edge[!flip]], Draw(1, 100));
  }
}
