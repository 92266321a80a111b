// selection.c: a branch that only picks a few words, as in finding a minimum and its place.
// Such a branch is hard to predict, so it becomes conditional moves.
#include "emit/emitter.h"

enum { MAX_SELECTS = 4 };

typedef struct {
  const IrInstruction *yes, *no; // the jumps
  uint32_t positions[MAX_SELECTS];
  uint32_t count; // of the arguments that differ
} Selection;

// The jump that is all that a block does; else null.
static const IrInstruction *only_jump(const IrBlock *block) {
  const IrInstruction *first = block->instructions.items[0];
  return first->op == IR_JUMP ? first : NULL;
}

// A constant is left to a branch, since later tests of it can then be skipped.
static bool find_selection(const IrInstruction *branch, Selection *found) {
  if (branch->op != IR_BRANCH) return false;
  const IrInstruction *yes = found->yes = only_jump(branch->targets.items[0]);
  const IrInstruction *no = found->no = only_jump(branch->targets.items[1]);
  if (!yes || !no || yes->targets.items[0] != no->targets.items[0]) return false;
  VEC_EACH (i, yes->operands) {
    const IrValue *value = yes->operands.items[i];
    if (value == no->operands.items[i]) continue;
    if (!ir_is_variable(value) || !ir_is_variable(no->operands.items[i])) return false;
    if (ir_is_float(value->type) || value->type == IR_I128 || found->count == MAX_SELECTS)
      return false;
    found->positions[found->count++] = i;
  }
  return found->count > 1;
}

// The start of the call that chooses.
static const char *selector(Emitter *emitter, const IrValue *condition) {
  const IrInstruction *less = ir_defined_by(condition, IR_LESS);
  IrType type = less ? less->operands.items[0]->type : IR_BOOL;
  if (ir_is_integer(type) && type != IR_U64 && type != IR_I128)
    return arena_format(emitter->arena, "wy_select_less(%s", emit_values(emitter, less->operands));
  return arena_format(emitter->arena, "wy_select(%s", emit_value(emitter, condition));
}

// An odd one out makes a pair with itself.
static const char *pair(Emitter *emitter, const Selection *selection, const IrInstruction *jump,
                        uint32_t first) {
  uint32_t second = first + 1 < selection->count ? first + 1 : first;
  return arena_format(emitter->arena, "(wy_pair){(uint64_t)%s, (uint64_t)%s}",
                      emit_operand(emitter, jump, selection->positions[first]),
                      emit_operand(emitter, jump, selection->positions[second]));
}

// Every argument is read before any parameter is written.
static void emit_arguments(Emitter *emitter, const Selection *selection, const IrValue *condition) {
  for (uint32_t i = 0; i < selection->count; i += 2) {
    emit_line(emitter, "wy_pair pair%u = %s, %s, %s);", i / 2, selector(emitter, condition),
              pair(emitter, selection, selection->yes, i),
              pair(emitter, selection, selection->no, i));
  }
  uint32_t selected = 0;
  VEC_EACH (i, selection->yes->operands) {
    const char *type = emit_type(selection->yes->operands.items[i]->type);
    const char *chosen = emit_operand(emitter, selection->yes, i);
    if (selected < selection->count && selection->positions[selected] == i) {
      chosen = arena_format(emitter->arena, "(%s)pair%u.%s", type, selected / 2,
                            selected % 2 ? "second" : "first");
      selected++;
    }
    emit_line(emitter, "%s chosen%u = %s;", type, i, chosen);
  }
}

bool emit_as_selection(Emitter *emitter, const IrInstruction *choice) {
  Selection selection = {0};
  if (!find_selection(choice, &selection)) return false;
  const IrBlock *target = selection.yes->targets.items[0];
  emit_line(emitter, "{");
  emitter->indent++;
  emit_arguments(emitter, &selection, choice->operands.items[0]);
  VEC_EACH (i, target->parameters)
    emit_line(emitter, "%s = chosen%u;", emit_value(emitter, target->parameters.items[i]), i);
  emit_close(emitter);
  emit_line(emitter, "goto block%u;", target->id);
  return true;
}
