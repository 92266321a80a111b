#include "passes/wrappers.h"
#include "ir/graph.h"

typedef struct {
  const IrInstructions *callers; // by function
  bool has_grown;
} Finder;

static void mark(Finder *finder, IrValue *cell) {
  finder->has_grown |= !cell->is_wrapper;
  cell->is_wrapper = true;
}

static void mark_result(Finder *finder, const IrFunction *function, uint32_t position) {
  VEC_EACH (i, finder->callers[function->id]) {
    const IrInstruction *call = finder->callers[function->id].items[i];
    IrValue **results = call->results.items;
    VEC_EACH (c, call->callees) {
      if (call->callees.items[c] == function) mark(finder, results[position]);
      results += call->callees.items[c]->results.count;
    }
  }
}

static void follow(Finder *finder, const IrInstruction *instruction) {
  const IrLayout *layout = instruction->layout;
  if (instruction->op == IR_NEW && layout->is_callable && ir_layout_count(layout, IR_BUFFER)) {
    mark(finder, instruction->results.items[0]);
  }
  VEC_EACH (i, instruction->operands) {
    const IrValue *operand = instruction->operands.items[i];
    if (!ir_is_variable(operand) || !operand->is_wrapper) continue;
    IrValue *receiver = ir_receiver(instruction, i);
    if (receiver) mark(finder, receiver);
    if (instruction->op == IR_RETURN) mark_result(finder, instruction->block->function, i);
  }
}

void wrappers_find(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  Finder finder = {ir_find_callers(scratch, program, functions), true};
  while (finder.has_grown) {
    finder.has_grown = false;
    VEC_EACH (f, functions) {
      IR_EACH_INSTRUCTION (instruction, functions.items[f]) follow(&finder, instruction);
    }
  }
  arena_free(scratch);
}
