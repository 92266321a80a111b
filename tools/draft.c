#include "draft.h"
#include "debug_names.h"
#include "files.h"
#include "linker.h"
#include "programs.h"
#include "report.h"
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool draft_begin(Draft *draft, Arena *arena, const Compiled *code, Sanitizer sanitizer,
                 bool is_for_library) {
  *draft = (Draft){.arena = arena, .code = code};
  if (!driver_prepare(arena, sanitizer, is_for_library, &draft->driver)) return false;
  if (code->is_debug) driver_choose_debug(arena, &draft->driver);
  return cache_open(arena, CACHE_BUILDS, &draft->cache);
}

void draft_end(Draft *draft) {
  VEC_EACH (i, draft->files) unlink(draft->files.items[i]);
  cache_close(draft->arena, &draft->cache);
}

// An empty file holds the stem, since others may be building the same program.
const char *draft_path(Draft *draft, const char *suffix) {
  Arena *arena = draft->arena;
  if (!draft->stem) {
    char *stem = arena_format(arena, "%s.XXXXXX",
                              cache_entry_path(arena, &draft->cache, &draft->code->text));
    int file = mkostemp(stem, O_CLOEXEC);
    if (file < 0) {
      report_system_error("cannot write `%s`", stem);
      return NULL;
    }
    close(file);
    draft->stem = stem;
    VEC_PUSH(arena, &draft->files, stem);
  }
  VEC_PUSH(arena, &draft->files, arena_format(arena, "%s.%s", draft->stem, suffix));
  return VEC_LAST(draft->files);
}

const char *draft_write(Draft *draft, const char *suffix, const Text *contents) {
  const char *path = draft_path(draft, suffix);
  if (!path) return NULL;
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (file >= 0 && files_write_and_close(file, contents->bytes, contents->length)) return path;
  report_system_error("cannot write `%s`", path);
  return NULL;
}

// The files stay, for whoever looks into it.
static void draft_report_rejection(Draft *draft, const char *program, const char *log) {
  report_error("internal error: `%s` could not build the C made from this program", program);
  report_hint("the fault is in Withy or in the C compiler's setup, and the log is `%s`", log);
  unlink(draft->stem);
  draft->files.count = 0;
}

bool draft_compile(Draft *draft, Words words) {
  const char *log = draft_path(draft, "log");
  if (!log) return false;
  const char *compiler = draft->driver.compiler.items[0];
  DriverResult result = driver_compile(draft->arena, &draft->driver, words, log);
  if (result == DRIVER_NOT_STARTED) report_system_error("cannot run the C compiler `%s`", compiler);
  if (result == DRIVER_REJECTED &&
      linker_check(draft->arena, &draft->driver, draft->code->imports, draft->stem)) {
    draft_report_rejection(draft, compiler, log);
  }
  return result == DRIVER_DONE;
}

bool draft_run(Draft *draft, Words command) {
  const char *name = command.items[0];
  const char *log = draft_path(draft, "log");
  if (!log) return false;
  command.items[0] = programs_find(draft->arena, name);
  if (!command.items[0]) {
    report_error("cannot find `%s`, which a static library is made with", name);
    report_hint("install binutils");
    return false;
  }
  DriverResult result = driver_run(draft->arena, command, log);
  if (result == DRIVER_NOT_STARTED) report_system_error("cannot run `%s`", name);
  if (result == DRIVER_REJECTED) draft_report_rejection(draft, name, log);
  return result == DRIVER_DONE;
}

int draft_build_cached(Draft *draft, Words options) {
  Arena *arena = draft->arena;
  Text inputs = {.arena = arena};
  driver_describe(arena, &draft->driver, DRIVER_BY_CONTENTS, &inputs);
  VEC_EACH (i, options) text_format(&inputs, "%s\n", options.items[i]);
  text_append(&inputs, draft->code->text.bytes, draft->code->text.length);
  const char *entry = cache_entry_path(arena, &draft->cache, &inputs);
  draft->entry = entry;
  int file = cache_find(entry);
  if (file >= 0) return file;

  const char *source = draft_write(draft, "c", &draft->code->text);
  if (!source) return -1;
  const char *output = draft_path(draft, "out");
  Words words = DRIVER_WORDS(arena, source, "-o", output);
  driver_append(arena, &words, options);
  if (!draft_compile(draft, words)) return -1;
  if (draft->code->is_debug && !debug_names_restore(arena, output)) {
    report_system_error("cannot write the debug data of `%s`", output);
    return -1;
  }
  file = cache_add(&draft->cache, entry, output);
  if (file < 0)
    draft_report_rejection(draft, draft->driver.compiler.items[0], draft_path(draft, "log"));
  return file;
}

// A copy, since the entry may be evicted at any time.
const char *draft_object(Draft *draft) {
  int file = draft_build_cached(draft, DRIVER_WORDS(draft->arena, "-c"));
  if (file < 0) return NULL;
  Text object = {.arena = draft->arena};
  if (files_read_and_close(file, &object)) return draft_write(draft, "o", &object);
  report_system_error("cannot read from the cache");
  return NULL;
}

int draft_open(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) report_system_error("cannot read `%s`", path);
  return file;
}
