// lower_memory.c: where C keeps the leaves of a value, and reads and writes through a `Ptr`.
#include "ir/lower_foreign.h"
#include "ir/lower_message.h"

static uint32_t round_up(uint32_t offset, uint32_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

IrCLayout lower_c_layout(Lowering *lowering, MonoType *type) {
  IrCLayout layout = {.leaves = mono_shape(&lowering->mono, type)->leaves, .alignment = 1};
  layout.offsets = ARENA_ARRAY(lowering->arena, uint32_t, layout.leaves.count);
  if (mono_is(type, DECL_SCALAR)) {
    layout.size = layout.alignment = ir_type_size(layout.leaves.items[0]);
    return layout;
  }
  uint32_t *offset = layout.offsets;
  MonoTypes fields = mono_fields(&lowering->mono, type, 0);
  VEC_EACH (i, fields) {
    IrCLayout field = lower_c_layout(lowering, fields.items[i]);
    uint32_t start = round_up(layout.size, field.alignment);
    VEC_EACH (leaf, field.leaves) *offset++ = start + field.offsets[leaf];
    layout.size = start + field.size;
    if (field.alignment > layout.alignment) layout.alignment = field.alignment;
  }
  layout.size = round_up(layout.size, layout.alignment);
  return layout;
}

uint32_t lower_c_size(Lowering *lowering, MonoType *type) {
  return lower_c_layout(lowering, type).size ?: 1;
}

static const char *accessor(Lowerer *lowerer, const char *verb, IrType type) {
  return arena_format(lowerer->arena, "wy_%s_%s", verb, ir_type_name(type));
}

static IrValue *leaf_address(Lowerer *lowerer, const IrCLayout *layout, IrValue *address,
                             uint32_t leaf) {
  IrValue *offset = ir_integer(lowerer->ir, IR_U64, layout->offsets[leaf]);
  return ir_build_binary(&lowerer->builder, IR_ADD, address, offset);
}

IrValues lower_read_memory(Lowerer *lowerer, MonoType *type, IrValue *address) {
  IrCLayout layout = lower_c_layout(lowerer->lowering, type);
  IrValues value = {0};
  VEC_EACH (i, layout.leaves) {
    IrType leaf = layout.leaves.items[i];
    IrValue *at = leaf_address(lowerer, &layout, address, i);
    VEC_PUSH(lowerer->arena, &value,
             lower_runtime_value(lowerer, accessor(lowerer, "read", leaf), leaf, IR_VALUES(at)));
  }
  return value;
}

void lower_write_memory(Lowerer *lowerer, MonoType *type, IrValue *address, IrValues value) {
  IrCLayout layout = lower_c_layout(lowerer->lowering, type);
  VEC_EACH (i, value) {
    IrValue *at = leaf_address(lowerer, &layout, address, i);
    lower_runtime_call(lowerer, accessor(lowerer, "write", layout.leaves.items[i]),
                       IR_VALUES(at, value.items[i]));
  }
}
