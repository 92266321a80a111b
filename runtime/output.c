// The streams are those of stdio, so that what C libraries print stays in order with `print`. Their
// buffers drain through descriptor.h, since stdio by itself drops what a write did not take.
#include "output.h"
#include "process.h"
#include "services.h"
#include "stand_ins.h"
#include "system/descriptor.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#ifdef WY_HAS_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

// ThreadSanitizer cannot see the locks of stdio. This goes just inside each end of what they guard.
static void show_lock(void) {
#ifdef WY_HAS_THREAD_SANITIZER
  static char token;
  __tsan_acquire(&token);
  __tsan_release(&token);
#endif
}

static ssize_t drain(void *descriptor, const char *bytes, size_t length) {
  show_lock();
  int64_t outcome = wy_descriptor_write(*(wy_descriptor *)descriptor, bytes, length);
  show_lock();
  if (outcome < 0) errno = (int)-outcome;
  return outcome < 0 ? 0 : (ssize_t)length;
}

// C libraries may ask for its `fileno`.
static void reopen(FILE **stream, wy_descriptor *descriptor) {
  *descriptor = wy_descriptor_of(fileno(*stream));
  FILE *ours = fopencookie(descriptor, "w", (cookie_io_functions_t){.write = drain});
  if (!ours) return;
  ours->_fileno = descriptor->number;
  fflush(*stream);
  *stream = ours;
}

void wy_output_open(void) {
  static wy_descriptor descriptors[2];
  static char output_buffer[1 << 16];
  static char error_buffer[1 << 12];
  reopen(&stdout, &descriptors[0]);
  reopen(&stderr, &descriptors[1]);
  setvbuf(stdout, output_buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof output_buffer);
  setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);
  signal(SIGPIPE, SIG_IGN);
}

// When the reader has left, the program ends as any other in a pipeline would.
static _Noreturn void end_quietly(void) {
  wy_process_claim_exit();
  wy_process_wind_up(0);
  signal(SIGPIPE, SIG_DFL);
  raise(SIGPIPE);
  _exit(128 + SIGPIPE); // the signal is blocked
}

static int64_t outcome_of(bool is_written) {
  if (!is_written && errno == EPIPE) end_quietly();
  return is_written ? 0 : -errno;
}

static void insist(bool is_written, const char *stream_name) {
  int64_t outcome = outcome_of(is_written);
  if (outcome == 0) return;
  wy_process_claim_exit();
  fprintf(stderr, "error: cannot write to standard %s: %s\n", stream_name, strerror((int)-outcome));
  wy_process_exit(WY_STATUS_FAILURE);
}

// Whoever has the lock may be waiting for a slow reader.
static void lock(FILE *stream) {
  if (ftrylockfile(stream) != 0) {
    bool may_take_long = wy_blocking_is_under_way();
    if (may_take_long) wy_blocking_begin();
    flockfile(stream);
    if (may_take_long) wy_blocking_end();
  }
  show_lock();
}

static void unlock(FILE *stream) {
  show_lock();
  funlockfile(stream);
}

// Of a flush that the program did not ask for. The lock of standard output guards it.
static int unreported_error;

// Moves that error to `errno`.
static bool failed_earlier(const FILE *stream) {
  if (stream != stdout || unreported_error == 0) return false;
  errno = unreported_error;
  unreported_error = 0;
  return true;
}

static bool flush(FILE *stream) {
  lock(stream);
  bool is_written = !failed_earlier(stream) && fflush_unlocked(stream) == 0;
  unlock(stream);
  return is_written;
}

void wy_output_flush(void) { insist(flush(stdout), "output"); }

// Whether this comes depends on timing, so an error waits for the program's next write or flush.
void wy_output_flush_unless_busy(void) {
  if (wy_blocking_is_under_way()) {
    if (ftrylockfile(stdout) != 0) return;
    funlockfile(stdout);
  }
  lock(stdout);
  int error = fflush_unlocked(stdout) == 0 ? 0 : errno;
  if (error) unreported_error = error;
  unlock(stdout);
  if (error == EPIPE) end_quietly();
}

// A line-buffered stream may count bytes as written though it failed to flush them.
static bool write_bytes(FILE *stream, const uint8_t *bytes, int64_t length, bool ends_line) {
  lock(stream);
  clearerr_unlocked(stream);
  fwrite_unlocked(bytes, 1, (size_t)length, stream);
  if (ends_line) putc_unlocked('\n', stream);
  bool is_written = !failed_earlier(stream) && !ferror_unlocked(stream);
  unlock(stream);
  return is_written;
}

void wy_print_line(const uint8_t *text, int64_t length) {
  insist(write_bytes(stdout, text, length, true), "output");
}

void wy_eprint_line(const uint8_t *text, int64_t length) {
  wy_output_flush();
  insist(write_bytes(stderr, text, length, true), "error");
}

int64_t wy_stdout_write(const uint8_t *bytes, int64_t length) {
  return outcome_of(write_bytes(stdout, bytes, length, false));
}

int64_t wy_stdout_flush(void) { return outcome_of(flush(stdout)); }

int64_t wy_stderr_write(const uint8_t *bytes, int64_t length) {
  wy_output_flush();
  return outcome_of(write_bytes(stderr, bytes, length, false) && flush(stderr));
}

bool wy_is_terminal(int64_t descriptor) { return isatty((int)descriptor); }

void wy_fail(const uint8_t *text, int64_t length) {
  wy_process_claim_exit();
  fflush(stdout);
  fputs("error: ", stderr);
  write_bytes(stderr, text, length, true);
  wy_process_exit(WY_STATUS_FAILURE);
}
