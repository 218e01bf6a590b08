// Subtracts a matching made greedily in input order, which need not be a largest one.
#include <stdio.h>

enum { kSize = 201 };
int matched[kSize];

int main(void) {
  int n, pairs = 0;
  scanf("%d", &n);
  for (int i = 1, u, v; i < n; ++i) {
    scanf("%d %d", &u, &v);
    if (matched[u] || matched[v]) continue;
    matched[u] = matched[v] = 1;
    ++pairs;
  }
  printf("%d\n", n - pairs);
}
