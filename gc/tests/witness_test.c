// Each scenario passes as it is, and fails when one safety mechanism is switched off.
#include "../src/heap.h"
#include "fixture.h"
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__has_feature)
#define HAS_FAKE_STACK __has_feature(address_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define HAS_FAKE_STACK 1
#else
#define HAS_FAKE_STACK 0
#endif

enum { COUNT = 64 };

// The verifier is off: the scenario itself must see the damage.
static const wgc_config moving = {.stress_bytes = 64 * MEGABYTE, .poison = true};

static ChildResult run_without(Mechanism mechanism, wgc_config config, void (*scenario)(void)) {
  gc_disabled_mechanism = mechanism;
  ChildResult result = run_in_child(config, scenario);
  gc_disabled_mechanism = MECHANISM_NONE;
  return result;
}

static void witness(Mechanism mechanism, wgc_config config, void (*scenario)(void),
                    const char *symptom) {
  ChildResult with = run_in_child(config, scenario);
  ChildResult without = run_without(mechanism, config, scenario);
  if (!with.succeeded) fail_msg("with the mechanism on: %s", with.output);
  if (without.succeeded) fail_msg("it passes with the mechanism off");
  assert_output_has(&without, symptom);
}

static bool is_intact(const Node *node, uint64_t value) { return node && node->value == value; }

// ---- Barriers ----

static void store_into_old_nodes(void) {
  fill_roots();
  collect(WGC_MINOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    Node *child = new_node(NULL, NULL, i);
    ((Node *)roots[i])->left = child;
    wgc_write_barrier(&mutator, roots[i]);
  }
  collect(WGC_MINOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) require(is_intact(((Node *)roots[i])->left, i));
}

static void the_barrier(void **state) {
  (void)state;
  witness(MECHANISM_BARRIER, moving, store_into_old_nodes, "is_intact");
}

static void store_into_a_large_array(void) {
  Array *array = new_array(COUNT * 1000);
  collect(WGC_MINOR);
  for (size_t i = 0; i < COUNT; i++) store_item(array, i * 1000, new_node(NULL, NULL, i));
  collect(WGC_MINOR);
  for (size_t i = 0; i < COUNT; i++) require(is_intact(array->items[i * 1000], i));
}

static void the_cards(void **state) {
  (void)state;
  witness(MECHANISM_CARDS, moving, store_into_a_large_array, "is_intact");
}

// ---- Stacks ----

NOINLINE static void point_into_roots(char *volatile *words, size_t offset) {
  fill_roots();
  for (size_t i = 0; i < COUNT; i++) words[i] = (char *)roots[i] + offset;
}

static void hold_on_the_stack(size_t offset, void (*meanwhile)(void)) {
  char *volatile words[COUNT];
  point_into_roots(words, offset);
  meanwhile();
  for (size_t i = 0; i < COUNT; i++) require(words[i] - offset == roots[i]);
}

static void collect_here(void) { collect(WGC_MINOR); }
static void hold_starts(void) { hold_on_the_stack(0, collect_here); }
static void hold_interiors(void) { hold_on_the_stack(offsetof(Node, value), collect_here); }

static void the_pinning(void **state) {
  (void)state;
  witness(MECHANISM_PINNING, moving, hold_starts, "== roots[i]");
}

static void the_interior_pointers(void **state) {
  (void)state;
  witness(MECHANISM_INTERIOR_POINTERS, moving, hold_interiors, "== roots[i]");
}

static void the_fake_stack(void **state) {
  (void)state;
  if (!HAS_FAKE_STACK) skip();
  witness(MECHANISM_FAKE_STACK, moving, hold_starts, "== roots[i]");
}

static bool main_has_parked;

static void collect_once_parked(size_t unused) {
  (void)unused;
  await_flag(&main_has_parked);
  collect(WGC_MINOR);
}

static void collect_elsewhere(void) {
  Helper *helper = start_helper(collect_once_parked, 0);
  raise_flag(&main_has_parked);
  join_helper(helper);
}

static void hold_while_parked(void) { hold_on_the_stack(0, collect_elsewhere); }

static void the_stacks_of_parked_threads(void **state) {
  (void)state;
  witness(MECHANISM_PARKED_STACKS, moving, hold_while_parked, "== roots[i]");
}

// The bytes look like an object, and a stack word points at them.
static void point_at_a_forgery(void) {
  Array *bytes = new_object(KIND_BYTES, 64);
  const uint64_t forgery[] = {WGC_HEADER(KIND_SMALLEST), 0};
  memcpy(bytes->items, forgery, sizeof forgery);
  void *volatile word = bytes->items;
  collect(WGC_MINOR);
  collect(WGC_MINOR);
  KEEP_ALIVE(bytes);
  require(stats().live_bytes == wgc_buffer_size(bytes) && memcmp(word, forgery, 16) == 0);
}

static void the_map_of_object_starts(void **state) {
  (void)state;
  witness(MECHANISM_START_MAP, moving, point_at_a_forgery, "live_bytes");
}

