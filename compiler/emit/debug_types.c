// debug_types.c: C types through which a debugger sees Withy's values.
//
// The leaves of one type lie in different orders in a variable, an element and an object, so there
// is a C type for each placement. It is a union of members that are padded to their places. A
// member whose name starts with `@` is a note for runtime/gdb/withy.py, which prints the values.
#include "emit/emitter.h"
#include "ir/mono.h"

enum { WHOLE = UINT32_MAX };

typedef VEC(uint32_t) Offsets; // by leaf

typedef struct {
  MonoType *type;
  uint32_t variant; // or WHOLE
  Offsets offsets;
  const char *c_type;
  bool is_defined;
} Placement;

typedef struct {
  Emitter *emitter;
  Arena *arena;
  Mono *mono;
  VEC(Placement *) pending; // what only a pointer leads to, and so may hold what is being defined
} Describer;

static void define(Describer *describer, Placement *placement);

static Placement *declare(Describer *describer, MonoType *type, uint32_t variant, Offsets offsets) {
  Emitter *emitter = describer->emitter;
  Offsets key = {0};
  VEC_PUSH(describer->arena, &key, type->id);
  VEC_PUSH(describer->arena, &key, variant);
  VEC_EACH (i, offsets) VEC_PUSH(describer->arena, &key, offsets.items[i]);
  size_t key_size = key.count * sizeof *key.items;
  Placement *placement = table_get(&emitter->debug_types, key.items, key_size);
  if (placement) return placement;
  const char *name = emit_shown_name(emitter, mono_name(describer->mono, type));
  placement = ARENA_NEW(describer->arena, Placement);
  *placement = (Placement){type, variant, offsets, name, false};
  table_put(describer->arena, &emitter->debug_types, key.items, key_size, placement);
  VEC_PUSH(describer->arena, &describer->pending, placement);
  if (mono_is(type, DECL_SCALAR)) {
    IrType leaf = mono_shape(describer->mono, type)->leaves.items[0];
    text_format(&emitter->declarations, "typedef %s %s;\n", emit_type(leaf), name);
    placement->is_defined = true;
  } else {
    placement->c_type = arena_format(describer->arena, "union %s", name);
    text_format(&emitter->declarations, "%s;\n", placement->c_type);
  }
  return placement;
}

static Offsets layout_offsets(const IrLayout *layout) {
  return (Offsets){layout->offsets, layout->leaves.count, 0};
}

// `offsets` start from 0. A reference to an object is a pointer, so that `node.id` works.
static const char *c_type_of(Describer *describer, MonoType *type, Offsets offsets,
                             bool must_be_complete) {
  if (mono_is(type, DECL_CLASS)) {
    Offsets fields = layout_offsets(mono_payload(describer->mono, type, 0)->layout);
    return arena_format(describer->arena, "%s *", declare(describer, type, 0, fields)->c_type);
  }
  Placement *placement = declare(describer, type, WHOLE, offsets);
  if (must_be_complete) define(describer, placement);
  return placement->c_type;
}

static void add_member(Describer *describer, Text *members, const char *name, const char *c_type,
                       uint32_t offset) {
  text_format(members, " struct __attribute__((packed)) { char %s[%u]; %s %s; };",
              emit_shown_name(describer->emitter, ""), offset, c_type,
              emit_shown_name(describer->emitter, name));
}

// A note takes no room. It is an empty array of pointers, to a type or to so many bytes.
static void note_type(Describer *describer, Text *members, const char *name, const char *c_type) {
  text_format(members, " %s *%s[0];", c_type, emit_shown_name(describer->emitter, name));
}

static void note_number(Describer *describer, Text *members, const char *name, uint32_t number) {
  text_format(members, " char (*%s[0])[%u];", emit_shown_name(describer->emitter, name), number);
}

static void add_field(Describer *describer, Text *members, const char *name, MonoType *type,
                      Offsets offsets) {
  uint32_t start = offsets.count ? UINT32_MAX : 0;
  VEC_EACH (i, offsets) start = offsets.items[i] < start ? offsets.items[i] : start;
  Offsets own = {0};
  VEC_EACH (i, offsets) VEC_PUSH(describer->arena, &own, offsets.items[i] - start);
  add_member(describer, members, name, c_type_of(describer, type, own, true), start);
}

