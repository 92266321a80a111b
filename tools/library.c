#include "library.h"
#include "draft.h"
#include "linker.h"
#include "translate.h"
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

// A search of libm goes on into libc.
void library_check_exports(const Program *program, Diags *diags) {
  void *system = dlopen(LIBM_SO, RTLD_LAZY);
  if (!system) return;
  VEC_EACH (i, program->functions) {
    const Function *function = program->functions.items[i];
    if (!function->is_export || !dlsym(system, function->symbol)) continue;
    Diag *diag = diag_error(diags, DIAG_BAD_C_NAME, function->span, "libc already has a `%s`",
                            function->symbol);
    diag_hint(diag, "`@symbol(\"name\")` says what a function is called in C");
  }
  dlclose(system);
}

static const char *library_write_symbols(Draft *draft, const char *opening, const char *separator,
                                         const char *closing) {
  Text list = {.arena = draft->arena};
  text_add(&list, opening);
  VEC_EACH (i, draft->code->exports)
    text_format(&list, "%s%s", draft->code->exports.items[i], separator);
  text_add(&list, closing);
  return draft_write(draft, "symbols", &list);
}

// It is never unloaded, since its threads and its signal handler stay.
static int library_link_shared(Draft *draft, const char *object, const char *soname) {
  Arena *arena = draft->arena;
  const char *script = library_write_symbols(draft, "{ global: ", "; ", "local: *; };\n");
  if (!script) return -1;
  const char *output = draft_path(draft, "so");
  Words words =
      DRIVER_WORDS(arena, "-shared", object, "-o", output, "-Wl,-z,nodelete", "-Wl,-Bsymbolic",
                   "-Xlinker", arena_format(arena, "-soname=%s", soname), "-Xlinker",
                   arena_format(arena, "--version-script=%s", script));
  driver_append(arena, &words, driver_runtime_options(arena, &draft->driver));
  driver_append(arena, &words, linker_options(arena, draft->code->imports));
  return draft_compile(draft, words) ? draft_open(output) : -1;
}

// One object file, with the runtime linked in and then hidden.
static int library_link_static(Draft *draft, const char *object) {
  Arena *arena = draft->arena;
  const char *symbols = library_write_symbols(draft, "", "\n", "");
  if (!symbols) return -1;
  const char *whole = draft_path(draft, "whole.o");
  const char *output = draft_path(draft, "a");
  Words link = DRIVER_WORDS(arena, "ld", "-r", object, "-o", whole);
  driver_append(arena, &link, draft->driver.archives);
  const char *hiding = arena_format(arena, "--keep-global-symbols=%s", symbols);
  bool is_made = draft_run(draft, link) &&
                 draft_run(draft, DRIVER_WORDS(arena, "objcopy", hiding, whole)) &&
                 draft_run(draft, DRIVER_WORDS(arena, "ar", "rcsD", output, whole));
  return is_made ? draft_open(output) : -1;
}

static void library_say_how_to_link(Arena *arena, const Compiled *code, Text *header) {
  Words options = linker_options(arena, code->imports);
  text_add(header, "/* Link with this library, and then:");
  VEC_EACH (i, options) {
    const char *word = options.items[i];
    if (*word != '-' || word[1] == 'l') text_format(header, " %s", basename(word));
  }
  text_add(header, " -pthread */\n");
}

// Neither kind of link would miss a symbol, so that is asked first.
static int library_build(Draft *draft, const char *soname) {
  const char *object = draft_object(draft);
  if (!object || !linker_check(draft->arena, &draft->driver, draft->code->imports, draft->stem))
    return -1;
  return soname ? library_link_shared(draft, object, soname) : library_link_static(draft, object);
}

int library_open(Arena *arena, const Options *options, const char *soname, Text *header) {
  Compiled code = {.text.arena = arena, .header.arena = arena};
  Draft draft;
  if (!translate_file(arena, options, STAGE_C, &code) ||
      !draft_begin(&draft, arena, &code, options->sanitizer, true)) {
    return -1;
  }
  int file = library_build(&draft, soname);
  draft_end(&draft);
  if (!soname) library_say_how_to_link(arena, &code, header);
  text_append(header, code.header.bytes, code.header.length);
  return file;
}
