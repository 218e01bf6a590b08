#include <stdio.h>

int main(void) {
  unsigned long long value = 1;
  for (unsigned long long i = 1; i < 45000000; ++i) value = (value * i + 7) % 1000000007;
  puts(value != 12345 ? "done" : "wrong");
}
