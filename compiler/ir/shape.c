// shape.c: decides which leaves represent each type.
#include "ir/mono.h"
#include "withy_runtime.h"

static const IrType SCALAR_LEAVES[] = {
    [SCALAR_I8] = IR_I8,   [SCALAR_I16] = IR_I16, [SCALAR_I32] = IR_I32,   [SCALAR_I64] = IR_I64,
    [SCALAR_U8] = IR_U8,   [SCALAR_U16] = IR_U16, [SCALAR_U32] = IR_U32,   [SCALAR_U64] = IR_U64,
    [SCALAR_F32] = IR_F32, [SCALAR_F64] = IR_F64, [SCALAR_BOOL] = IR_BOOL, [SCALAR_CHAR] = IR_U32,
};

static bool is_wrapper(const Mono *mono, const MonoType *type) {
  return mono_is_prelude(mono, type, "Option") || mono_is_prelude(mono, type, "Result");
}

// Whether `type` holds `sought` with no buffer, class or function between. `Option` and `Result`
// stay unboxed where another enum on the cycle is a cell anyway.
static bool holds(Mono *mono, MonoType *type, const MonoType *sought, Table *seen) {
  for (uint32_t variant = 0; variant < mono_variant_count(type); variant++) {
    MonoTypes fields = mono_fields(mono, type, variant);
    VEC_EACH (i, fields) {
      MonoType *field = fields.items[i];
      if (field == sought) return true;
      if (mono_is(field, DECL_CLASS) || table_get_pointer(seen, field)) continue;
      if (mono_is(field, DECL_ENUM) && is_wrapper(mono, sought) && !is_wrapper(mono, field))
        continue;
      table_put_pointer(mono->ir->arena, seen, field, field);
      if (holds(mono, field, sought, seen)) return true;
    }
  }
  return false;
}

static bool is_recursive(Mono *mono, MonoType *type) {
  Table seen = {0};
  return holds(mono, type, type, &seen);
}

// A payload that is too large is given no leaves, and lowering then stops with an error.
static void fill_payload(Mono *mono, MonoType *type, uint32_t variant, Payload *payload) {
  Arena *arena = mono->ir->arena;
  MonoTypes fields = mono_fields(mono, type, variant);
  uint32_t *starts = ARENA_ARRAY(arena, uint32_t, fields.count + 1);
  VEC_EACH (i, fields) {
    IrTypes leaves = mono_shape(mono, fields.items[i])->leaves;
    if (payload->leaves.count + leaves.count > MONO_LEAF_LIMIT) {
      if (!mono->too_large) mono->too_large = type;
      leaves.count = 0;
    }
    VEC_EACH (leaf, leaves) VEC_PUSH(arena, &payload->leaves, leaves.items[leaf]);
    starts[i + 1] = payload->leaves.count;
  }
  payload->field_starts = starts;
}

static uint32_t find_niche(Mono *mono, MonoType *type, uint32_t variant, const Payload *payload) {
  MonoTypes fields = mono_fields(mono, type, variant);
  VEC_EACH (i, fields) {
    const Shape *field = mono_shape(mono, fields.items[i]);
    bool has_leaves = payload->field_starts[i] < payload->field_starts[i + 1];
    if (has_leaves && field->kind != SHAPE_NICHE && field->niche != SHAPE_NO_NICHE) {
      return payload->field_starts[i] + field->niche;
    }
  }
  return SHAPE_NO_NICHE;
}

static void shape_record(Mono *mono, MonoType *type, Shape *shape) {
  shape->kind = SHAPE_RECORD;
  fill_payload(mono, type, 0, shape->payloads);
  shape->leaves = shape->payloads->leaves;
  shape->niche = find_niche(mono, type, 0, shape->payloads);
}

static bool shape_niche(Mono *mono, MonoType *type, Shape *shape) {
  if (mono_variant_count(type) != 2) return false;
  uint32_t full = shape->payloads[0].leaves.count ? 0 : 1;
  if (shape->payloads[1 - full].leaves.count) return false;
  shape->niche = find_niche(mono, type, full, &shape->payloads[full]);
  if (shape->niche == SHAPE_NO_NICHE) return false;
  shape->kind = SHAPE_NICHE;
  shape->full_variant = full;
  shape->leaves = shape->payloads[full].leaves;
  return true;
}

// Variants share a slot only at one type, so the collector never needs to read the tag.
static void shape_tagged(Mono *mono, MonoType *type, Shape *shape) {
  Arena *arena = mono->ir->arena;
  uint32_t variant_count = mono_variant_count(type);
  shape->kind = SHAPE_TAGGED;
  VEC_PUSH(arena, &shape->leaves, variant_count <= UINT8_MAX ? IR_U8 : IR_U32);
  for (uint32_t variant = 0; variant < variant_count; variant++) {
    Payload *payload = &shape->payloads[variant];
    uint32_t last_used[IR_TYPE_COUNT] = {0};
    payload->slots = ARENA_ARRAY(arena, uint32_t, payload->leaves.count);
    VEC_EACH (i, payload->leaves) {
      IrType leaf = payload->leaves.items[i];
      uint32_t slot = last_used[leaf] + 1;
      while (slot < shape->leaves.count && shape->leaves.items[slot] != leaf) slot++;
      if (slot == shape->leaves.count) VEC_PUSH(arena, &shape->leaves, leaf);
      payload->slots[i] = last_used[leaf] = slot;
    }
  }
}

bool mono_is_immediate(Mono *mono, MonoType *type, uint32_t variant) {
  MonoTypes fields = mono_fields(mono, type, variant);
  uint32_t bytes = 0;
  VEC_EACH (i, fields) {
    if (!mono_is(fields.items[i], DECL_SCALAR)) return false;
    bytes += ir_type_size(SCALAR_LEAVES[fields.items[i]->decl->scalar]);
  }
  return variant < WY_IMMEDIATE_LIMIT && bytes <= WY_PACKED_BYTES;
}

