// Cells, class objects and buffers.
#include "client.h"
#include <string.h>

WY_STATIC_CELL(static_cell, KIND_NODE);
WY_STATIC_BYTES(greeting, 12, "hello, world");

static int64_t row_at(int64_t index) { return WY_BUFFER_DATA + index * ROW_SIZE; }

static int64_t *words_of(wy_view view) { return (int64_t *)(view.buffer + view.offset); }

static wy_view counting_words(int64_t length) {
  wy_view view = {wy_buffer_new(KIND_WORDS, length, false, 0), WY_BUFFER_DATA};
  for (int64_t i = 0; i < length; i++) words_of(view)[i] = i;
  return view;
}

static void fill_row(wy_ref rows, int64_t index) {
  wy_ref words = counting_words(1).buffer;
  wy_ref node = client_node(NULL, NULL, index);
  WY_AT(wy_ref, rows, row_at(index) + ROW_CELL) = node;
  WY_AT(wy_ref, rows, row_at(index) + ROW_BUFFER) = words;
  WY_AT(int64_t, rows, row_at(index) + ROW_VALUE) = index;
  wy_element_barrier(rows, row_at(index));
}

static wy_ref counting_rows(int64_t length) {
  wy_ref rows = wy_buffer_new(KIND_ROWS, length, false, 0);
  for (int64_t i = 0; i < length; i++) fill_row(rows, i);
  return rows;
}

static wy_ref row_cell(wy_ref rows, int64_t index) {
  return WY_AT(wy_ref, rows, row_at(index) + ROW_CELL);
}

static wy_ref row_buffer(wy_ref rows, int64_t index) {
  return WY_AT(wy_ref, rows, row_at(index) + ROW_BUFFER);
}

static int64_t row_number(wy_ref rows, int64_t index) {
  return WY_AT(int64_t, row_cell(rows, index), NODE_VALUE);
}

static void only_an_unshared_cell_is_claimed(void) {
  wy_ref cell = client_node(NULL, NULL, 1);
  EXPECT(wy_kind_of(cell) == KIND_NODE && wy_claim(cell));
  wy_share(cell);
  EXPECT(wy_is_shared(cell) && !wy_claim(cell));
  wy_share(NULL);
  wy_share((wy_ref)7);
  wy_share(WY_STATIC(static_cell));
  EXPECT(!wy_claim(WY_STATIC(static_cell)));
}

// Not inlined, so that no word of the caller's frame points at a link and remembers it for us.
__attribute__((noinline)) static void hang_young_nodes_on(wy_ref list) {
  for (wy_ref link = list; link; link = WY_AT(wy_ref, link, NODE_RIGHT)) {
    wy_ref young = client_node(NULL, NULL, 42);
    EXPECT(wy_claim(link));
    WY_AT(wy_ref, link, NODE_LEFT) = young;
  }
}

static void a_claimed_old_cell_keeps_young_children(void) {
  wy_ref list = NULL;
  for (int i = 0; i < 500; i++) list = client_node(NULL, list, i);
  wy_collect();
  hang_young_nodes_on(list);
  client_make_garbage();
  for (wy_ref link = list; link; link = WY_AT(wy_ref, link, NODE_RIGHT)) {
    EXPECT(WY_AT(int64_t, WY_AT(wy_ref, link, NODE_LEFT), NODE_VALUE) == 42);
  }
}

static void an_object_keeps_its_identity_and_guards_printing(void) {
  wy_ref rows = counting_rows(2);
  int64_t identity = wy_identity(row_cell(rows, 0));
  client_make_garbage();
  wy_ref object = row_cell(rows, 0);
  EXPECT(wy_identity(object) == identity && wy_identity(row_cell(rows, 1)) != identity);
  EXPECT(wy_enter_object(object) && !wy_enter_object(object));
  wy_leave_object(object);
  EXPECT(wy_enter_object(object));
}

