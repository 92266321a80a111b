// Handles, pins, native memory, pinning parents, arenas and coroutines.
#include "fixture.h"
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum { COUNT = 256 };

static size_t live_nodes(void) {
  collect(WGC_MAJOR);
  return stats().live_bytes / sizeof(Node);
}

static void expect_abort(void (*mistake)(void), const char *rule) {
  ChildResult result = run_in_child((wgc_config){0}, mistake);
  assert_false(result.succeeded);
  assert_output_has(&result, rule);
}

// ---- Handles and pins ----

HEAP_TEST(a_handle_follows_its_object_until_it_is_destroyed, STRICT) {
  static wgc_handle *handles[COUNT];
  for (size_t i = 0; i < COUNT; i++) handles[i] = wgc_handle_create(heap, new_node(NULL, NULL, i));
  collect(WGC_MINOR);
  assert_in_range(stats().relocations, COUNT - STRAYS, COUNT);
  for (size_t i = 0; i < COUNT; i++) assert_int_equal(((Node *)handles[i]->object)->value, i);
  for (size_t i = 0; i < COUNT; i++) wgc_handle_destroy(heap, handles[i]);
  assert_in_range(live_nodes(), 0, STRAYS);
}

HEAP_TEST(pins_are_counted, STRICT) {
  static Node *hidden[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    hidden[i] = new_node(NULL, NULL, i);
    wgc_pin(heap, hidden[i]);
    wgc_pin(heap, hidden[i]);
    wgc_unpin(heap, hidden[i]);
  }
  collect(WGC_MINOR);
  collect(WGC_COMPACT);
  for (size_t i = 0; i < COUNT; i++) {
    assert_int_equal(hidden[i]->value, i);
    wgc_unpin(heap, hidden[i]);
  }
  assert_in_range(live_nodes(), 0, STRAYS);
}

static void unpin_twice(void) {
  Node *node = new_node(NULL, NULL, 0);
  wgc_pin(heap, node);
  wgc_unpin(heap, node);
  wgc_unpin(heap, node);
}

static void an_extra_unpin_is_refused(void **state) {
  (void)state;
  expect_abort(unpin_twice, "only a pinned object is unpinned");
}

// ---- Native memory ----

static char *words[COUNT];

NOINLINE static void point_into_new_nodes(void) {
  for (size_t i = 0; i < COUNT; i++) words[i] = (char *)&new_node(NULL, NULL, i)->value;
}

static void check_words(void) {
  collect(WGC_MINOR);
  collect(WGC_COMPACT);
  for (size_t i = 0; i < COUNT; i++) assert_int_equal(*(uint64_t *)words[i], i);
}

HEAP_TEST(memory_with_no_owner_is_a_root_until_it_is_withdrawn, STRICT) {
  wgc_native *native = wgc_declare_native(heap, NULL, words, sizeof words, NULL);
  point_into_new_nodes();
  check_words();
  assert_int_equal(stats().pinning_parents, 0);
  wgc_withdraw_native(native);
  assert_in_range(live_nodes(), 0, STRAYS);
}

static void name_the_words(void *context, wgc_visitor *visitor) {
  (void)context;
  wgc_visit_words(visitor, words, sizeof words);
}

HEAP_TEST(a_hook_can_name_roots, STRICT, .find_roots = name_the_words) {
  point_into_new_nodes();
  check_words();
}

static size_t releases;

static void count_release(void *memory) {
  releases++;
  free(memory);
}

// Each child refers back to its parent.
NOINLINE static void give_every_root_a_child(Node **memories[]) {
  for (size_t i = 0; i < COUNT; i++) {
    memories[i] = calloc(1, sizeof(Node *));
    wgc_declare_native(heap, roots[i], memories[i], sizeof(Node *), count_release);
    *memories[i] = new_node(roots[i], NULL, i);
  }
}

static void let_parents_live_and_die(void) {
  static Node **memories[COUNT];
  releases = 0;
  fill_roots_with_every_kind();
  give_every_root_a_child(memories);
  collect(WGC_MINOR);
  collect(WGC_COMPACT);
  assert_int_equal(stats().pinning_parents, COUNT);
  for (size_t i = 0; i < COUNT; i++) assert_ptr_equal((*memories[i])->left, roots[i]);
  drop_roots(0, ROOT_COUNT);
  collect(WGC_MAJOR);
  assert_in_range(stats().pinning_parents, 0, STRAYS);
  assert_int_equal(releases + stats().pinning_parents, COUNT);
}

