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

int leader[201], joined[201][201];

int Find(int v) { return leader[v] ? Find(leader[v]) : v; }

int main(void) {
  int n = Read(2, 200, ' ');
  int m = Read(n - 1, 600, '\n');
  for (int i = 0; i < m; ++i) {
    int u = Read(1, n, ' ');
    int v = Read(1, n, ' ');
    Read(1, 100, '\n');
    Require(u != v, "an edge is a loop");
    Require(!joined[u][v], "an edge comes twice");
    joined[u][v] = joined[v][u] = 1;
    if (Find(u) != Find(v)) leader[Find(u)] = Find(v);
  }
  for (int v = 2; v <= n; ++v) Require(Find(v) == Find(1), "the graph is not connected");
  Require(getchar() == EOF, "expected the end of the input");
}