// The payloads are filled on first use, since they may hold the types that are being shaped now.
static void shape_boxed(Mono *mono, MonoType *type, Shape *shape) {
  IrVariants *variants = &shape->variants;
  shape->kind = SHAPE_BOXED;
  VEC_PUSH(mono->ir->arena, &shape->leaves, IR_CELL);
  variants->first_kind = mono->ir->layouts.count;
  VEC_EACH (i, type->decl->variants) {
    const char *name = arena_format(mono->ir->arena, "%s.%s", mono_name(mono, type),
                                    type->decl->variants.items[i].name);
    shape->payloads[i].layout = ir_layout_new(mono->ir, LAYOUT_CELL, name);
    if (mono_is_immediate(mono, type, i)) {
      variants->immediate_count++;
      variants->some_immediate = i;
    } else {
      variants->cell_count++;
      variants->some_cell = i;
    }
  }
}

static void shape_enum(Mono *mono, MonoType *type, Shape *shape) {
  uint32_t variant_count = mono_variant_count(type);
  if (is_recursive(mono, type)) {
    shape_boxed(mono, type, shape);
  } else if (variant_count == 1) {
    shape_record(mono, type, shape);
  } else {
    for (uint32_t i = 0; i < variant_count; i++) fill_payload(mono, type, i, &shape->payloads[i]);
    if (!shape_niche(mono, type, shape)) shape_tagged(mono, type, shape);
  }
}

static void shape_named(Mono *mono, MonoType *type, Shape *shape) {
  Arena *arena = mono->ir->arena;
  switch (type->decl->kind) {
  case DECL_SCALAR: VEC_PUSH(arena, &shape->leaves, SCALAR_LEAVES[type->decl->scalar]); return;
  case DECL_TRAIT:
    VEC_PUSH(arena, &shape->leaves, mono_is_actor(type) ? IR_OBJECT : IR_CELL);
    if (mono_is_actor(type)) shape->niche = 0;
    return;
  case DECL_STRUCT: shape_record(mono, type, shape); return;
  case DECL_ENUM: shape_enum(mono, type, shape); return;
  case DECL_ARRAY:
    VEC_PUSH(arena, &shape->leaves, IR_BUFFER);
    VEC_PUSH(arena, &shape->leaves, IR_I64);
    VEC_PUSH(arena, &shape->leaves, IR_I64);
    shape->niche = ARRAY_BUFFER;
    return;
  case DECL_CLASS:
    VEC_PUSH(arena, &shape->leaves, IR_OBJECT);
    shape->kind = SHAPE_CLASS;
    shape->niche = 0;
    shape->payloads->layout = ir_layout_new(mono->ir, LAYOUT_OBJECT, mono_name(mono, type));
    return;
  }
}

const Shape *mono_shape(Mono *mono, MonoType *type) {
  if (type->shape) return type->shape;
  Arena *arena = mono->ir->arena;
  Shape *shape = ARENA_NEW(arena, Shape);
  shape->niche = SHAPE_NO_NICHE;
  shape->payloads = ARENA_ARRAY(arena, Payload, mono_variant_count(type));
  if (type->kind == TYPE_TUPLE) shape_record(mono, type, shape);
  if (type->kind == TYPE_FUNCTION) VEC_PUSH(arena, &shape->leaves, IR_CELL);
  if (type->kind == TYPE_NAMED) shape_named(mono, type, shape);
  type->shape = shape;
  return shape;
}

static void name_class_fields(Mono *mono, const MonoType *type, const Payload *payload) {
  IrProgram *ir = mono->ir;
  IrClassField **leaf_fields = ARENA_ARRAY(ir->arena, IrClassField *, payload->leaves.count);
  VEC_EACH (i, type->decl->variants.items[0].fields) {
    IrClassField *field = ARENA_NEW(ir->arena, IrClassField);
    field->bit = (uint64_t)1 << (ir->class_field_count++ % 64);
    for (uint32_t leaf = payload->field_starts[i]; leaf < payload->field_starts[i + 1]; leaf++) {
      leaf_fields[leaf] = field;
    }
  }
  payload->layout->leaf_fields = leaf_fields;
}

static void name_leaves(Arena *arena, const Variant *variant, const Payload *payload) {
  const char **names = ARENA_ARRAY(arena, const char *, payload->leaves.count);
  VEC_EACH (i, variant->fields) {
    const Field *field = &variant->fields.items[i];
    for (uint32_t leaf = payload->field_starts[i]; leaf < payload->field_starts[i + 1]; leaf++) {
      names[leaf] = field->is_private ? NULL : field->name;
    }
  }
  payload->layout->leaf_names = names;
}

const Payload *mono_payload(Mono *mono, MonoType *type, uint32_t variant) {
  Payload *payload = &mono_shape(mono, type)->payloads[variant];
  if (payload->field_starts) return payload;
  fill_payload(mono, type, variant, payload);
  ir_layout_place(mono->ir, payload->layout, payload->leaves);
  name_leaves(mono->ir->arena, &type->decl->variants.items[variant], payload);
  if (mono_is(type, DECL_CLASS)) name_class_fields(mono, type, payload);
  return payload;
}

IrLayout *mono_elements(Mono *mono, MonoType *element) {
  if (element == mono_scalar(mono, SCALAR_U8)) return mono->ir->layouts.items[WY_BYTES_KIND];
  if (element->elements) return element->elements;
  const char *name = arena_format(mono->ir->arena, "Array[%s]", mono_name(mono, element));
  return element->elements = ir_buffer_layout(mono->ir, name, mono_shape(mono, element)->leaves);
}