static void counts_come_back_until_they_saturate(void) {
  wy_ref buffer = counting_words(2).buffer;
  EXPECT(wy_has_room(buffer, WY_BUFFER_DATA + 16) && !wy_has_room(buffer, WY_BUFFER_DATA + 24));
  wy_retain(buffer);
  EXPECT(!wy_is_unique(buffer) && !wy_has_room(buffer, WY_BUFFER_DATA));
  wy_release(buffer);
  wy_release(buffer);
  EXPECT(wy_is_unique(buffer));
  for (int i = 0; i < 300; i++) wy_retain(buffer);
  for (int i = 0; i < 300; i++) wy_release(buffer);
  EXPECT(!wy_is_unique(buffer));
}

static void static_buffers_are_copied_and_never_written(void) {
  wy_ref text = WY_STATIC(greeting);
  wy_retain(text);
  wy_release(text);
  EXPECT(wy_buffer_keep(KIND_BYTES, text, WY_BUFFER_DATA, 1, false).buffer == text);
  wy_view copy = wy_buffer_unshare(KIND_BYTES, text, WY_BUFFER_DATA + 7, 5);
  EXPECT(wy_is_unique(copy.buffer) && memcmp(copy.buffer + copy.offset, "world", 5) == 0);
  wy_view grown = wy_buffer_grow(KIND_ROWS, WY_EMPTY_BUFFER, WY_BUFFER_DATA, 0, 1, 0);
  EXPECT(wy_kind_of(grown.buffer) == KIND_ROWS && wy_has_room(grown.buffer, row_at(1)));
}

static void a_copy_is_a_second_owner_of_the_elements(void) {
  wy_ref rows = counting_rows(3);
  wy_retain(rows);
  wy_ref copy = wy_buffer_unshare(KIND_ROWS, rows, row_at(1), 2).buffer;
  EXPECT(wy_is_unique(rows) && wy_is_unique(copy) && row_number(copy, 0) == 1);
  EXPECT(!wy_is_shared(row_cell(rows, 0)) && wy_is_unique(row_buffer(rows, 0)));
  EXPECT(wy_is_shared(row_cell(rows, 1)) && !wy_is_unique(row_buffer(rows, 1)));
  wy_buffer_clear(KIND_ROWS, copy, row_at(0), 2);
  EXPECT(!row_cell(copy, 1) && wy_is_unique(row_buffer(rows, 1)));
}

static void growth_is_geometric_and_moves_the_elements(void) {
  wy_ref rows = WY_EMPTY_BUFFER;
  int growths = 0;
  for (int64_t i = 0; i < 2000; i++) {
    if (!wy_has_room(rows, row_at(i + 1))) {
      rows = wy_buffer_grow(KIND_ROWS, rows, WY_BUFFER_DATA, i, 1, 0).buffer;
      growths++;
    }
    fill_row(rows, i);
  }
  EXPECT(growths <= 12);
  for (int64_t i = 0; i < 2000; i++) {
    EXPECT(row_number(rows, i) == i);
    EXPECT(!wy_is_shared(row_cell(rows, i)) && wy_is_unique(row_buffer(rows, i)));
  }
}

// Poison is on, so the collections would trip over a new slot that was not zeroed.
static void a_lone_growing_buffer_is_seldom_copied(void) {
  client_make_garbage();
  int kept_in_place = 0;
  for (int round = 0; round < 10; round++) {
    wy_ref rows = wy_buffer_new(KIND_ROWS, 4, true, 0);
    wy_ref grown = wy_buffer_grow(KIND_ROWS, rows, WY_BUFFER_DATA, 4, 1, 0).buffer;
    kept_in_place += grown == rows;
    wy_collect();
    EXPECT(wy_has_room(grown, row_at(8)) && !row_cell(grown, 7));
  }
  EXPECT(kept_in_place > 0);
}

static void a_small_slice_does_not_hold_a_large_buffer(void) {
  wy_view words = counting_words(100);
  wy_view small = wy_buffer_keep(KIND_WORDS, words.buffer, words.offset + 80, 10, false);
  EXPECT(small.buffer != words.buffer && words_of(small)[0] == 10 && wy_is_unique(words.buffer));
  EXPECT(wy_buffer_keep(KIND_WORDS, words.buffer, words.offset, 90, true).buffer != words.buffer);
  wy_view large = wy_buffer_keep(KIND_WORDS, words.buffer, words.offset + 80, 90, false);
  EXPECT(large.buffer == words.buffer && words_of(large)[0] == 10 && !wy_is_unique(words.buffer));
}

