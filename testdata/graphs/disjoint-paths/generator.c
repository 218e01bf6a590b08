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

int m, label[200], order[600], ends[600][2], joined[200][200];

void Add(int u, int v) {
  if (u == v || joined[u][v]++) return;
  ends[m][0] = u;
  ends[m++][1] = v;
}

int main(int argc, char** argv) {
  state = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  int n = Draw(40, 200);
  int width = Draw(n / 8, n / 4);  // How many edges leave s, and how many enter t.
  for (int i = 1; i <= width; ++i) {
    Add(0, i);
    Add(n - 1 - i, n - 1);
  }
  for (int count = Draw(2 * n, 3 * n); m < count;) {
    int u = Draw(1, n - 2);
    Add(u, Draw(1, n - 2));
  }
  Permute(label, 0, n - 1);
  Permute(order, 0, m - 1);
  printf("%d %d %d %d\n", n, m, label[0], label[n - 1]);
  for (int i = 0; i < m; ++i) printf("%d %d\n", label[ends[order[i]][0]], label[ends[order[i]][1]]);
}
