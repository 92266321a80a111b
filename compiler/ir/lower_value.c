// lower_value.c: builds values and takes them apart, by their shapes.
#include "check/types.h"
#include "ir/lowerer.h"
#include "withy_runtime.h"
#include <string.h>

static IrValues array_leaves(Lowerer *lowerer, IrValue *buffer, IrValue *offset, IrValue *length) {
  return ir_values_copy(lowerer->arena, IR_VALUES(buffer, offset, length));
}

static IrValues whole_buffer(Lowerer *lowerer, IrValue *buffer, int64_t length) {
  return array_leaves(lowerer, buffer, lower_int(lowerer, WY_BUFFER_DATA),
                      lower_int(lowerer, length));
}

IrValues lower_string(Lowerer *lowerer, const char *bytes, size_t length) {
  return whole_buffer(lowerer, ir_bytes(lowerer->ir, bytes, length), (int64_t)length);
}

IrValue *lower_tag(Lowerer *lowerer, MonoType *type, IrValues value) {
  const Shape *shape = mono_shape(lowerer->mono, type);
  IrBuilder *builder = &lowerer->builder;
  switch (shape->kind) {
  case SHAPE_SIMPLE:
  case SHAPE_RECORD:
  case SHAPE_CLASS: return ir_integer(lowerer->ir, IR_U32, 0);
  case SHAPE_TAGGED: return value.items[0];
  case SHAPE_NICHE: {
    IrValue *niche = value.items[shape->niche];
    IrValue *is_empty =
        ir_build_binary(builder, IR_EQUAL, niche, ir_zero(lowerer->ir, niche->type));
    return shape->full_variant == 0 ? is_empty : ir_build_not(builder, is_empty);
  }
  case SHAPE_BOXED: {
    IrValue *tag = ir_build_value(builder, IR_TAG, IR_U32, value);
    tag->definer->variants = &shape->variants;
    return tag;
  }
  }
  UNREACHABLE("corrupt shape kind");
}

IrBlock **lower_switch_on_variant(Lowerer *lowerer, MonoType *type, IrValues value) {
  uint32_t count = mono_variant_count(type);
  __int128 *cases = ARENA_ARRAY(lowerer->arena, __int128, count);
  for (uint32_t i = 0; i < count; i++) cases[i] = i;
  return ir_build_switch(&lowerer->builder, lower_tag(lowerer, type, value), cases, count - 1);
}

static IrType bits_type(IrType leaf) {
  uint32_t size = ir_type_size(leaf);
  return size == 1 ? IR_U8 : size == 2 ? IR_U16 : IR_U32;
}

static IrValue *same_bits(IrBuilder *builder, IrType type, IrValue *value) {
  bool is_numeric = ir_is_integer(type) || type == IR_BOOL;
  if (is_numeric && (ir_is_integer(value->type) || value->type == IR_BOOL))
    return ir_build_convert(builder, type, value);
  return ir_build_value(builder, IR_REINTERPRET, type, IR_VALUES(value));
}

static IrValue *pack_immediate(IrBuilder *builder, uint32_t variant, IrValues payload) {
  IrProgram *program = builder->program;
  if (payload.count == 0) return ir_integer(program, IR_CELL, variant);
  IrValue *word = ir_integer(program, IR_U64, WY_PACKED_MARK | variant);
  uint32_t shift = WY_PACKED_SHIFT;
  VEC_EACH (i, payload) {
    IrType type = bits_type(payload.items[i]->type);
    IrValue *bits = ir_build_convert(builder, IR_U64, same_bits(builder, type, payload.items[i]));
    bits = ir_build_binary(builder, IR_SHIFT_LEFT, bits, ir_integer(program, IR_U64, shift));
    word = ir_build_binary(builder, IR_OR, word, bits);
    shift += 8 * ir_type_size(type);
  }
  return same_bits(builder, IR_CELL, word);
}