static void rotation_goes_both_ways(void) {
  wy_view words = counting_words(5);
  wy_buffer_rotate(KIND_WORDS, words.buffer, words.offset + 8, 0, 2);
  EXPECT(memcmp(words_of(words), (int64_t[]){0, 2, 3, 1, 4}, 40) == 0);
  wy_buffer_rotate(KIND_WORDS, words.buffer, words.offset, 4, 0);
  EXPECT(memcmp(words_of(words), (int64_t[]){4, 0, 2, 3, 1}, 40) == 0);
}

static void bulk_stores_to_a_large_old_buffer_are_remembered(void) {
  wy_ref rows = counting_rows(2000);
  wy_collect();
  fill_row(rows, 1999);
  wy_buffer_rotate(KIND_ROWS, rows, WY_BUFFER_DATA, 1999, 0);
  client_make_garbage();
  wy_buffer_copy(KIND_ROWS, rows, row_at(1000), counting_rows(3), row_at(0), 3);
  client_make_garbage();
  EXPECT(row_number(rows, 0) == 1999 && row_number(rows, 1002) == 2);
}

static void elements_may_have_no_size(void) {
  wy_ref units = wy_buffer_grow(KIND_UNITS, WY_EMPTY_BUFFER, WY_BUFFER_DATA, 0, 1000, 0).buffer;
  wy_buffer_rotate(KIND_UNITS, units, WY_BUFFER_DATA, 0, 9);
  client_make_garbage();
  EXPECT(wy_has_room(units, WY_BUFFER_DATA));
}

static void run_stressed(void **state) { RUN(0, (void (*)(void))(*state), STRESSED); }

static void ask_for_a_negative_size(void) { wy_buffer_new(KIND_WORDS, -1, true, 0); }

static void ask_for_an_absurd_size(void) {
  wy_buffer_grow(KIND_ROWS, WY_EMPTY_BUFFER, WY_BUFFER_DATA, 0, INT64_MAX, 0);
}

static void impossible_sizes_panic(void **state) {
  (void)state;
  client_assert_contains(RUN(101, ask_for_a_negative_size)->errors, "negative");
  client_assert_contains(RUN(101, ask_for_an_absurd_size)->errors, "too large");
}

static void only_copies_of_heap_buffers_are_counted(void **state) {
  (void)state;
  const char *key = "copies_on_write";
  assert_int_equal(client_stat(RUN(0, a_copy_is_a_second_owner_of_the_elements), key), 1);
  assert_int_equal(client_stat(RUN(0, static_buffers_are_copied_and_never_written), key), 0);
}

#define STRESSED_TEST(entry)                                                                       \
  { .name = #entry, .test_func = run_stressed, .initial_state = (void *)(entry) }

int main(void) {
  const struct CMUnitTest tests[] = {
      STRESSED_TEST(only_an_unshared_cell_is_claimed),
      STRESSED_TEST(a_claimed_old_cell_keeps_young_children),
      STRESSED_TEST(an_object_keeps_its_identity_and_guards_printing),
      STRESSED_TEST(counts_come_back_until_they_saturate),
      STRESSED_TEST(static_buffers_are_copied_and_never_written),
      STRESSED_TEST(a_copy_is_a_second_owner_of_the_elements),
      STRESSED_TEST(growth_is_geometric_and_moves_the_elements),
      STRESSED_TEST(a_lone_growing_buffer_is_seldom_copied),
      STRESSED_TEST(a_small_slice_does_not_hold_a_large_buffer),
      STRESSED_TEST(rotation_goes_both_ways),
      STRESSED_TEST(bulk_stores_to_a_large_old_buffer_are_remembered),
      STRESSED_TEST(elements_may_have_no_size),
      cmocka_unit_test(impossible_sizes_panic),
      cmocka_unit_test(only_copies_of_heap_buffers_are_counted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
