// layout.c: the sizes of leaves, and their places in heap objects.
#include "ir/ir.h"
#include "withy_runtime.h"

static const struct {
  const char *name;
  uint32_t size;
} TYPES[IR_TYPE_COUNT] = {
    [IR_BOOL] = {"bool", 1},       [IR_I8] = {"i8", 1},         [IR_I16] = {"i16", 2},
    [IR_I32] = {"i32", 4},         [IR_I64] = {"i64", 8},       [IR_I128] = {"i128", 16},
    [IR_U8] = {"u8", 1},           [IR_U16] = {"u16", 2},       [IR_U32] = {"u32", 4},
    [IR_U64] = {"u64", 8},         [IR_F32] = {"f32", 4},       [IR_F64] = {"f64", 8},
    [IR_CELL] = {"cell", 8},       [IR_BUFFER] = {"buffer", 8}, [IR_OBJECT] = {"object", 8},
    [IR_ADDRESS] = {"address", 8},
};

// References first, as the runtime requires; then by falling size, which needs no padding.
static const IrType STORAGE_ORDER[] = {IR_CELL, IR_BUFFER, IR_OBJECT, IR_I64, IR_U64,
                                       IR_F64,  IR_I32,    IR_U32,    IR_F32, IR_I16,
                                       IR_U16,  IR_I8,     IR_U8,     IR_BOOL};

uint32_t ir_type_size(IrType type) { return TYPES[type].size; }

const char *ir_type_name(IrType type) { return TYPES[type].name; }

__int128 ir_type_max(IrType type) {
  if (type == IR_BOOL) return 1;
  uint32_t value_bits = 8 * ir_type_size(type) - ir_is_signed(type);
  return (__int128)(((unsigned __int128)1 << value_bits) - 1);
}

__int128 ir_type_min(IrType type) { return ir_is_signed(type) ? -ir_type_max(type) - 1 : 0; }

IrLayout *ir_layout_new(IrProgram *program, IrLayoutForm form, const char *name) {
  IrLayout *layout = ARENA_NEW(program->arena, IrLayout);
  *layout = (IrLayout){.form = form, .kind = program->layouts.count, .name = name};
  VEC_PUSH(program->arena, &program->layouts, layout);
  return layout;
}

void ir_layout_place(IrProgram *program, IrLayout *layout, IrTypes leaves) {
  VEC_EACH (i, leaves) VEC_PUSH(program->arena, &layout->leaves, leaves.items[i]);
  layout->offsets = ARENA_ARRAY(program->arena, uint32_t, leaves.count);
  layout->end = layout->form == LAYOUT_BUFFER ? 0 : WY_HEADER_SIZE;
  for (size_t rank = 0; rank < sizeof STORAGE_ORDER / sizeof *STORAGE_ORDER; rank++) {
    VEC_EACH (i, leaves) {
      if (leaves.items[i] != STORAGE_ORDER[rank]) continue;
      layout->offsets[i] = layout->end;
      layout->end += ir_type_size(leaves.items[i]);
    }
  }
}

IrLayout *ir_buffer_layout(IrProgram *program, const char *name, IrTypes leaves) {
  IrLayout *layout = ir_layout_new(program, LAYOUT_BUFFER, name);
  ir_layout_place(program, layout, leaves);
  return layout;
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

uint32_t ir_layout_size(const IrLayout *layout) {
  if (layout->form != LAYOUT_BUFFER) {
    return layout->end < WY_MIN_OBJECT_SIZE ? WY_MIN_OBJECT_SIZE : round_up(layout->end, 8);
  }
  uint32_t alignment = 1;
  VEC_EACH (i, layout->leaves) {
    uint32_t size = ir_type_size(layout->leaves.items[i]);
    if (size > alignment) alignment = size;
  }
  return layout->end == 0 ? 1 : round_up(layout->end, alignment);
}

uint32_t ir_layout_count(const IrLayout *layout, IrType type) {
  uint32_t count = 0;
  VEC_EACH (i, layout->leaves) count += layout->leaves.items[i] == type;
  return count;
}

bool ir_layout_has_references(const IrLayout *layout) {
  VEC_EACH (i, layout->leaves) {
    if (ir_is_reference(layout->leaves.items[i])) return true;
  }
  return false;
}
