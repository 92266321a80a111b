// binary_trees DEPTH: builds, counts and frees many perfect trees, node by node.
#include "pool.h"
#include <stdio.h>

enum { MIN_DEPTH = 4 };

typedef struct Tree {
  struct Tree *left, *right;
} Tree;

static Pool pool;

static Tree *build(int depth) {
  Tree *t = pool_take(&pool, sizeof *t);
  t->left = depth > 0 ? build(depth - 1) : NULL;
  t->right = depth > 0 ? build(depth - 1) : NULL;
  return t;
}

static long count(const Tree *t) { return t->left ? 1 + count(t->left) + count(t->right) : 1; }

// In the reverse of build's order, so that the next tree gets the same cells in the same places.
static void release(Tree *t) {
  if (t->left) {
    release(t->right);
    release(t->left);
  }
  pool_give(&pool, t);
}

static long build_and_count(int depth) {
  Tree *t = build(depth);
  long nodes = count(t);
  release(t);
  return nodes;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  int max_depth = atoi(argv[1]);
  if (max_depth < MIN_DEPTH + 2) max_depth = MIN_DEPTH + 2;
  printf("stretch tree of depth %d\t check: %ld\n", max_depth + 1, build_and_count(max_depth + 1));
  Tree *long_lived = build(max_depth);
  for (int depth = MIN_DEPTH; depth <= max_depth; depth += 2) {
    long trees = 1L << (max_depth - depth + MIN_DEPTH), nodes = 0;
    for (long i = 0; i < trees; i++) nodes += build_and_count(depth);
    printf("%ld\t trees of depth %d\t check: %ld\n", trees, depth, nodes);
  }
  printf("long lived tree of depth %d\t check: %ld\n", max_depth, count(long_lived));
}
