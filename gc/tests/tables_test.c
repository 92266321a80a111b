// Side tables and stable identity.
#include "fixture.h"
#include <string.h>

NOINLINE static void give_each_root_a_value(wgc_table *table, uint64_t first) {
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    Node *value = new_node(NULL, NULL, first + i);
    value->left = roots[i];
    wgc_table_put(table, roots[i], value);
  }
}

NOINLINE static void check_each_value(wgc_table *table, uint64_t first) {
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    const Node *value = wgc_table_get(table, roots[i]);
    assert_int_equal(value->value, first + i);
    assert_ptr_equal(value->left, roots[i]);
  }
}

HEAP_TEST(an_entry_follows_its_owner_and_keeps_its_value, STRICT) {
  wgc_table *first = wgc_table_create(heap), *second = wgc_table_create(heap);
  fill_roots_with_every_kind();
  give_each_root_a_value(first, 0);
  collect(WGC_MINOR);
  give_each_root_a_value(second, 5000); // young values of old owners
  collect(WGC_MINOR);
  check_each_value(second, 5000);
  collect(WGC_MAJOR);
  check_each_value(first, 0);
  check_each_value(second, 5000);
}

HEAP_TEST(a_value_does_not_keep_its_own_owner_alive, STRICT, WITH_CONSERVATIVE) {
  wgc_table *table = wgc_table_create(heap);
  fill_roots_with_every_kind();
  give_each_root_a_value(table, 0);
  collect(WGC_MINOR);
  memset(roots, 0, sizeof roots);
  collect(WGC_MAJOR);
  assert_in_range(wgc_table_count(table), 0, STRAYS);
}

HEAP_TEST(a_minor_collection_drops_the_entries_of_young_owners, STRICT) {
  wgc_table *table = wgc_table_create(heap);
  for (size_t i = 0; i < 20 * KIND_COUNT; i++) {
    wgc_table_put(table, new_object(i % KIND_COUNT, i < KIND_COUNT ? 9000 : 3), NULL);
  }
  collect(WGC_MINOR);
  assert_in_range(wgc_table_count(table), 0, STRAYS);
}

HEAP_TEST(removing_an_entry_or_a_table_lets_the_values_go, STRICT) {
  wgc_table *emptied = wgc_table_create(heap), *destroyed = wgc_table_create(heap);
  fill_roots();
  give_each_root_a_value(emptied, 0);
  give_each_root_a_value(destroyed, 0);
  wgc_table_destroy(destroyed);
  check_each_value(emptied, 0);
  for (size_t i = 0; i < ROOT_COUNT; i++) wgc_table_remove(emptied, roots[i]);
  assert_null(wgc_table_get(emptied, roots[0]));
  collect(WGC_MAJOR);
  assert_in_range(stats().live_bytes / sizeof(Node), ROOT_COUNT, ROOT_COUNT + STRAYS);
  assert_int_equal(stats().relocations_slow, 0);
}

// With a pass over the table for each link, this would not end.
HEAP_TEST(a_chain_of_entries_survives, STRICT) {
  enum { LENGTH = 200000 };
  wgc_table *next = wgc_table_create(heap);
  for (size_t i = 0; i < LENGTH; i++) {
    Node *owner = new_node(NULL, NULL, i);
    wgc_table_put(next, owner, roots[0]);
    roots[0] = owner;
  }
  collect(WGC_MAJOR);
  size_t length = 0;
  for (const Node *node = roots[0]; node; node = wgc_table_get(next, node)) length++;
  assert_int_equal(length, LENGTH);
}

HEAP_TEST(identities_are_distinct_and_stable, STRICT) {
  static uint64_t identities[ROOT_COUNT];
  static const uint64_t static_object[] = {WGC_HEADER(KIND_SMALLEST), 0};
  fill_roots_with_every_kind();
  roots[0] = (void *)static_object;
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    identities[i] = wgc_identity(heap, roots[i]);
    assert_in_range(identities[i], 1, INT64_MAX);
    for (size_t j = 0; j < i; j++) assert_true(identities[i] != identities[j]);
  }
  collect(WGC_MINOR);
  collect(WGC_MAJOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    assert_int_equal(wgc_identity(heap, roots[i]), identities[i]);
  }
}

HEAP_TEST(only_owners_take_the_slow_path, STRICT) {
  fill_roots();
  for (size_t i = 100; i < 103; i++) wgc_identity(heap, roots[i]);
  collect(WGC_MINOR);
  assert_in_range(stats().relocations, ROOT_COUNT - STRAYS, ROOT_COUNT);
  assert_in_range(stats().relocations_slow, 1, 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_entry_follows_its_owner_and_keeps_its_value),
      cmocka_unit_test(a_value_does_not_keep_its_own_owner_alive),
      cmocka_unit_test(a_minor_collection_drops_the_entries_of_young_owners),
      cmocka_unit_test(removing_an_entry_or_a_table_lets_the_values_go),
      cmocka_unit_test(a_chain_of_entries_survives),
      cmocka_unit_test(identities_are_distinct_and_stable),
      cmocka_unit_test(only_owners_take_the_slow_path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
