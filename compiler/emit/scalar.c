// scalar.c: arithmetic and checks, in C that has no undefined behaviour.
#include "base/invariant.h"
#include "emit/emitter.h"

// A type in which arithmetic on `type` wraps, and is not promoted to `int`.
static const char *wrapping_type(IrType type) {
  uint32_t size = ir_type_size(type);
  return size == 16 ? "unsigned __int128" : size == 8 ? "uint64_t" : "uint32_t";
}

static const char *binary(Emitter *emitter, const IrInstruction *instruction) {
  static const char *const SYMBOLS[] = {
      [IR_ADD] = "+",         [IR_SUBTRACT] = "-",    [IR_MULTIPLY] = "*",     [IR_DIVIDE] = "/",
      [IR_REMAINDER] = "%",   [IR_AND] = "&",         [IR_OR] = "|",           [IR_XOR] = "^",
      [IR_EQUAL] = "==",      [IR_SHIFT_LEFT] = "<<", [IR_SHIFT_RIGHT] = ">>", [IR_LESS] = "<",
      [IR_LESS_EQUAL] = "<=",
  };
  IrOp op = instruction->op;
  const IrValue *first = instruction->operands.items[0];
  IrType type = first->type;
  const char *left = emit_operand(emitter, instruction, 0);
  const char *right = emit_operand(emitter, instruction, 1);
  if (op == IR_REMAINDER && ir_is_float(type)) {
    return arena_format(emitter->arena, "__builtin_fmod%s(%s, %s)", type == IR_F32 ? "f" : "", left,
                        right);
  }
  if (ir_is_integer(type) && !instruction->is_proved &&
      (op <= IR_MULTIPLY || op == IR_SHIFT_LEFT)) {
    return arena_format(emitter->arena, "(%s)((%s)%s %s %s)", emit_type(type), wrapping_type(type),
                        left, SYMBOLS[op], right);
  }
  if (op == IR_SHIFT_RIGHT && !ir_is_variable(first)) {
    left = arena_format(emitter->arena, "(%s)%s", emit_type(type), left);
  }
  return arena_format(emitter->arena, "%s %s %s", left, SYMBOLS[op], right);
}

static const char *unary(Emitter *emitter, const IrInstruction *instruction) {
  Arena *arena = emitter->arena;
  IrType from = instruction->operands.items[0]->type;
  const char *to = emit_type(instruction->results.items[0]->type);
  const char *operand = emit_operand(emitter, instruction, 0);
  if (instruction->op == IR_NEGATE) return arena_format(arena, "-%s", operand);
  if (instruction->op == IR_NOT)
    return arena_format(arena, "%s%s", from == IR_BOOL ? "!" : "~", operand);
  if (instruction->op == IR_CONVERT) return arena_format(arena, "(%s)%s", to, operand);
  return arena_format(arena, "(union { %s from; %s to; }){%s}.to", emit_type(from), to, operand);
}

// The operations come as addition, subtraction and multiplication, from `first`.
static const char *overflow_test(Emitter *emitter, const IrInstruction *instruction, IrOp first,
                                 const char *destination) {
  static const char *const NAMES[] = {"add", "sub", "mul"};
  return arena_format(emitter->arena, "__builtin_%s_overflow(%s, %s, &%s)",
                      NAMES[instruction->op - first], emit_operand(emitter, instruction, 0),
                      emit_operand(emitter, instruction, 1), destination);
}

static void emit_check(Emitter *emitter, const IrInstruction *check) {
  const char *blame = emit_value(emitter, VEC_LAST(check->operands));
  const char *first = emit_operand(emitter, check, 0);
  const char *second = emit_operand(emitter, check, 1);
  if (check->op == IR_CHECK) {
    emit_stop(emitter, check, "if (!%s) wy_panic(%s, %s);", first, blame,
              emit_string(emitter, check->text));
  } else if (check->op == IR_CHECK_INDEX) {
    emit_stop(emitter, check, "wy_check_index(%s, %s, %s);", blame, first, second);
  } else if (check->op == IR_CHECK_SLICE) {
    emit_stop(emitter, check, "wy_check_slice(%s, %s, %s, %s);", blame, first, second,
              emit_operand(emitter, check, 2));
  } else {
    emit_stop(emitter, check, "if (%s) wy_panic(%s, \"integer overflow\");",
              overflow_test(emitter, check, IR_CHECKED_ADD, emit_result(emitter, check, 0)), blame);
  }
}

static const char *expression(Emitter *emitter, const IrInstruction *instruction) {
  if (instruction->op < IR_ADD_OVERFLOWS) {
    return (instruction->operands.count == 2 ? binary : unary)(emitter, instruction);
  }
  const char *unused =
      arena_format(emitter->arena, "(%s){0}", emit_type(instruction->operands.items[0]->type));
  return overflow_test(emitter, instruction, IR_ADD_OVERFLOWS, unused);
}

void emit_scalar(Emitter *emitter, const IrInstruction *instruction) {
  ASSERT(instruction->op <= IR_OPAQUE, "the scalar operations come first");
  if (instruction->op == IR_OPAQUE) {
    const char *result = emit_result(emitter, instruction, 0);
    emit_line(emitter, "%s = %s;", result, emit_operand(emitter, instruction, 0));
    emit_line(emitter, "WY_HIDE(%s);", result);
  } else if (instruction->op >= IR_CHECKED_ADD) {
    emit_check(emitter, instruction);
  } else {
    emit_line(emitter, "%s = %s;", emit_result(emitter, instruction, 0),
              expression(emitter, instruction));
  }
}
