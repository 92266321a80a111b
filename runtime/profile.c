// profile.c: counts what each line of the program costs.
//
// Allocations and copies are counted exactly. Time is sampled: a signal notes the instruction that
// it interrupts, and the line that the thread last announced. The instruction decides if the line
// tables place it in the program's own source, and otherwise that line does.
#include "platform.h"
#include "process.h"
#include "profile_report.h"
#include "trace.h"
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum {
  SAMPLE_MICROSECONDS = 1000, // the kernel rounds this up to its tick
  SAMPLE_SLOTS = 1 << 16,
  MAX_PROBES = 64,
};

// The key is an offset into the executable's code, above a line. Zero is a free slot.
typedef struct {
  _Atomic uint64_t key, count;
} sample;

typedef struct thread_costs {
  struct thread_costs *next;
  wy_line_costs by_line[];
} thread_costs;

extern const char __executable_start[], __etext[];

_Thread_local volatile uint32_t wy_profile_line;
_Thread_local wy_line_costs *wy_profile_costs;

static const wy_line *lines;
static uint32_t line_count;
static thread_costs *_Atomic threads;
static _Atomic clock_t stopped_at;
static sample samples[SAMPLE_SLOTS];
static wy_line_costs *unplaced; // the samples that have only a line

static void *allocate_or_exit(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (memory) return memory;
  fputs("error: the system gives no memory for the profile\n", stderr);
  _Exit(WY_STATUS_FAILURE);
}

wy_line_costs *wy_profile_add_thread(void) {
  thread_costs *costs = allocate_or_exit(sizeof *costs + line_count * sizeof *costs->by_line);
  costs->next = threads;
  while (!atomic_compare_exchange_weak(&threads, &costs->next, costs)) continue;
  return wy_profile_costs = costs->by_line;
}

static void count_allocation(uint64_t bytes, bool is_new_object) {
  wy_line_costs *costs = wy_profile_here();
  wy_profile_add(&costs->allocations, is_new_object);
  wy_profile_add(&costs->allocated_bytes, bytes);
}

static void count_copy(uint64_t bytes) {
  wy_line_costs *costs = wy_profile_here();
  wy_profile_add(&costs->copies, 1);
  wy_profile_add(&costs->copied_bytes, bytes);
}

// ---- Sampling ----

static bool record_place(uint64_t key) {
  uint64_t first = key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
  for (uint64_t probe = 0; probe < MAX_PROBES; probe++) {
    sample *slot = &samples[(first + probe) % SAMPLE_SLOTS];
    uint64_t found = 0;
    if (atomic_compare_exchange_strong(&slot->key, &found, key) || found == key) {
      slot->count++;
      return true;
    }
  }
  return false;
}

static void take_sample(int signal_number, siginfo_t *details, void *context) {
  (void)signal_number;
  (void)details;
  uint32_t line = wy_profile_line;
  uintptr_t offset = wy_platform_interrupted_at(context) - (uintptr_t)__executable_start;
  bool is_ours = offset < (uintptr_t)__etext - (uintptr_t)__executable_start;
  if (!is_ours || !record_place((uint64_t)offset << 32 | line))
    __atomic_fetch_add(&unplaced[line].samples, 1, __ATOMIC_RELAXED);
}

static void set_timer(long microseconds) {
  struct timeval period = {.tv_usec = microseconds};
  setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

// Printing a panic's trace is no part of the program's time.
static void stop_clock(void) {
  set_timer(0);
  clock_t unset = 0;
  atomic_compare_exchange_strong(&stopped_at, &unset, clock());
}

// ---- Adding up ----

// Debug data may put a folder before the path that the compiler was given.
static bool is_same_file(const char *debug_path, const char *path) {
  while (strncmp(path, "./", 2) == 0) path += 2;
  size_t whole = strlen(debug_path);
  size_t length = strlen(path);
  if (length > whole || strcmp(debug_path + whole - length, path) != 0) return false;
  return length == whole || debug_path[whole - length - 1] == '/';
}

static bool find_line(void *context, const char *file, uint32_t number) {
  uint32_t best = 0;
  for (uint32_t i = 1; i < line_count; i++) {
    if (lines[i].number != number || !is_same_file(file, lines[i].file)) continue;
    if (!best || strlen(lines[i].file) > strlen(lines[best].file)) best = i;
  }
  if (best) *(uint32_t *)context = best;
  return best != 0;
}

static uint64_t peek(const uint64_t *count) { return __atomic_load_n(count, __ATOMIC_RELAXED); }

static void add_costs(wy_line_costs *sum, const wy_line_costs *costs) {
  for (uint32_t i = 0; i < line_count; i++) {
    sum[i].samples += peek(&costs[i].samples);
    sum[i].allocations += peek(&costs[i].allocations);
    sum[i].allocated_bytes += peek(&costs[i].allocated_bytes);
    sum[i].copies += peek(&costs[i].copies);
    sum[i].copied_bytes += peek(&costs[i].copied_bytes);
  }
}

static void report(void) {
  static atomic_flag has_reported = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&has_reported)) return;
  stop_clock();
  wy_line_costs *sum = allocate_or_exit(line_count * sizeof *sum);
  add_costs(sum, unplaced);
  for (const thread_costs *costs = threads; costs; costs = costs->next)
    add_costs(sum, costs->by_line);
  for (const sample *slot = samples; slot < samples + SAMPLE_SLOTS; slot++) {
    uint64_t key = slot->key;
    if (!key) continue;
    uint32_t line = (uint32_t)key;
    wy_trace_visit_lines((uintptr_t)__executable_start + (key >> 32), find_line, &line);
    sum[line].samples += slot->count;
  }
  wy_profile_print(lines, sum, line_count, (double)stopped_at / CLOCKS_PER_SEC, stderr);
  free(sum);
}

// ---- Interruption ----
// A server runs until it is interrupted. A handler may not print, so it wakes a thread that does.

static sem_t interrupted;
static _Atomic int interruption;

static void note_interruption(int signal_number) {
  interruption = signal_number;
  sem_post(&interrupted);
}

static void *report_when_interrupted(void *unused) {
  while (sem_wait(&interrupted) != 0) continue;
  wy_process_claim_exit();
  report();
  raise(interruption);
  return unused;
}

// A program that handles these signals itself replaces our handler, and ends in its own way.
static void catch_interruptions(void) {
  static const int signals[] = {SIGINT, SIGTERM};
  pthread_t thread;
  sem_init(&interrupted, 0, 0);
  if (pthread_create(&thread, NULL, report_when_interrupted, NULL) != 0) return;
  pthread_detach(thread);
  struct sigaction once = {.sa_handler = note_interruption, .sa_flags = SA_RESTART | SA_RESETHAND};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
    if (signal(signals[i], SIG_IGN) != SIG_IGN) sigaction(signals[i], &once, NULL);
  }
}

void wy_profile_start(const wy_line *all_lines, uint32_t count) {
  static const wy_profiler profiler = {count_allocation, count_copy, stop_clock, report};
  lines = all_lines;
  line_count = count;
  unplaced = allocate_or_exit(count * sizeof *unplaced);
  wy_process.profiler = &profiler;
  atexit(report); // for C code that calls `exit`
  catch_interruptions();
  struct sigaction action = {.sa_sigaction = take_sample,
                             .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
  sigaction(SIGPROF, &action, NULL);
  set_timer(SAMPLE_MICROSECONDS);
}
