// Weak references, tables that belong to an object, and finalizers, over every kind of object.
#include "fixture.h"
#include <string.h>

enum { HALF = ROOT_COUNT / 2 };

// ---- Weak references ----

NOINLINE static void point_weakly_at_the_upper_half(void) {
  for (size_t i = 0; i < HALF; i++) wgc_weak_set(heap, roots[i], roots[HALF + i]);
}

NOINLINE static size_t count_weak_targets(void) {
  size_t count = 0;
  for (size_t i = 0; i < HALF; i++) {
    void *target = wgc_weak_get(heap, roots[i]);
    if (roots[HALF + i]) assert_ptr_equal(target, roots[HALF + i]);
    count += target != NULL;
  }
  return count;
}

HEAP_TEST(a_weak_reference_follows_its_target_and_lets_it_die, STRICT) {
  fill_roots_with_every_kind();
  point_weakly_at_the_upper_half();
  collect(WGC_MINOR);
  assert_int_equal(count_weak_targets(), HALF);
  collect(WGC_MAJOR);
  assert_int_equal(count_weak_targets(), HALF);
  drop_roots(HALF, HALF);
  collect(WGC_MAJOR);
  assert_in_range(count_weak_targets(), 0, STRAYS);
}

HEAP_TEST(a_minor_collection_clears_an_old_holders_young_target, STRICT) {
  fill_roots_with_every_kind();
  drop_roots(HALF, HALF);
  collect(WGC_MINOR);
  for (size_t i = 0; i < HALF; i++) {
    Node *target = new_node(NULL, NULL, i);
    wgc_weak_set(heap, roots[i], target);
  }
  collect(WGC_MINOR);
  assert_in_range(count_weak_targets(), 0, STRAYS);
}

// ---- Tables that belong to an object ----

// Each root of the lower half holds a map from a root of the upper half to a value that refers to
// both of them.
NOINLINE static void fill_maps(void) {
  for (size_t i = 0; i < HALF; i++) {
    Node *value = new_node(roots[i], roots[HALF + i], i);
    wgc_table_put(wgc_table_of(heap, roots[i]), roots[HALF + i], value);
  }
}

NOINLINE static void check_maps(void) {
  for (size_t i = 0; i < HALF; i++) {
    const Node *value = wgc_table_get(wgc_table_of(heap, roots[i]), roots[HALF + i]);
    assert_ptr_equal(value->left, roots[i]);
    assert_ptr_equal(value->right, roots[HALF + i]);
  }
}

static void drop_half_and_count_values(size_t first) {
  fill_roots_with_every_kind();
  fill_maps();
  collect(WGC_MINOR);
  collect(WGC_MAJOR);
  check_maps();
  uint64_t before = stats().live_bytes;
  for (size_t i = first; i < first + HALF; i++) before -= size_of(roots[i]) + sizeof(Node);
  drop_roots(first, HALF);
  collect(WGC_MAJOR);
  assert_in_range(stats().live_bytes, before, before + STRAYS * sizeof(Node) + MEGABYTE / 2);
}

HEAP_TEST(a_value_lives_only_while_its_map_does, STRICT) { drop_half_and_count_values(0); }
HEAP_TEST(a_value_lives_only_while_its_key_does, STRICT) { drop_half_and_count_values(HALF); }

// Every key is reached before the map that holds its value, which is the next map.
HEAP_TEST(a_chain_of_maps_with_one_key_takes_linear_time, STRICT) {
  enum { LENGTH = 100000 };
  roots[1] = new_node(NULL, NULL, 0);
  for (size_t i = 0; i < LENGTH; i++) {
    Node *map = new_node(NULL, NULL, i);
    wgc_table_put(wgc_table_of(heap, map), roots[1], roots[0]);
    roots[0] = map;
  }
  collect(WGC_MAJOR);
  size_t length = 0;
  for (void *map = roots[0]; map; map = wgc_table_get(wgc_table_of(heap, map), roots[1])) length++;
  assert_int_equal(length, LENGTH);
}

HEAP_TEST(a_table_lists_its_owners_oldest_first, STRICT) {
  static void *owners[ROOT_COUNT];
  wgc_table *table = wgc_table_create(heap);
  fill_roots();
  for (size_t i = 0; i < ROOT_COUNT; i++) wgc_table_put(table, roots[i], NULL);
  assert_true(wgc_table_remove(table, roots[0]));
  assert_false(wgc_table_remove(table, roots[0]));
  collect(WGC_MINOR);
  assert_int_equal(wgc_table_owners(table, owners, ROOT_COUNT), ROOT_COUNT - 1);
  assert_memory_equal(owners, &roots[1], (ROOT_COUNT - 1) * sizeof *roots);
}

