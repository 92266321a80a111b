#include "ir/liveness.h"
#include "ir/graph.h"

ValueSet value_set_new(Arena *arena, const IrFunction *function) {
  uint32_t count = function->value_count;
  return (ValueSet){{ARENA_ARRAY(arena, IrValue *, count), 0, count},
                    ARENA_ARRAY(arena, uint32_t, count)};
}

void value_set_add(ValueSet *set, IrValue *value) {
  if (set->places[value->id]) return;
  set->members.items[set->members.count++] = value;
  set->places[value->id] = set->members.count;
}

void value_set_remove(ValueSet *set, const IrValue *value) {
  uint32_t place = set->places[value->id];
  if (!place) return;
  IrValue *last = set->members.items[--set->members.count];
  set->members.items[place - 1] = last;
  set->places[last->id] = place;
  set->places[value->id] = 0;
}

void value_set_assign(ValueSet *set, IrValues values) {
  VEC_EACH (i, set->members) set->places[set->members.items[i]->id] = 0;
  set->members.count = 0;
  VEC_EACH (i, values) value_set_add(set, values.items[i]);
}

// Walks from the uses back to the definition, so the work is the size of the live range.
static void spread(Arena *arena, IrValues *live_in, IrValue *value, IrBlocks pending) {
  while (pending.count) {
    IrBlock *block = pending.items[--pending.count];
    IrValues *live = &live_in[block->id];
    if (block == value->block || (live->count && VEC_LAST(*live) == value)) continue;
    VEC_PUSH(arena, live, value);
    VEC_EACH (p, block->predecessors) VEC_PUSH(arena, &pending, block->predecessors.items[p]);
  }
}

Liveness liveness_find(Arena *arena, const IrFunction *function, ValueFilter *follows) {
  IrBlocks *users = ARENA_ARRAY(arena, IrBlocks, function->value_count);
  IR_EACH_INSTRUCTION (instruction, function) {
    VEC_EACH (i, instruction->operands) {
      const IrValue *operand = instruction->operands.items[i];
      if (!ir_is_variable(operand) || !follows(operand)) continue;
      if (operand->block != instruction->block) {
        VEC_PUSH(arena, &users[operand->id], instruction->block);
      }
    }
  }
  Liveness liveness = {follows, ARENA_ARRAY(arena, IrValues, function->blocks.count)};
  IrValue **values = ir_values_by_id(arena, function);
  for (uint32_t id = 0; id < function->value_count; id++) {
    spread(arena, liveness.live_in, values[id], users[id]);
  }
  return liveness;
}

void liveness_at_end(const Liveness *liveness, const IrBlock *block, ValueSet *live) {
  value_set_assign(live, IR_NO_VALUES);
  IrBlocks targets = ir_terminator(block)->targets;
  VEC_EACH (t, targets) {
    IrValues needed = liveness->live_in[targets.items[t]->id];
    VEC_EACH (i, needed) value_set_add(live, needed.items[i]);
  }
}

void liveness_step_back(const Liveness *liveness, const IrInstruction *instruction,
                        ValueSet *live) {
  VEC_EACH (i, instruction->results) value_set_remove(live, instruction->results.items[i]);
  VEC_EACH (i, instruction->operands) {
    IrValue *operand = instruction->operands.items[i];
    if (ir_is_variable(operand) && liveness->follows(operand)) value_set_add(live, operand);
  }
}
