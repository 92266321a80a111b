// operations.c: what passes need to know about each operation, in one table.
#include "base/invariant.h"
#include "ir/ir.h"
#include <string.h>

enum {
  REMOVABLE = 1,
  SAFEPOINT = 2,
  CONSUMES_FIRST = 4,
  CONSUMES_LAST = 8,
  CONSUMES_ALL = 16,
};

static const struct {
  const char *name;
  unsigned traits;
} OPERATIONS[IR_UNREACHABLE + 1] = {
    [IR_ADD] = {"add", REMOVABLE},
    [IR_SUBTRACT] = {"subtract", REMOVABLE},
    [IR_MULTIPLY] = {"multiply", REMOVABLE},
    [IR_DIVIDE] = {"divide", REMOVABLE},
    [IR_REMAINDER] = {"remainder", REMOVABLE},
    [IR_AND] = {"and", REMOVABLE},
    [IR_OR] = {"or", REMOVABLE},
    [IR_XOR] = {"xor", REMOVABLE},
    [IR_SHIFT_LEFT] = {"shift_left", REMOVABLE},
    [IR_SHIFT_RIGHT] = {"shift_right", REMOVABLE},
    [IR_NEGATE] = {"negate", REMOVABLE},
    [IR_NOT] = {"not", REMOVABLE},
    [IR_EQUAL] = {"equal", REMOVABLE},
    [IR_LESS] = {"less", REMOVABLE},
    [IR_LESS_EQUAL] = {"less_equal", REMOVABLE},
    [IR_CONVERT] = {"convert", REMOVABLE},
    [IR_REINTERPRET] = {"reinterpret", REMOVABLE},
    [IR_ADD_OVERFLOWS] = {"add_overflows", REMOVABLE},
    [IR_SUBTRACT_OVERFLOWS] = {"subtract_overflows", REMOVABLE},
    [IR_MULTIPLY_OVERFLOWS] = {"multiply_overflows", REMOVABLE},
    [IR_CHECKED_ADD] = {"checked_add", 0},
    [IR_CHECKED_SUBTRACT] = {"checked_subtract", 0},
    [IR_CHECKED_MULTIPLY] = {"checked_multiply", 0},
    [IR_CHECK] = {"check", 0},
    [IR_CHECK_INDEX] = {"check_index", 0},
    [IR_CHECK_SLICE] = {"check_slice", 0},
    [IR_OPAQUE] = {"opaque", CONSUMES_FIRST},
    [IR_NEW] = {"new", REMOVABLE | SAFEPOINT | CONSUMES_ALL},
    [IR_TAG] = {"tag", REMOVABLE},
    [IR_MATCHED] = {"matched", REMOVABLE},
    [IR_PREFETCH] = {"prefetch", 0},
    [IR_LOAD] = {"load", REMOVABLE},
    [IR_TAKE] = {"take", REMOVABLE},
    [IR_STORE] = {"store", CONSUMES_LAST},
    [IR_UNIQUE_SLOT] = {"unique_slot", SAFEPOINT},
    [IR_LEND] = {"lend", 0},
    [IR_UNLEND] = {"unlend", 0},
    [IR_CHECK_UNLENT] = {"check_unlent", 0},
    [IR_CONSTANT] = {"constant", REMOVABLE},
    [IR_BUFFER_NEW] = {"buffer_new", SAFEPOINT},
    [IR_UNIQUE] = {"unique", REMOVABLE | SAFEPOINT | CONSUMES_FIRST},
    [IR_RESERVE] = {"reserve", SAFEPOINT | CONSUMES_FIRST},
    [IR_TRIM] = {"trim", REMOVABLE | CONSUMES_FIRST},
    [IR_WRITABLE] = {"writable", REMOVABLE},
    [IR_WINDOW] = {"window", REMOVABLE},
    [IR_VIEW] = {"view", REMOVABLE},
    [IR_KEEP] = {"keep", REMOVABLE | SAFEPOINT},
    [IR_DISCARD] = {"discard", CONSUMES_FIRST},
    [IR_COPY] = {"copy", 0},
    [IR_CLEAR] = {"clear", 0},
    [IR_ROTATE] = {"rotate", 0},
    [IR_CALL] = {"call", SAFEPOINT},
    [IR_FORK] = {"fork", SAFEPOINT},
    [IR_FORK_WANTED] = {"fork_wanted", 0},
    [IR_NATIVE] = {"native", SAFEPOINT},
    [IR_EXTERN] = {"extern", SAFEPOINT},
    [IR_CALLBACK] = {"callback", REMOVABLE},
    [IR_RUNTIME] = {"runtime", SAFEPOINT},
    [IR_LOCAL_HOLE] = {"local_hole", REMOVABLE},
    [IR_FIELD_HOLE] = {"field_hole", REMOVABLE},
    [IR_FILL] = {"fill", CONSUMES_LAST},
    [IR_READ_HOLE] = {"read_hole", REMOVABLE},
    [IR_STEP] = {"step", 0},
    [IR_DECLARE] = {"declare", 0},
    [IR_SHOW] = {"show", 0},
    [IR_DUP] = {"dup", 0},
    [IR_DROP] = {"drop", CONSUMES_FIRST},
    [IR_FREEZE] = {"freeze", CONSUMES_FIRST},
    [IR_OPEN] = {"open", CONSUMES_FIRST},
    [IR_KEEP_ALIVE] = {"keep_alive", 0},
    [IR_JUMP] = {"jump", 0},
    [IR_BRANCH] = {"branch", 0},
    [IR_SWITCH] = {"switch", 0},
    [IR_RETURN] = {"return", CONSUMES_ALL},
    [IR_PANIC] = {"panic", 0},
    [IR_UNREACHABLE] = {"unreachable", 0},
};

