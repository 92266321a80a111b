// Several threads in one heap.
#include "fixture.h"
#include <sched.h>

enum { THREADS = 4 };

static void run_on_helpers(void (*body)(size_t)) {
  Helper *helpers[THREADS];
  for (size_t i = 0; i < THREADS; i++) helpers[i] = start_helper(body, i);
  for (size_t i = 0; i < THREADS; i++) join_helper(helpers[i]);
}

static uint64_t collections(void) { return stats().minor_collections + stats().major_collections; }

static void make_garbage_of(size_t megabytes) { make_garbage(megabytes * MEGABYTE); }
static void make_some_garbage(size_t index) { make_garbage((index + 1) * MEGABYTE); }

HEAP_TEST(allocated_bytes_adds_up_over_threads, .verify = true) {
  run_on_helpers(make_some_garbage);
  assert_int_equal(wgc_allocated_bytes(&mutator), (1 + 2 + 3 + 4) * MEGABYTE);
}

HEAP_TEST(a_parked_thread_holds_up_nothing, .verify = true, .poison = true) {
  Node *volatile kept = new_node(NULL, NULL, 77);
  join_helper(start_helper(make_garbage_of, 16));
  assert_true(collections() >= 2);
  assert_int_equal(kept->value, 77);
}

// Each thread owns every fourth slot of a small array and of a large one, so all of them race for
// the same barrier bytes and the same cards.
static void store_into_shared_arrays(size_t thread) {
  for (size_t round = 1; round <= 300; round++) {
    for (size_t which = 0; which < 2; which++) {
      for (size_t slot = thread; slot < 64; slot += THREADS) {
        Node *item = new_node(NULL, NULL, round);
        Array *array = roots[which];
        const Node *previous = array->items[slot];
        require(round == 1 || previous->value == round - 1);
        store_item(array, slot, item);
        __atomic_store_n(&array->header.client_flag, 1, __ATOMIC_RELAXED);
      }
    }
  }
}

HEAP_TEST(barriers_race_on_one_object, .stress_bytes = 5000, .verify = true, .poison = true) {
  roots[0] = new_array(64);
  roots[1] = new_array(2000);
  run_on_helpers(store_into_shared_arrays);
}

static uint64_t identities[THREADS][ROOT_COUNT];

static void ask_for_identities(size_t thread) {
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    make_garbage(100);
    identities[thread][i] = wgc_identity(heap, roots[i]);
  }
}

HEAP_TEST(threads_agree_on_identities, .stress_bytes = 10000, .verify = true) {
  fill_roots();
  run_on_helpers(ask_for_identities);
  for (size_t i = 1; i < THREADS; i++) {
    assert_memory_equal(identities[0], identities[i], sizeof identities[0]);
  }
}

// ---- Polling ----

static bool client_flag, helper_is_done;

static void raise_client_flag(void *context, wgc_mutator *target) {
  require(__atomic_load_n(&target->poll_requested, __ATOMIC_RELAXED));
  __atomic_store_n((bool *)context, true, __ATOMIC_SEQ_CST);
}

static void collect_many_times(size_t times) {
  for (size_t i = 0; i < times; i++) collect(WGC_MINOR);
  raise_flag(&helper_is_done);
}

HEAP_TEST(the_hook_brings_a_thread_to_its_poll, .request_poll = raise_client_flag,
          .context = &client_flag) {
  helper_is_done = false;
  Helper *helper = start_helper(collect_many_times, 50);
  while (!__atomic_load_n(&helper_is_done, __ATOMIC_ACQUIRE)) {
    if (__atomic_exchange_n(&client_flag, false, __ATOMIC_SEQ_CST)) wgc_poll(&mutator);
    sched_yield();
  }
  join_helper(helper);
  assert_int_equal(collections(), 50);
}

static void allocate_and_say_so(size_t megabytes) {
  make_garbage_of(megabytes);
  raise_flag(&helper_is_done);
}

HEAP_TEST(others_go_on_while_a_thread_is_late, .verify = true) {
  helper_is_done = false;
  Helper *helper = start_helper(allocate_and_say_so, 8);
  await_flag(&helper_is_done);
  assert_int_equal(collections(), 0);
  wgc_poll(&mutator);
  join_helper(helper);
}

HEAP_TEST(others_wait_at_the_cap_for_a_late_thread, .verify = true) {
  Helper *helper = start_helper(make_garbage_of, 64);
  while (stats().heap_bytes < 16 * MEGABYTE) sched_yield();
  for (size_t i = 0; i < 200; i++) {
    assert_in_range(stats().heap_bytes, 0, 20 * MEGABYTE);
    sched_yield();
  }
  assert_int_equal(collections(), 0);
  join_helper(helper);
  assert_true(collections() > 0);
}

// ---- Coming and going, and the limit ----

static void store_and_leave(size_t index) {
  Node *child = new_node(NULL, NULL, index);
  ((Node *)roots[index])->left = child;
  wgc_write_barrier(&mutator, roots[index]);
}

HEAP_TEST(a_detached_thread_leaves_its_remembered_set, .verify = true, .poison = true) {
  fill_roots();
  collect(WGC_MINOR);
  run_on_helpers(store_and_leave);
  collect(WGC_MINOR);
  for (size_t i = 0; i < THREADS; i++) {
    assert_int_equal(((Node *)((Node *)roots[i])->left)->value, i);
  }
}

static void churn_a_share_of_the_roots(size_t thread) {
  for (size_t i = 0; i < 3000; i++) {
    void *bytes = new_object(KIND_BYTES, i % 8 ? 2000 : 30000);
    roots[i % 96 * THREADS + thread] = bytes;
  }
}

// Over half of the limit stays alive. The default hook aborts.
HEAP_TEST(no_thread_runs_out_while_there_is_garbage, .max_bytes = 4 * MEGABYTE) {
  run_on_helpers(churn_a_share_of_the_roots);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(allocated_bytes_adds_up_over_threads),
      cmocka_unit_test(a_parked_thread_holds_up_nothing),
      cmocka_unit_test(barriers_race_on_one_object),
      cmocka_unit_test(threads_agree_on_identities),
      cmocka_unit_test(the_hook_brings_a_thread_to_its_poll),
      cmocka_unit_test(others_go_on_while_a_thread_is_late),
      cmocka_unit_test(others_wait_at_the_cap_for_a_late_thread),
      cmocka_unit_test(a_detached_thread_leaves_its_remembered_set),
      cmocka_unit_test(no_thread_runs_out_while_there_is_garbage),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