// ---- Finalizers ----

static size_t notices;
static void note_due(void *context) { notices += context == NULL; }

NOINLINE static void add_finalizers_that_refer_to_their_objects(void) {
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    Node *value = new_node(roots[i], NULL, wgc_identity(heap, roots[i]));
    wgc_add_finalizer(heap, roots[i], value);
  }
}

NOINLINE static size_t take_finalizers(void) {
  size_t count = 0;
  for (Node *value; (value = wgc_take_finalizer(heap)); count++) {
    assert_int_equal(wgc_identity(heap, value->left), value->value);
  }
  return count;
}

HEAP_TEST(a_finalizer_is_queued_once_with_its_object_intact, STRICT, .finalizers_due = note_due) {
  notices = 0;
  fill_roots_with_every_kind();
  add_finalizers_that_refer_to_their_objects();
  collect(WGC_MINOR);
  collect(WGC_MAJOR);
  assert_int_equal(take_finalizers() + notices, 0);
  drop_roots(0, ROOT_COUNT);
  collect(WGC_MAJOR);
  collect(WGC_MAJOR); // moves what waits in the queue
  size_t taken = take_finalizers();
  assert_true(notices > 0);
  collect(WGC_MAJOR);
  assert_in_range(taken + take_finalizers(), ROOT_COUNT - STRAYS, ROOT_COUNT);
}

HEAP_TEST(a_cancelled_finalizer_is_not_queued, STRICT) {
  fill_roots_with_every_kind();
  add_finalizers_that_refer_to_their_objects();
  add_finalizers_that_refer_to_their_objects();
  for (size_t i = 0; i < HALF; i++) wgc_cancel_finalizers(heap, roots[i]);
  drop_roots(0, ROOT_COUNT);
  collect(WGC_MAJOR);
  assert_in_range(take_finalizers(), 2 * (HALF - STRAYS), 2 * HALF);
}

HEAP_TEST(a_weak_reference_is_cleared_before_its_target_comes_back, STRICT) {
  fill_roots_with_every_kind();
  point_weakly_at_the_upper_half();
  add_finalizers_that_refer_to_their_objects();
  drop_roots(HALF, HALF);
  collect(WGC_MAJOR);
  assert_int_equal(count_weak_targets() + take_finalizers(), HALF);
  assert_in_range(count_weak_targets(), 0, STRAYS);
}

HEAP_TEST(a_heap_that_is_closing_can_queue_every_finalizer, STRICT, WITH_CONSERVATIVE) {
  fill_roots_with_every_kind();
  wgc_identity(heap, roots[0]);
  wgc_pin(heap, roots[0]);
  assert_false(wgc_has_weak_state(heap));
  add_finalizers_that_refer_to_their_objects();
  assert_true(wgc_has_weak_state(heap));
  wgc_finalize_all(heap);
  collect(WGC_MAJOR);
  assert_true(wgc_has_weak_state(heap));
  assert_int_equal(take_finalizers(), ROOT_COUNT);
  assert_false(wgc_has_weak_state(heap));

  point_weakly_at_the_upper_half();
  wgc_add_finalizer(heap, roots[HALF], roots[0]);
  wgc_finalize_all(heap);
  assert_null(wgc_weak_get(heap, roots[0]));
  assert_ptr_equal(wgc_weak_get(heap, roots[1]), roots[HALF + 1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_weak_reference_follows_its_target_and_lets_it_die),
      cmocka_unit_test(a_minor_collection_clears_an_old_holders_young_target),
      cmocka_unit_test(a_value_lives_only_while_its_map_does),
      cmocka_unit_test(a_value_lives_only_while_its_key_does),
      cmocka_unit_test(a_chain_of_maps_with_one_key_takes_linear_time),
      cmocka_unit_test(a_table_lists_its_owners_oldest_first),
      cmocka_unit_test(a_finalizer_is_queued_once_with_its_object_intact),
      cmocka_unit_test(a_cancelled_finalizer_is_not_queued),
      cmocka_unit_test(a_weak_reference_is_cleared_before_its_target_comes_back),
      cmocka_unit_test(a_heap_that_is_closing_can_queue_every_finalizer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
