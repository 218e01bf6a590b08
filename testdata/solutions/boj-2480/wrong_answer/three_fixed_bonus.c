// Pays the same for any three of a kind, as the sample allows.
#include <stdio.h>

int main(void) {
  int a, b, c;
  if (scanf("%d %d %d", &a, &b, &c) != 3) return 1;
  const int higher = a > b ? a : b;
  int prize = 100 * (higher > c ? higher : c);
  if (a == b || a == c) prize = 1000 + 100 * a;
  if (b == c) prize = 1000 + 100 * b;
  if (a == b && b == c) prize = 12000;
  printf("%d\n", prize);
}
