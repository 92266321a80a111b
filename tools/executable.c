#include "executable.h"
#include "draft.h"
#include "linker.h"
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

// The compiler always runs, so its warnings always print. The cache saves the C compiler's time.
int executable_open(Arena *arena, const Options *options) {
  Compiled code = {.text.arena = arena};
  if (!translate_file(arena, options, STAGE_C, &code)) return -1;
  return executable_from_code(arena, options->sanitizer, &code);
}
