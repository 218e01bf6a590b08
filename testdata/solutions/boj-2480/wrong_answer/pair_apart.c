// Misses a pair of the first and last dice.
#include <stdio.h>

int main(void) {
  int a, b, c;
  if (scanf("%d %d %d", &a, &b, &c) != 3) return 1;
  const int higher = a > b ? a : b;
  int prize = 100 * (higher > c ? higher : c);
  if (a == b) prize = 1000 + 100 * a;
  if (b == c) prize = 1000 + 100 * b;
  if (a == b && b == c) prize = 10000 + 1000 * a;
  printf("%d\n", prize);
}
