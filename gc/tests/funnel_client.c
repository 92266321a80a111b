// The workload that funnel_cost.py counts: a tree that each collection moves whole. With an
// argument, one of its nodes has a side-table entry. Prints the moves, and how many were slow.
#include "wgc.h"
#include <inttypes.h>

enum { DEPTH = 15, ROUNDS = 4 };

typedef struct Node {
  wgc_header header;
  struct Node *left, *right;
  uint64_t value;
} Node;

static wgc_mutator mutator;
static Node *root;

static Node *new_tree(unsigned depth) {
  Node *left = depth > 0 ? new_tree(depth - 1) : NULL;
  Node *right = depth > 0 ? new_tree(depth - 1) : NULL;
  Node *node = wgc_alloc(&mutator, WGC_HEADER(0), sizeof *node);
  *node = (Node){node->header, left, right, depth};
  return node;
}

__attribute__((noinline)) static void run(wgc_heap *heap, bool has_entry) {
  wgc_table *table = wgc_table_create(heap);
  for (unsigned round = 0; round < ROUNDS; round++) {
    root = new_tree(DEPTH);
    if (has_entry) wgc_table_put(table, root->left->right->left, root->right);
    wgc_collect(&mutator, WGC_MINOR);
    wgc_collect(&mutator, WGC_MAJOR);
  }
}

int main(int argc, char **argv) {
  (void)argv;
  wgc_kind kind = {.size = sizeof(Node), .references = 2};
  wgc_config config = {.kinds = &kind, .kind_count = 1, .max_bytes = 1 << 26};
  config.stress_bytes = config.max_bytes;
  wgc_heap *heap = wgc_heap_create(&config);
  wgc_add_roots(heap, &root, 1);
  wgc_attach(heap, &mutator, __builtin_frame_address(0));
  run(heap, argc > 1);
  wgc_detach(&mutator);
  wgc_stats stats = wgc_heap_stats(heap);
  printf("%" PRIu64 " %" PRIu64 "\n", stats.relocations, stats.relocations_slow);
  wgc_heap_destroy(heap);
  return 0;
}
