// How the heap adapts to a program. Costs are judged by counts of collections and moves.
#include "fixture.h"
#include <stdio.h>
#include <string.h>

static uint64_t collections(void) { return stats().minor_collections + stats().major_collections; }

NOINLINE static void grow_list(size_t nodes, size_t garbage_per_node) {
  for (size_t i = 0; i < nodes; i++) {
    make_garbage(garbage_per_node);
    roots[0] = new_node(roots[0], NULL, i);
  }
}

HEAP_TEST(garbage_alone_keeps_the_heap_small, .max_bytes = 0) {
  make_garbage(100 * MEGABYTE);
  assert_in_range(stats().heap_bytes, 0, 4 * MEGABYTE);
  assert_int_equal(stats().major_collections, 0);
}

HEAP_TEST(dense_survivors_are_promoted_in_place, .max_bytes = 0) {
  enum { NODES = 2000000 };
  grow_list(NODES, 0);
  assert_in_range(stats().relocations, 0, NODES / 10);
  assert_in_range(collections(), 1, 16);
}

HEAP_TEST(scattered_survivors_are_packed_together, .max_bytes = 0) {
  enum { NODES = 300000 };
  grow_list(NODES, 7 * sizeof(Node));
  collect(WGC_MINOR);
  assert_in_range(stats().heap_bytes, 0, NODES * sizeof(Node) * 3 / 2);
}

HEAP_TEST(a_major_collection_empties_fragmented_blocks, .max_bytes = 0) {
  grow_list(500000, 0);
  collect(WGC_MAJOR);
  size_t dense_bytes = stats().heap_bytes;
  for (Node *node = roots[0]; node; node = node->left) {
    wgc_write_barrier(&mutator, node);
    for (int i = 0; i < 19 && node->left; i++) node->left = ((Node *)node->left)->left;
  }
  collect(WGC_MAJOR); // finds out how little is left in each block
  collect(WGC_MAJOR);
  assert_in_range(stats().heap_bytes, 0, dense_bytes / 10);
}

HEAP_TEST(dropped_old_objects_go_even_if_nothing_is_promoted, .max_bytes = 0) {
  for (size_t i = 0; i < 20; i++) roots[i] = new_object(KIND_BYTES, MEGABYTE / 2);
  collect(WGC_MAJOR);
  memset(roots, 0, sizeof roots);
  for (size_t i = 0; i < 2000; i++) wgc_alloc_buffer(&mutator, WGC_HEADER(KIND_BYTES), MEGABYTE);
  assert_in_range(stats().live_bytes, 0, 8 * MEGABYTE);
}

enum { QUEUE_LENGTH = 2000, CHAIN_LENGTH = 16, QUEUE_LAPS = 45 };
#define QUEUE_BYTES ((size_t)QUEUE_LENGTH * CHAIN_LENGTH * sizeof(Node))
#define TIGHT .max_bytes = QUEUE_BYTES * 5 / 2

// Replaces the chains of a queue, oldest first, and checks each as it goes.
NOINLINE static void run_queue(size_t garbage_per_node) {
  Array *queue = roots[0] = new_array(QUEUE_LENGTH);
  for (size_t id = 0; id < (size_t)QUEUE_LAPS * QUEUE_LENGTH; id++) {
    size_t length = 0;
    for (Node *node = queue->items[id % QUEUE_LENGTH]; node; node = node->left) {
      length += node->value == id - QUEUE_LENGTH;
    }
    assert_int_equal(length, id < QUEUE_LENGTH ? 0 : CHAIN_LENGTH);
    Node *chain = NULL;
    for (size_t i = 0; i < CHAIN_LENGTH; i++) {
      make_garbage(garbage_per_node);
      chain = new_node(chain, NULL, id);
    }
    store_item(queue, id % QUEUE_LENGTH, chain);
  }
}

// The room is one and a half times the queue, so this needs two collections in three laps.
HEAP_TEST(a_queue_near_the_limit_is_marked_once_for_each_filling, TIGHT, .poison = true) {
  run_queue(0);
  assert_in_range(collections(), 1, QUEUE_LAPS * 3 / 4);
  assert_in_range(stats().minor_collections, 0, 3);
}

HEAP_TEST(scattered_survivors_near_the_limit_have_room_to_move, TIGHT, .poison = true) {
  run_queue(sizeof(Node));
  assert_in_range(collections(), 1, QUEUE_LAPS * 3);
}

