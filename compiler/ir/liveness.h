// liveness.h: which references are still needed at each point of a function.
#ifndef WITHY_IR_LIVENESS_H
#define WITHY_IR_LIVENESS_H
#include "ir/ir.h"

// A set of values with constant-time changes, and a list of its members.
typedef struct {
  IrValues members;
  uint32_t *places; // by id: the index in `members` plus one, or 0
} ValueSet;

ValueSet value_set_new(Arena *arena, const IrFunction *function);
void value_set_add(ValueSet *set, IrValue *value);
void value_set_remove(ValueSet *set, const IrValue *value);
void value_set_assign(ValueSet *set, IrValues values);
static inline bool value_set_has(const ValueSet *set, const IrValue *value) {
  return ir_is_variable(value) && set->places[value->id];
}

typedef bool ValueFilter(const IrValue *value);

typedef struct {
  ValueFilter *follows;
  IrValues *live_in; // by block; its own parameters are not listed
} Liveness;

// Follows only the variables that pass the filter.
Liveness liveness_find(Arena *arena, const IrFunction *function, ValueFilter *follows);
// Makes `live` the values that are needed after the block's terminator.
void liveness_at_end(const Liveness *liveness, const IrBlock *block, ValueSet *live);
// Turns the set after an instruction into the set before it.
void liveness_step_back(const Liveness *liveness, const IrInstruction *instruction, ValueSet *live);

#endif
