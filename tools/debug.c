// debug.c: `withy debug`, which hands a debug build to gdb.
#include "command.h"
#include "driver.h"
#include "executable.h"
#include "files.h"
#include "home.h"
#include "programs.h"
#include "report.h"
#include <sys/mman.h>
#include <unistd.h>

// gdb opens the program again for each run, by when the cache may have evicted it. So it gets a
// copy, which lasts as long as gdb's process. Takes over `executable`.
static const char *debug_keep(Arena *arena, int executable) {
  Text image = {.arena = arena};
  if (!files_read_and_close(executable, &image)) return NULL;
  int copy = memfd_create("withy", 0);
  if (copy < 0 || !files_write(copy, image.bytes, image.length)) return NULL;
  return arena_format(arena, "/proc/%d/fd/%d", (int)getpid(), copy);
}

Status command_debug(Arena *arena, const Options *options) {
  const char *gdb = programs_find(arena, "gdb");
  if (!gdb) {
    report_error("cannot find `gdb` on the PATH");
    report_hint("install gdb, or make an executable for another debugger with `build --debug`");
    return STATUS_FAILURE;
  }
  Options debugged = *options;
  debugged.is_debug = true;
  int executable = executable_open(arena, &debugged);
  if (executable < 0) return STATUS_FAILURE;
  const char *program = debug_keep(arena, executable);
  if (!program) {
    report_system_error("cannot copy the program for gdb");
    return STATUS_FAILURE;
  }
  const char *script = arena_format(arena, "%s/withy_gdb.py", home_find(arena));
  Words words = DRIVER_WORDS(arena, gdb, "--quiet", "--command", script, "--args", program);
  for (char **argument = options->arguments; argument && *argument; argument++)
    VEC_PUSH(arena, &words, *argument);
  VEC_PUSH(arena, &words, NULL);
  execv(gdb, (char *const *)words.items);
  report_system_error("cannot run `%s`", gdb);
  return STATUS_FAILURE;
}