static void a_parent_of_any_kind_dies_with_its_children(void **state) {
  (void)state;
  run_in_heap((wgc_config){STRICT}, let_parents_live_and_die);
  run_in_heap((wgc_config){STRICT, WITH_CONSERVATIVE}, let_parents_live_and_die);
  assert_int_equal(releases, COUNT);
}

HEAP_TEST(the_set_holds_only_current_parents, STRICT) {
  fill_roots();
  wgc_native *first = wgc_declare_native(heap, roots[0], words, 80, NULL);
  wgc_native *second = wgc_declare_native(heap, roots[0], words + 10, 16, NULL);
  wgc_arena_alloc(&mutator, roots[0], 1);
  wgc_arena_free(heap, roots[0]);
  wgc_withdraw_native(first);
  assert_int_equal(stats().pinning_parents, 1);
  assert_int_equal(stats().native_bytes, 16);
  wgc_withdraw_native(second);
  assert_int_equal(stats().pinning_parents, 0);
  collect(WGC_MINOR);
  assert_int_equal(stats().relocations_slow, 0);
}

// ---- Arenas ----

HEAP_TEST(an_arena_gives_zeroed_memory_that_pins, .stress_bytes = 1, .verify = true,
          .poison = true) {
  static Node **pieces[COUNT];
  roots[0] = new_node(NULL, NULL, 0);
  for (size_t i = 0; i < COUNT; i++) {
    size_t last = i % 50 == 49 ? 20000 : i % 9;
    Node **piece = wgc_arena_alloc(&mutator, roots[0], (last + 1) * sizeof(Node *));
    assert_int_equal((uintptr_t)piece % 16, 0);
    for (size_t j = 0; j <= last; j++) assert_null(piece[j]);
    pieces[i] = &piece[last];
    *pieces[i] = new_node(NULL, NULL, i);
  }
  for (size_t i = 0; i < COUNT; i++) assert_int_equal((*pieces[i])->value, i);
  wgc_arena_free(heap, roots[0]);
  assert_int_equal(stats().native_bytes, 0);
  assert_in_range(live_nodes(), 1, STRAYS);
}

static jmp_buf escape;

// Its parent is old by the time that it fails, so only a major collection can free the arena.
NOINLINE static void fail_to_compile(void) {
  Node *compiler = new_node(NULL, NULL, 0);
  void **operands = wgc_arena_alloc(&mutator, compiler, 50000);
  operands[0] = new_node(compiler, NULL, 0);
  wgc_collect(&mutator, WGC_MINOR);
  KEEP_ALIVE(compiler);
  longjmp(escape, 1);
}

NOINLINE static void try_to_compile(void) {
  if (setjmp(escape) == 0) fail_to_compile();
}

HEAP_TEST(a_longjmp_past_an_arena_leaks_nothing, .verify = true) {
  for (size_t i = 0; i < 1000; i++) {
    try_to_compile();
    assert_in_range(stats().native_bytes, 0, 4 * MEGABYTE);
  }
  collect(WGC_MAJOR);
  assert_in_range(stats().pinning_parents, 0, 2);
}

HEAP_TEST(arenas_alone_bring_on_collections, .verify = true) {
  for (size_t i = 0; i < 200; i++) wgc_arena_alloc(&mutator, new_node(NULL, NULL, 0), MEGABYTE);
  assert_in_range(stats().native_bytes, 0, 40 * MEGABYTE);
}

static void note_failure(void *context, size_t bytes) { *(size_t *)context = bytes; }
static size_t failed_bytes;

HEAP_TEST(an_impossible_size_is_out_of_memory, .out_of_memory = note_failure,
          .context = &failed_bytes) {
  assert_null(wgc_arena_alloc(&mutator, new_node(NULL, NULL, 0), SIZE_MAX));
  assert_int_equal(failed_bytes, SIZE_MAX);
  assert_int_equal(stats().pinning_parents, 0);
}

// ---- Coroutines ----

static size_t finished;