const char *ir_op_name(IrOp op) {
  ASSERT(OPERATIONS[op].name, "every operation is in the table");
  return OPERATIONS[op].name;
}

bool ir_is_removable(const IrInstruction *instruction) {
  // An overwritten buffer must still give its count back.
  if (instruction->op == IR_TAKE && instruction->results.items[0]->type == IR_BUFFER) return false;
  return OPERATIONS[instruction->op].traits & REMOVABLE;
}

bool ir_is_runtime_native(const IrInstruction *native) {
  return strncmp(native->text, "wy_", strlen("wy_")) == 0;
}

bool ir_is_safepoint(const IrInstruction *instruction) {
  if (instruction->op == IR_NATIVE) return ir_is_runtime_native(instruction);
  if (instruction->op == IR_UNIQUE) return !instruction->is_proved;
  if (instruction->op == IR_CONSTANT) return instruction->callees.items[0]->is_lazy;
  return OPERATIONS[instruction->op].traits & SAFEPOINT;
}

IrValue *ir_receiver(const IrInstruction *instruction, uint32_t operand) {
  if (instruction->op == IR_JUMP) return instruction->targets.items[0]->parameters.items[operand];
  VEC_EACH (i, instruction->callees) {
    const IrValues *parameters = ir_parameters(instruction->callees.items[i]);
    if (operand < parameters->count) return parameters->items[operand];
    operand -= parameters->count;
  }
  return NULL;
}

bool ir_consumes(const IrInstruction *instruction, uint32_t operand) {
  if (!ir_has_owner(instruction->operands.items[operand]->type)) return false;
  const IrValue *receiver = ir_receiver(instruction, operand);
  if (receiver) return receiver->is_owned;
  unsigned traits = OPERATIONS[instruction->op].traits;
  if (traits & CONSUMES_FIRST) return operand == 0;
  if (traits & CONSUMES_LAST) return operand == instruction->operands.count - 1;
  return traits & CONSUMES_ALL;
}

uint32_t ir_way_taken(const IrInstruction *choice, const IrValue *subject) {
  if (choice->op == IR_BRANCH) return subject->integer ? 0 : 1;
  uint32_t way = 0;
  while (way + 1 < choice->targets.count && choice->cases[way] != subject->integer) way++;
  return way;
}

IrClassField *ir_class_field(const IrInstruction *instruction) {
  const IrLayout *layout = instruction->layout;
  if (!layout || layout->form != LAYOUT_OBJECT || instruction->op == IR_NEW) return NULL;
  return layout->leaf_fields[instruction->leaf];
}

uint64_t ir_writes(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_TAKE || op == IR_STORE || op == IR_UNIQUE_SLOT) {
    const IrClassField *field = ir_class_field(instruction);
    return field ? field->bit : 0;
  }
  if (op == IR_EXTERN) return IR_ANY_FIELD;
  uint64_t writes = 0;
  if (op == IR_CONSTANT) return writes;
  VEC_EACH (i, instruction->callees) writes |= instruction->callees.items[i]->writes;
  return writes;
}