static void store_into_pinned_nodes_with_no_barrier(void) {
  char *volatile words[COUNT];
  point_into_roots(words, 0);
  collect(WGC_MINOR);
  for (size_t i = 0; i < COUNT; i++) ((Node *)words[i])->left = new_node(NULL, NULL, i);
  collect(WGC_MINOR);
  for (size_t i = 0; i < COUNT; i++) require(is_intact(((Node *)words[i])->left, i));
}

static void the_remembering_of_pinned_objects(void **state) {
  (void)state;
  witness(MECHANISM_REMEMBER_PINNED, moving, store_into_pinned_nodes_with_no_barrier, "is_intact");
}

static void on_overflow(int signal_number) {
  (void)signal_number;
  require(pthread_mutex_trylock(&heap->lock) == 0);
  pthread_mutex_unlock(&heap->lock);
  _exit(0);
}

NOINLINE static void collect_ever_deeper(size_t depth) {
  wgc_collect(&mutator, WGC_MINOR);
  if (depth < MEGABYTE) collect_ever_deeper(depth + 1);
  KEEP_ALIVE(depth);
}

static void overflow_the_stack(void) {
  static char signal_stack[256 * 1024];
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK}, NULL);
  require(setrlimit(RLIMIT_STACK, &(struct rlimit){MEGABYTE / 8, MEGABYTE / 8}) == 0);
  collect_ever_deeper(0);
}

static void the_stack_probe(void **state) {
  (void)state;
  witness(MECHANISM_STACK_PROBE, (wgc_config){0}, overflow_the_stack, "trylock");
}

// ---- Side tables ----

// These scenarios run once for each kind, with small owners and with large ones.
static uint32_t owner_kind;
static size_t owner_elements;

static bool owners_can_move(void) {
  const wgc_kind *kind = &kinds[owner_kind];
  size_t size = kind->is_buffer ? kind->size * owner_elements : kind->size;
  return kind->placement == WGC_MOVABLE && size < WGC_MAX_SMALL_SIZE;
}

// An owner that cannot move needs no rekeying, so for it that scenario must pass either way.
static void witness_over_every_kind(Mechanism mechanism, void (*scenario)(void),
                                    const char *symptom) {
  for (owner_kind = 0; owner_kind <= KIND_CONSERVATIVE; owner_kind++) {
    wgc_config config = moving;
    config.kind_count = owner_kind == KIND_CONSERVATIVE ? KIND_COUNT + 1 : KIND_COUNT;
    for (owner_elements = 3; owner_elements <= 9000; owner_elements *= 3000) {
      if (mechanism != MECHANISM_REKEY || owners_can_move()) {
        witness(mechanism, config, scenario, symptom);
      } else {
        assert_true(run_without(mechanism, config, scenario).succeeded);
      }
    }
  }
}

NOINLINE static void make_owners(void) {
  for (size_t i = 0; i < COUNT; i++) roots[i] = new_object(owner_kind, owner_elements);
}

NOINLINE static wgc_table *table_over_new_owners(void) {
  wgc_table *table = wgc_table_create(heap);
  make_owners();
  for (size_t i = 0; i < COUNT; i++) {
    Node *value = new_node(NULL, NULL, i);
    wgc_table_put(table, roots[i], value);
  }
  return table;
}

static void collect_with_entries(void) {
  wgc_table *table = table_over_new_owners();
  collect(WGC_MAJOR);
  for (size_t i = 0; i < COUNT; i++) require(is_intact(wgc_table_get(table, roots[i]), i));
}

static void the_record_bit(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_RECORD_BIT, collect_with_entries, "is_intact");
}

static void the_rekeying(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_REKEY, collect_with_entries, "is_intact");
}

static void the_tracing_of_values(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_TRACE_VALUES, collect_with_entries, "is_intact");
}

static void reuse_the_addresses_of_dead_owners(void) {
  wgc_table *table = table_over_new_owners();
  drop_roots(0, COUNT);
  collect(WGC_MAJOR);
  make_owners();
  for (size_t i = 0; i < COUNT; i++) require(!wgc_table_get(table, roots[i]));
}

static void the_dropping_of_entries(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_DROP_ENTRIES, reuse_the_addresses_of_dead_owners,
                          "wgc_table_get");
}

// Each map is reached only through an entry, and so after its key.
NOINLINE static void hide_maps_behind_their_keys(wgc_table *maps) {
  make_owners();
  for (size_t i = 0; i < COUNT; i++) {
    Node *map = new_node(NULL, NULL, 0), *value = new_node(NULL, NULL, i);
    wgc_table_put(wgc_table_of(heap, map), roots[i], value);
    wgc_table_put(maps, roots[i], map);
  }
}

static void reach_keys_before_their_maps(void) {
  wgc_table *maps = wgc_table_create(heap);
  hide_maps_behind_their_keys(maps);
  collect(WGC_MAJOR);
  for (size_t i = 0; i < COUNT; i++) {
    wgc_table *map = wgc_table_of(heap, wgc_table_get(maps, roots[i]));
    require(is_intact(wgc_table_get(map, roots[i]), i));
  }
}

static void the_entries_that_wait_for_their_map(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_WAITING_ENTRIES, reach_keys_before_their_maps, "is_intact");
}

