// compile.c: the order of the passes.
#include "compile.h"
#include "base/invariant.h"
#include "emit/emit.h"
#include "emit/header.h"
#include "ir/graph.h"
#include "ir/print.h"
#include "ir/selectors.h"
#include "ir/verify.h"
#include "passes/base_cases.h"
#include "passes/constants.h"
#include "passes/dispatch.h"
#include "passes/effects.h"
#include "passes/fast_loops.h"
#include "passes/inline.h"
#include "passes/inplace.h"
#include "passes/keep_alive.h"
#include "passes/late_loads.h"
#include "passes/ownership.h"
#include "passes/prefetch.h"
#include "passes/reuse.h"
#include "passes/shallow.h"
#include "passes/signatures.h"
#include "passes/simplify.h"
#include "passes/sole_owners.h"
#include "passes/tail_calls.h"
#include "passes/threading.h"
#include "passes/wrappers.h"
#include <stdio.h>

typedef struct {
  const char *name;
  void (*on_program)(IrProgram *program);
  void (*on_function)(IrProgram *program, IrFunction *function);
} Pass;

static void trim_signatures(IrProgram *program) {
  signatures_spread_constants(program);
  signatures_bypass_results(program);
  signatures_remove_unused(program);
}

static const Pass BEFORE_OWNERSHIP[] = {
    {"locks", effects_place_locks, simplify_function},
    {"signatures", trim_signatures, simplify_function},
    {"inlining", inline_program, NULL},
    {"signatures", trim_signatures, simplify_function},
    {"base cases", shallow_make_copies, base_cases_inline},
    {"shallow", NULL, shallow_hand_over},
    {"tail calls", tail_calls_eliminate, NULL},
    {"inlining loops", inline_loops, NULL},
    {"threading", NULL, threading_shorten_jumps},
    {"prefetch", NULL, prefetch_insert},
    {"writes", effects_find_writes, NULL},
    {"wrappers", wrappers_find, NULL},
    {0},
};

static const Pass FROM_OWNERSHIP[] = {
    {"ownership", ownership_infer, NULL},
    {"reuse", NULL, reuse_pair_cells},
    {"sole owners", sole_owners_prove, NULL},
    {0},
};

static void expand_dispatchers(IrProgram *program) { dispatch_expand(program->arena, program); }

// A plain build has only the passes without which there would be no C.
static const Pass PLAIN_BEFORE_OWNERSHIP[] = {
    {"locks", effects_place_locks, NULL},
    {"dispatch", expand_dispatchers, NULL},
    {"writes", effects_find_writes, NULL},
    {0},
};

static const Pass PLAIN_FROM_OWNERSHIP[] = {
    {"ownership", ownership_infer, NULL},
    {0},
};

static const Pass AFTER_OWNERSHIP[] = {
    {"fast loops", NULL, fast_loops_add},
    {"late loads", NULL, late_loads_sink},
    {0},
};

static const Pass FOR_C[] = {
    {"constants", constants_order, NULL},
    {"keep alive", NULL, keep_alive_insert},
    {0},
};

typedef enum { VERIFY_NOTHING, VERIFY_STRUCTURE, VERIFY_OWNERSHIP } Verification;

static void verify(const IrFunction *function, Verification verification, const char *after) {
  if (verification == VERIFY_NOTHING) return;
  Arena *scratch = arena_new();
  const char *fault = verify_structure(scratch, function);
  if (!fault && verification == VERIFY_OWNERSHIP) fault = verify_ownership(scratch, function);
  if (fault) {
    Text text = {.arena = scratch};
    ir_print_function(&text, function);
    fprintf(stderr, "%safter %s: %s\n", text_string(&text), after, fault);
    UNREACHABLE("a pass left the IR broken");
  }
  arena_free(scratch);
}

static void run_passes(IrProgram *program, const Pass *passes, Verification verification) {
  for (const Pass *pass = passes; pass->name; pass++) {
    if (pass->on_program) pass->on_program(program);
    IrFunctions functions = ir_reachable(program->arena, program);
    VEC_EACH (i, functions) {
      verify(functions.items[i], verification, pass->name);
      if (!pass->on_function) continue;
      pass->on_function(program, functions.items[i]);
      verify(functions.items[i], verification, pass->name);
    }
  }
}

