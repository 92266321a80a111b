// The streams are those of stdio, so that what C libraries print stays in order with `print`.
#include "output.h"
#include "process.h"
#include "services.h"
#include "stats.h"
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void wy_output_open(void) {
  static char output_buffer[1 << 16];
  static char error_buffer[1 << 12];
  setvbuf(stdout, output_buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof output_buffer);
  setvbuf(stderr, error_buffer, _IOLBF, sizeof error_buffer);
  signal(SIGPIPE, SIG_IGN);
}

// When the reader has left, the program ends as any other in a pipeline would.
static _Noreturn void fail_to_write(const char *stream_name) {
  int cause = errno;
  wy_process_claim_exit();
  if (cause == EPIPE) {
    wy_stats_write();
    signal(SIGPIPE, SIG_DFL);
    raise(SIGPIPE);
    _exit(128 + SIGPIPE); // the signal is blocked
  }
  fprintf(stderr, "error: cannot write to standard %s: %s\n", stream_name, strerror(cause));
  wy_process_exit(WY_STATUS_FAILURE);
}

void wy_output_flush(void) {
  if (fflush(stdout) != 0) fail_to_write("output");
}

static bool write_line(FILE *stream, const uint8_t *text, int64_t length) {
  flockfile(stream);
  bool is_written = fwrite_unlocked(text, 1, (size_t)length, stream) == (size_t)length &&
                    putc_unlocked('\n', stream) != EOF;
  funlockfile(stream);
  return is_written;
}

void wy_print_line(const uint8_t *text, int64_t length) {
  if (!write_line(stdout, text, length)) fail_to_write("output");
}

void wy_eprint_line(const uint8_t *text, int64_t length) {
  wy_output_flush();
  if (!write_line(stderr, text, length)) fail_to_write("error");
}

void wy_fail(const uint8_t *text, int64_t length) {
  wy_process_claim_exit();
  fflush(stdout);
  fputs("error: ", stderr);
  write_line(stderr, text, length);
  wy_process_exit(WY_STATUS_FAILURE);
}
