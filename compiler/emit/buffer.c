// buffer.c: the operations on whole buffers. Each slow path is a call to the runtime.
#include "base/invariant.h"
#include "emit/emitter.h"

// Up to this many elements, the end of any array can be worked out with no overflow.
static const int64_t SAFE_EXTRA = (int64_t)1 << 40;

// The results start as the first operands.
static void emit_same(Emitter *emitter, const IrInstruction *instruction) {
  VEC_EACH (i, instruction->results) {
    emit_line(emitter, "%s = %s;", emit_result(emitter, instruction, i),
              emit_operand(emitter, instruction, i));
  }
}

static const char *runtime_call(Emitter *emitter, const IrInstruction *instruction,
                                const char *name) {
  return arena_format(emitter->arena, "wy_buffer_%s(%u, %s)", name, instruction->layout->kind,
                      emit_values(emitter, instruction->operands));
}

static void emit_move(Emitter *emitter, const IrInstruction *instruction, const char *name) {
  const char *moved = emit_temporary(emitter, "moved");
  emit_line_at(emitter, instruction->site, "wy_view %s = %s;", moved,
               runtime_call(emitter, instruction, name));
  emit_line(emitter, "%s = %s.buffer;", emit_result(emitter, instruction, 0), moved);
  emit_line(emitter, "%s = %s.offset;", emit_result(emitter, instruction, 1), moved);
}

static void emit_unique(Emitter *emitter, const IrInstruction *unique) {
  emit_same(emitter, unique);
  if (unique->is_proved) return;
  emit_open(emitter, "if (WY_UNLIKELY(!wy_is_unique(%s)))", emit_operand(emitter, unique, 0));
  emit_move(emitter, unique, "unshare");
  emit_close(emitter);
}

static void emit_reserve(Emitter *emitter, const IrInstruction *reserve) {
  const IrValue *extra = reserve->operands.items[3];
  const char *count = emit_value(emitter, extra);
  bool is_safe = extra->kind == VALUE_BITS && extra->integer >= 0 && extra->integer <= SAFE_EXTRA;
  const char *is_absurd =
      is_safe ? "" : arena_format(emitter->arena, "(uint64_t)%s > %ld || ", count, SAFE_EXTRA);
  emit_same(emitter, reserve);
  emit_open(emitter, "if (WY_UNLIKELY(%s!%s(%s, %s + ((int64_t)%s + %s) * %u)))", is_absurd,
            reserve->is_proved ? "wy_reaches" : "wy_has_room", emit_operand(emitter, reserve, 0),
            emit_operand(emitter, reserve, 1), emit_operand(emitter, reserve, 2), count,
            ir_layout_size(reserve->layout));
  emit_move(emitter, reserve, "grow");
  emit_close(emitter);
}

static void emit_keep(Emitter *emitter, const IrInstruction *keep) {
  emit_open(emitter, "if (%s)", keep->is_slice ? "true" : emit_operand(emitter, keep, 3));
  emit_move(emitter, keep, "keep");
  if (!keep->is_slice) {
    emit_else(emitter);
    emit_same(emitter, keep);
    emit_line(emitter, "wy_retain(%s);", emit_operand(emitter, keep, 0));
  }
  emit_close(emitter);
}

static void emit_copy(Emitter *emitter, const IrInstruction *copy) {
  if (ir_layout_has_references(copy->layout)) {
    emit_line(emitter, "%s;", runtime_call(emitter, copy, "copy"));
    return;
  }
  emit_line(emitter, "__builtin_memcpy(%s + %s, %s + %s, %s * %uUL);",
            emit_operand(emitter, copy, 0), emit_operand(emitter, copy, 1),
            emit_operand(emitter, copy, 2), emit_operand(emitter, copy, 3),
            emit_operand(emitter, copy, 4), ir_layout_size(copy->layout));
}

static void emit_call_on_elements(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_BUFFER_NEW) {
    emit_line_at(emitter, instruction->site, "%s = %s;", emit_result(emitter, instruction, 0),
                 runtime_call(emitter, instruction, "new"));
  } else if (op == IR_TRIM) {
    emit_same(emitter, instruction);
    emit_line(emitter, "if (wy_is_unique(%s)) %s;", emit_operand(emitter, instruction, 0),
              runtime_call(emitter, instruction, "clear"));
  } else {
    ASSERT(op == IR_CLEAR || op == IR_ROTATE, "every operation on buffers is emitted");
    emit_line(emitter, "%s;",
              runtime_call(emitter, instruction, op == IR_CLEAR ? "clear" : "rotate"));
  }
}

void emit_buffer(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_WRITABLE || op == IR_WINDOW || op == IR_VIEW) {
    emit_same(emitter, instruction);
  } else if (op == IR_UNIQUE) {
    emit_unique(emitter, instruction);
  } else if (op == IR_RESERVE) {
    emit_reserve(emitter, instruction);
  } else if (op == IR_KEEP) {
    emit_keep(emitter, instruction);
  } else if (op == IR_DISCARD) {
    emit_line(emitter, "wy_release(%s);", emit_operand(emitter, instruction, 0));
  } else {
    emit_profile_before(emitter, instruction->site);
    (op == IR_COPY ? emit_copy : emit_call_on_elements)(emitter, instruction);
    emit_profile_after(emitter, instruction->site);
  }
}
