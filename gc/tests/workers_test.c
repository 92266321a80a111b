// The library's own collector threads, and fork().
#include "fixture.h"
#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

enum { DEPTH = 6, TREE_NODES = (2 << DEPTH) - 1, PATIENCE = 5000 };

// ThreadSanitizer would refuse a new thread in the child of a process that had several.
const char *__tsan_default_options(void) { return "die_after_fork=0"; }

static size_t count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  size_t count = 0;
  for (struct dirent *entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
  closedir(tasks);
  return count;
}

static Node *new_tree(size_t depth) {
  if (depth == 0) return new_node(NULL, NULL, 1);
  Node *left = new_tree(depth - 1);
  return new_node(left, new_tree(depth - 1), 1);
}

static size_t sum_of(const Node *tree) {
  return tree ? tree->value + sum_of(tree->left) + sum_of(tree->right) : 0;
}

static void plant_forest(void) {
  for (size_t i = 0; i < ROOT_COUNT; i++) roots[i] = new_tree(DEPTH);
}

static void check_forest(void) {
  for (size_t i = 0; i < ROOT_COUNT; i++) require(sum_of(roots[i]) == TREE_NODES);
}

// On a busy machine a worker may sleep through a collection.
static void collect_until_helped(void) {
  uint64_t before = stats().helped_bytes;
  for (size_t i = 0; i < PATIENCE && stats().helped_bytes == before; i++) collect(WGC_MAJOR);
  require(stats().helped_bytes > before);
  check_forest();
}

static size_t threads_with_workers;

static void start_workers_late(void) {
  size_t before = count_threads();
  make_garbage(8 * MEGABYTE);
  assert_int_equal(count_threads(), before);
  plant_forest();
  collect_until_helped();
  threads_with_workers = count_threads();
  assert_in_range(threads_with_workers - before, 2, 3); // a sanitizer may add one
}

static void workers_start_when_needed_and_end_with_the_heap(void **state) {
  (void)state;
  run_in_heap((wgc_config){.collector_threads = 3}, start_workers_late);
  // A thread that has been joined may stay listed for a moment.
  for (size_t i = 0; i < PATIENCE && count_threads() > threads_with_workers - 2; i++) usleep(1000);
  assert_int_equal(count_threads(), threads_with_workers - 2);
}

static bool must_stop;

static void keep_allocating(size_t unused) {
  (void)unused;
  while (!__atomic_load_n(&must_stop, __ATOMIC_ACQUIRE)) new_tree(DEPTH);
}

HEAP_TEST(one_collector_thread_gets_no_help, .collector_threads = 1) {
  must_stop = false;
  Helper *helper = start_helper(keep_allocating, 0);
  plant_forest();
  for (size_t i = 0; i < 10; i++) collect(WGC_MAJOR);
  raise_flag(&must_stop);
  join_helper(helper);
  assert_int_equal(stats().helped_bytes, 0);
}

static void await_success(void *child) {
  int status = -1;
  require(waitpid(*(pid_t *)child, &status, 0) > 0 && status == 0);
}

static void run_after_fork(pid_t child, void (*body)(void)) {
  if (child == 0) {
    alarm(100);
    body();
    _exit(0);
  }
  wgc_call_parked(&mutator, await_success, &child);
}

HEAP_TEST(a_child_process_gets_new_workers, .collector_threads = 2) {
  plant_forest();
  collect_until_helped();
  run_after_fork(fork(), collect_until_helped);
  collect_until_helped();
}

static void use_the_heap_alone(void) {
  make_garbage(4 * MEGABYTE);
  collect(WGC_MAJOR);
  check_forest();
}

static void wait_parked(size_t unused) {
  (void)unused;
  wgc_call_parked(&mutator, await_flag, &must_stop);
}

HEAP_TEST(a_child_process_forgets_the_other_threads, .verify = true) {
  must_stop = false;
  plant_forest();
  Helper *helpers[] = {start_helper(keep_allocating, 0), start_helper(keep_allocating, 0),
                       start_helper(wait_parked, 0)};
  for (size_t i = 0; i < 5; i++) run_after_fork(wgc_fork(&mutator), use_the_heap_alone);
  raise_flag(&must_stop);
  for (size_t i = 0; i < COUNT_OF(helpers); i++) join_helper(helpers[i]);
  check_forest();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(workers_start_when_needed_and_end_with_the_heap),
      cmocka_unit_test(one_collector_thread_gets_no_help),
      cmocka_unit_test(a_child_process_gets_new_workers),
      cmocka_unit_test(a_child_process_forgets_the_other_threads),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
