#include <algorithm>
#include <cstdio>

int values[100000];

long long Count(int* first, int* last) {
  if (last - first < 2) return 0;
  int* const middle = first + (last - first) / 2;
  long long count = Count(first, middle) + Count(middle, last);
  for (int* it = first; it != middle; ++it) count += std::lower_bound(middle, last, *it) - middle;
  std::inplace_merge(first, middle, last);
  return count;
}

int main() {
  int n = 0;
  std::scanf("%d", &n);
  for (int i = 0; i < n; ++i) std::scanf("%d", &values[i]);
  std::printf("%lld\n", Count(values, values + n));
}