static bool has_inplace_function(const IrProgram *program) {
  VEC_EACH (i, program->functions) {
    if (program->functions.items[i]->is_inplace) return true;
  }
  return false;
}

IrProgram *compile_to_ir(Arena *arena, Diags *diags, const Program *program,
                         CompileOptions options) {
  IrProgram *ir = lower_program(arena, diags, program, options.lowering);
  if (diag_error_count(diags) > 0) return ir;
  if (options.goal == COMPILE_CHECK && !has_inplace_function(ir)) return ir;
  bool is_plain = options.lowering.is_plain;
  run_passes(ir, is_plain ? PLAIN_BEFORE_OWNERSHIP : BEFORE_OWNERSHIP,
             options.verify_ir ? VERIFY_STRUCTURE : VERIFY_NOTHING);
  run_passes(ir, is_plain ? PLAIN_FROM_OWNERSHIP : FROM_OWNERSHIP,
             options.verify_ir ? VERIFY_OWNERSHIP : VERIFY_NOTHING);
  if (!ir->is_debug && !is_plain) inplace_check(ir, diags);
  ir->checked = (IrFunctions){0};
  return ir;
}

static FunctionVec find_imports(const Program *program, IrProgram *ir) {
  Table called = {0};
  IrFunctions functions = ir_reachable(ir->arena, ir);
  VEC_EACH (i, functions) {
    IR_EACH_INSTRUCTION (call, functions.items[i]) {
      if (call->op == IR_NATIVE) table_put_pointer(ir->arena, &called, call->text, call);
      if (call->op == IR_EXTERN)
        table_put_pointer(ir->arena, &called, call->c_function->symbol, call);
    }
  }
  FunctionVec imports = {0};
  VEC_EACH (i, program->functions) {
    Function *function = program->functions.items[i];
    if (table_get_pointer(&called, function->symbol)) VEC_PUSH(ir->arena, &imports, function);
  }
  return imports;
}

static void describe_library(const Program *program, const IrProgram *ir, Diags *diags,
                             Compiled *out) {
  VEC_EACH (i, ir->entrances) {
    const IrEntrance *entrance = ir->entrances.items[i];
    if (entrance->is_export) VEC_PUSH(ir->arena, &out->exports, entrance->signature.symbol);
  }
  header_write(program, diags, &out->header);
}

void compile_program(Arena *arena, Diags *diags, const Program *program, CompileOptions options,
                     Compiled *out) {
  if (options.lowering.is_debug) {
    // What `@inplace` accepts depends on inlining, so it is judged by the usual build.
    CompileOptions usual = {.goal = COMPILE_CHECK, .lowering = options.lowering};
    usual.lowering.is_debug = false;
    compile_to_ir(arena, diags, program, usual);
    if (options.goal == COMPILE_CHECK || diag_error_count(diags) > 0) return;
  }
  IrProgram *ir = compile_to_ir(arena, diags, program, options);
  if (options.goal == COMPILE_CHECK || diag_error_count(diags) > 0) return;
  if (options.goal == COMPILE_SELECTORS) {
    selectors_print(&out->text, ir);
  } else if (options.goal == COMPILE_IR) {
    ir_print_program(&out->text, ir);
  } else {
    Verification verification = options.verify_ir ? VERIFY_STRUCTURE : VERIFY_NOTHING;
    if (!options.lowering.is_plain) run_passes(ir, AFTER_OWNERSHIP, verification);
    run_passes(ir, FOR_C, verification);
    emit_program(ir, options.is_profiled, &out->text);
    out->is_debug = ir->is_debug;
    if (diag_count(diags) == 0) out->clean_program = program;
    out->imports = find_imports(program, ir);
    if (ir->is_for_tests) out->tests = program->tests;
    if (ir->is_library) describe_library(program, ir, diags, out);
  }
}
