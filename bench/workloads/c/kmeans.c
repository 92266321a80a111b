// kmeans LOG2_POINTS RESTARTS ROUNDS: Lloyd's algorithm; chunk tallies merge as small trees.
#include "pool.h"
#include <stdint.h>
#include <stdio.h>

#define GOLDEN 2654435761u

static uint32_t xorshift(uint32_t x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

enum { CLUSTERS = 8, CHUNK = 64 };

typedef struct {
  int32_t x, y;
} Point;
typedef struct {
  int64_t x, y, count;
} Tally;
// A leaf has no left child.
typedef struct Tallies {
  struct Tallies *left, *right;
  Tally tally;
} Tallies;

static Pool pool;

static Point random_point(uint32_t seed) {
  uint32_t bits = xorshift(seed);
  return (Point){bits & 1023, (bits >> 16) & 1023};
}

static int nearest(Point p, const Point *centres) {
  int best = 0;
  int32_t shortest = INT32_MAX;
  for (int i = 0; i < CLUSTERS; i++) {
    int32_t dx = p.x - centres[i].x, dy = p.y - centres[i].y, distance = dx * dx + dy * dy;
    best = distance < shortest ? i : best;
    shortest = distance < shortest ? distance : shortest;
  }
  return best;
}

static Tallies *to_tree(const Tally *tallies, int count) {
  Tallies *t = pool_take(&pool, sizeof *t);
  if (count == 1) {
    t->left = NULL;
    t->tally = *tallies;
  } else {
    t->left = to_tree(tallies, count / 2);
    t->right = to_tree(tallies + count / 2, count / 2);
  }
  return t;
}

// Adds b to a, and frees b.
static void combine(Tallies *a, Tallies *b) {
  if (a->left) {
    combine(a->left, b->left);
    combine(a->right, b->right);
  } else {
    a->tally.x += b->tally.x;
    a->tally.y += b->tally.y;
    a->tally.count += b->tally.count;
  }
  pool_give(&pool, b);
}

static Tallies *assign(uint32_t first, uint32_t count, const Point *centres) {
  if (count > CHUNK) {
    Tallies *t = assign(first, count / 2, centres);
    combine(t, assign(first + count / 2, count - count / 2, centres));
    return t;
  }
  Tally tallies[CLUSTERS] = {0};
  for (uint32_t i = first; i < first + count; i++) {
    Point p = random_point((i + 1) * GOLDEN);
    Tally *t = &tallies[nearest(p, centres)];
    t->x += p.x;
    t->y += p.y;
    t->count++;
  }
  return to_tree(tallies, CLUSTERS);
}

// Moves each centre to its cluster's mean, and frees the tree.
static void recentre(Tallies *t, Point *centres, int count) {
  if (t->left) {
    recentre(t->left, centres, count / 2);
    recentre(t->right, centres + count / 2, count / 2);
  } else if (t->tally.count > 0) {
    *centres = (Point){t->tally.x / t->tally.count, t->tally.y / t->tally.count};
  }
  pool_give(&pool, t);
}

int main(int argc, char **argv) {
  if (argc != 4) return 2;
  uint32_t points = 1u << atoi(argv[1]), sum = 0;
  int restarts = atoi(argv[2]), rounds = atoi(argv[3]);
  for (int restart = 0; restart < restarts; restart++) {
    Point centres[CLUSTERS];
    for (int i = 0; i < CLUSTERS; i++) centres[i] = random_point(12346 + restart * CLUSTERS + i);
    for (int r = 0; r < rounds; r++) recentre(assign(0, points, centres), centres, CLUSTERS);
    uint32_t hash = 0;
    for (int i = 0; i < CLUSTERS; i++) hash = hash * GOLDEN + (centres[i].x | centres[i].y << 16);
    sum += hash;
  }
  printf("%u\n", sum);
}
