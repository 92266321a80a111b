// Unmoving and conservative objects.
#include "fixture.h"
#include <string.h>

static void **data_of(void *object) { return wgc_unmoving_data(object); }

static void *new_conservative(size_t bytes) {
  return wgc_alloc_unmoving(&mutator, KIND_CONSERVATIVE, bytes);
}

static void check_extent(char *object, size_t bytes) {
  char *data = wgc_unmoving_data(object);
  size_t size = wgc_unmoving_size(object);
  assert_int_equal((uintptr_t)data % 16, 0);
  assert_in_range(size, bytes, bytes + bytes / 2 + 16);
  assert_ptr_equal(wgc_unmoving_at(heap, object), object);
  assert_ptr_equal(wgc_unmoving_at(heap, data + size - 1), object);
  assert_ptr_not_equal(wgc_unmoving_at(heap, data + size), object);
  assert_ptr_not_equal(wgc_unmoving_at(heap, object - 1), object);
  assert_true(data[0] == 0 && memcmp(data, data + 1, size - 1) == 0);
  memset(data, 1, size);
}

HEAP_TEST(every_size_is_aligned_zeroed_and_found_from_inside, WITH_CONSERVATIVE, .poison = true) {
  for (size_t bytes = 0; bytes < 40000; bytes += bytes < 9000 ? 1 : 97) {
    check_extent(new_conservative(bytes), bytes);
  }
  assert_null(wgc_unmoving_at(heap, &mutator));
  assert_null(wgc_unmoving_at(heap, new_node(NULL, NULL, 0)));
  assert_null(wgc_unmoving_at(heap, new_array(5000)));
}

// Each link is a pointer to the last word of the next object, which holds its number.
NOINLINE static void build_a_list(size_t length) {
  void **last_word = NULL;
  for (size_t i = 0; i < length; i++) {
    size_t words = i % 1000 == 0 ? 5000 : 2 + i % 5;
    roots[0] = new_conservative(words * sizeof(void *));
    void **data = data_of(roots[0]);
    data[0] = last_word;
    last_word = &data[words - 1];
    *last_word = (void *)i;
  }
}

HEAP_TEST(interior_pointers_keep_a_long_list_alive, WITH_CONSERVATIVE, .verify = true,
          .poison = true) {
  enum { LENGTH = 300000 };
  build_a_list(LENGTH);
  collect(WGC_MINOR);
  assert_int_equal(stats().minor_collections, 0);
  size_t expected = LENGTH - 1;
  for (void **link = *data_of(roots[0]); link; link = *data_of(wgc_unmoving_at(heap, link))) {
    assert_int_equal((size_t)*link, --expected);
  }
  assert_int_equal(expected, 0);
}

NOINLINE static void point_at_the_roots_from(uint32_t kind) {
  fill_roots();
  void *object = wgc_alloc_unmoving(&mutator, kind, sizeof roots);
  memcpy(data_of(object), roots, sizeof roots);
  drop_roots(ROOT_COUNT / 2, ROOT_COUNT / 2);
  roots[0] = object;
}

HEAP_TEST(a_conservative_word_keeps_a_movable_object_in_place, STRICT, WITH_CONSERVATIVE) {
  point_at_the_roots_from(KIND_CONSERVATIVE);
  collect(WGC_COMPACT);
  for (size_t i = 0; i < ROOT_COUNT; i++)
    assert_int_equal(((Node *)data_of(roots[0])[i])->value, i);
}

HEAP_TEST(the_words_of_an_unmoving_kind_are_not_references, STRICT) {
  point_at_the_roots_from(KIND_UNMOVING);
  drop_roots(1, ROOT_COUNT - 1);
  collect(WGC_MAJOR);
  assert_in_range(stats().live_bytes - size_of(roots[0]), 0, STRAYS * sizeof(Node));
}

HEAP_TEST(a_cycle_through_both_sorts_of_object_dies, STRICT, WITH_CONSERVATIVE) {
  for (size_t i = 0; i < 1000; i++) {
    void *object = new_conservative(24);
    *data_of(object) = new_node(object, NULL, i);
  }
  collect(WGC_MAJOR);
  assert_in_range(stats().live_bytes, 0, 2 * sizeof(Node) * STRAYS);
}

