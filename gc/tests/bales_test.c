// bales_test.c: heaps beside one another, and the bales that pass between them.
#include "fixture.h"

static size_t slots_reported, words_reported;
static const void *sought;

static void count_sought(void *context, const wgc_foreign *found) {
  (void)context;
  slots_reported = words_reported = 0;
  for (size_t i = 0; i < found->slot_count; i++) slots_reported += *found->slots[i] == sought;
  for (size_t i = 0; i < found->word_count; i++) words_reported += found->words[i] == sought;
}

static Node *node_in_bale(wgc_bale *bale, void *left, uint64_t value) {
  Node *node = wgc_bale_alloc(heap, bale, WGC_HEADER(KIND_NODE), sizeof(Node));
  node->left = left;
  node->right = NULL;
  node->value = value;
  return node;
}

static uintptr_t owner_of(const void *address) {
  wgc_map map = wgc_map_of(heap);
  return wgc_owner_of(&map, address);
}

HEAP_TEST(references_into_a_bale_are_reported_and_left_alone, .verify = true, .poison = true,
          .report_foreign = count_sought) {
  wgc_bale bale = {0};
  Node *foreign = node_in_bale(&bale, NULL, 7);
  sought = foreign;
  roots[0] = new_node(foreign, foreign, 0);
  collect(WGC_MINOR);
  assert_int_equal(slots_reported, 2);
  assert_true(words_reported > 0);
  roots[0] = NULL;
  collect(WGC_COMPACT);
  assert_int_equal(foreign->value, 7);
  assert_int_equal(owner_of(foreign), (uintptr_t)&bale | WGC_BALE_BIT);
  assert_int_equal(wgc_barrier_of(foreign), WGC_BARRIER_NONE);
}

HEAP_TEST(an_adopted_bale_is_collected_like_any_young_objects, .verify = true, .poison = true) {
  enum { LENGTH = 5000 };
  wgc_bale bale = {0};
  Node *list = NULL;
  for (uint64_t i = 0; i < LENGTH; i++) {
    list = node_in_bale(&bale, list, i);
    node_in_bale(&bale, NULL, 0);
  }
  wgc_bale_adopt(&mutator, &bale);
  assert_int_equal(bale.bytes, 0);
  assert_int_equal(owner_of(list), (uintptr_t)heap);
  roots[0] = list;
  collect(WGC_MAJOR);
  assert_in_range(stats().live_bytes, LENGTH * sizeof(Node), (LENGTH + 10) * sizeof(Node));
  uint64_t expected = LENGTH;
  for (const Node *node = roots[0]; node; node = node->left)
    assert_int_equal(node->value, --expected);
  assert_int_equal(expected, 0);
}

HEAP_TEST(a_large_object_leaves_its_heap_where_it_is, .verify = true, .poison = true) {
  for (int is_old = 0; is_old < 2; is_old++) {
    Array *array = roots[0] = new_array(10000);
    if (is_old) collect(WGC_MINOR);
    store_item(array, 9999, (void *)1);
    size_t before = stats().heap_bytes;
    wgc_bale bale = {0};
    wgc_bale_take(&mutator, &bale, array);
    assert_int_equal(stats().heap_bytes, before - bale.bytes);
    collect(WGC_MINOR);
    roots[0] = NULL;
    collect(WGC_MAJOR);
    assert_ptr_equal(array->items[9999], (void *)1);
    wgc_bale_free(heap, &bale);
    assert_int_equal(wgc_shared_bytes(heap), stats().heap_bytes);
  }
}

HEAP_TEST(heaps_beside_one_another_are_collected_alone, .verify = true, .poison = true) {
  enum { COUNT = 2000 };
  static wgc_seat *seats[COUNT];
  static Node *kept[COUNT];
  void *stack_top = __builtin_frame_address(0);
  wgc_seat *own = wgc_suspend(&mutator);
  for (size_t i = 0; i < COUNT; i++) {
    wgc_heap *other = wgc_heap_create_beside(heap, NULL);
    wgc_add_roots(other, &kept[i], 1);
    wgc_attach(other, &mutator, stack_top);
    kept[i] = new_node(NULL, NULL, i);
    seats[i] = wgc_suspend(&mutator);
  }
  assert_int_equal(wgc_shared_bytes(heap), COUNT * WGC_BLOCK_SIZE);
  for (size_t i = 0; i < COUNT; i++) {
    wgc_resume(seats[i], &mutator, stack_top);
    wgc_heap *other = wgc_heap_of(&mutator);
    assert_int_equal(wgc_heap_stats(other).major_collections, 0);
    collect(WGC_MAJOR);
    assert_int_equal(kept[i]->value, i);
    wgc_detach(&mutator);
    wgc_heap_destroy(other);
  }
  assert_int_equal(wgc_shared_bytes(heap), 0);
  wgc_resume(own, &mutator, stack_top);
}

HEAP_TEST(bales_count_against_the_limit, .max_bytes = 4 * MEGABYTE) {
  wgc_bale bale = {0};
  while (wgc_bale_add_block(heap, &bale)) continue;
  assert_int_equal(bale.bytes, 4 * MEGABYTE);
  wgc_bale_free(heap, &bale);
  assert_non_null(new_array(100000));
}

HEAP_TEST(an_identity_can_be_handed_on, .verify = true) {
  roots[0] = new_node(NULL, NULL, 0);
  roots[1] = new_node(NULL, NULL, 1);
  assert_int_equal(wgc_known_identity(heap, roots[0]), 0);
  uint64_t identity = wgc_identity(heap, roots[0]);
  wgc_set_identity(heap, roots[1], wgc_known_identity(heap, roots[0]));
  roots[0] = NULL;
  collect(WGC_COMPACT);
  assert_int_equal(wgc_identity(heap, roots[1]), identity);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(references_into_a_bale_are_reported_and_left_alone),
      cmocka_unit_test(an_adopted_bale_is_collected_like_any_young_objects),
      cmocka_unit_test(a_large_object_leaves_its_heap_where_it_is),
      cmocka_unit_test(heaps_beside_one_another_are_collected_alone),
      cmocka_unit_test(bales_count_against_the_limit),
      cmocka_unit_test(an_identity_can_be_handed_on),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
