// Lets pieces share a cell.
#include <stdio.h>

// Route 0 is the ring, and routes 1 to 3 are the shortcuts.
static const int kLength[4] = {21, 8, 7, 8};
static const int kScore[4][21] = {
    {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40},
    {10, 13, 16, 19, 25, 30, 35, 40},
    {20, 22, 24, 25, 30, 35, 40},
    {30, 28, 27, 26, 25, 30, 35, 40}};
typedef struct { int route, step; } Piece;
static Piece pieces[4];
static int rolls[10];

static int Left(Piece p) { return kLength[p.route] - p.step; }
static int Score(Piece p) { return Left(p) > 0 ? kScore[p.route][p.step] : 0; }

static Piece Move(Piece p, int roll) {
  if (p.route == 0 && p.step % 5 == 0 && p.step < 20) p = (Piece){p.step / 5, 0};
  return (Piece){p.route, p.step + roll};
}

static int Best(int turn, int started) {
  if (turn == 10) return 0;
  int best = -1000;
  for (int i = 0; i < 4 && i <= started; ++i) {
    const Piece from = pieces[i], to = Move(from, rolls[turn]);
    if (Left(from) <= 0) continue;
    pieces[i] = to;
    const int total = Score(to) + Best(turn + 1, started + (i == started));
    if (total > best) best = total;
    pieces[i] = from;
  }
  return best;
}

int main(void) {
  for (int i = 0; i < 10; ++i) {
    if (scanf("%d", &rolls[i]) != 1) return 1;
  }
  printf("%d\n", Best(0, 0));
}
