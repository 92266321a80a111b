#include "passes/keep_alive.h"
#include "ir/build.h"
#include "ir/liveness.h"

typedef struct {
  Arena *arena;
  IrBuilder builder;
  Liveness liveness;
  ValueSet live;
  bool *is_at_risk;      // by value
  IrValues *live_at_end; // by block
} Keeper;

static bool is_indexed(const IrValue *value) {
  return value->type == IR_BUFFER || ir_defined_by(value, IR_WRITABLE) ||
         (value->type == IR_ADDRESS && ir_defined_by(value, IR_UNIQUE_SLOT));
}

// These go on using their operands after the collector may have run.
static bool outlasts_safepoint(const IrInstruction *instruction) {
  bool uses_later = instruction->op == IR_NATIVE || instruction->op == IR_UNIQUE_SLOT;
  return uses_later && ir_is_safepoint(instruction);
}

static void find_risks(Keeper *keeper, const IrBlock *block) {
  liveness_at_end(&keeper->liveness, block, &keeper->live);
  keeper->live_at_end[block->id] = ir_values_copy(keeper->arena, keeper->live.members);
  for (uint32_t i = block->instructions.count; i-- > 0;) {
    const IrInstruction *instruction = block->instructions.items[i];
    VEC_EACH (r, instruction->results)
      value_set_remove(&keeper->live, instruction->results.items[r]);
    if (ir_is_safepoint(instruction)) {
      VEC_EACH (v, keeper->live.members)
        keeper->is_at_risk[keeper->live.members.items[v]->id] = true;
    }
    liveness_step_back(&keeper->liveness, instruction, &keeper->live);
  }
}

static void keep(Keeper *keeper, IrValues values, bool only_at_risk) {
  VEC_EACH (i, values) {
    if (only_at_risk && !keeper->is_at_risk[values.items[i]->id]) continue;
    ir_build(&keeper->builder, IR_KEEP_ALIVE, ir_values_slice(values, i, 1));
  }
}

// Those of `values` that are not live. They become so.
static IrValues revive(Keeper *keeper, IrValues values) {
  IrValues revived = {0};
  VEC_EACH (i, values) {
    IrValue *value = values.items[i];
    if (!ir_is_variable(value) || !is_indexed(value) || value_set_has(&keeper->live, value))
      continue;
    value_set_add(&keeper->live, value);
    VEC_PUSH(keeper->arena, &revived, value);
  }
  return revived;
}

// What only another way out of the block before still needs.
static IrValues ended_on_entry(Keeper *keeper, const IrBlock *block) {
  if (block->predecessors.count != 1 || ir_ends_in_panic(block)) return IR_NO_VALUES;
  return revive(keeper, keeper->live_at_end[block->predecessors.items[0]->id]);
}

static void insert_in_block(Keeper *keeper, IrBlock *block) {
  IrValues *last_uses = ARENA_ARRAY(keeper->arena, IrValues, block->instructions.count);
  liveness_at_end(&keeper->liveness, block, &keeper->live);
  for (uint32_t i = block->instructions.count; i-- > 0;) {
    last_uses[i] = revive(keeper, block->instructions.items[i]->operands);
    liveness_step_back(&keeper->liveness, block->instructions.items[i], &keeper->live);
  }
  IrValues ended = ended_on_entry(keeper, block);
  IrInstructions instructions = ir_rebuild(&keeper->builder, block);
  keep(keeper, ended, true);
  VEC_EACH (i, instructions) {
    IrInstruction *instruction = instructions.items[i];
    bool is_kept_after = outlasts_safepoint(instruction);
    if (!is_kept_after) keep(keeper, last_uses[i], true);
    ir_append(&keeper->builder, instruction);
    VEC_EACH (o, instruction->operands) {
      const IrValue *operand = instruction->operands.items[o];
      if (!is_kept_after || !ir_is_variable(operand) || !is_indexed(operand)) continue;
      keep(keeper, ir_values_slice(instruction->operands, o, 1), false);
    }
  }
}

void keep_alive_insert(IrProgram *program, IrFunction *function) {
  Arena *scratch = arena_new();
  Keeper keeper = {scratch,
                   ir_builder(program, function),
                   liveness_find(scratch, function, is_indexed),
                   value_set_new(scratch, function),
                   ARENA_ARRAY(scratch, bool, function->value_count),
                   ARENA_ARRAY(scratch, IrValues, function->blocks.count)};
  VEC_EACH (b, function->blocks) find_risks(&keeper, function->blocks.items[b]);
  VEC_EACH (b, function->blocks) insert_in_block(&keeper, function->blocks.items[b]);
  arena_free(scratch);
}
