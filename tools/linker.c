// Linkers word their messages in many ways, so none is read: only whether a link succeeds.
#include "linker.h"
#include "files.h"
#include "report.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool linker_is_path(Library library) { return strchr(library.name, '/'); }

// Never starts with `-` or `@`, which would make it an option.
static const char *linker_absolute(Arena *arena, const char *path) {
  char whole[PATH_MAX];
  if (realpath(path, whole)) return arena_format(arena, "%s", whole);
  return arena_format(arena, "%s%s", *path == '/' ? "" : "./", path);
}

// A path starts from the folder of the file that names it.
static const char *linker_folder_of(Arena *arena, Library library) {
  const char *source = library.span.source->path;
  int source_folder = *library.name == '/' ? 0 : (int)(basename(source) - source);
  int own_folder = (int)(basename(library.name) - library.name);
  return linker_absolute(
      arena, arena_format(arena, "%.*s%.*s", source_folder, source, own_folder, library.name));
}

static const char *linker_word_for(Arena *arena, Library library) {
  if (!linker_is_path(library)) return arena_format(arena, "-l%s", library.name);
  return arena_format(arena, "%s/%s", linker_folder_of(arena, library), basename(library.name));
}

static bool linker_add_once(Arena *arena, Words *words, const char *word) {
  VEC_EACH (i, *words) {
    if (strcmp(words->items[i], word) == 0) return false;
  }
  VEC_PUSH(arena, words, word);
  return true;
}

// What the linker has found, the loader must find too.
static void linker_add_run_path(Arena *arena, Words *options, const char *folder) {
  VEC_PUSH(arena, options, "-Xlinker");
  VEC_PUSH(arena, options, arena_format(arena, "-rpath=%s", folder));
}

static void linker_add_library_path(Arena *arena, Words *options) {
  for (const char *rest = getenv("LIBRARY_PATH"); rest && *rest; rest += *rest == ':') {
    int length = (int)strcspn(rest, ":");
    if (length > 0)
      linker_add_run_path(arena, options,
                          linker_absolute(arena, arena_format(arena, "%.*s", length, rest)));
    rest += length;
  }
}

bool linker_uses_own_libraries(FunctionVec imports) {
  VEC_EACH (i, imports) {
    if (imports.items[i]->kind == FUNCTION_EXTERN && imports.items[i]->libraries.count) return true;
  }
  return false;
}

// In a group, so that the order in which a program names its libraries does not matter.
Words linker_options(Arena *arena, FunctionVec imports) {
  Words options = {0};
  VEC_PUSH(arena, &options, "-Wl,--start-group");
  VEC_EACH (i, imports) {
    VEC_EACH (k, imports.items[i]->libraries) {
      Library library = imports.items[i]->libraries.items[k];
      bool is_new = linker_add_once(arena, &options, linker_word_for(arena, library));
      if (is_new && linker_is_path(library) && strstr(basename(library.name), ".so"))
        linker_add_run_path(arena, &options, linker_folder_of(arena, library));
    }
  }
  linker_add_once(arena, &options, "-lm");
  VEC_PUSH(arena, &options, "-Wl,--end-group");
  if (linker_uses_own_libraries(imports)) linker_add_library_path(arena, &options);
  return options;
}

typedef struct {
  Arena *arena;
  const Driver *driver;
  Diags *diags;
  const char *source, *output, *log;
} Probe;

