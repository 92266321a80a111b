#include "passes/late_loads.h"
#include "ir/build.h"
#include "ir/graph.h"

enum { MAX_DISTANCE = 32 };

static bool may_pass(const IrInstruction *load, const IrInstruction *other) {
  return (other->op < IR_OPAQUE || other->op == IR_LOAD) &&
         !ir_values_contain(other->operands, load->results.items[0]);
}

static void sink(IrInstructions instructions, uint32_t position) {
  IrInstruction *load = instructions.items[position];
  if (load->op != IR_LOAD || load->results.items[0]->type >= IR_CELL) return;
  uint32_t end = position + 1;
  while (end < position + MAX_DISTANCE && may_pass(load, instructions.items[end])) end++;
  const IrInstruction *user = instructions.items[end];
  if (user->op >= IR_OPAQUE || may_pass(load, user)) return;
  for (; position + 1 < end; position++)
    instructions.items[position] = instructions.items[position + 1];
  instructions.items[position] = load;
}

void late_loads_sink(IrProgram *program, IrFunction *function) {
  if (program->is_debug) return;
  VEC_EACH (b, function->blocks) {
    IrInstructions instructions = function->blocks.items[b]->instructions;
    for (uint32_t i = instructions.count; i-- > 0;) sink(instructions, i);
  }
  ir_refresh(program, function);
}
