#include "compile.h"
#include "ir/lower.h"
#include "ir/print.h"

void compile_program(Arena *arena, Diags *diags, const Program *program, CompileOptions options,
                     Text *out) {
  if (options.goal == COMPILE_CHECK) return;
  ir_print_program(out, lower_program(arena, diags, program, !options.is_release));
}
