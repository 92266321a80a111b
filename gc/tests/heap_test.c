// Allocation, moving, the barriers and the statistics, on one thread.
#include "fixture.h"
#include <string.h>

static uintptr_t addresses[ROOT_COUNT];

NOINLINE static void note_addresses(void) {
  for (size_t i = 0; i < ROOT_COUNT; i++) addresses[i] = disguise(roots[i]);
}

NOINLINE static size_t count_moved(void) {
  size_t moved = 0;
  for (size_t i = 0; i < ROOT_COUNT; i++) moved += addresses[i] != disguise(roots[i]);
  return moved;
}

HEAP_TEST(young_survivors_move_with_their_client_bytes, .verify = true) {
  fill_roots();
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    ((wgc_header *)roots[i])->client_flag = i % 2;
    ((wgc_header *)roots[i])->client_count = i % 256;
  }
  note_addresses();
  collect(WGC_MINOR);
  assert_in_range(count_moved(), ROOT_COUNT - STRAYS, ROOT_COUNT);
  assert_int_equal(stats().relocations, count_moved());
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    const Node *node = roots[i];
    assert_int_equal(node->value, i);
    assert_int_equal(node->header.client_flag, i % 2);
    assert_int_equal(node->header.client_count, i % 256);
  }
}

HEAP_TEST(a_minor_collection_leaves_old_objects_alone, .verify = true) {
  fill_roots();
  collect(WGC_MINOR);
  note_addresses();
  make_garbage(MEGABYTE / 2);
  collect(WGC_MINOR);
  assert_int_equal(count_moved(), 0);
}

HEAP_TEST(stress_moves_old_objects_too, .stress_bytes = MEGABYTE, .verify = true) {
  fill_roots();
  collect(WGC_MINOR);
  note_addresses();
  collect(WGC_MAJOR);
  assert_in_range(count_moved(), ROOT_COUNT - STRAYS, ROOT_COUNT);
}

HEAP_TEST(large_objects_never_move, .stress_bytes = MEGABYTE, .verify = true) {
  for (size_t i = 0; i < ROOT_COUNT; i++) roots[i] = new_object(KIND_BYTES, WGC_MAX_SMALL_SIZE + i);
  note_addresses();
  collect(WGC_COMPACT);
  assert_int_equal(count_moved(), 0);
}

NOINLINE static Node *unpinned_old_node(void) {
  fill_roots();
  collect(WGC_MINOR);
  return roots[ROOT_COUNT / 2];
}

HEAP_TEST(one_load_tests_the_flag_and_the_barrier, .verify = true) {
  Node *old = unpinned_old_node();
  assert_true(wgc_flag_or_barrier(old));
  wgc_write_barrier(&mutator, old);
  assert_false(wgc_flag_or_barrier(old));

  Node *young = new_node(NULL, NULL, 0);
  young->header.client_count = 255;
  assert_false(wgc_flag_or_barrier(young));
  young->header.client_flag = 1;
  assert_true(wgc_flag_or_barrier(young));
}

// It lies in read-only memory, so any write would be a crash.
static const uint64_t static_object[] = {WGC_HEADER_WITH(KIND_NODE, 1, 255), 0, 0, 0};

HEAP_TEST(immediates_and_static_objects_are_left_alone, .stress_bytes = MEGABYTE, .verify = true) {
  void *constant = (void *)static_object;
  for (uintptr_t i = 0; i < ROOT_COUNT; i++) roots[i] = new_node((void *)(4 * i + 3), constant, 0);
  wgc_write_barrier(&mutator, constant);
  wgc_element_barrier(&mutator, constant, WGC_BUFFER_DATA);
  collect(WGC_MINOR);
  collect(WGC_MAJOR);
  for (uintptr_t i = 0; i < ROOT_COUNT; i++) {
    assert_ptr_equal(((Node *)roots[i])->left, 4 * i + 3);
    assert_ptr_equal(((Node *)roots[i])->right, constant);
  }
}

HEAP_TEST(an_old_object_can_become_a_kind_with_references, .verify = true, .poison = true) {
  for (size_t i = 0; i < ROOT_COUNT; i++) roots[i] = new_object(KIND_NUMBERS, 0);
  collect(WGC_MINOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    Node *child = new_node(NULL, NULL, i);
    Node *reused = roots[i];
    wgc_write_barrier(&mutator, reused);
    wgc_set_kind(reused, KIND_NODE);
    reused->left = child;
  }
  collect(WGC_MINOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    assert_int_equal(((Node *)((Node *)roots[i])->left)->value, i);
  }
}

