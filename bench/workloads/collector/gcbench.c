// gcbench: after the benchmark of Ellis, Kovac and Boehm. Stretches the heap with one big tree, and
// then builds trees of many sizes, top down and bottom up, beside a tree and an array that stay.
#include "client.h"

enum {
  STRETCH_DEPTH = 18,
  LASTING_DEPTH = 16,
  LASTING_LENGTH = 500000,
  MIN_DEPTH = 4,
  MAX_DEPTH = 16,
};

typedef struct Node {
  OBJECT_HEADER
  struct Node *left, *right;
  int32_t i, j;
} Node;

typedef struct {
  OBJECT_HEADER
  size_t size;
  double items[];
} Doubles;

enum { NODE, DOUBLES, KIND_COUNT };
static const Kind kinds[] = {[NODE] = FIXED(Node, 2), [DOUBLES] = ARRAY(false)};

static size_t tree_size(int depth) { return ((size_t)2 << depth) - 1; }

INLINE Node *new_node(Node *left, Node *right, int depth) {
  Node *node = new_object(kinds, NODE);
  node->left = left;
  node->right = right;
  node->i = depth;
  node->j = 1;
  return node;
}

static void populate(Node *node, int depth) {
  if (depth == 0) return;
  Node *left = new_node(NULL, NULL, depth - 1);
  Node *right = new_node(NULL, NULL, depth - 1);
  node->left = left;
  node->right = right;
  stored(node);
  populate(left, depth - 1);
  populate(right, depth - 1);
}

static Node *build_top_down(int depth) {
  Node *root = new_node(NULL, NULL, depth);
  populate(root, depth);
  return root;
}

static Node *build_bottom_up(int depth) {
  if (depth == 0) return new_node(NULL, NULL, 0);
  Node *left = build_bottom_up(depth - 1);
  Node *right = build_bottom_up(depth - 1);
  return new_node(left, right, depth);
}

static uint64_t sum_tree(const Node *node) {
  return node ? node->i + node->j + sum_tree(node->left) + sum_tree(node->right) : 0;
}

// Reads one path only, so that the time stays the collector's. Not inlined, so that the tree's
// address is left in no register of the caller.
__attribute__((noinline)) static uint64_t build_and_drop(Node *(*build)(int), int depth) {
  uint64_t sum = 0;
  for (const Node *node = build(depth); node; node = node->i % 2 ? node->left : node->right) {
    sum += node->i + node->j;
  }
  return sum;
}

static uint64_t work(void) {
  uint64_t checksum = build_and_drop(build_bottom_up, STRETCH_DEPTH);
  Node *tree = build_top_down(LASTING_DEPTH);
  Doubles *array = new_array(kinds, DOUBLES, LASTING_LENGTH);
  for (int i = 0; i < LASTING_LENGTH / 2; i++) array->items[i] = 1.0 / (i + 1);
  for (int depth = MIN_DEPTH; depth <= MAX_DEPTH; depth += 2) {
    size_t count = 2 * tree_size(STRETCH_DEPTH) / tree_size(depth);
    for (size_t i = 0; i < count; i++) checksum += build_and_drop(build_top_down, depth);
    for (size_t i = 0; i < count; i++) checksum += build_and_drop(build_bottom_up, depth);
  }
  return mix(mix(checksum, sum_tree(tree)), (uint64_t)(1 / array->items[1023]));
}

// The most that is ever live is the stretching tree.
int main(void) {
  return run_client(kinds, KIND_COUNT, tree_size(STRETCH_DEPTH) * LIVE_SIZE(Node), work);
}
