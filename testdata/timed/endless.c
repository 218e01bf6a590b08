// Trial division that never ends, beside a table of 16 MiB.
unsigned divisors[1 << 22];

int main(void) {
  for (int i = 0; i < 1 << 22; ++i) divisors[i] = i + 2;
  for (volatile unsigned number = 2;; ++number) {
    for (int i = 0; i < 1 << 22 && number % divisors[i] != 0; ++i) {
    }
  }
}