static void move_weak_targets(void) {
  fill_roots();
  make_owners();
  for (size_t i = 0; i < COUNT; i++) wgc_weak_set(heap, roots[i], roots[COUNT + i]);
  collect(WGC_MAJOR);
  for (size_t i = 0; i < COUNT; i++) require(wgc_weak_get(heap, roots[i]) == roots[COUNT + i]);
}

static void the_settling_of_weak_references(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_SETTLE_WEAK, move_weak_targets, "wgc_weak_get");
}

static void let_finalizers_fall_due(void) {
  make_owners();
  for (size_t i = 0; i < COUNT; i++) wgc_add_finalizer(heap, roots[i], new_node(NULL, NULL, 7));
  drop_roots(0, COUNT);
  collect(WGC_MAJOR);
  for (Node *value; (value = wgc_take_finalizer(heap));) require(is_intact(value, 7));
}

static void the_tracing_of_due_finalizers(void **state) {
  (void)state;
  witness_over_every_kind(MECHANISM_TRACE_DUE, let_finalizers_fall_due, "is_intact");
}

// ---- Native memory ----

// The roots reach each child before the collector has come to its parent.
static void share_children_with_the_roots(void) {
  fill_roots();
  void **arena = wgc_arena_alloc(&mutator, roots[ROOT_COUNT - 1], COUNT * sizeof *arena);
  memcpy(arena, roots, COUNT * sizeof *arena);
  collect(WGC_MAJOR);
  for (size_t i = 0; i < COUNT; i++) require(arena[i] == roots[i]);
}

static void the_pinning_before_moving(void **state) {
  (void)state;
  witness(MECHANISM_HOLD_BEFORE_MOVING, moving, share_children_with_the_roots, "== roots[i]");
}

static void give_an_old_parent_young_children(void) {
  fill_roots();
  Node **arena = wgc_arena_alloc(&mutator, roots[0], COUNT * sizeof(Node *));
  collect(WGC_MINOR);
  for (size_t i = 0; i < COUNT; i++) arena[i] = new_node(NULL, NULL, i);
  collect(WGC_MINOR);
  for (size_t i = 0; i < COUNT; i++) require(is_intact(arena[i], i));
}

static void the_scanning_of_old_parents(void **state) {
  (void)state;
  witness(MECHANISM_OLD_PARENTS, moving, give_an_old_parent_young_children, "is_intact");
}

static void hold_nodes_across_a_yield(Coroutine *self) {
  Node *volatile nodes[COUNT];
  for (size_t i = 0; i < COUNT; i++) nodes[i] = new_node(NULL, NULL, i);
  yield(self);
  for (size_t i = 0; i < COUNT; i++) require(is_intact(nodes[i], i));
}

static void collect_while_a_coroutine_waits(void) {
  Coroutine *coroutine = new_coroutine(NULL, hold_nodes_across_a_yield);
  resume(coroutine);
  collect(WGC_MINOR);
  resume(coroutine);
}

static void the_stacks_of_coroutines(void **state) {
  (void)state;
  witness(MECHANISM_COROUTINE_STACKS, moving, collect_while_a_coroutine_waits, "is_intact");
}

// ---- The limit ----

// Leaves every block half full, and then asks for most of the space that is free.
static void fragment_and_ask_for_more(void) {
  for (size_t i = 0; i < 7 * MEGABYTE / sizeof(Node); i++) {
    roots[0] = new_node(roots[0], NULL, i);
  }
  collect(WGC_MAJOR);
  for (Node *node = roots[0]; node && node->left; node = node->left) {
    wgc_write_barrier(&mutator, node);
    node->left = ((Node *)node->left)->left;
  }
  new_object(KIND_BYTES, 3 * MEGABYTE);
}

static void the_compaction_before_giving_up(void **state) {
  (void)state;
  wgc_config limited = {.max_bytes = 8 * MEGABYTE};
  witness(MECHANISM_COMPACT_AT_LIMIT, limited, fragment_and_ask_for_more, "out of memory");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_barrier),
      cmocka_unit_test(the_cards),
      cmocka_unit_test(the_pinning),
      cmocka_unit_test(the_interior_pointers),
      cmocka_unit_test(the_fake_stack),
      cmocka_unit_test(the_stacks_of_parked_threads),
      cmocka_unit_test(the_map_of_object_starts),
      cmocka_unit_test(the_remembering_of_pinned_objects),
      cmocka_unit_test(the_stack_probe),
      cmocka_unit_test(the_record_bit),
      cmocka_unit_test(the_rekeying),
      cmocka_unit_test(the_tracing_of_values),
      cmocka_unit_test(the_dropping_of_entries),
      cmocka_unit_test(the_entries_that_wait_for_their_map),
      cmocka_unit_test(the_settling_of_weak_references),
      cmocka_unit_test(the_tracing_of_due_finalizers),
      cmocka_unit_test(the_pinning_before_moving),
      cmocka_unit_test(the_scanning_of_old_parents),
      cmocka_unit_test(the_stacks_of_coroutines),
      cmocka_unit_test(the_compaction_before_giving_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
