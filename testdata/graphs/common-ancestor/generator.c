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

int label[201], parent[201];

int main(int argc, char** argv) {
  state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  int n = Draw(40, 200);
  int q = Draw(10, 100);
  int reach = Draw(2, n);  // The lower, the deeper the tree.
  label[1] = 1;
  Permute(label, 2, n);
  for (int v = 2; v <= n; ++v) parent[label[v]] = label[Draw(v > reach ? v - reach : 1, v - 1)];
  printf("%d %d\n", n, q);
  for (int v = 2; v <= n; ++v) printf("%d%c", parent[v], v < n ? ' ' : '\n');
  for (int i = 0; i < q; ++i) {
    int u = Draw(1, n);
    printf("%d %d\n", u, Draw(1, n));
  }
}
