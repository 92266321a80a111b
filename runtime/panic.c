#include "panic.h"
#include "actors/actor.h"
#include "fork.h"
#include "landing.h"
#include "process.h"
#include "trace.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_report(uint32_t site, const char *message, size_t length) {
  static wy_trace trace; // too large for a stack that may be nearly full; under the stream's lock
  fflush(stdout);
  flockfile(stderr);
  wy_trace_capture(&trace, site);
  if (trace.count > 0) {
    wy_trace_print_place(&trace.frames[0], stderr);
    fputs(": ", stderr);
  }
  fputs("panic: ", stderr);
  fwrite(message, 1, length, stderr);
  fputc('\n', stderr);
  wy_trace_print(&trace, stderr);
  funlockfile(stderr);
}

static void report(uint32_t site, const char *message, size_t length) {
  wy_process_claim_exit();
  print_report(site, message, length);
}

// Nobody is given the cause of a supervised actor's panic. Site 0 may be an overflow, whose stack
// has been left already.
static _Noreturn void land(uint32_t site, const char *message, size_t length) {
  const wy_extras *extras = wy_now.actor->extras;
  if (site != 0 && extras && extras->is_supervised) print_report(site, message, length);
  wy_landing_throw(wy_copy_cause(message, length));
}

void wy_panic_at_once(const char *message) {
  report(0, message, strlen(message));
  wy_process_exit(WY_STATUS_PANIC);
}

void wy_panic_in_library(const char *message) {
  report(0, message, strlen(message));
  _exit(WY_STATUS_PANIC);
}

void wy_panic_text(uint32_t site, const char *bytes, int64_t length) {
  if (wy_landing_is_open()) land(site, bytes, (size_t)length);
  wy_fork_wait_until_leftmost();
  report(site, bytes, (size_t)length);
  wy_process_exit(WY_STATUS_PANIC);
}

void wy_panic(uint32_t site, const char *message) {
  wy_panic_text(site, message, (int64_t)strlen(message));
}

void wy_panic_index(uint32_t site, int64_t index, int64_t length) {
  char message[128];
  snprintf(message, sizeof message, "index %" PRId64 " is out of range for length %" PRId64, index,
           length);
  wy_panic(site, message);
}

void wy_panic_slice(uint32_t site, int64_t low, int64_t high, int64_t length) {
  char message[128];
  if (low > high && high >= 0 && low <= length) {
    snprintf(message, sizeof message, "slice %" PRId64 "..%" PRId64 " ends before it starts", low,
             high);
  } else {
    snprintf(message, sizeof message,
             "slice %" PRId64 "..%" PRId64 " is out of range for length %" PRId64, low, high,
             length);
  }
  wy_panic(site, message);
}
