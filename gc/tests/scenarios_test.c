// What a host process may put the collector through: great depth, many heaps, no memory to map.
#include "fixture.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define IS_SANITIZED false
#endif

// The values count down to zero. The links alternate, so that no order of tracing is lucky.
static Node *new_list(size_t length) {
  Node *list = NULL;
  for (size_t i = 0; i < length; i++) list = new_node(i % 2 ? list : NULL, i % 2 ? NULL : list, i);
  return list;
}

static bool is_list(const Node *list, size_t length) {
  for (; list; list = list->value % 2 ? list->left : list->right) {
    if (list->value != --length) return false;
  }
  return length == 0;
}

HEAP_TEST(a_list_of_ten_million_nodes_survives, .max_bytes = 1024 * MEGABYTE) {
  enum { LENGTH = 10000000 };
  roots[0] = new_list(LENGTH);
  collect(WGC_COMPACT);
  assert_true(is_list(roots[0], LENGTH));
}

// ---- Many heaps ----

enum { HEAP_COUNT = 100000 };

typedef struct {
  wgc_heap *heap;
  void *root;
} Tenant;

NOINLINE static void move_in(Tenant *tenant, size_t number) {
  tenant->root = new_node(new_node(NULL, NULL, number), NULL, 0);
}

NOINLINE static void look_around(Tenant *tenant, size_t number) {
  wgc_collect(&mutator, WGC_MAJOR);
  const Node *outer = tenant->root;
  require(((const Node *)outer->left)->value == number);
}

NOINLINE static void visit_all(Tenant *tenants, void (*action)(Tenant *, size_t)) {
  for (size_t i = 0; i < HEAP_COUNT; i++) {
    wgc_attach(tenants[i].heap, &mutator, __builtin_frame_address(0));
    action(&tenants[i], i);
    wgc_detach(&mutator);
  }
}

static void a_hundred_thousand_heaps_live_at_once(void **state) {
  (void)state;
  wgc_config config = {.kinds = kinds, .kind_count = KIND_COUNT, .max_bytes = 4096 * MEGABYTE};
  wgc_heap *first = wgc_heap_create(&config);
  Tenant *tenants = calloc(HEAP_COUNT, sizeof *tenants);
  for (size_t i = 0; i < HEAP_COUNT; i++) {
    tenants[i].heap = wgc_heap_create_beside(first, NULL);
    wgc_add_roots(tenants[i].heap, &tenants[i].root, 1);
  }
  assert_int_equal(wgc_shared_bytes(first), 0);
  visit_all(tenants, move_in);
  visit_all(tenants, look_around);
  assert_in_range(wgc_shared_bytes(first), 1, HEAP_COUNT * WGC_BLOCK_SIZE);
  for (size_t i = 0; i < HEAP_COUNT; i++) wgc_heap_destroy(tenants[i].heap);
  assert_int_equal(wgc_shared_bytes(first), 0);
  free(tenants);
  wgc_heap_destroy(first);
}

// ---- A failing mmap ----

// Lets the process map only `room` more bytes.
static void limit_address_space(size_t room) {
  FILE *status = fopen("/proc/self/statm", "re");
  char text[128];
  require(status && fgets(text, sizeof text, status));
  fclose(status);
  size_t mapped = strtoull(text, NULL, 10) * sysconf(_SC_PAGESIZE);
  require(setrlimit(RLIMIT_AS, &(struct rlimit){mapped + room, RLIM_INFINITY}) == 0);
}

static void refuse_quietly(void *context, size_t bytes) {
  (void)context;
  (void)bytes;
}

static const wgc_config ambitious = {
    .kinds = kinds,
    .kind_count = KIND_COUNT,
    .max_bytes = 4096 * MEGABYTE,
    .out_of_memory = refuse_quietly,
};

static void create_with_no_room(void) {
  limit_address_space(4 * MEGABYTE);
  for (int attempt = 0; attempt < 1000; attempt++) require(wgc_heap_create(&ambitious) == NULL);
  roots[0] = new_list(100000);
  collect(WGC_MAJOR);
  require(is_list(roots[0], 100000));
}

static void fill_and_recover(void) {
  size_t count = 0;
  while ((roots[count] = new_object(KIND_BYTES, MEGABYTE))) count++;
  require(count * MEGABYTE > wgc_heap_limit(heap) / 2);
  for (size_t i = 0; i < count; i++) roots[i] = NULL;
  require(is_list(new_list(100000), 100000));
}

static void create_with_little_room(void) {
  wgc_detach(&mutator);
  limit_address_space(100 * MEGABYTE);
  run_in_heap(ambitious, fill_and_recover);
  _exit(EXIT_SUCCESS);
}

// A sanitizer cannot run under a limit on address space.
static void run_limited(void (*body)(void)) {
  if (IS_SANITIZED) skip();
  ChildResult result = run_in_child((wgc_config){0}, body);
  assert_string_equal(result.output, "");
  assert_true(result.succeeded);
}

static void with_no_address_space_a_new_heap_is_refused_and_an_old_one_works(void **state) {
  (void)state;
  run_limited(create_with_no_room);
}

static void with_little_address_space_a_heap_is_smaller(void **state) {
  (void)state;
  run_limited(create_with_little_room);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_list_of_ten_million_nodes_survives),
      cmocka_unit_test(a_hundred_thousand_heaps_live_at_once),
      cmocka_unit_test(with_no_address_space_a_new_heap_is_refused_and_an_old_one_works),
      cmocka_unit_test(with_little_address_space_a_heap_is_smaller),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