static IrValues unpack_immediate(IrBuilder *builder, IrTypes leaves, IrValue *cell) {
  IrValues payload = {0};
  uint32_t shift = WY_PACKED_SHIFT;
  VEC_EACH (i, leaves) {
    IrType type = bits_type(leaves.items[i]);
    IrValue *bits = ir_build_binary(builder, IR_SHIFT_RIGHT, same_bits(builder, IR_U64, cell),
                                    ir_integer(builder->program, IR_U64, shift));
    VEC_PUSH(builder->program->arena, &payload,
             same_bits(builder, leaves.items[i], ir_build_convert(builder, type, bits)));
    shift += 8 * ir_type_size(type);
  }
  return payload;
}

IrValues lower_pack(Lowerer *lowerer, MonoType *type, uint32_t variant, IrValues payload) {
  const Shape *shape = mono_shape(lowerer->mono, type);
  const Payload *declared = mono_payload(lowerer->mono, type, variant);
  if (lowerer->mono->too_large) return lower_zeros(lowerer, type);
  switch (shape->kind) {
  case SHAPE_SIMPLE:
  case SHAPE_RECORD: return payload;
  case SHAPE_NICHE: return variant == shape->full_variant ? payload : lower_zeros(lowerer, type);
  case SHAPE_TAGGED: {
    IrValues leaves = lower_zeros(lowerer, type);
    leaves.items[0] = ir_integer(lowerer->ir, shape->leaves.items[0], variant);
    VEC_EACH (i, payload) leaves.items[declared->slots[i]] = payload.items[i];
    return leaves;
  }
  case SHAPE_BOXED:
  case SHAPE_CLASS:
    if (shape->kind == SHAPE_BOXED && mono_is_immediate(lowerer->mono, type, variant)) {
      return lower_one(lowerer, pack_immediate(&lowerer->builder, variant, payload));
    }
    return lower_one(lowerer, ir_build_new(&lowerer->builder, declared->layout, payload));
  }
  UNREACHABLE("corrupt shape kind");
}

IrValues lower_unpack(Lowerer *lowerer, MonoType *type, uint32_t variant, IrValues value) {
  const Shape *shape = mono_shape(lowerer->mono, type);
  const Payload *payload = mono_payload(lowerer->mono, type, variant);
  IrValues leaves = {0};
  switch (shape->kind) {
  case SHAPE_SIMPLE:
  case SHAPE_RECORD: return value;
  case SHAPE_NICHE: return variant == shape->full_variant ? value : leaves;
  case SHAPE_TAGGED:
    VEC_EACH (i, payload->leaves) VEC_PUSH(lowerer->arena, &leaves, value.items[payload->slots[i]]);
    return leaves;
  case SHAPE_BOXED:
    if (mono_is_immediate(lowerer->mono, type, variant)) {
      return unpack_immediate(&lowerer->builder, payload->leaves, value.items[0]);
    }
    ir_build_on(&lowerer->builder, IR_MATCHED, payload->layout, 0, value);
    return ir_build_reads(&lowerer->builder, IR_LOAD, payload->layout, value, 0,
                          payload->leaves.count);
  case SHAPE_CLASS:
    VEC_EACH (field, type->decl->variants.items[0].fields) {
      ir_values_append(lowerer->arena, &leaves, lower_field(lowerer, type, value, field));
    }
    return leaves;
  }
  UNREACHABLE("corrupt shape kind");
}

IrValues lower_payload_field(const Payload *payload, IrValues leaves, uint32_t field) {
  uint32_t start = payload->field_starts[field];
  return ir_values_slice(leaves, start, payload->field_starts[field + 1] - start);
}

void lower_check_unlent(Lowerer *lowerer, MonoType *type, IrValue *object, uint32_t field) {
  const Payload *payload = mono_payload(lowerer->mono, type, 0);
  uint32_t leaf = payload->field_starts[field];
  if (leaf == payload->field_starts[field + 1]) return;
  ir_build_on(&lowerer->builder, IR_CHECK_UNLENT, payload->layout, leaf,
              IR_VALUES(object, lower_blame(lowerer)));
}

