#include "process.h"
#include "actors/home.h"
#include "actors/main_actor.h"
#include "heap.h"
#include "output.h"
#include "pool.h"
#include "stats.h"
#include "thread.h"
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

wy_process_state wy_process;

#ifdef WY_HAS_THREAD_SANITIZER
// By default it waits a second at exit, in case the idle workers do something.
WY_EXPORT const char *__tsan_default_options(void) { return "atexit_sleep_ms=0"; }
#endif

// What the runtime has allocated is left to the system, and much of it is known only to its heaps.
WY_EXPORT const char *__asan_default_options(void) { return "detect_leaks=0"; }

void wy_process_claim_exit(void) {
  static atomic_flag is_claimed = ATOMIC_FLAG_INIT;
  static _Thread_local bool is_mine; // the stack may overflow while a panic is being reported
  if (!is_mine && atomic_flag_test_and_set(&is_claimed)) {
    for (;;) pause();
  }
  is_mine = true;
  if (wy_process.profiler) wy_process.profiler->stop_clock();
}

static bool (*_Atomic flush_files)(void);

// For C code that calls `exit`.
static void flush_files_regardless(void) { flush_files(); }

void wy_process_flush_at_exit(bool (*flush)(void)) {
  if (!atomic_exchange(&flush_files, flush)) atexit(flush_files_regardless);
}

int wy_process_wind_up(int status) {
  bool (*flush)(void) = atomic_load(&flush_files);
  if (flush && !flush() && status == 0) status = WY_STATUS_FAILURE;
  wy_stats_write();
  if (wy_process.profiler) wy_process.profiler->report();
  return status;
}

void wy_process_exit(int status) { _exit(wy_process_wind_up(status)); }

void wy_end_replay(void) { _exit(WY_STATUS_FAILURE); }

// Nobody is waiting for the memory, so all is torn down only to check the counts.
static void check_counts(void) {
  if (!wy_process.settings.verify && !wy_process.settings.stats_path) return;
  wy_stats_begin_teardown();
  unsigned long outstanding = wy_main_actor_tear_down();
  wy_stats_set_outstanding(outstanding);
  if (!outstanding || !wy_process.settings.verify) return;
  wy_output_flush();
  fprintf(stderr, "error: the counts across actors do not balance: %lu are outstanding\n",
          outstanding);
  wy_process_exit(WY_STATUS_FAILURE);
}

static WY_NOINLINE void run_program(void) {
  wy_process.program->entry();
  wy_main_actor_finish();
  check_counts();
}

static void run_entry(void *unused) {
  (void)unused;
  wy_home_start_main(__builtin_frame_address(0));
  wy_pool_enter_main();
  run_program();
  wy_actor_switch((wy_context){0});
}

int wy_process_prepare(const wy_program *program) {
  wy_process.program = program;
  if (!wy_settings_read(&wy_process.settings) || !wy_stats_open()) return WY_STATUS_USAGE;
  if (!wy_heap_create() || !wy_pool_create()) {
    fputs("error: the system gives no memory for the heap\n", stderr);
    return WY_STATUS_FAILURE;
  }
  wy_thread_catch_overflows();
  return 0;
}

int wy_main(const wy_program *program, int argc, char **argv) {
  wy_process.arguments = argv + 1;
  wy_process.argument_count = argc > 0 ? argc - 1 : 0;
  int status = wy_process_prepare(program);
  if (status != 0) return status;
  wy_output_open();

  pthread_t thread;
  int failure = wy_thread_start(&thread, run_entry, NULL);
  if (failure) {
    fprintf(stderr, "error: cannot start the program's thread: %s\n", strerror(failure));
    return WY_STATUS_FAILURE;
  }
  pthread_join(thread, NULL);
  // Any workers are idle, and the system takes back the heap faster than we could.
  wy_output_flush();
  return wy_process_wind_up(0);
}
