// The verifier names the object, the field and the cause of each mistake that a client can make.
#include "fixture.h"
#include <stdlib.h>

static void expect_report(void (*mistake)(void), const char *place, const char *cause) {
  ChildResult result = run_in_child((wgc_config){.verify = true, .poison = true}, mistake);
  assert_false(result.succeeded);
  assert_output_has(&result, place);
  assert_output_has(&result, cause);
}

static void skip_the_barrier(void) {
  fill_roots();
  collect(WGC_MINOR);
  ((Node *)roots[500])->right = new_array(3);
  collect(WGC_MINOR);
}

static void skip_the_card(void) {
  Array *triples = new_object(KIND_TRIPLES, 5000);
  collect(WGC_MINOR);
  triples->items[3 * 4321 + 1] = new_node(NULL, NULL, 0);
  collect(WGC_MINOR);
}

static void skip_the_barrier_of_a_traced_kind(void) {
  for (size_t i = 0; i < 100; i++) roots[i] = new_object(KIND_TRACED, 20);
  collect(WGC_MINOR);
  ((Array *)roots[50])->items[3 * 17] = new_object(KIND_UNMOVING, 1);
  collect(WGC_MINOR);
}

static void a_missed_barrier_is_named(void **state) {
  (void)state;
  expect_report(skip_the_barrier, "field 1 of `Node`", "a missed barrier");
  expect_report(skip_the_barrier, "before a collection", "refers to the young `Array`");
  expect_report(skip_the_card, "field 1 of element 4321 of `Triples`", "a missed barrier");
  expect_report(skip_the_barrier_of_a_traced_kind, "field 0 of element 17 of `Traced`",
                "young `Unmoving`");
}

NOINLINE static uintptr_t disguised_root(size_t index) { return disguise(roots[index]); }

static void *address_before_a_move(void) {
  fill_roots();
  uintptr_t hidden = disguised_root(500);
  collect(WGC_MINOR);
  return reveal(hidden);
}

static void store_a_stale_address(void) {
  void *stale = address_before_a_move();
  wgc_write_barrier(&mutator, roots[3]);
  ((Node *)roots[3])->left = stale;
  collect(WGC_MINOR);
}

static void root_a_stale_address(void) {
  void *stale = address_before_a_move();
  roots[7] = stale;
  collect(WGC_MINOR);
}

static void read_through_a_stale_address(void) {
  const Node *stale = address_before_a_move();
  new_node(NULL, stale->left, 0);
  collect(WGC_MINOR);
}

static void a_stale_address_is_named(void **state) {
  (void)state;
  expect_report(store_a_stale_address, "field 0 of `Node`", "a stale address");
  expect_report(root_a_stale_address, "root 7 ", "a stale address");
  expect_report(read_through_a_stale_address, "field 1 of `Node`", "poison");
}

// A compiler, say, whose operands are in the second chunk of an arena that it has not declared.
NOINLINE static void **hide_a_reference_in_native_memory(void) {
  fill_roots();
  void **first = calloc(MEGABYTE, 1), **second = calloc(MEGABYTE, 1);
  first[1] = second;
  second[300] = roots[500];
  roots[900] = new_object(KIND_NUMBERS, 0);
  ((Node *)roots[900])->right = first;
  return &second[300];
}

static void use_an_undeclared_arena(void) {
  void **operand = hide_a_reference_in_native_memory();
  collect(WGC_MINOR);
  new_node(*operand, NULL, 0);
  collect(WGC_MINOR);
}

static void read_through_an_undeclared_arena(void) {
  void **operand = hide_a_reference_in_native_memory();
  collect(WGC_MINOR);
  roots[1] = ((Node *)*operand)->left;
  collect(WGC_MINOR);
}

NOINLINE static void hide_a_reference_in_a_number(void) {
  fill_roots();
  ((Node *)roots[900])->value = (uintptr_t)roots[500];
}

static void use_an_untraced_field(void) {
  hide_a_reference_in_a_number();
  collect(WGC_MINOR);
  roots[1] = (void *)((Node *)roots[900])->value;
  collect(WGC_MINOR);
}

static void the_place_that_hid_a_reference_is_named(void **state) {
  (void)state;
  const char *parent = "an undeclared pinning parent: field 1 of `Numbers`";
  expect_report(use_an_undeclared_arena, "field 0 of `Node`", parent);
  expect_report(read_through_an_undeclared_arena, "root 1 ", parent);
  expect_report(use_an_untraced_field, "root 1 ", "an untraced reference: field 2 of `Node`");
}

NOINLINE static void keep_a_secret(void **secret, size_t garbage) {
  make_garbage(garbage * sizeof(Node));
  *secret = new_node(NULL, NULL, 0);
}

static size_t garbage_count;

// With a collection at each allocation, the lowest free address is the one that was just vacated.
static void reuse_a_stale_address_at_once(void) {
  static void *secret;
  keep_a_secret(&secret, garbage_count);
  collect(WGC_MINOR);
  roots[0] = new_node(NULL, NULL, 0);
  ((Node *)roots[0])->left = secret;
  collect(WGC_MINOR);
}

static void a_new_object_does_not_mask_a_stale_address(void **state) {
  (void)state;
  for (garbage_count = 0; garbage_count < 8; garbage_count++) {
    wgc_config config = {.stress_bytes = 1, .verify = true};
    ChildResult result = run_in_child(config, reuse_a_stale_address_at_once);
    assert_output_has(&result, "a stale address");
  }
}

static void write_a_bad_kind(void) {
  fill_roots();
  collect(WGC_MINOR);
  wgc_set_kind(roots[0], 1000);
  collect(WGC_MINOR);
}

static void change_to_a_bigger_kind(void) {
  fill_roots();
  collect(WGC_MINOR);
  wgc_set_kind(roots[500], KIND_WIDE);
  collect(WGC_MINOR);
}

static void a_damaged_header_is_named(void **state) {
  (void)state;
  expect_report(write_a_bad_kind, "the object at 0x", "corrupt header");
  expect_report(change_to_a_bigger_kind, "`Wide`", "claims 600 bytes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_missed_barrier_is_named),
      cmocka_unit_test(a_stale_address_is_named),
      cmocka_unit_test(the_place_that_hid_a_reference_is_named),
      cmocka_unit_test(a_new_object_does_not_mask_a_stale_address),
      cmocka_unit_test(a_damaged_header_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
