// testing.c: the start and the end of a process that runs one test for `withy test`.
#include "process.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

static wy_test_record *record;

// Once it is mapped, the test has no descriptor by which to disturb it.
static bool take_record(void) {
  record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0);
  int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  return record != MAP_FAILED && nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
         close(nothing) == 0;
}

int wy_test_main(const wy_program *program, int argc, char **argv) {
  if (!take_record()) {
    fputs("error: only `withy test` can start this program\n", stderr);
    return WY_STATUS_USAGE;
  }
  // A test that hangs must not outlive the command that would have ended it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != record->runner) return WY_STATUS_FAILURE;
  int status = wy_main(program, argc, argv);
  record->has_finished = true;
  return status;
}

uint32_t wy_test_begin(void) {
  setvbuf(stdout, NULL, _IOLBF, 0); // so that a test which is killed has shown how far it got
  return record->number;
}