IrValues lower_field(Lowerer *lowerer, MonoType *type, IrValues value, uint32_t field) {
  const Payload *payload = mono_payload(lowerer->mono, type, 0);
  if (!mono_is(type, DECL_CLASS)) return lower_payload_field(payload, value, field);
  lower_check_unlent(lowerer, type, value.items[0], field);
  uint32_t start = payload->field_starts[field];
  return ir_build_reads(&lowerer->builder, IR_LOAD, payload->layout, value, start,
                        payload->field_starts[field + 1] - start);
}

static bool is_plain_data(IrValues leaves) {
  VEC_EACH (i, leaves) {
    if (leaves.items[i]->kind != VALUE_BITS || ir_is_reference(leaves.items[i]->type)) return false;
  }
  return true;
}

// Our one target is little-endian, like every machine that the compiler runs on.
static IrValue *static_buffer(Lowerer *lowerer, const IrLayout *elements, IrValues leaves,
                              uint32_t length) {
  size_t stride = ir_layout_size(elements);
  char *bytes = arena_alloc(lowerer->arena, stride * length);
  uint32_t per_element = elements->leaves.count;
  VEC_EACH (i, leaves) {
    const IrValue *leaf = leaves.items[i];
    char *at = bytes + i / per_element * stride + elements->offsets[i % per_element];
    float narrow = leaf->type == IR_F32 ? (float)leaf->real : 0;
    const void *bits = leaf->type == IR_F32 ? (const void *)&narrow : (const void *)&leaf->integer;
    memcpy(at, bits, ir_type_size(leaf->type));
  }
  return ir_bytes(lowerer->ir, bytes, stride * length);
}

IrValues lower_array(Lowerer *lowerer, MonoType *element, IrValues leaves, uint32_t length) {
  IrBuilder *builder = &lowerer->builder;
  IrLayout *elements = mono_elements(lowerer->mono, element);
  if (length == 0 || is_plain_data(leaves)) {
    return whole_buffer(lowerer, static_buffer(lowerer, elements, leaves, length), length);
  }
  IrValues size =
      IR_VALUES(lower_int(lowerer, length), lower_bool(lowerer, false), lower_blame(lowerer));
  IrInstruction *made = ir_build_on(builder, IR_BUFFER_NEW, elements, 0, size);
  IrValues array = whole_buffer(lowerer, ir_add_result(lowerer->ir, made, IR_BUFFER), length);
  IrValue *address = ir_build_value(builder, IR_WRITABLE, IR_ADDRESS, made->results);
  uint32_t per_element = leaves.count / length;
  VEC_EACH (i, leaves) {
    IrValue *index = lower_int(lowerer, i / per_element);
    ir_build_store(builder, elements, IR_VALUES(address, array.items[ARRAY_OFFSET], index),
                   i % per_element, leaves.items[i]);
  }
  return array;
}

IrValues lower_element(Lowerer *lowerer, MonoType *element, IrValues array, IrValue *index) {
  IrLayout *elements = mono_elements(lowerer->mono, element);
  IrValues slot = IR_VALUES(array.items[ARRAY_BUFFER], array.items[ARRAY_OFFSET], index);
  return ir_build_reads(&lowerer->builder, IR_LOAD, elements, slot, 0, elements->leaves.count);
}

bool lower_check_index(Lowerer *lowerer, IrValue *index, IrValue *length) {
  if (lower_is_proved(lowerer, CHECK_INDEX)) return false;
  ir_build(&lowerer->builder, IR_CHECK_INDEX, IR_VALUES(index, length, lower_blame(lowerer)));
  return true;
}

IrValues lower_checked_element(Lowerer *lowerer, MonoType *element, IrValues array,
                               IrValue *index) {
  bool is_checked = lower_check_index(lowerer, index, array.items[ARRAY_LENGTH]);
  IrValues leaves = lower_element(lowerer, element, array, index);
  VEC_EACH (i, leaves) leaves.items[i]->definer->is_checked = is_checked;
  return leaves;
}

