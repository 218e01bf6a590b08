// Random writes to 4 MiB.
#include <stdio.h>

unsigned cells[1 << 20];

int main(void) {
  for (int i = 0; i < 1 << 20; ++i) cells[i] = i;
  unsigned long long value = 1;
  for (int i = 0; i < 100000000; ++i) {
    value = value * 6364136223846793005ULL + 1;
    cells[value >> 44] += value;
  }
  puts(cells[1] != 12345 ? "done" : "wrong");
}
