// Any bytes get diagnostics that can be shown, or else become C that the C compiler accepts.
#include "check/inquiry/inquiry.h"
#include "compile.h"
#include "fuzz.h"
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static const char STD_FOLDER[] = WITHY_SOURCE_FOLDER "/std";

static void assert_is_c(const Text *code) {
  FILE *compiler =
      popen("cd '" WITHY_SOURCE_FOLDER "' && "
            "exec cc -std=gnu11 -fsyntax-only -w -Iruntime/include -Igc/include -x c -",
            "w");
  ASSERT(compiler, "the C compiler did not start");
  fputs(text_string(code), compiler);
  ASSERT(pclose(compiler) == 0, "the C compiler refused what `withy check` accepts");
}

// The input's size chooses among the kinds of build, so that each input costs only one.
static CompileOptions choose_build(const Program *program, size_t size) {
  enum { RELEASE, DEBUG, PROFILED, BUILD_COUNT = 6 };
  size_t build = size % BUILD_COUNT;
  LowerOptions lowering = {.checks_contracts = build != RELEASE,
                           .is_debug = build == DEBUG,
                           .is_for_tests = program->tests.count > 0};
  VEC_EACH (i, program->functions) lowering.is_library |= program->functions.items[i]->is_export;
  lowering.is_library &= !program->main && !lowering.is_for_tests;
  bool has_way_in = program->main || lowering.is_for_tests || lowering.is_library;
  return (CompileOptions){has_way_in ? COMPILE_C : COMPILE_CHECK, lowering, .verify_ir = true,
                          .is_profiled = build == PROFILED};
}

static void compile(Arena *arena, Diags *diags, const CheckInput *input, size_t size) {
  const Program *program = check_program(arena, diags, input);
  if (diag_error_count(diags) > 0) return;
  Compiled compiled = {.text.arena = arena, .header.arena = arena};
  compile_program(arena, diags, program, choose_build(program, size), &compiled);
  if (diag_error_count(diags) > 0) return;
  if (compiled.text.length > 0) assert_is_c(&compiled.text);
  if (compiled.header.length > 0) assert_is_c(&compiled.header);
}

// An editor's check comes first. It goes on after syntax errors, and it is the cheaper way to
// refuse a mutant, since it skips the bodies of the library.
static void check(Arena *arena, const char *path, size_t size) {
  static const ParsedLibrary *library;
  if (!library) library = parsed_library_read(arena_new(), STD_FOLDER);
  CheckInput input = {.std_folder = STD_FOLDER,
                      .import_folder = "/proc/self/fd/",
                      .main_path = path,
                      .reads_examples = true,
                      .parsed = library};
  Diags *diags = diag_list_new(arena);
  Inquiry inquiry = {.resolves_only = true, .has_cursor = size % 2, .cursor = (uint32_t)size / 2};
  check_for_inquiry(arena, diags, &input, &inquiry);
  // The command goes on to the rules after an error in a name or a type, so some of those do too.
  enum { RULES_ONE_IN = 5 };
  bool wants_rules = !inquiry.has_syntax_errors && size % RULES_ONE_IN == 0;
  if (diag_error_count(diags) == 0 || wants_rules) {
    diags = diag_list_new(arena);
    compile(arena, diags, &input, size);
  }
  diag_render(diags, &palette_none, &(Text){.arena = arena});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int file = memfd_create("input", MFD_CLOEXEC);
  ASSERT(file >= 0 && write(file, data, size) == (ssize_t)size, "the input was not stored");
  Arena *arena = arena_new();
  check(arena, arena_format(arena, "/proc/self/fd/%d", file), size);
  arena_free(arena);
  close(file);
  return 0;
}