// One in sixteen survives for a while, which leaves something alive in every block.
static void churn(uint32_t kind) {
  uint64_t random = 1;
  for (size_t i = 0; i < 400000; i++) {
    void *object =
        wgc_alloc_unmoving(&mutator, kind, i % 2000 ? random_below(&random, 200) : 30000);
    if (i % 16 == 1) roots[random_below(&random, ROOT_COUNT)] = object;
  }
  assert_true(stats().allocated_bytes > 20 * wgc_heap_limit(heap));
}

HEAP_TEST(scattered_survivors_do_not_fill_the_heap, WITH_CONSERVATIVE, .max_bytes = 2 * MEGABYTE) {
  churn(KIND_CONSERVATIVE);
}

HEAP_TEST(a_generational_heap_reclaims_them_too, .max_bytes = 2 * MEGABYTE) {
  churn(KIND_UNMOVING);
}

HEAP_TEST(freed_memory_is_used_again_at_once, STRICT, WITH_CONSERVATIVE) {
  for (size_t bytes = 8; bytes < MEGABYTE / 4; bytes *= 3) {
    void *object = new_conservative(bytes);
    collect(WGC_MAJOR);
    uint64_t before = stats().heap_bytes;
    wgc_free_unmoving(&mutator, object);
    assert_null(wgc_unmoving_at(heap, object));
    assert_true(new_conservative(bytes) == object || bytes > WGC_MAX_SMALL_SIZE);
    assert_int_equal(stats().heap_bytes, before);
  }
}

HEAP_TEST(freeing_drops_entries_and_finalizers, STRICT) {
  wgc_table *table = wgc_table_create(heap);
  for (size_t i = 0; i < 4; i++) {
    void *object = new_object(KIND_UNMOVING, i % 2 ? 1 : 5000);
    wgc_table_put(table, object, NULL);
    wgc_add_finalizer(heap, object, table);
    if (i < 2) collect(WGC_MINOR);
    wgc_free_unmoving(&mutator, object);
  }
  assert_int_equal(wgc_table_count(table), 0);
  collect(WGC_MAJOR);
  assert_null(wgc_take_finalizer(heap));
}

static void free_twice(void) {
  void *object = new_object(KIND_UNMOVING, 1);
  wgc_free_unmoving(&mutator, object);
  wgc_free_unmoving(&mutator, object);
}

static void a_second_free_is_refused(void **state) {
  (void)state;
  ChildResult result = run_in_child((wgc_config){0}, free_twice);
  assert_false(result.succeeded);
  assert_output_has(&result, "is freed, and once");
}

static size_t failures;

static void count_failure(void *context, size_t bytes) {
  (void)context;
  failures += bytes > 0;
}

HEAP_TEST(a_lowered_limit_holds, WITH_CONSERVATIVE, .out_of_memory = count_failure) {
  assert_null(new_conservative(SIZE_MAX));
  wgc_set_limit(heap, MEGABYTE);
  size_t count = 0;
  while (count < ROOT_COUNT && (roots[count] = new_conservative(4000))) count++;
  assert_in_range(count, 240, 256);
  assert_int_equal(failures, 2);
  drop_roots(0, ROOT_COUNT);
  assert_non_null(new_conservative(4000));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_size_is_aligned_zeroed_and_found_from_inside),
      cmocka_unit_test(interior_pointers_keep_a_long_list_alive),
      cmocka_unit_test(a_conservative_word_keeps_a_movable_object_in_place),
      cmocka_unit_test(the_words_of_an_unmoving_kind_are_not_references),
      cmocka_unit_test(a_cycle_through_both_sorts_of_object_dies),
      cmocka_unit_test(scattered_survivors_do_not_fill_the_heap),
      cmocka_unit_test(a_generational_heap_reclaims_them_too),
      cmocka_unit_test(freed_memory_is_used_again_at_once),
      cmocka_unit_test(freeing_drops_entries_and_finalizers),
      cmocka_unit_test(a_second_free_is_refused),
      cmocka_unit_test(a_lowered_limit_holds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
