// Terms are written as in SMT-LIB, and each step comes after the definitions that it needs.
#include "verify/steps_print.h"
#include "verify/smt/script.h"

static void print_step(Script *script, const ProofStep *step, Text *out) {
  const char *term = script_print(script, step->term);
  if (step->kind != STEP_HAVOC) text_add(out, text_string(&script->commands));
  script->commands = (Text){.arena = script->arena};
  if (step->kind == STEP_HAVOC) {
    text_format(out, "havoc %s: %s\n", term, script_sort(script, step->term->type));
  } else if (step->kind == STEP_ASSUME) {
    text_format(out, "assume %s%s\n", step->guess ? "[guess] " : "", term);
  } else {
    text_format(out, "assert [%s] %s\n", step->guess ? "guess" : step->obligation->label, term);
  }
}

void steps_print(Logic *logic, const Task *task, Text *out) {
  Arena *scratch = arena_new();
  Script *script = script_new(logic, scratch, (ScriptOptions){0});
  VEC_EACH (i, task->steps) print_step(script, task->steps.items[i], out);
  arena_free(scratch);
}
