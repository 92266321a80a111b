// The heap's limit, where its default comes from, and giving memory back.
#include "../src/platform.h"
#include "fixture.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIMIT (8 * MEGABYTE)

static size_t refused_bytes;

static void note_refusal(void *context, size_t bytes) { *(size_t *)context = bytes; }

#define LIMITED .max_bytes = LIMIT, .out_of_memory = note_refusal, .context = &refused_bytes

// Many short lists, so that a stale word holds back only a little.
NOINLINE static size_t fill_heap(void) {
  for (size_t count = 0;; count++) {
    Node *node = new_node(roots[count % ROOT_COUNT], NULL, count);
    if (!node) return count * sizeof(Node);
    roots[count % ROOT_COUNT] = node;
  }
}

HEAP_TEST(garbage_is_no_reason_to_stop, LIMITED) {
  for (size_t i = 0; i < 20 * LIMIT / 10000; i++) {
    roots[i % 300] = new_object(KIND_BYTES, i % 3 ? 4000 : 22000);
    assert_non_null(roots[i % 300]);
    assert_in_range(stats().heap_bytes, 0, LIMIT);
  }
}

HEAP_TEST(a_full_heap_says_so_and_recovers, LIMITED) {
  assert_int_equal(wgc_heap_limit(heap), LIMIT);
  for (int round = 0; round < 2; round++) {
    refused_bytes = 0;
    assert_in_range(fill_heap(), LIMIT / 100 * 95, LIMIT);
    assert_int_equal(refused_bytes, sizeof(Node));
    memset(roots, 0, sizeof roots);
  }
}

HEAP_TEST(an_absurd_size_is_refused, LIMITED) {
  size_t bytes = SIZE_MAX - 7;
  assert_null(wgc_alloc_buffer(&mutator, WGC_HEADER(KIND_REFERENCES), bytes));
  assert_int_equal(refused_bytes, bytes);
  assert_non_null(new_node(NULL, NULL, 0));
}

static void overfill_heap(void) { fill_heap(); }

static void the_default_hook_aborts_with_a_message(void **state) {
  (void)state;
  ChildResult result = run_in_child((wgc_config){.max_bytes = MEGABYTE}, overfill_heap);
  assert_false(result.succeeded);
  assert_output_has(&result, "wgc: out of memory");
}

static size_t resident_bytes(void *start, size_t bytes) {
  unsigned char *pages = calloc(bytes / GC_PAGE_SIZE, 1);
  assert_int_equal(mincore(start, bytes, pages), 0);
  size_t count = 0;
  for (size_t i = 0; i < bytes / GC_PAGE_SIZE; i++) count += pages[i] & 1;
  free(pages);
  return count * GC_PAGE_SIZE;
}

HEAP_TEST(free_memory_returns_to_the_system, .max_bytes = 0) {
  enum { MEGABYTES = 128 };
  for (size_t i = 0; i < MEGABYTES; i++) roots[i] = new_object(KIND_BYTES, MEGABYTE);
  char *start = roots[0];
  assert_in_range(resident_bytes(start, MEGABYTES * MEGABYTE) / MEGABYTE, 120, MEGABYTES);
  memset(roots, 0, sizeof roots);
  collect(WGC_MAJOR);
  assert_in_range(resident_bytes(start, MEGABYTES * MEGABYTE) / MEGABYTE, 0, MEGABYTES / 2);
}

// ---- A made-up cgroup tree ----

// An entry with no text is a folder.
static const struct {
  const char *path, *text;
} cgroup_files[] = {
    {"outer", NULL},
    {"outer/inner", NULL},
    {"outer/memory.max", "5000\n"},
    {"outer/inner/memory.max", "max\n"},
    {"memory", NULL},
    {"memory/job", NULL},
    {"memory/memory.limit_in_bytes", "9223372036854771712\n"},
    {"memory/job/memory.limit_in_bytes", "7000\n"},
    {"in-version-2", "0::/outer/inner\n"},
    {"in-version-1", "5:cpu:/outer\n4:memory:/job\n0::/\n"},
    {"in-no-group", "junk\n0::/elsewhere\n"},
};

static char mount[] = "/tmp/wgc-cgroup-XXXXXX";

static const char *mounted(const char *name) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", mount, name);
  return path;
}

static int create_cgroup_files(void **state) {
  (void)state;
  if (!mkdtemp(mount)) return -1;
  for (size_t i = 0; i < COUNT_OF(cgroup_files); i++) {
    const char *path = mounted(cgroup_files[i].path);
    if (!cgroup_files[i].text) {
      mkdir(path, 0700);
      continue;
    }
    FILE *file = fopen(path, "w");
    if (!file) return -1;
    fputs(cgroup_files[i].text, file);
    fclose(file);
  }
  return 0;
}

static int remove_cgroup_files(void **state) {
  (void)state;
  for (size_t i = COUNT_OF(cgroup_files); i-- > 0;) remove(mounted(cgroup_files[i].path));
  return rmdir(mount);
}

static void the_tightest_cgroup_limit_counts(void **state) {
  (void)state;
  assert_int_equal(gc_cgroup_limit(mounted("in-version-2"), mount), 5000);
  assert_int_equal(gc_cgroup_limit(mounted("in-version-1"), mount), 7000);
  assert_int_equal(gc_cgroup_limit(mounted("in-no-group"), mount), SIZE_MAX);
  assert_int_equal(gc_cgroup_limit(mounted("missing"), mount), SIZE_MAX);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(garbage_is_no_reason_to_stop),
      cmocka_unit_test(a_full_heap_says_so_and_recovers),
      cmocka_unit_test(an_absurd_size_is_refused),
      cmocka_unit_test(the_default_hook_aborts_with_a_message),
      cmocka_unit_test(free_memory_returns_to_the_system),
      cmocka_unit_test_setup_teardown(the_tightest_cgroup_limit_counts, create_cgroup_files,
                                      remove_cgroup_files),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
