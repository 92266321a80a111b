// object.c: makes, reads, writes and takes apart cells and class objects, and the slots of buffers.
#include "base/invariant.h"
#include "emit/emitter.h"
#include "passes/reuse.h"

static const char *field(Emitter *emitter, const char *object, const IrLayout *layout,
                         uint32_t leaf) {
  return arena_format(emitter->arena, "WY_AT(%s, %s, %u)", emit_type(layout->leaves.items[leaf]),
                      object, layout->offsets[leaf]);
}

static const char *element_start(Emitter *emitter, const IrInstruction *access) {
  return arena_format(emitter->arena, "%s * %uL", emit_operand(emitter, access, 2),
                      ir_layout_size(access->layout));
}

static const char *slot(Emitter *emitter, const IrInstruction *access, uint32_t leaf) {
  const IrLayout *layout = access->layout;
  const char *base = emit_operand(emitter, access, 0);
  if (layout->form != LAYOUT_BUFFER) return field(emitter, base, layout, leaf);
  const char *element =
      arena_format(emitter->arena, "WY_ELEMENTS(%s, %s) + %s", base,
                   emit_operand(emitter, access, 1), element_start(emitter, access));
  return field(emitter, element, layout, leaf);
}

static void emit_barrier(Emitter *emitter, const IrInstruction *access) {
  const char *base = emit_operand(emitter, access, 0);
  if (access->layout->form == LAYOUT_BUFFER) {
    emit_line(emitter, "wy_element_barrier(%s, %s + %s);", base, emit_operand(emitter, access, 1),
              element_start(emitter, access));
  } else {
    emit_line(emitter, "wy_write_barrier(%s);", base);
  }
}

static void emit_store(Emitter *emitter, const IrInstruction *store) {
  const IrValue *value = VEC_LAST(store->operands);
  if (value == store->taken) return;
  emit_line(emitter, "%s = %s;", slot(emitter, store, store->leaf), emit_value(emitter, value));
  if (ir_is_reference(value->type) && ir_is_variable(value)) emit_barrier(emitter, store);
}

// The array's buffer, offset and length are consecutive leaves.
static void emit_unique_slot(Emitter *emitter, const IrInstruction *unique) {
  const char *address = emit_result(emitter, unique, 0);
  const char *offset = emit_result(emitter, unique, 1);
  const char *buffer_slot = slot(emitter, unique, unique->leaf);
  const char *offset_slot = slot(emitter, unique, unique->leaf + 1);
  emit_line(emitter, "%s = %s;", address, buffer_slot);
  emit_line(emitter, "%s = %s;", offset, offset_slot);
  emit_open(emitter, "if (WY_UNLIKELY(!wy_is_unique(%s)))", address);
  const char *copy = emit_temporary(emitter, "copy");
  emit_line_at(emitter, unique->site, "wy_view %s = wy_buffer_unshare(%u, %s, %s, %s);", copy,
               unique->elements->kind, address, offset, slot(emitter, unique, unique->leaf + 2));
  emit_line(emitter, "%s = %s = %s.buffer;", buffer_slot, address, copy);
  emit_line(emitter, "%s = %s = %s.offset;", offset_slot, offset, copy);
  emit_barrier(emitter, unique);
  emit_close(emitter);
}

// Until a hole is filled, the collector needs only some valid reference in it.
static bool is_in_place(const IrInstruction *made, uint32_t leaf) {
  const IrValue *value = made->operands.items[leaf];
  bool keeps_old_cell =
      value->kind == VALUE_HOLE && made->reused && made->reused->layout == made->layout;
  return keeps_old_cell || reuse_keeps_leaf(made, leaf);
}

static void emit_leaves(Emitter *emitter, const IrInstruction *made, bool those_in_place) {
  VEC_EACH (leaf, made->operands) {
    const IrValue *value = made->operands.items[leaf];
    if (is_in_place(made, leaf) != those_in_place) continue;
    if (value->kind == VALUE_HOLE && !ir_is_reference(value->type)) continue;
    emit_line(emitter, "%s = %s;",
              field(emitter, emit_result(emitter, made, 0), made->layout, leaf),
              emit_value(emitter, value));
  }
}

