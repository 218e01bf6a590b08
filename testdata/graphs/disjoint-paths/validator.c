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

int joined[200][200];

int main(void) {
  int n = Read(2, 200, ' ');
  int m = Read(0, 600, ' ');
  int s = Read(0, n - 1, ' ');
  int t = Read(0, n - 1, '\n');
  Require(s != t, "s and t are the same");
  for (int i = 0; i < m; ++i) {
    int u = Read(0, n - 1, ' ');
    int v = Read(0, n - 1, '\n');
    Require(u != v, "an edge is a loop");
    Require(!joined[u][v]++, "an edge comes twice");
  }
  Require(getchar() == EOF, "expected the end of the input");
}
