// check.c: `withy check`.
#include "command.h"
#include "translate.h"

Status command_check(Arena *arena, const Options *options) {
  Compiled unused = {.text.arena = arena};
  return translate_file(arena, options, STAGE_NONE, &unused) ? STATUS_SUCCESS : STATUS_FAILURE;
}