static void emit_new(Emitter *emitter, const IrInstruction *made) {
  const IrLayout *layout = made->layout;
  const char *object = emit_result(emitter, made, 0);
  if (made->spare) {
    emit_line(emitter, "%s = %s;", object, emit_value(emitter, made->spare));
    emit_open(emitter, "if (!%s)", object);
  }
  uint32_t size = ir_layout_size(layout);
  emit_allocation(emitter, made->site, size,
                  arena_format(emitter->arena, "%s = wy_new(%u, %u);", object, layout->kind, size));
  if (made->spare) {
    emit_leaves(emitter, made, true);
    if (!made->reused || made->reused->layout != layout) {
      emit_else(emitter);
      emit_line(emitter, "wy_set_kind(%s, %u);", object, layout->kind);
    }
    emit_close(emitter);
  }
  emit_leaves(emitter, made, false);
  VEC_EACH (i, layout->locked) {
    emit_line(emitter, "WY_AT(bool, %s, %u) = false;", object,
              layout->locked.items[i]->lock_offset);
  }
}

static void emit_second_owner(Emitter *emitter, const IrValue *value) {
  emit_line(emitter, "%s(%s);", value->type == IR_CELL ? "wy_share" : "wy_retain",
            emit_value(emitter, value));
}

static bool is_taken(const IrInstruction *open, uint32_t leaf) {
  for (uint32_t i = 1; i < open->operands.count; i++) {
    if (open->operands.items[i]->definer->leaf == leaf) return true;
  }
  return false;
}

static void emit_open_cell(Emitter *emitter, const IrInstruction *open) {
  const char *cell = emit_operand(emitter, open, 0);
  const char *spare = ir_is_reused(open) ? emit_result(emitter, open, 0) : NULL;
  if (spare) emit_line(emitter, "%s = %s;", spare, cell);
  if (spare) {
    emit_open(emitter, "if (WY_RARELY(!wy_is_claimed(%s)) && !wy_claim(%s))", cell, cell);
    emit_line(emitter, "%s = 0;", spare);
  } else {
    emit_open(emitter, "if (wy_is_shared(%s))", cell);
  }
  for (uint32_t i = 1; i < open->operands.count; i++)
    emit_second_owner(emitter, open->operands.items[i]);
  bool is_in_else = false;
  VEC_EACH (leaf, open->layout->leaves) {
    if (open->layout->leaves.items[leaf] != IR_BUFFER || is_taken(open, leaf)) continue;
    if (!is_in_else) emit_else(emitter);
    is_in_else = true;
    emit_line(emitter, "wy_release(%s);", field(emitter, cell, open->layout, leaf));
  }
  emit_close(emitter);
}

static const char *tag(Emitter *emitter, const IrInstruction *instruction) {
  Arena *arena = emitter->arena;
  const IrVariants *variants = instruction->variants;
  const char *cell = emit_operand(emitter, instruction, 0);
  if (!variants) return arena_format(arena, "wy_kind_of(%s)", cell);
  const char *of_cell = variants->cell_count == 1 ? arena_format(arena, "%u", variants->some_cell)
                                                  : arena_format(arena, "wy_kind_of(%s) - %u", cell,
                                                                 variants->first_kind);
  if (variants->immediate_count == 0) return of_cell;
  const char *of_immediate = variants->immediate_count == 1
                                 ? arena_format(arena, "%u", variants->some_immediate)
                                 : arena_format(arena, "wy_immediate_variant(%s)", cell);
  return arena_format(arena, "wy_is_immediate(%s) ? %s : %s", cell, of_immediate, of_cell);
}

static void emit_lock(Emitter *emitter, const IrInstruction *instruction) {
  const char *lock =
      arena_format(emitter->arena, "WY_AT(bool, %s, %u)", emit_operand(emitter, instruction, 0),
                   ir_class_field(instruction)->lock_offset);
  if (instruction->op == IR_LEND) {
    emit_line(emitter, "%s = %s = true;", emit_result(emitter, instruction, 0), lock);
  } else if (instruction->op == IR_UNLEND) {
    emit_line(emitter, "%s = false;", lock);
  } else {
    emit_line(emitter, "if (%s) wy_panic(%s, \"this field is in use as an `inout` argument\");",
              lock, emit_operand(emitter, instruction, 1));
  }
}

