// clock.c: reading the time.
#include "system/system.h"
#include <time.h>

static int64_t nanoseconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int64_t wy_clock_monotonic(void) { return nanoseconds_on(CLOCK_MONOTONIC); }

int64_t wy_clock_real(void) { return nanoseconds_on(CLOCK_REALTIME); }
