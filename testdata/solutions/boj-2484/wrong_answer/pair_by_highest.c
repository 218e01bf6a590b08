// Pays one pair by the highest face, not the pair's.
#include <stdio.h>

static int Prize(const int shown[7]) {
  int pair = 0, highest = 0;
  for (int face = 1; face <= 6; ++face) {
    if (shown[face] == 4) return 50000 + 5000 * face;
    if (shown[face] == 3) return 10000 + 1000 * face;
    if (shown[face] == 2 && pair > 0) return 2000 + 500 * pair + 500 * face;
    if (shown[face] == 2) pair = face;
    if (shown[face] > 0) highest = face;
  }
  return pair > 0 ? 1000 + 100 * highest : 100 * highest;
}

int main(void) {
  int rows, best = 0;
  if (scanf("%d", &rows) != 1) return 1;
  for (int row = 0; row < rows; ++row) {
    int shown[7] = {0};
    for (int die = 0, face; die < 4 && scanf("%d", &face) == 1; ++die) ++shown[face];
    if (Prize(shown) > best) best = Prize(shown);
  }
  printf("%d\n", best);
}
