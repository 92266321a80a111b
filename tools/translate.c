#include "translate.h"
#include "check/check.h"
#include "home.h"
#include "report.h"
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The compiler walks trees by recursion. Only the pages that it touches cost memory.
enum { LARGEST_STACK = 512 << 20, SMALLEST_STACK = 8 << 20 };

typedef struct {
  Arena *arena;
  Diags *diags;
  const char *file, *std_folder;
  CompileOptions options;
  Text *out;
} Translation;

static void translate_report_missing_main(const Translation *translation, const Program *program) {
  Span start = {0};
  VEC_EACH (i, program->sources) {
    const Source *source = program->sources.items[i];
    if (strcmp(source->path, translation->file) == 0) start.source = source;
  }
  Diag *diag = diag_error(translation->diags, start, "this program has no `main` function");
  diag_hint(diag, "a program starts at `fn main() { ... }`");
}

static void *translate_on_thread(void *argument) {
  const Translation *translation = argument;
  Diags *diags = translation->diags;
  const Program *program =
      check_program(translation->arena, diags, translation->file, translation->std_folder);
  if (diag_error_count(diags) > 0) return NULL;
  if (!program->main && translation->options.goal != COMPILE_CHECK) {
    translate_report_missing_main(translation, program);
    return NULL;
  }
  compile_program(translation->arena, diags, program, translation->options, translation->out);
  return NULL;
}

static bool translate_with_large_stack(Translation *translation) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int failure = EAGAIN;
  for (size_t size = LARGEST_STACK; failure && size >= SMALLEST_STACK; size /= 4) {
    pthread_attr_setstacksize(&attributes, size);
    failure = pthread_create(&thread, &attributes, translate_on_thread, translation);
  }
  pthread_attr_destroy(&attributes);
  if (failure) {
    report_error("cannot start the compiler's thread: %s", strerror(failure));
    return false;
  }
  pthread_join(thread, NULL);
  return true;
}

bool translate_file(Arena *arena, const Options *options, CompileGoal goal, Text *out) {
  const char *home = home_find(arena);
  if (!home) return false;
  const char *verify_ir = getenv("WITHY_VERIFY_IR");
  Translation translation = {
      .arena = arena,
      .diags = diag_list_new(arena),
      .file = options->file,
      .std_folder = arena_format(arena, "%s/std", home),
      .options = {.goal = goal,
                  .is_release = options->is_release,
                  .verify_ir = verify_ir && strcmp(verify_ir, "1") == 0},
      .out = out,
  };
#ifdef WITHY_WITNESS
  translation.options.ignores_trace_kinds = true;
#endif
  if (!translate_with_large_stack(&translation)) return false;

  Text messages = {.arena = arena};
  diag_render(translation.diags, &messages);
  if (messages.length > 0) fwrite(messages.bytes, 1, messages.length, stderr);
  return diag_error_count(translation.diags) == 0;
}
