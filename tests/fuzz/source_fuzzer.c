// Any bytes get diagnostics that can be shown, or else become C that the C compiler accepts.
#include "check/inquiry/inquiry.h"
#include "compile.h"
#include "fuzz.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void assert_is_c(const Text *code) {
  FILE *compiler = popen("cd '" WITHY_SOURCE_FOLDER "' && "
                         "cc -std=gnu11 -fsyntax-only -w -Iruntime/include -Igc/include -x c -",
                         "w");
  ASSERT(compiler, "the C compiler did not start");
  fputs(text_string(code), compiler);
  ASSERT(pclose(compiler) == 0, "the C compiler refused what `withy check` accepts");
}

static void compile(Arena *arena, Diags *diags, const CheckInput *input) {
  const Program *program = check_program(arena, diags, input);
  if (diag_error_count(diags) > 0) return;
  CompileOptions options = {.goal = program->main ? COMPILE_C : COMPILE_CHECK,
                            .lowering.checks_contracts = true,
                            .verify_ir = true};
  Compiled compiled = {.text.arena = arena, .header.arena = arena};
  compile_program(arena, diags, program, options, &compiled);
  if (program->main && diag_error_count(diags) == 0) assert_is_c(&compiled.text);
}

// An editor's check comes first. It goes on after syntax errors, and it is the cheaper way to
// refuse a mutant, since it skips the bodies of the library.
static void check(Arena *arena, const char *path) {
  CheckInput input = {.std_folder = WITHY_SOURCE_FOLDER "/std",
                      .import_folder = "/proc/self/fd/",
                      .main_path = path};
  Diags *diags = diag_list_new(arena);
  check_for_inquiry(arena, diags, &input, &(Inquiry){.resolves_only = true});
  if (diag_error_count(diags) == 0) compile(arena, diags, &input);
  diag_render(diags, &palette_none, &(Text){.arena = arena});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int file = memfd_create("input", MFD_CLOEXEC);
  ASSERT(file >= 0 && write(file, data, size) == (ssize_t)size, "the input was not stored");
  Arena *arena = arena_new();
  check(arena, arena_format(arena, "/proc/self/fd/%d", file));
  arena_free(arena);
  close(file);
  return 0;
}