static void add_fields(Describer *describer, Text *members, const Placement *placement) {
  MonoType *type = placement->type;
  uint32_t variant = placement->variant == WHOLE ? 0 : placement->variant;
  const uint32_t *starts = mono_payload(describer->mono, type, variant)->field_starts;
  MonoTypes fields = mono_fields(describer->mono, type, variant);
  note_number(describer, members, "@fields", fields.count);
  VEC_EACH (i, fields) {
    const char *name = type->decl ? type->decl->variants.items[variant].fields.items[i].name : NULL;
    Offsets offsets = {0};
    for (uint32_t leaf = starts[i]; leaf < starts[i + 1]; leaf++)
      VEC_PUSH(describer->arena, &offsets, placement->offsets.items[leaf]);
    // A field with too many leaves was given none.
    if (offsets.count != mono_shape(describer->mono, fields.items[i])->leaves.count) continue;
    add_field(describer, members, name ?: arena_format(describer->arena, "_%u", i), fields.items[i],
              offsets);
  }
}

// The payload of an immediate has no padding, and the script shifts it down to offset 0.
static Offsets variant_offsets(Describer *describer, const Placement *whole, uint32_t variant) {
  const Payload *payload = mono_payload(describer->mono, whole->type, variant);
  ShapeKind kind = mono_shape(describer->mono, whole->type)->kind;
  if (kind == SHAPE_BOXED && !mono_is_immediate(describer->mono, whole->type, variant))
    return layout_offsets(payload->layout);
  Offsets offsets = {0};
  uint32_t packed = 0;
  VEC_EACH (i, payload->leaves) {
    uint32_t leaf = kind == SHAPE_TAGGED ? payload->slots[i] : i;
    VEC_PUSH(describer->arena, &offsets, kind == SHAPE_BOXED ? packed : whole->offsets.items[leaf]);
    packed += ir_type_size(payload->leaves.items[i]);
  }
  return offsets;
}

static void add_variants(Describer *describer, Text *members, const Placement *placement) {
  MonoType *type = placement->type;
  const Shape *shape = mono_shape(describer->mono, type);
  note_number(describer, members, "@variants", mono_variant_count(type));
  if (shape->kind == SHAPE_BOXED)
    note_number(describer, members, "@first_kind", shape->variants.first_kind);
  if (shape->kind == SHAPE_NICHE) {
    note_number(describer, members, "@niche", shape->niche);
    note_number(describer, members, "@full_variant", shape->full_variant);
  }
  VEC_EACH (i, type->decl->variants) {
    Offsets offsets = variant_offsets(describer, placement, i);
    note_type(describer, members, type->decl->variants.items[i].name,
              declare(describer, type, i, offsets)->c_type);
  }
}

static void add_elements(Describer *describer, Text *members, MonoType *element) {
  const IrLayout *layout = mono_elements(describer->mono, element);
  note_number(describer, members, "@stride", ir_layout_size(layout));
  note_type(describer, members, "@element",
            c_type_of(describer, element, layout_offsets(layout), false));
}

static void add_leaves(Describer *describer, Text *members, const Placement *placement) {
  IrTypes leaves = mono_shape(describer->mono, placement->type)->leaves;
  VEC_EACH (i, leaves) {
    add_member(describer, members, arena_format(describer->arena, "@%u", i),
               emit_type(leaves.items[i]), placement->offsets.items[i]);
  }
}

static void define(Describer *describer, Placement *placement) {
  if (placement->is_defined) return;
  placement->is_defined = true;
  MonoType *type = placement->type;
  Text members = {.arena = describer->arena};
  bool is_record =
      mono_shape(describer->mono, type)->kind == SHAPE_RECORD && !mono_is(type, DECL_ENUM);
  if (placement->variant != WHOLE || is_record) {
    add_fields(describer, &members, placement);
  } else {
    add_leaves(describer, &members, placement);
    if (mono_is(type, DECL_ARRAY)) add_elements(describer, &members, type->arguments.items[0]);
    if (mono_variant_count(type) > 0) add_variants(describer, &members, placement);
  }
  text_format(&describer->emitter->declarations, "%s {%s };\n", placement->c_type,
              text_string(&members));
}

const char *emit_debug_type(Emitter *emitter, MonoType *type) {
  Describer describer = {emitter, emitter->arena, emitter->program->mono, {0}};
  Offsets offsets = {0};
  VEC_EACH (i, mono_shape(describer.mono, type)->leaves)
    VEC_PUSH(describer.arena, &offsets, i * EMIT_TWIN_STRIDE);
  const char *c_type = c_type_of(&describer, type, offsets, true);
  VEC_EACH (i, describer.pending) define(&describer, describer.pending.items[i]);
  return c_type;
}
