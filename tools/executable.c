#include "executable.h"
#include "draft.h"
#include "linker.h"
#include "receipt.h"
#include "translate.h"

// The cache cannot see a library change, so with the user's own it keeps only the object file.
static int executable_build(Draft *draft) {
  Arena *arena = draft->arena;
  Words linking = driver_runtime_options(arena, &draft->driver);
  driver_append(arena, &linking, linker_options(arena, draft->code->imports));
  if (!linker_uses_own_libraries(draft->code->imports)) return draft_build_cached(draft, linking);

  const char *object = draft_object(draft);
  if (!object) return -1;
  const char *output = draft_path(draft, "linked");
  Words words = DRIVER_WORDS(arena, object, "-o", output);
  driver_append(arena, &words, linking);
  return draft_compile(draft, words) ? draft_open(output) : -1;
}

int executable_from_code(Arena *arena, Sanitizer sanitizer, const Compiled *code) {
  Draft draft;
  if (!draft_begin(&draft, arena, code, sanitizer, false)) return -1;
  int file = executable_build(&draft);
  draft_end(&draft);
  return file;
}

// A program with warnings leaves no receipt, so they print every time. Nor does a verified one,
// whose proofs depend on the solver.
static int executable_find_or_make(Draft *draft, const Options *options, Compiled *code) {
  Arena *arena = draft->arena;
  bool uses_receipt = !options->is_verified && !draft->cache.is_temporary;
  Text circumstances = {.arena = arena};
  driver_describe(arena, &draft->driver, DRIVER_BY_DATE, &circumstances);
  translate_describe(arena, options, &circumstances);
  int file = uses_receipt ? receipt_redeem(arena, &circumstances, &draft->cache) : -1;
  if (file >= 0 || !translate_file(arena, options, STAGE_C, code)) return file;
  file = executable_build(draft);
  if (file >= 0 && uses_receipt && code->clean_program && !linker_uses_own_libraries(code->imports))
    receipt_write(arena, &circumstances, code->clean_program, draft->entry);
  return file;
}

int executable_open(Arena *arena, const Options *options) {
  Compiled code = {.text.arena = arena, .is_debug = options->is_debug};
  Draft draft;
  if (!draft_begin(&draft, arena, &code, options->sanitizer, false)) return -1;
  int file = executable_find_or_make(&draft, options, &code);
  draft_end(&draft);
  return file;
}