HEAP_TEST(a_range_barrier_covers_a_bulk_copy, .verify = true, .poison = true) {
  enum { LENGTH = 100000, START = LENGTH - ROOT_COUNT };
  Array *array = new_array(LENGTH);
  collect(WGC_MINOR);
  fill_roots();
  memcpy(&array->items[START], roots, sizeof roots);
  wgc_range_barrier(&mutator, array, WGC_BUFFER_DATA + START * sizeof(void *), sizeof roots);
  memcpy(array->items, roots, sizeof roots);
  wgc_write_barrier(&mutator, array);
  memset(roots, 0, sizeof roots);
  collect(WGC_MINOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    assert_int_equal(((Node *)array->items[START + i])->value, i);
    assert_ptr_equal(array->items[i], array->items[START + i]);
  }
}

HEAP_TEST(removed_roots_keep_nothing_alive, .verify = true) {
  fill_roots();
  collect(WGC_MAJOR);
  assert_int_equal(stats().live_bytes, ROOT_COUNT * sizeof(Node));
  wgc_remove_roots(heap, roots);
  collect(WGC_MAJOR);
  assert_in_range(stats().live_bytes, 0, STRAYS * sizeof(Node));
}

static void allocate_and_check_the_count(void) {
  uint64_t random = 1, expected = 0;
  for (size_t i = 0; i < 20000; i++) {
    size_t length = random_below(&random, i % 100 == 0 ? 5000 : 30);
    roots[i % ROOT_COUNT] = new_array(length);
    expected += WGC_BUFFER_DATA + length * sizeof(void *);
    if (i % 5000 == 0) collect(WGC_MAJOR);
    assert_int_equal(wgc_allocated_bytes(&mutator), expected);
  }
}

static void allocated_bytes_is_exact(void **state) {
  (void)state;
  run_in_heap((wgc_config){0}, allocate_and_check_the_count);
  run_in_heap((wgc_config){.stress_bytes = 30000}, allocate_and_check_the_count);
}

HEAP_TEST(stress_collects_once_for_each_interval, .stress_bytes = 10 * sizeof(Node)) {
  make_garbage(1001 * sizeof(Node));
  assert_int_equal(stats().minor_collections + stats().major_collections, 100);
  assert_true(stats().max_pause_us > 0);
}

HEAP_TEST(poison_fills_what_moved_or_died, .poison = true) {
  fill_roots();
  note_addresses();
  for (size_t i = 0; i < ROOT_COUNT; i += 2) roots[i] = NULL;
  collect(WGC_MINOR);
  size_t poisoned = 0;
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    poisoned += ((Node *)reveal(addresses[i]))->value == POISON_WORD;
  }
  assert_in_range(poisoned, ROOT_COUNT - STRAYS, ROOT_COUNT);
}

HEAP_TEST(only_the_newest_buffer_extends_in_place, .verify = true, .poison = true) {
  void *older = new_object(KIND_BYTES, 16);
  char *newest = new_object(KIND_BYTES, 16);
  assert_false(wgc_try_extend_buffer(&mutator, older, 64));
  assert_false(wgc_try_extend_buffer(&mutator, newest, WGC_MAX_SMALL_SIZE + WGC_ALIGNMENT));
  assert_true(wgc_try_extend_buffer(&mutator, newest, 1024));
  assert_int_equal(wgc_allocated_bytes(&mutator), wgc_buffer_size(older) + 1024);
  newest[1023] = 7;
  roots[0] = newest;
  roots[1] = new_node(NULL, NULL, 8);
  collect(WGC_MINOR);
  assert_int_equal(((char *)roots[0])[1023], 7);
  assert_int_equal(((Node *)roots[1])->value, 8);
}

// It ends where the free lines of its block begin.
HEAP_TEST(an_old_buffer_does_not_extend, .verify = true) {
  void *volatile buffer = new_object(KIND_BYTES, 1024 - WGC_BUFFER_DATA);
  collect(WGC_MINOR);
  assert_false(wgc_try_extend_buffer(&mutator, buffer, 2048));
  new_node(NULL, NULL, 0);
  assert_false(wgc_try_extend_buffer(&mutator, buffer, 2048));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(young_survivors_move_with_their_client_bytes),
      cmocka_unit_test(a_minor_collection_leaves_old_objects_alone),
      cmocka_unit_test(stress_moves_old_objects_too),
      cmocka_unit_test(large_objects_never_move),
      cmocka_unit_test(one_load_tests_the_flag_and_the_barrier),
      cmocka_unit_test(immediates_and_static_objects_are_left_alone),
      cmocka_unit_test(an_old_object_can_become_a_kind_with_references),
      cmocka_unit_test(a_range_barrier_covers_a_bulk_copy),
      cmocka_unit_test(removed_roots_keep_nothing_alive),
      cmocka_unit_test(allocated_bytes_is_exact),
      cmocka_unit_test(stress_collects_once_for_each_interval),
      cmocka_unit_test(poison_fills_what_moved_or_died),
      cmocka_unit_test(only_the_newest_buffer_extends_in_place),
      cmocka_unit_test(an_old_buffer_does_not_extend),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
