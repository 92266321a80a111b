#include "ir/build.h"
#include "base/invariant.h"

IrBuilder ir_builder(IrProgram *program, IrFunction *function) {
  return (IrBuilder){program, function, function->blocks.items[0], function->site};
}

void ir_append(IrBuilder *builder, IrInstruction *instruction) {
  if (!builder->block) return;
  instruction->block = builder->block;
  VEC_EACH (i, instruction->results) instruction->results.items[i]->block = builder->block;
  VEC_PUSH(builder->program->arena, &builder->block->instructions, instruction);
  if (instruction->op >= IR_JUMP) builder->block = NULL;
}

IrInstructions ir_rebuild(IrBuilder *builder, IrBlock *block) {
  IrInstructions held = block->instructions;
  block->instructions = (IrInstructions){0};
  builder->block = block;
  return held;
}

void ir_remove_instructions(IrFunction *function, bool is_unwanted(const IrInstruction *)) {
  VEC_EACH (b, function->blocks) {
    IrInstructions *instructions = &function->blocks.items[b]->instructions;
    uint32_t kept = 0;
    VEC_EACH (i, *instructions) {
      if (!is_unwanted(instructions->items[i]))
        instructions->items[kept++] = instructions->items[i];
    }
    instructions->count = kept;
  }
}

IrInstruction *ir_build(IrBuilder *builder, IrOp op, IrValues operands) {
  Arena *arena = builder->program->arena;
  IrInstruction *instruction = ARENA_NEW(arena, IrInstruction);
  instruction->op = op;
  instruction->operands = ir_values_copy(arena, operands);
  instruction->site = builder->site;
  ir_append(builder, instruction);
  return instruction;
}

IrValue *ir_build_value(IrBuilder *builder, IrOp op, IrType type, IrValues operands) {
  return ir_add_result(builder->program, ir_build(builder, op, operands), type);
}

IrValue *ir_build_binary(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right) {
  bool compares = op == IR_EQUAL || op == IR_LESS || op == IR_LESS_EQUAL;
  bool tests_overflow = op >= IR_ADD_OVERFLOWS && op <= IR_MULTIPLY_OVERFLOWS;
  IrType type = compares || tests_overflow ? IR_BOOL : left->type;
  return ir_build_value(builder, op, type, IR_VALUES(left, right));
}

IrValue *ir_build_not(IrBuilder *builder, IrValue *value) {
  return ir_build_value(builder, IR_NOT, value->type, IR_VALUES(value));
}

IrValue *ir_build_convert(IrBuilder *builder, IrType type, IrValue *value) {
  return value->type == type ? value : ir_build_value(builder, IR_CONVERT, type, IR_VALUES(value));
}

IrInstruction *ir_build_on(IrBuilder *builder, IrOp op, IrLayout *layout, uint32_t leaf,
                           IrValues operands) {
  IrInstruction *instruction = ir_build(builder, op, operands);
  instruction->layout = layout;
  instruction->leaf = leaf;
  return instruction;
}

IrValue *ir_build_new(IrBuilder *builder, IrLayout *layout, IrValues leaves) {
  if (layout->is_callable && leaves.count == 0) return ir_static_cell(builder->program, layout);
  IrType type = layout->form == LAYOUT_OBJECT ? IR_OBJECT : IR_CELL;
  return ir_add_result(builder->program, ir_build_on(builder, IR_NEW, layout, 0, leaves), type);
}

IrValues ir_build_reads(IrBuilder *builder, IrOp op, IrLayout *layout, IrValues slot,
                        uint32_t first, uint32_t count) {
  IrValues leaves = {0};
  for (uint32_t leaf = first; leaf < first + count; leaf++) {
    IrInstruction *read = ir_build_on(builder, op, layout, leaf, slot);
    IrValue *value = ir_add_result(builder->program, read, layout->leaves.items[leaf]);
    VEC_PUSH(builder->program->arena, &leaves, value);
  }
  return leaves;
}

IrInstruction *ir_build_store(IrBuilder *builder, IrLayout *layout, IrValues slot, uint32_t leaf,
                              IrValue *value) {
  IrInstruction *store = ir_build_on(builder, IR_STORE, layout, leaf, slot);
  VEC_PUSH(builder->program->arena, &store->operands, value);
  return store;
}

void ir_add_callee(IrProgram *program, IrInstruction *instruction, IrFunction *callee) {
  VEC_PUSH(program->arena, &instruction->callees, callee);
  VEC_EACH (i, callee->results) ir_add_result(program, instruction, callee->results.items[i]);
}

IrValues ir_build_call(IrBuilder *builder, IrFunction *callee, IrValues arguments) {
  IrInstruction *call = ir_build(builder, IR_CALL, arguments);
  ir_add_callee(builder->program, call, callee);
  return ir_values_slice(call->results, 0, call->results.count);
}

void ir_build_jump(IrBuilder *builder, IrBlock *target, IrValues arguments) {
  IrInstruction *jump = ir_build(builder, IR_JUMP, arguments);
  VEC_PUSH(builder->program->arena, &jump->targets, target);
}

static IrInstruction *build_choice(IrBuilder *builder, IrOp op, IrValue *value, uint32_t ways) {
  bool is_reachable = builder->block;
  IrInstruction *choice = ir_build(builder, op, IR_VALUES(value));
  for (uint32_t i = 0; i < ways; i++) {
    IrBlock *target = is_reachable ? ir_block_new(builder->program, builder->function) : NULL;
    VEC_PUSH(builder->program->arena, &choice->targets, target);
  }
  return choice;
}

IrBlock *ir_build_if(IrBuilder *builder, IrValue *condition) {
  IrBlock **targets = build_choice(builder, IR_BRANCH, condition, 2)->targets.items;
  builder->block = targets[0];
  return targets[1];
}

IrBlock **ir_build_switch(IrBuilder *builder, IrValue *value, const __int128 *cases,
                          uint32_t count) {
  IrInstruction *choice = build_choice(builder, IR_SWITCH, value, count + 1);
  choice->cases = ARENA_ARRAY(builder->program->arena, __int128, count);
  for (uint32_t i = 0; i < count; i++) choice->cases[i] = cases[i];
  return choice->targets.items;
}

IrValues ir_values_copy(Arena *arena, IrValues values) {
  IrValues copy = {ARENA_ARRAY(arena, IrValue *, values.count), values.count, values.count};
  VEC_EACH (i, values) copy.items[i] = values.items[i];
  return copy;
}

void ir_values_append(Arena *arena, IrValues *values, IrValues more) {
  VEC_EACH (i, more) VEC_PUSH(arena, values, more.items[i]);
}

// A slice has no capacity, so pushing to it makes a copy.
IrValues ir_values_slice(IrValues values, uint32_t first, uint32_t count) {
  ASSERT(first + count <= values.count, "a slice lies within its values");
  return (IrValues){count ? values.items + first : NULL, count, 0};
}

bool ir_values_contain(IrValues values, const IrValue *value) {
  VEC_EACH (i, values) {
    if (values.items[i] == value) return true;
  }
  return false;
}
