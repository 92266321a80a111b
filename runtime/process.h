// process.h: the state that all of a program's threads share, and how the program ends.
#ifndef WITHY_RUNTIME_PROCESS_H
#define WITHY_RUNTIME_PROCESS_H
#include "settings.h"
#include "withy_runtime.h"

enum { WY_STATUS_FAILURE = 1, WY_STATUS_USAGE = 2, WY_STATUS_PANIC = 101 };

// Reached through pointers, so that only a program that is profiled links the profiler.
typedef struct {
  void (*count_allocation)(uint64_t bytes, bool is_new_object);
  void (*count_copy)(uint64_t bytes);
  void (*stop_clock)(void);
  void (*report)(void);
} wy_profiler;

// Set before the program starts, and only read afterwards.
typedef struct {
  const wy_program *program;
  wy_settings settings;
  wgc_heap *heap; // `main`'s, which all others lie beside
  wgc_map map;
  size_t heap_limit;
  struct wy_actor *main;
  char **arguments; // without the program's name
  int argument_count;
  const wy_profiler *profiler; // null unless the program was built for it
  bool is_library;             // in a C program, whose streams and signals are its own business
} wy_process_state;

extern wy_process_state wy_process;

// Reads the settings, and makes the heap and the pool. Gives zero, or a status after a report.
int wy_process_prepare(const wy_program *program);

// Makes the caller the one thread that ends the program. Any later caller never returns.
void wy_process_claim_exit(void);
// Has `flush` called however the program ends. It returns false if output was lost.
void wy_process_flush_at_exit(bool (*flush)(void));
// Calls that, and writes the statistics. Returns the status to end with.
int wy_process_wind_up(int status);
// Winds up and ends the program, with no wait for other threads.
_Noreturn void wy_process_exit(int status);

#endif
