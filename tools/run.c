// run.c: `withy run`.
#include "command.h"
#include "executable.h"
#include "report.h"
#include <unistd.h>

// The program's own name is that of its source.
static char **run_arguments(Arena *arena, const Options *options) {
  size_t count = 0;
  while (options->arguments && options->arguments[count]) count++;
  char **arguments = ARENA_ARRAY(arena, char *, count + 2);
  arguments[0] = arena_format(arena, "%s", options->file);
  for (size_t i = 0; i < count; i++) arguments[i + 1] = options->arguments[i];
  return arguments;
}

Status command_run(Arena *arena, const Options *options) {
  int executable = executable_open(arena, options);
  if (executable < 0) return STATUS_FAILURE;
  fexecve(executable, run_arguments(arena, options), environ);
  report_system_error("cannot start the program");
  report_hint("the folder that XDG_CACHE_HOME names must allow programs to run");
  close(executable);
  return STATUS_FAILURE;
}