// Stores with no barrier, as it may into what its stack holds.
static void grow_a_list(Coroutine *self) {
  Node *head = new_node(NULL, NULL, 0);
  for (size_t i = 1; i <= 20; i++) {
    head->left = new_node(head->left, NULL, i);
    yield(self);
  }
  size_t expected = 20;
  for (const Node *node = head->left; node; node = node->left) require(node->value == expected--);
  finished += expected == 0;
}

HEAP_TEST(only_a_coroutines_stack_holds_a_list, .stress_bytes = 1, .verify = true, .poison = true) {
  enum { COROUTINES = 6 };
  Coroutine *coroutines[COROUTINES];
  Node *volatile on_own_stack = new_node(NULL, NULL, 42);
  finished = 0;
  for (size_t i = 0; i < COROUTINES; i++) {
    roots[i] = i % 2 ? new_node(NULL, NULL, 0) : NULL;
    coroutines[i] = new_coroutine(roots[i], grow_a_list);
  }
  for (size_t turn = 0; turn < 21 * COROUTINES; turn++) resume(coroutines[turn % COROUTINES]);
  assert_int_equal(finished, COROUTINES);
  assert_int_equal(on_own_stack->value, 42);
}

static void hold_own_owner(Coroutine *self) {
  void *volatile owner = roots[0];
  yield(self);
  KEEP_ALIVE(owner);
}

HEAP_TEST(a_coroutine_that_nobody_can_resume_is_collected, STRICT) {
  for (size_t i = 0; i < 4 * STRAYS; i++) {
    roots[0] = new_node(NULL, NULL, 0);
    resume(new_coroutine(roots[0], hold_own_owner));
  }
  collect(WGC_MAJOR);
  assert_in_range(stats().pinning_parents, 1, STRAYS);
}

static void drop_own_owner(Coroutine *self) {
  (void)self;
  roots[0] = NULL;
  wgc_collect(&mutator, WGC_MAJOR);
  finished = stats().pinning_parents;
}

NOINLINE static Coroutine *new_owned_coroutine(void (*body)(Coroutine *)) {
  roots[0] = new_node(NULL, NULL, 0);
  return new_coroutine(roots[0], body);
}

HEAP_TEST(a_running_coroutine_keeps_its_owner_alive, STRICT) {
  Coroutine *coroutine = new_owned_coroutine(drop_own_owner);
  scrub_stack();
  resume(coroutine);
  assert_int_equal(finished, 1);
}

static void collect_now(void) { wgc_collect(&mutator, WGC_MINOR); }

static void switch_in_secret(void) {
  static char stack[256 * 1024];
  static ucontext_t own, other;
  wgc_declare_native(heap, NULL, stack, sizeof stack, NULL);
  getcontext(&other);
  other.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  other.uc_link = &own;
  makecontext(&other, collect_now, 0);
  swapcontext(&own, &other);
}

static void stay_put(void *unused) { (void)unused; }

static void announce_a_switch_and_stay(void) {
  wgc_switch_stack(&mutator, wgc_declare_native(heap, NULL, words, sizeof words, NULL), stay_put,
                   NULL);
  collect_now();
}

static void a_switch_behind_the_collectors_back_is_refused(void **state) {
  (void)state;
  expect_abort(switch_in_secret, "enters a coroutine only through");
  expect_abort(announce_a_switch_and_stay, "leaves a coroutine only through");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_handle_follows_its_object_until_it_is_destroyed),
      cmocka_unit_test(pins_are_counted),
      cmocka_unit_test(an_extra_unpin_is_refused),
      cmocka_unit_test(memory_with_no_owner_is_a_root_until_it_is_withdrawn),
      cmocka_unit_test(a_hook_can_name_roots),
      cmocka_unit_test(a_parent_of_any_kind_dies_with_its_children),
      cmocka_unit_test(the_set_holds_only_current_parents),
      cmocka_unit_test(an_arena_gives_zeroed_memory_that_pins),
      cmocka_unit_test(a_longjmp_past_an_arena_leaks_nothing),
      cmocka_unit_test(arenas_alone_bring_on_collections),
      cmocka_unit_test(an_impossible_size_is_out_of_memory),
      cmocka_unit_test(only_a_coroutines_stack_holds_a_list),
      cmocka_unit_test(a_coroutine_that_nobody_can_resume_is_collected),
      cmocka_unit_test(a_running_coroutine_keeps_its_owner_alive),
      cmocka_unit_test(a_switch_behind_the_collectors_back_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
