#include "ir/verify.h"
#include "ir/graph.h"
#include "ir/print.h"

const char *verify_describe(Arena *arena, const IrInstruction *instruction, const char *fault) {
  Text text = {.arena = arena};
  text_format(&text, "%s, in block%u at `", fault, instruction->block->id);
  ir_print_instruction(&text, instruction);
  text_add(&text, "`");
  return text_string(&text);
}

static bool is_in_reach(IrValue *const *defined, const IrInstruction *user, const IrValue *value) {
  if (!ir_is_variable(value)) return true;
  const IrFunction *function = user->block->function;
  if (value->id >= function->value_count || defined[value->id] != value) return false;
  return ir_dominates(value->block, user->block);
}

static bool arguments_fit(const IrInstruction *instruction) {
  uint32_t count = instruction->op == IR_JUMP ? instruction->targets.items[0]->parameters.count : 0;
  VEC_EACH (i, instruction->callees) count += ir_parameters(instruction->callees.items[i])->count;
  if (count != instruction->operands.count) return false;
  VEC_EACH (i, instruction->operands) {
    if (ir_receiver(instruction, i)->type != instruction->operands.items[i]->type) return false;
  }
  return true;
}

static bool have_types(IrValues values, uint32_t first, IrTypes types) {
  if (first + types.count > values.count) return false;
  VEC_EACH (i, types) {
    if (values.items[first + i]->type != types.items[i]) return false;
  }
  return true;
}

static bool results_fit(const IrInstruction *call) {
  uint32_t first = 0;
  VEC_EACH (i, call->callees) {
    if (!have_types(call->results, first, call->callees.items[i]->results)) return false;
    first += call->callees.items[i]->results.count;
  }
  return first == call->results.count;
}

static bool operands_are(const IrInstruction *instruction, IrTypes types) {
  return instruction->operands.count == types.count && have_types(instruction->operands, 0, types);
}

static const char *type_fault(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  IrValues operands = instruction->operands;
  if ((op == IR_JUMP || instruction->callees.count) && !arguments_fit(instruction)) {
    return "the arguments do not fit the parameters";
  }
  if (instruction->callees.count && !results_fit(instruction)) return "the results do not fit";
  if (op == IR_RETURN && !operands_are(instruction, instruction->block->function->results)) {
    return "the wrong types are returned";
  }
  if (op == IR_NEW && !operands_are(instruction, instruction->layout->leaves)) {
    return "the fields do not fit the layout";
  }
  if (op == IR_STORE &&
      VEC_LAST(operands)->type != instruction->layout->leaves.items[instruction->leaf]) {
    return "the value does not fit the slot";
  }
  bool is_arithmetic = op <= IR_XOR || op == IR_LESS || op == IR_LESS_EQUAL ||
                       (op >= IR_ADD_OVERFLOWS && op <= IR_CHECKED_MULTIPLY);
  if (is_arithmetic && operands.items[0]->type != operands.items[1]->type) {
    return "the operands differ in type";
  }
  return NULL;
}

static const char *instruction_fault(IrValue *const *defined, const IrInstruction *instruction) {
  if ((instruction->op >= IR_JUMP) != (instruction == ir_terminator(instruction->block))) {
    return "a block does not end in its one terminator";
  }
  VEC_EACH (i, instruction->operands) {
    if (!is_in_reach(defined, instruction, instruction->operands.items[i])) {
      return "a value is used where it is not defined";
    }
  }
  for (uint32_t i = 0; instruction->op != IR_JUMP && i < instruction->targets.count; i++) {
    const IrBlock *target = instruction->targets.items[i];
    if (target->predecessors.count != 1 || target->parameters.count) {
      return "a branch leads to a block that is not its own";
    }
  }
  return type_fault(instruction);
}

const char *verify_structure(Arena *arena, const IrFunction *function) {
  IrValue **defined = ARENA_ARRAY(arena, IrValue *, function->value_count);
  VEC_EACH (b, function->blocks) {
    const IrBlock *block = function->blocks.items[b];
    VEC_EACH (i, block->parameters)
      defined[block->parameters.items[i]->id] = block->parameters.items[i];
    VEC_EACH (i, block->instructions) {
      const IrInstruction *instruction = block->instructions.items[i];
      const char *fault = instruction_fault(defined, instruction);
      if (fault) return verify_describe(arena, instruction, fault);
      VEC_EACH (r, instruction->results)
        defined[instruction->results.items[r]->id] = instruction->results.items[r];
    }
  }
  return NULL;
}