void lower_check_slice(Lowerer *lowerer, IrValue *low, IrValue *high, IrValue *length) {
  if (lower_is_proved(lowerer, CHECK_INDEX)) return;
  ir_build(&lowerer->builder, IR_CHECK_SLICE, IR_VALUES(low, high, length, lower_blame(lowerer)));
}

IrValue *lower_element_offset(Lowerer *lowerer, const IrLayout *elements, IrValue *offset,
                              IrValue *index) {
  IrValue *stride = lower_int(lowerer, ir_layout_size(elements));
  IrValue *distance = ir_build_binary(&lowerer->builder, IR_MULTIPLY, index, stride);
  return ir_build_binary(&lowerer->builder, IR_ADD, offset, distance);
}

static IrValues relocated(Lowerer *lowerer, IrInstruction *instruction, IrValue *length) {
  IrValue *buffer = ir_add_result(lowerer->ir, instruction, IR_BUFFER);
  return array_leaves(lowerer, buffer, ir_add_result(lowerer->ir, instruction, IR_I64), length);
}

IrValues lower_view(Lowerer *lowerer, IrLayout *elements, IrValues array, IrValue *is_window) {
  IrInstruction *view = ir_build_on(&lowerer->builder, IR_VIEW, elements, 0, array);
  VEC_PUSH(lowerer->arena, &view->operands, is_window);
  return relocated(lowerer, view, array.items[ARRAY_LENGTH]);
}

IrValues lower_slice(Lowerer *lowerer, MonoType *element, IrValues array, IrValue *low,
                     IrValue *high) {
  IrLayout *elements = mono_elements(lowerer->mono, element);
  IrValue *buffer = array.items[ARRAY_BUFFER];
  IrValue *offset = array.items[ARRAY_OFFSET];
  IrValue *is_window = lower_bool(lowerer, false);
  IrValue *length = ir_build_binary(&lowerer->builder, IR_SUBTRACT, high, low);
  offset = lower_element_offset(lowerer, elements, offset, low);
  IrValues slice = lower_view(lowerer, elements, IR_VALUES(buffer, offset, length), is_window);
  slice.items[ARRAY_BUFFER]->definer->is_slice = true;
  return slice;
}

IrValue *lower_unshare(Lowerer *lowerer, IrLayout *elements, IrValue **array) {
  IrInstruction *unique =
      ir_build_on(&lowerer->builder, IR_UNIQUE, elements, 0, (IrValues){array, ARRAY_LEAVES, 0});
  array[ARRAY_BUFFER] = ir_add_result(lowerer->ir, unique, IR_BUFFER);
  array[ARRAY_OFFSET] = ir_add_result(lowerer->ir, unique, IR_I64);
  return ir_build_value(&lowerer->builder, IR_WRITABLE, IR_ADDRESS, IR_VALUES(array[ARRAY_BUFFER]));
}

bool lower_is_slotted(Lowerer *lowerer, const MonoType *type) {
  return type->kind == TYPE_NAMED &&
         types_names_trait(type->decl, mono_prelude_decl(lowerer->mono, "Slotted"));
}

const Function *lower_slot_method(Lowerer *lowerer, SlotMethod method) {
  return mono_prelude_decl(lowerer->mono, "Slotted")->methods.items[method];
}

IrValue *lower_search_slot(Lowerer *lowerer, MonoTypes trait_arguments, IrValues slotted,
                           IrValues key, bool may_be_missing) {
  IrValues arguments = ir_values_copy(lowerer->arena, slotted);
  ir_values_append(lowerer->arena, &arguments, key);
  const Function *search = lower_slot_method(lowerer, may_be_missing ? SLOT_FIND : SLOT_OF);
  return lower_invoke(lowerer, search, trait_arguments, arguments).items[0];
}

uint32_t lower_stored_field(const MonoType *slotted) {
  const Variant *declared = &slotted->decl->variants.items[0];
  VEC_EACH (i, declared->fields) {
    if (strcmp(declared->fields.items[i].name, "stored") == 0) return i;
  }
  UNREACHABLE("a slotted type keeps its elements in `stored`");
}
