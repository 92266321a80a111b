// libgc.so.1, through its exported calls alone.
#include "boehm.h"
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define NOINLINE __attribute__((noinline))
#define TEST(name) static void name(__attribute__((unused)) void **state)
#define MEGABYTE ((size_t)1 << 20)

// A stale word may keep a few objects alive.
enum { COUNT = 200, STRAYS = 16 };

static size_t finalized;

static void count_finalized(void *data, void *client_data) {
  finalized += strcmp(data, "watched") == 0 && strcmp(client_data, "client") == 0;
}

// Fills `slots` with pointers `offset` bytes into new objects of 24 bytes.
NOINLINE static void watch(char *volatile *slots, size_t offset) {
  for (size_t i = 0; i < COUNT; i++) {
    char *data = memcpy(GC_malloc_atomic(24), "watched", sizeof "watched");
    GC_register_finalizer_no_order(data, count_finalized, GC_strdup("client"), NULL, NULL);
    slots[i] = data + offset;
  }
}

static size_t deaths(void) {
  finalized = 0;
  GC_gcollect();
  return finalized;
}

static void assert_keeps(char *volatile *slots, size_t offset) {
  deaths();
  watch(slots, offset);
  assert_in_range(deaths(), 0, STRAYS);
  for (size_t i = 0; i < COUNT; i++) {
    assert_string_equal(GC_base(slots[i]), "watched");
    slots[i] = NULL;
  }
  assert_in_range(deaths(), COUNT - STRAYS, COUNT + STRAYS);
}

TEST(static_and_thread_local_data_are_roots) {
  static char *volatile global[COUNT];
  static _Thread_local char *volatile local[COUNT];
  assert_keeps(global, 0);
  assert_keeps(local, 0);
}

TEST(pointers_into_and_just_past_an_object_keep_it) {
  assert_keeps(GC_malloc(COUNT * sizeof(char *)), 13);
  assert_keeps(GC_malloc(COUNT * sizeof(char *)), 24);
}

TEST(atomic_objects_keep_nothing) {
  char **volatile slots = GC_malloc_atomic(COUNT * sizeof *slots);
  watch(slots, 0);
  assert_in_range(deaths(), COUNT - STRAYS, COUNT + STRAYS);
}

TEST(added_roots_count_until_they_are_removed) {
  char **slots = calloc(COUNT, sizeof *slots);
  GC_add_roots(slots, slots + COUNT);
  assert_keeps(slots, 0);
  watch(slots, 0);
  GC_remove_roots(slots, slots + COUNT);
  assert_in_range(deaths(), COUNT - STRAYS, COUNT + STRAYS);
  free(slots);
}

TEST(uncollectable_objects_last_until_they_are_freed) {
  char ***hidden = calloc(COUNT, sizeof *hidden);
  for (size_t i = 0; i < COUNT; i++) {
    hidden[i] = GC_malloc_uncollectable(sizeof(char *));
    *hidden[i] = GC_strdup("kept");
  }
  GC_gcollect();
  for (size_t i = 0; i < COUNT; i++) {
    assert_non_null(GC_base(*hidden[i]));
    GC_free(hidden[i]);
  }
  GC_gcollect();
  size_t left = 0;
  for (size_t i = 0; i < COUNT; i++) left += GC_base(hidden[i]) != NULL;
  assert_int_equal(left, 0);
  free(hidden);
}

TEST(realloc_keeps_the_bytes_and_zeroes_the_rest) {
  unsigned char *data = NULL;
  size_t length = 0;
  for (size_t next = 1; next < 100000; next += next / 3 + 1) {
    data = GC_realloc(data, next);
    assert_int_equal((uintptr_t)data % 16, 0);
    for (size_t i = 0; i < next; i++) assert_int_equal(data[i], i < length ? 7 : 0);
    memset(data, 7, next);
    length = next - next / 8;
    data = GC_realloc(data, length);
  }
  assert_null(GC_realloc(data, 0));
}

TEST(a_finalizer_can_be_taken_back) {
  char *data = GC_malloc(8);
  GC_finalization_proc function;
  void *client_data;
  GC_register_finalizer_no_order(data, count_finalized, "client", NULL, NULL);
  GC_register_finalizer_no_order(data, NULL, NULL, &function, &client_data);
  assert_true(function == count_finalized);
  assert_string_equal(client_data, "client");
  GC_register_finalizer_no_order(data, NULL, NULL, &function, NULL);
  assert_true(function == NULL);
}

TEST(garbage_alone_keeps_the_heap_small) {
  for (size_t i = 0; i < 100000; i++) GC_malloc(i % 2000);
  assert_in_range(GC_get_heap_size(), 0, 16 * MEGABYTE);
}

static size_t refused_bytes, warnings;

static void *refuse(size_t bytes) {
  refused_bytes = bytes;
  return NULL;
}

static void count_warning(char *format, unsigned long argument) {
  (void)format, (void)argument;
  warnings++;
}

TEST(a_full_heap_calls_the_hooks_and_recovers) {
  GC_set_oom_fn(refuse);
  GC_set_warn_proc(count_warning);
  GC_set_max_heap_size(8 * MEGABYTE);
  const size_t sizes[] = {9 * MEGABYTE, SIZE_MAX - 8, SIZE_MAX};
  for (size_t i = 0; i < 3; i++) {
    assert_null(GC_malloc(sizes[i]));
    assert_int_equal(refused_bytes, sizes[i]);
  }
  assert_int_equal(warnings, 3);
  GC_set_max_heap_size(0);
  assert_non_null(GC_malloc(9 * MEGABYTE));
}

static void assert_aborts(void (*body)(void), const char *words) {
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    body();
    _exit(0);
  }
  close(ends[1]);
  int status;
  waitpid(child, &status, 0);
  char said[256] = "";
  assert_true(read(ends[0], said, sizeof said - 1) > 0);
  close(ends[0]);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  assert_non_null(strstr(said, words));
}

static void *allocate(void *unused) {
  (void)unused;
  return GC_malloc(8);
}

static void allocate_on_a_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, allocate, NULL);
  pthread_join(thread, NULL);
}

static void free_twice(void) {
  void *data = GC_malloc(8);
  GC_free(data);
  GC_free(data);
}

TEST(a_second_thread_is_refused) { assert_aborts(allocate_on_a_thread, "second thread"); }

TEST(a_second_free_is_refused) { assert_aborts(free_twice, "not the start of a live object"); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(static_and_thread_local_data_are_roots),
      cmocka_unit_test(pointers_into_and_just_past_an_object_keep_it),
      cmocka_unit_test(atomic_objects_keep_nothing),
      cmocka_unit_test(added_roots_count_until_they_are_removed),
      cmocka_unit_test(uncollectable_objects_last_until_they_are_freed),
      cmocka_unit_test(realloc_keeps_the_bytes_and_zeroes_the_rest),
      cmocka_unit_test(a_finalizer_can_be_taken_back),
      cmocka_unit_test(garbage_alone_keeps_the_heap_small),
      cmocka_unit_test(a_full_heap_calls_the_hooks_and_recovers),
      cmocka_unit_test(a_second_thread_is_refused),
      cmocka_unit_test(a_second_free_is_refused),
  };
  GC_init();
  return cmocka_run_group_tests(tests, NULL, NULL);
}