// Whether a program that uses the externs among `functions` links with `options`.
static bool linker_links(const Probe *probe, FunctionVec functions, Words options) {
  Text code = {.arena = probe->arena};
  Text uses = {.arena = probe->arena};
  VEC_EACH (i, functions) {
    if (functions.items[i]->kind != FUNCTION_EXTERN) continue;
    text_format(&code, "extern void wy_%u(void) __asm__(\"%s\");\n", i, functions.items[i]->symbol);
    text_format(&uses, "wy_%u(); ", i);
  }
  text_format(&code, "int main(void) { %s}\n", text_string(&uses));
  int file = open(probe->source, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (file < 0 || !files_write_and_close(file, code.bytes, code.length)) return false;
  Words words = DRIVER_WORDS(probe->arena, probe->source, "-o", probe->output);
  driver_append(probe->arena, &words, options);
  return driver_compile(probe->arena, probe->driver, words, probe->log) == DRIVER_DONE;
}

static void linker_report_library(const Probe *probe, const Function *function, Library library) {
  const char *word = linker_word_for(probe->arena, library);
  if (function->kind != FUNCTION_EXTERN) {
    Diag *diag = diag_error(probe->diags, DIAG_UNKNOWN_LIBRARY, (Span){0},
                            "cannot find the library `%s`, which `%s` needs", library.name,
                            basename(function->span.source->path));
    diag_hint(diag, "install its development package");
  } else if (!linker_is_path(library)) {
    Diag *diag = diag_error(probe->diags, DIAG_UNKNOWN_LIBRARY, library.span,
                            "cannot find the library `%s`", library.name);
    diag_hint(diag, "install the package that has `lib%s.so`, or add its folder to LIBRARY_PATH",
              library.name);
  } else if (access(word, R_OK) != 0) {
    diag_error(probe->diags, DIAG_UNKNOWN_LIBRARY, library.span, "cannot read the library `%s`: %m",
               word);
  } else {
    diag_error(probe->diags, DIAG_UNKNOWN_LIBRARY, library.span,
               "`%s` is not a library that can be linked", word);
  }
}

// A library may need others, which is no sign that it is missing.
static void linker_find_missing_libraries(const Probe *probe, FunctionVec imports) {
  Words tried = {0};
  VEC_EACH (i, imports) {
    VEC_EACH (k, imports.items[i]->libraries) {
      Library library = imports.items[i]->libraries.items[k];
      const char *word = linker_word_for(probe->arena, library);
      if (!linker_add_once(probe->arena, &tried, word)) continue;
      Words options = DRIVER_WORDS(probe->arena, word, "-Wl,--unresolved-symbols=ignore-all");
      if (!linker_links(probe, (FunctionVec){0}, options))
        linker_report_library(probe, imports.items[i], library);
    }
  }
}

static void linker_report_symbol(const Probe *probe, Function *function, Words options) {
  Words lenient =
      DRIVER_WORDS(probe->arena, "-Wl,--unresolved-symbols=ignore-all",
                   arena_format(probe->arena, "-Wl,--require-defined=%s", function->symbol));
  driver_append(probe->arena, &lenient, options);
  if (linker_links(probe, (FunctionVec){0}, lenient)) {
    Diag *diag =
        diag_error(probe->diags, DIAG_UNKNOWN_SYMBOL, function->span,
                   "the C of `%s` uses something that no linked library has", function->symbol);
    diag_hint(diag, "name the libraries that it needs in `@link` too");
    return;
  }
  Diag *diag = diag_error(probe->diags, DIAG_UNKNOWN_SYMBOL, function->span,
                          "cannot find `%s` in %s", function->symbol,
                          function->libraries.count ? "the libraries that are linked" : "libc");
  if (function->is_from_host) {
    diag_hint(diag, "only a library has a host; build this with `--lib`");
  } else if (function->libraries.count) {
    diag_hint(diag, "check its spelling; a macro or an inline function of a header has no symbol");
  } else {
    diag_hint(diag, "check its spelling, or name its library with `@link(\"name\")`");
  }
}

// By halves, since a binding may have hundreds.
static void linker_find_missing_symbols(const Probe *probe, FunctionVec suspects, Words options) {
  enum { MOST_REPORTS = 10 };
  if (suspects.count == 0 || diag_error_count(probe->diags) >= MOST_REPORTS) return;
  if (linker_links(probe, suspects, options)) return;
  if (suspects.count == 1) {
    linker_report_symbol(probe, suspects.items[0], options);
    return;
  }
  uint32_t half = suspects.count / 2;
  linker_find_missing_symbols(probe, (FunctionVec){suspects.items, half, 0}, options);
  linker_find_missing_symbols(probe, (FunctionVec){suspects.items + half, suspects.count - half, 0},
                              options);
}

// An object file is linked whole, so what it lacks would be blamed on every extern.
static Words linker_options_for_probes(Arena *arena, FunctionVec imports) {
  Words options = linker_options(arena, imports);
  VEC_PUSH(arena, &options, "-Wl,--gc-sections");
  return options;
}

bool linker_check(Arena *arena, const Driver *driver, FunctionVec imports, const char *stem) {
  Probe probe = {arena,
                 driver,
                 diag_list_new(arena),
                 arena_format(arena, "%s.probe.c", stem),
                 arena_format(arena, "%s.probe.out", stem),
                 arena_format(arena, "%s.probe.log", stem)};
  FunctionVec externs = {0};
  VEC_EACH (i, imports) {
    Function *function = imports.items[i];
    if (function->kind == FUNCTION_EXTERN && !(function->is_from_host && driver->is_for_library))
      VEC_PUSH(arena, &externs, function);
  }
  Words options = linker_options_for_probes(arena, imports);
  // If nothing links at all, the fault is not the program's.
  if (!linker_links(&probe, externs, options) &&
      linker_links(&probe, (FunctionVec){0}, (Words){0})) {
    linker_find_missing_libraries(&probe, imports);
    if (diag_error_count(probe.diags) == 0) linker_find_missing_symbols(&probe, externs, options);
  }
  unlink(probe.source);
  unlink(probe.output);
  unlink(probe.log);
  report_diags(probe.diags);
  return diag_error_count(probe.diags) == 0;
}