HEAP_TEST(minor_collections_return_when_little_survives, TIGHT) {
  run_queue(0);
  uint64_t majors = stats().major_collections;
  make_garbage(40 * QUEUE_BYTES);
  assert_in_range(stats().major_collections - majors, 0, 4);
}

NOINLINE static void give_first_chain_a_child(void) {
  Node *chain = ((Array *)roots[0])->items[0];
  assert_int_equal(wgc_barrier_of(chain), WGC_BARRIER_NONE);
  chain->right = new_node(NULL, NULL, 77);
  wgc_write_barrier(&mutator, chain);
}

HEAP_TEST(no_minor_collection_follows_one_that_armed_no_barrier, TIGHT, .poison = true) {
  run_queue(0);
  collect(WGC_MAJOR);
  give_first_chain_a_child();
  collect(WGC_MINOR);
  Node *chain = ((Array *)roots[0])->items[0];
  assert_int_equal(((Node *)chain->right)->value, 77);
}

HEAP_TEST(the_verifier_keeps_its_barriers_near_the_limit, TIGHT, .verify = true) {
  run_queue(0);
  assert_in_range(stats().major_collections, 10, UINT64_MAX);
}

HEAP_TEST(a_conservative_heap_is_collected_as_it_doubles, WITH_CONSERVATIVE) {
  enum { CELLS = 64 * 1024, CELL_BYTES = 1000 };
  for (size_t i = 0; i < CELLS; i++) {
    void *cell = wgc_alloc_unmoving(&mutator, KIND_CONSERVATIVE, CELL_BYTES);
    *(void **)wgc_unmoving_data(cell) = roots[0];
    roots[0] = cell;
  }
  assert_in_range(collections(), 3, 6);
}

// A few big frames stand in for many small ones, which ThreadSanitizer cannot follow.
NOINLINE __attribute__((no_sanitize("address"))) static void make_garbage_below(size_t megabytes) {
  char frame[MEGABYTE];
  memset(frame, 0, sizeof frame);
  if (megabytes > 1) {
    make_garbage_below(megabytes - 1);
  } else {
    make_garbage(128 * MEGABYTE);
  }
  KEEP_ALIVE(frame);
}

HEAP_TEST(the_nursery_outgrows_a_deep_stack, .max_bytes = 0) {
  join_helper(start_helper(make_garbage_below, 16));
  assert_in_range(collections(), 1, 6);
}

static void print_schedule(void) {
  for (size_t i = 0; i < 40; i++) {
    grow_list(100, sizeof(Node));
    fprintf(stderr, "%d/%d ", (int)stats().minor_collections, (int)stats().major_collections);
  }
}

static void a_seed_repeats_its_schedule(void **state) {
  (void)state;
  static const uint64_t seeds[] = {7, 7, 8};
  static ChildResult results[COUNT_OF(seeds)];
  for (size_t i = 0; i < COUNT_OF(seeds); i++) {
    results[i] = run_in_child((wgc_config){.stress_bytes = 2000, .seed = seeds[i]}, print_schedule);
    assert_true(results[i].succeeded);
  }
  assert_string_equal(results[0].output, results[1].output);
  assert_string_not_equal(results[0].output, results[2].output);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(garbage_alone_keeps_the_heap_small),
      cmocka_unit_test(dense_survivors_are_promoted_in_place),
      cmocka_unit_test(scattered_survivors_are_packed_together),
      cmocka_unit_test(a_major_collection_empties_fragmented_blocks),
      cmocka_unit_test(dropped_old_objects_go_even_if_nothing_is_promoted),
      cmocka_unit_test(a_queue_near_the_limit_is_marked_once_for_each_filling),
      cmocka_unit_test(scattered_survivors_near_the_limit_have_room_to_move),
      cmocka_unit_test(minor_collections_return_when_little_survives),
      cmocka_unit_test(no_minor_collection_follows_one_that_armed_no_barrier),
      cmocka_unit_test(the_verifier_keeps_its_barriers_near_the_limit),
      cmocka_unit_test(a_conservative_heap_is_collected_as_it_doubles),
      cmocka_unit_test(the_nursery_outgrows_a_deep_stack),
      cmocka_unit_test(a_seed_repeats_its_schedule),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
