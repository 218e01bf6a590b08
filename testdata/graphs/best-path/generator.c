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

int label[201], order[201];

int main(int argc, char** argv) {
  state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  int n = Draw(40, 200);
  int reach = Draw(2, n);  // The lower, the deeper the tree.
  Permute(label, 1, n);
  Permute(order, 2, n);
  printf("%d\n", n);
  for (int v = 1; v <= n; ++v) printf("%d%c", Draw(1, 100), v < n ? ' ' : '\n');
  for (int i = 2; i <= n; ++i) {
    int v = order[i];
    int ends[2] = {v, Draw(v > reach ? v - reach : 1, v - 1)};
    int flip = Draw(0, 1);
    printf("%d %d %d\n", label[ends[flip]], label[ends[!flip]], Draw(1, 100));
  }
}
