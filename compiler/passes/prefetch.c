#include "passes/prefetch.h"
#include "ir/build.h"
#include "ir/graph.h"

enum {
  MAX_BLOCKS = 500,
  SMALL_FRAME_INSTRUCTIONS = 60, // a function up to this size has several frames to a cache line
};

// The load that gave this operand, if the instruction recurses on it; else null.
static const IrInstruction *child_in(const IrInstruction *instruction, uint32_t operand) {
  const IrBlock *block = instruction->block;
  bool recurses = instruction->op == IR_JUMP ? instruction->targets.items[0]->id <= block->id
                                             : instruction->op == IR_CALL &&
                                                   instruction->callees.items[0] == block->function;
  const IrValue *value = instruction->operands.items[operand];
  const IrInstruction *load = ir_defined_by(value, IR_LOAD);
  return recurses && load && value->type == IR_CELL && load->layout->form == LAYOUT_CELL ? load
                                                                                         : NULL;
}

static bool recurses_on_sibling(const IrInstruction *first, const IrBlock *block, bool *is_seen) {
  if (is_seen[block->id]) return false;
  is_seen[block->id] = true;
  VEC_EACH (i, block->instructions) {
    VEC_EACH (o, block->instructions.items[i]->operands) {
      const IrInstruction *other = child_in(block->instructions.items[i], o);
      if (other && other != first && other->operands.items[0] == first->operands.items[0])
        return true;
    }
  }
  IrBlocks targets = ir_terminator(block)->targets;
  VEC_EACH (t, targets) {
    if (targets.items[t]->id > block->id && recurses_on_sibling(first, targets.items[t], is_seen))
      return true;
  }
  return false;
}

// Keyed by the load of a first child. A search goes into only one child on any path.
static Table find_walks(Arena *arena, const IrFunction *function) {
  Table walks = {0};
  Table cells = {0};
  IR_EACH_INSTRUCTION (call, function) {
    for (uint32_t i = 0; call->op == IR_CALL && i < call->operands.count; i++) {
      const IrInstruction *load = child_in(call, i);
      if (!load || table_get_pointer(&cells, load->operands.items[0]) == load->block) continue;
      if (!recurses_on_sibling(load, call->block, ARENA_ARRAY(arena, bool, function->blocks.count)))
        continue;
      table_put_pointer(arena, &cells, load->operands.items[0], load->block);
      table_put_pointer(arena, &walks, load, call);
    }
  }
  return walks;
}

// Then the depth of its recursion depends on the data.
static bool calls_itself_on_child(const IrFunction *function) {
  IR_EACH_INSTRUCTION (call, function) {
    for (uint32_t i = 0; call->op == IR_CALL && i < call->operands.count; i++) {
      if (child_in(call, i)) return true;
    }
  }
  return false;
}

void prefetch_insert(IrProgram *program, IrFunction *function) {
  if (function->blocks.count > MAX_BLOCKS) return;
  Arena *scratch = arena_new();
  Table walks = find_walks(scratch, function);
  IrBuilder builder = ir_builder(program, function);
  bool fetches_stack = !function->deep_copy && calls_itself_on_child(function) &&
                       ir_instruction_count(function) > SMALL_FRAME_INSTRUCTIONS;
  for (uint32_t b = 0; (walks.count || fetches_stack) && b < function->blocks.count; b++) {
    IrInstructions instructions = ir_rebuild(&builder, function->blocks.items[b]);
    VEC_EACH (i, instructions) {
      IrInstruction *instruction = instructions.items[i];
      if (table_get_pointer(&walks, instruction))
        ir_build(&builder, IR_PREFETCH, instruction->operands);
      if (fetches_stack && instruction->op == IR_RETURN)
        ir_build(&builder, IR_PREFETCH, IR_NO_VALUES);
      ir_append(&builder, instruction);
    }
  }
  arena_free(scratch);
}