const char *emit_local_hole(Emitter *emitter, const IrInstruction *hole) {
  return emit_temporary(emitter,
                        arena_format(emitter->arena, "local_h%u", hole->results.items[0]->id));
}

// What an instruction with one result and no effect gives.
static const char *expression(Emitter *emitter, const IrInstruction *instruction) {
  Arena *arena = emitter->arena;
  IrOp op = instruction->op;
  if (op == IR_TAG) return tag(emitter, instruction);
  if (op == IR_LOAD && instruction->layout->form == LAYOUT_CELL &&
      instruction->results.items[0]->type == IR_CELL)
    return arena_format(arena, "wy_child(%s)", slot(emitter, instruction, instruction->leaf));
  if (op == IR_LOAD || op == IR_TAKE) return slot(emitter, instruction, instruction->leaf);
  if (op == IR_LOCAL_HOLE)
    return arena_format(arena, "(wy_ref)&%s", emit_local_hole(emitter, instruction));
  if (op == IR_FIELD_HOLE)
    return arena_format(arena, "(wy_ref)&%s", slot(emitter, instruction, instruction->leaf));
  ASSERT(op == IR_READ_HOLE, "every operation on objects is emitted");
  return arena_format(arena, "WY_AT(%s, %s, 0)", emit_type(instruction->results.items[0]->type),
                      emit_operand(emitter, instruction, 0));
}

static void emit_ownership(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  const IrValue *value = instruction->operands.items[0];
  if (op == IR_DUP) emit_second_owner(emitter, value);
  if (op == IR_OPEN) emit_open_cell(emitter, instruction);
  if (op == IR_KEEP_ALIVE) emit_line(emitter, "WY_KEEP_ALIVE(%s);", emit_value(emitter, value));
  if (op == IR_DROP && value->type == IR_BUFFER)
    emit_line(emitter, "wy_release(%s);", emit_value(emitter, value));
  if (op == IR_DROP && value->is_wrapper) {
    emitter->drops_wrappers = true;
    emit_line(emitter, "wy_drop_wrapper(%s);", emit_value(emitter, value));
  }
}

// The frame of a local hole may far outlive the value, and would pin all that it reaches.
static bool empties_local_hole(const IrInstruction *instruction) {
  return instruction->op == IR_READ_HOLE && ir_is_reference(instruction->results.items[0]->type) &&
         ir_defined_by(instruction->operands.items[0], IR_LOCAL_HOLE);
}

void emit_object(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op >= IR_DUP) {
    emit_ownership(emitter, instruction);
  } else if (op == IR_NEW) {
    emit_new(emitter, instruction);
  } else if (op == IR_STORE) {
    emit_store(emitter, instruction);
  } else if (op == IR_UNIQUE_SLOT) {
    emit_unique_slot(emitter, instruction);
  } else if (op == IR_LEND || op == IR_UNLEND || op == IR_CHECK_UNLENT) {
    emit_lock(emitter, instruction);
  } else if (op == IR_PREFETCH && instruction->operands.count == 0) {
    emit_line(emitter, "wy_prefetch_callers();");
  } else if (op == IR_PREFETCH) {
    emit_line(emitter, "wy_prefetch_past(%s);", emit_operand(emitter, instruction, 0));
  } else if (op == IR_FILL) {
    emit_line(emitter, "WY_AT(%s, %s, 0) = %s;", emit_type(instruction->operands.items[1]->type),
              emit_operand(emitter, instruction, 0), emit_operand(emitter, instruction, 1));
  } else if (empties_local_hole(instruction)) {
    emit_line(emitter, "%s = wy_empty_hole(%s);", emit_result(emitter, instruction, 0),
              emit_operand(emitter, instruction, 0));
  } else if (op != IR_MATCHED) {
    emit_line(emitter, "%s = %s;", emit_result(emitter, instruction, 0),
              expression(emitter, instruction));
  }
}
