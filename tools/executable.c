#include "executable.h"
#include "cache.h"
#include "driver.h"
#include "files.h"
#include "report.h"
#include "translate.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The files of one build. Their names are unique, since others may be building the same entry.
typedef struct {
  const char *source, *output, *log;
} Draft;

static bool executable_start_draft(Arena *arena, const char *entry, const Text *code,
                                   Draft *draft) {
  const int suffix_length = (int)strlen(".c");
  char *source = arena_format(arena, "%s.XXXXXX.c", entry);
  int file = mkostemps(source, suffix_length, O_CLOEXEC);
  if (file < 0 || !files_write_and_close(file, code->bytes, code->length)) {
    report_system_error("cannot write `%s`", source);
    unlink(source);
    return false;
  }
  int stem_length = (int)strlen(source) - suffix_length;
  *draft = (Draft){.source = source,
                   .output = arena_format(arena, "%.*s.out", stem_length, source),
                   .log = arena_format(arena, "%.*s.log", stem_length, source)};
  return true;
}

static int executable_build(Arena *arena, const Driver *driver, Cache *cache, const char *entry,
                            const Text *code) {
  Draft draft;
  if (!executable_start_draft(arena, entry, code, &draft)) return -1;
  const char *compiler = driver->compiler.items[0];
  int file = -1;
  switch (driver_compile(arena, driver, draft.source, draft.output, draft.log)) {
  case DRIVER_BUILT:
    file = cache_add(cache, entry, draft.output);
    if (file < 0) report_system_error("cannot read `%s`", draft.output);
    break;
  case DRIVER_NOT_STARTED: report_system_error("cannot run the C compiler `%s`", compiler); break;
  case DRIVER_REJECTED:
    report_error("internal error: `%s` could not build the C made from this program", compiler);
    report_hint("the fault is in Withy or in the C compiler's setup, and the log is `%s`",
                draft.log);
    return -1;
  }
  unlink(draft.source);
  unlink(draft.log);
  return file;
}

int executable_from_code(Arena *arena, Sanitizer sanitizer, const Compiled *code) {
  Driver driver;
  Cache cache;
  if (!driver_prepare(arena, sanitizer, &driver) || !cache_open(arena, CACHE_BUILDS, &cache))
    return -1;
  driver_link_imports(arena, &driver, code->imports);

  Text inputs = {.arena = arena};
  driver_describe(arena, &driver, &inputs);
  text_append(&inputs, code->text.bytes, code->text.length);
  const char *entry = cache_entry_path(arena, &cache, &inputs);
  int file = cache_find(entry);
  if (file < 0) file = executable_build(arena, &driver, &cache, entry, &code->text);
  cache_close(arena, &cache);
  return file;
}

// The compiler always runs, so its warnings always print. The cache saves the C compiler's time.
int executable_open(Arena *arena, const Options *options) {
  Compiled code = {.text.arena = arena};
  if (!translate_file(arena, options, STAGE_C, &code)) return -1;
  return executable_from_code(arena, options->sanitizer, &code);
}
