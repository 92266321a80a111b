// emit.c: `--emit`, which prints a stage in place of building.
#include "command.h"
#include "files.h"
#include "report.h"
#include "translate.h"
#include <unistd.h>

Status command_emit(Arena *arena, const Options *options) {
  Compiled stage = {.text.arena = arena, .header.arena = arena};
  if (!translate_file(arena, options, options->emit, &stage)) return STATUS_FAILURE;
  if (!files_write(STDOUT_FILENO, stage.text.bytes, stage.text.length)) {
    report_system_error("cannot write to standard output");
    return STATUS_FAILURE;
  }
  return STATUS_SUCCESS;
}
