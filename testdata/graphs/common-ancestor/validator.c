#include <stdio.h>
#include <stdlib.h>

void Require(int condition, const char* complaint) {
  if (condition) return;
  fprintf(stderr, "%s\n", complaint);
  exit(1);
}

// Reads a number without a sign or leading zeros, and the character `end` after it.
int Read(int low, int high, char end) {
  int value = 0, digits = 0, c;
  while ((c = getchar()) >= '0' && c <= '9') {
    Require(digits++ == 0 || value > 0, "a number has a leading zero");
    value = value * 10 + c - '0';
    Require(value <= high, "a number is too large");
  }
  Require(digits > 0, "expected a number");
  Require(value >= low, "a number is too small");
  Require(c == end, end == ' ' ? "expected a space" : "expected the end of the line");
  return value;
}

int leader[201];

int Find(int v) { return leader[v] ? Find(leader[v]) : v; }

int main(void) {
  int n = Read(2, 200, ' ');
  int q = Read(1, 200, '\n');
  for (int v = 2; v <= n; ++v) {
    int top = Find(Read(1, n, v < n ? ' ' : '\n'));
    Require(top != v, "the parents have a cycle");
    leader[v] = top;
  }
  for (int i = 0; i < q; ++i) {
    Read(1, n, ' ');
    Read(1, n, '\n');
  }
  Require(getchar() == EOF, "expected the end of the input");
}
