// tree_bitonic DEPTH: bitonic sort of the 2^DEPTH leaves of a pointer tree, in place.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define GOLDEN 2654435761u

static uint32_t xorshift(uint32_t x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

// A leaf has no left child.
typedef struct Tree {
  struct Tree *left;
  union {
    struct Tree *right;
    uint32_t key;
  };
} Tree;
typedef struct {
  uint32_t lowest, highest, hash;
  bool sorted;
} Summary;

static Pool pool;

static void exchange(Tree *a, Tree *b, bool descending) {
  if (a->left) {
    exchange(a->left, b->left, descending);
    exchange(a->right, b->right, descending);
    return;
  }
  uint32_t x = a->key, y = b->key;
  uint32_t low = x < y ? x : y, high = x < y ? y : x;
  a->key = descending ? high : low;
  b->key = descending ? low : high;
}

static void merge(Tree *t, bool descending) {
  if (!t->left) return;
  exchange(t->left, t->right, descending);
  merge(t->left, descending);
  merge(t->right, descending);
}

static Tree *sorted_tree(int depth, uint32_t index, bool descending) {
  Tree *t = pool_take(&pool, sizeof *t);
  if (depth == 0) {
    t->left = NULL;
    t->key = xorshift((index + 1) * GOLDEN);
    return t;
  }
  t->left = sorted_tree(depth - 1, 2 * index + 1, false);
  t->right = sorted_tree(depth - 1, 2 * index, true);
  merge(t, descending);
  return t;
}

static Summary summarise(const Tree *t) {
  if (!t->left) return (Summary){t->key, t->key, t->key, true};
  Summary a = summarise(t->left), b = summarise(t->right);
  return (Summary){a.lowest, b.highest, a.hash * GOLDEN + b.hash,
                   a.sorted && b.sorted && a.highest <= b.lowest};
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  Summary s = summarise(sorted_tree(atoi(argv[1]), 0, false));
  uint32_t mixed = (s.hash * GOLDEN) ^ (s.highest + s.lowest * 340573321u);
  printf("%u\n", mixed + (s.sorted ? 2246822519u : 0));
}
