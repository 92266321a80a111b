// Sizes by kind, and the path that keeps an object alive.
#include "fixture.h"
#include <stdlib.h>
#include <string.h>

static void *target;

HEAP_TEST(a_census_counts_what_is_reachable, STRICT, WITH_CONSERVATIVE) {
  static wgc_usage expected[KIND_COUNT + 1], found[KIND_COUNT + 1];
  fill_roots_with_every_kind();
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    expected[wgc_kind_of(roots[i])].objects++;
    expected[wgc_kind_of(roots[i])].bytes += size_of(roots[i]);
  }
  make_garbage(MEGABYTE);
  uint64_t relocations = stats().relocations;
  scrub_stack();
  wgc_census(&mutator, found);
  for (size_t kind = 0; kind <= KIND_COUNT; kind++) {
    size_t strays = found[kind].objects - expected[kind].objects;
    assert_in_range(strays, 0, kind == KIND_NODE ? STRAYS : 0);
    assert_int_equal(found[kind].bytes, expected[kind].bytes + strays * sizeof(Node));
    assert_int_equal(wgc_kind_of(found[kind].example), kind);
  }
  assert_int_equal(stats().relocations, relocations);
  collect(WGC_MAJOR); // the verifier finds the heap in order
}

NOINLINE static void build_a_path_of_every_sort(void) {
  target = new_object(KIND_BYTES, 10);
  void *conservative = new_object(KIND_CONSERVATIVE, 4);
  ((char **)wgc_unmoving_data(conservative))[2] = (char *)target + 20;
  Node *finalized = new_node(NULL, NULL, 0), *map = new_node(NULL, NULL, 0);
  wgc_add_finalizer(heap, finalized, conservative);
  roots[1] = new_node(NULL, NULL, 0);
  wgc_table_put(wgc_table_of(heap, map), roots[1], finalized);
  wgc_weak_set(heap, roots[1], target);
  Array *traced = new_object(KIND_TRACED, 3);
  *(void **)wgc_arena_alloc(&mutator, traced, 8) = map;
  Array *array = new_array(5);
  array->items[3] = traced;
  roots[0] = array;
}

HEAP_TEST(a_path_says_how_each_object_is_held, STRICT, WITH_CONSERVATIVE) {
  const wgc_step expected[] = {
      {.kind = KIND_REFERENCES, .hold = WGC_HELD_BY_ROOT},
      {.kind = KIND_TRACED, .hold = WGC_HELD_BY_FIELD, .offset = offsetof(Array, items[3])},
      {.kind = KIND_NODE, .hold = WGC_HELD_BY_NATIVE},
      {.kind = KIND_NODE, .hold = WGC_HELD_BY_ENTRY},
      {.kind = KIND_CONSERVATIVE, .hold = WGC_HELD_BY_FINALIZER},
      {.kind = KIND_BYTES, .hold = WGC_HELD_BY_FIELD, .offset = 24},
  };
  wgc_step steps[COUNT_OF(expected)];
  build_a_path_of_every_sort();
  assert_int_equal(wgc_path_to(&mutator, target, NULL, 0), COUNT_OF(steps));
  wgc_path_to(&mutator, target, steps, COUNT_OF(steps));
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    assert_int_equal(steps[i].kind, expected[i].kind);
    assert_int_equal(steps[i].hold, expected[i].hold);
    assert_int_equal(steps[i].offset, expected[i].offset);
  }
  assert_ptr_equal(steps[COUNT_OF(steps) - 1].object, target);
}

static wgc_hold start_of_path(void *object, size_t length) {
  wgc_step first;
  assert_int_equal(wgc_path_to(&mutator, object, &first, 1), length);
  return first.hold;
}

HEAP_TEST(the_callers_own_reference_is_the_last_resort, STRICT) {
  Node *node = new_node(NULL, NULL, 0);
  assert_int_equal(start_of_path(node, 1), WGC_HELD_BY_STACK);
  Node *holder = new_node(node, NULL, 0);
  assert_int_equal(start_of_path(node, 2), WGC_HELD_BY_STACK);
  wgc_pin(heap, holder);
  assert_int_equal(start_of_path(node, 2), WGC_HELD_BY_PIN);
  assert_int_equal(wgc_path_to(&mutator, &mutator, NULL, 0), 0);
}

HEAP_TEST(a_snapshot_is_printed_by_size_with_paths, STRICT) {
  Array *array = new_array(4);
  roots[0] = array;
  array->items[2] = target = new_object(KIND_BYTES, 100000);
  for (size_t i = 0; i < 1000; i++) array->items[2] = new_node(NULL, array->items[2], i);
  char *text;
  size_t length;
  FILE *file = open_memstream(&text, &length);
  wgc_print_snapshot(&mutator, file);
  fclose(file);
  const char *expected = "       bytes    objects  kind\n"
                         "      100016          1  Bytes\n"
                         "       32000       1000  Node\n"
                         "          48          1  Array\n"
                         "      132064       1002  in all\n"
                         "\n"
                         "One `Bytes` is alive because\n"
                         "  a root holds `Array`\n"
                         "  whose field 0 of element 2 holds `Node`\n"
                         "  whose field 1 holds `Node`, the first of 999 in a row\n"
                         "  whose field 1 holds `Bytes`\n";
  assert_memory_equal(text, expected, strlen(expected));
  free(text);
}

HEAP_TEST(a_long_path_is_cut_short, STRICT) {
  roots[0] = target = new_object(KIND_BYTES, 1);
  for (size_t i = 0; i < 500; i++) {
    Array *array = new_array(1);
    array->items[0] = roots[0];
    roots[0] = new_node(array, NULL, i);
  }
  char *text;
  size_t length;
  FILE *file = open_memstream(&text, &length);
  wgc_print_path(&mutator, target, file);
  fclose(file);
  assert_non_null(
      strstr(text, "after 977 more steps\n  whose field 0 of element 0 holds `Bytes`\n"));
  free(text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_census_counts_what_is_reachable),
      cmocka_unit_test(a_path_says_how_each_object_is_held),
      cmocka_unit_test(the_callers_own_reference_is_the_last_resort),
      cmocka_unit_test(a_snapshot_is_printed_by_size_with_paths),
      cmocka_unit_test(a_long_path_is_cut_short),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
