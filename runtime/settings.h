// settings.h: the WITHY_ variables that every compiled program reads.
#ifndef WITHY_RUNTIME_SETTINGS_H
#define WITHY_RUNTIME_SETTINGS_H
#include <stdbool.h>
#include <stdint.h>

// Zero means that a variable is not set.
typedef struct {
  uint32_t thread_count; // counts main's thread, and is never zero
  uint32_t collector_threads;
  uint64_t heap_max, stress_bytes;
  uint64_t seed; // made from WITHY_SEED, so that 0 is a seed too
  bool verify, poison;
  const char *stats_path;
} wy_settings;

// Returns false after it has reported a bad value.
bool wy_settings_read(wy_settings *settings);

#endif
