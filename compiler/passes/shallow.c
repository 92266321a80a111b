#include "passes/shallow.h"
#include "ir/clone.h"
#include "ir/graph.h"
#include "passes/base_cases.h"
#include "passes/continuation.h"

enum { MAX_INSTRUCTIONS = 250 };

static bool is_recursion(const IrInstruction *call) {
  return call->op == IR_CALL && call->callees.items[0] == call->block->function;
}

static bool builds_around(Arena *arena, IrInstruction *call) {
  const Continuation *continuation = continuation_find(arena, call);
  return continuation && continuation_builds(continuation);
}

// Whether a call of itself inside a constructor always comes after another.
static bool builds_a_tree(Arena *arena, const IrFunction *function) {
  IrInstructions earlier = {0};
  bool is_found = false;
  IR_EACH_INSTRUCTION (call, function) {
    if (!is_recursion(call)) continue;
    if (builds_around(arena, call)) {
      is_found = false;
      VEC_EACH (i, earlier) is_found |= ir_dominates(earlier.items[i]->block, call->block);
      if (!is_found) return false;
    }
    VEC_PUSH(arena, &earlier, call);
  }
  return is_found;
}

// One that only builds has little else to keep in registers, and does as well with holes.
static bool takes_cells_apart(const IrFunction *function) {
  IR_EACH_INSTRUCTION (instruction, function) {
    if (instruction->op == IR_MATCHED) return true;
  }
  return false;
}

static IrFunction *copy_recursion(IrProgram *program, const IrFunction *function) {
  IrFunction *copy = ir_clone_function(program, function);
  copy->is_noinline = true;
  IR_EACH_INSTRUCTION (call, copy) {
    if (call->op == IR_CALL && call->callees.items[0] == function) call->callees.items[0] = copy;
  }
  ir_refresh(program, copy);
  return copy;
}

void shallow_make_copies(IrProgram *program) {
  if (program->is_debug) return;
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  VEC_EACH (i, functions) {
    IrFunction *function = functions.items[i];
    if (ir_instruction_count(function) > MAX_INSTRUCTIONS) continue;
    if (!takes_cells_apart(function) || !builds_a_tree(scratch, function)) continue;
    function->deep_copy = copy_recursion(program, function);
    base_cases_inline(program, function->deep_copy);
  }
  arena_free(scratch);
}

void shallow_hand_over(IrProgram *program, IrFunction *function) {
  if (!function->deep_copy) return;
  IrBuilder builder = ir_builder(program, function);
  IrInstructions start = ir_rebuild(&builder, builder.block);
  IrValue *is_shallow = ir_build_value(&builder, IR_RUNTIME, IR_BOOL, IR_NO_VALUES);
  is_shallow->definer->text = "wy_stack_is_shallow";
  IrBlock *deep = ir_build_if(&builder, is_shallow);
  ir_terminator(function->blocks.items[0])->is_expected = true;
  builder.block->instructions = start;
  builder.block = deep;
  builder.site = NULL;
  ir_build(&builder, IR_RETURN,
           ir_build_call(&builder, function->deep_copy, *ir_parameters(function)));
  ir_refresh(program, function);
}
