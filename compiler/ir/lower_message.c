#include "ir/lower_message.h"
#include "withy_runtime.h"

typedef struct {
  Mono *mono;
  Text text, key;
  VEC(uint8_t) traces; // by leaf
} Describer;

static void add_text(Describer *describer, const char *text) {
  text_add(&describer->text, text);
  if (!describer->mono->ignores_trace_kinds) text_add(&describer->key, text);
}

static bool has_iso(const Capabilities *capabilities) {
  if (!capabilities) return false;
  VEC_EACH (i, capabilities->arguments) {
    if (has_iso(capabilities->arguments.items[i])) return true;
  }
  return capabilities->is_iso;
}

static const Capabilities *part_of(const Capabilities *whole, uint32_t position) {
  if (!whole || whole->is_iso) return whole;
  return position < whole->arguments.count ? whole->arguments.items[position] : NULL;
}

static bool has_references(Mono *mono, MonoType *type) {
  IrTypes leaves = mono_shape(mono, type)->leaves;
  VEC_EACH (i, leaves) {
    if (ir_is_reference(leaves.items[i])) return true;
  }
  return false;
}

static bool is_opaque(const Mono *mono, const MonoType *type) {
  return mono_is_actor(type) || mono_is_prelude(mono, type, "Promise") ||
         mono_is_prelude(mono, type, "Resolver");
}

static void describe(Describer *describer, MonoType *type, const Capabilities *capabilities,
                     bool shows_kind);

static void describe_parts(Describer *describer, MonoType *type, const Capabilities *capabilities,
                           bool show_kinds) {
  bool is_named = type->kind == TYPE_NAMED;
  if (is_named) add_text(describer, type->decl->name);
  if (is_named && type->arguments.count == 0) return;
  add_text(describer, is_named ? "[" : type->kind == TYPE_FUNCTION ? "pure fn(" : "(");
  VEC_EACH (i, type->arguments) {
    add_text(describer, i ? ", " : "");
    describe(describer, type->arguments.items[i], part_of(capabilities, i), show_kinds);
  }
  add_text(describer, is_named ? "]" : ")");
}

// Plain bits cross in the same way whatever is written, so they show no kind.
static void describe(Describer *describer, MonoType *type, const Capabilities *capabilities,
                     bool shows_kind) {
  bool has_kind =
      shows_kind && has_references(describer->mono, type) && !is_opaque(describer->mono, type);
  bool is_mixed = type->kind == TYPE_TUPLE || (has_iso(capabilities) && !capabilities->is_iso);
  if (has_kind && !is_mixed) add_text(describer, has_iso(capabilities) ? "iso " : "val ");
  describe_parts(describer, type, capabilities, has_kind && is_mixed);
}

// The variants of an enum share their leaves, so one `iso` position has all of it copied.
static void add_traces(Describer *describer, MonoType *type, const Capabilities *capabilities) {
  Arena *arena = describer->text.arena;
  if (type->kind == TYPE_TUPLE) {
    VEC_EACH (i, type->arguments)
      add_traces(describer, type->arguments.items[i], part_of(capabilities, i));
    return;
  }
  uint8_t trace = is_opaque(describer->mono, type) ? WY_TRACE_OPAQUE
                  : has_iso(capabilities)          ? WY_TRACE_MUTABLE
                                                   : WY_TRACE_IMMUTABLE;
  VEC_EACH (i, mono_shape(describer->mono, type)->leaves)
    VEC_PUSH(arena, &describer->traces, trace);
}

static void place_references(Arena *arena, MessageShape *shape, const uint8_t *leaf_traces) {
  const IrLayout *layout = shape->layout;
  shape->traces = ARENA_ARRAY(arena, uint8_t, layout->leaves.count);
  VEC_EACH (i, layout->leaves) {
    if (!ir_is_reference(layout->leaves.items[i])) continue;
    shape->traces[(layout->offsets[i] - WY_HEADER_SIZE) / sizeof(wy_ref)] = leaf_traces[i];
    shape->reference_count++;
  }
}

MessageShape lower_message_shape(Lowering *lowering, const char *name, MonoTypes types,
                                 Capabilities *const *capabilities) {
  Arena *arena = lowering->arena;
  Describer describer = {&lowering->mono, {.arena = arena}, {.arena = arena}, {0}};
  MessageShape shape = {.layout = ARENA_NEW(arena, IrLayout)};
  IrTypes leaves = {0};
  text_format(&describer.text, "%s(", name);
  text_add(&describer.key, name);
  VEC_EACH (i, types) {
    MonoType *type = types.items[i];
    add_text(&describer, i ? ", " : "");
    text_format(&describer.key, " %u ", type->id);
    describe(&describer, type, capabilities[i], true);
    add_traces(&describer, type, capabilities[i]);
    VEC_PUSH(arena, &shape.types, type);
    IrTypes more = mono_shape(&lowering->mono, type)->leaves;
    VEC_EACH (leaf, more) VEC_PUSH(arena, &leaves, more.items[leaf]);
  }
  text_add(&describer.text, ")");
  shape.text = text_string(&describer.text);
  shape.key = text_string(&describer.key);
  *shape.layout = (IrLayout){.form = LAYOUT_CELL, .name = "message"};
  ir_layout_place(lowering->ir, shape.layout, leaves);
  if (describer.traces.items) place_references(arena, &shape, describer.traces.items);
  return shape;
}

IrInstruction *lower_runtime_call(Lowerer *lowerer, const char *name, IrValues operands) {
  IrInstruction *call = ir_build(&lowerer->builder, IR_RUNTIME, operands);
  call->text = name;
  return call;
}

IrValue *lower_runtime_value(Lowerer *lowerer, const char *name, IrType type, IrValues operands) {
  return ir_add_result(lowerer->ir, lower_runtime_call(lowerer, name, operands), type);
}

static IrValue *leaf_address(Lowerer *lowerer, const MessageShape *shape, IrValue *payload,
                             uint32_t leaf) {
  return ir_add_result(
      lowerer->ir,
      ir_build_on(&lowerer->builder, IR_FIELD_HOLE, shape->layout, leaf, IR_VALUES(payload)),
      IR_ADDRESS);
}

IrValue *lower_write_message(Lowerer *lowerer, const MessageShape *shape, IrValues leaves) {
  IrValue *size = ir_integer(lowerer->ir, IR_U32, ir_layout_size(shape->layout));
  IrValue *reference_count = ir_integer(lowerer->ir, IR_U32, shape->reference_count);
  IrValue *payload =
      lower_runtime_value(lowerer, "wy_message_new", IR_ADDRESS, IR_VALUES(size, reference_count));
  VEC_EACH (i, leaves) {
    IrValue *address = leaf_address(lowerer, shape, payload, i);
    ir_build(&lowerer->builder, IR_FILL, IR_VALUES(address, leaves.items[i]));
  }
  return payload;
}

IrValues lower_read_message(Lowerer *lowerer, const MessageShape *shape, IrValue *payload) {
  IrValues leaves = {0};
  VEC_EACH (i, shape->layout->leaves) {
    IrValue *address = leaf_address(lowerer, shape, payload, i);
    IrValue *leaf = ir_build_value(&lowerer->builder, IR_READ_HOLE, shape->layout->leaves.items[i],
                                   IR_VALUES(address));
    VEC_PUSH(lowerer->arena, &leaves, leaf);
  }
  return leaves;
}

static MessageShape promise_shape(Lowerer *lowerer, MonoType *type) {
  return lower_message_shape(lowerer->lowering, "value", MONO_TYPES(type),
                             (Capabilities *[]){NULL});
}

IrValue *lower_keep_promise(Lowerer *lowerer, MonoType *type, IrValue *resolver, IrValues value) {
  MessageShape shape = promise_shape(lowerer, type);
  IrValue *payload = lower_write_message(lowerer, &shape, value);
  return lower_runtime_value(lowerer, "wy_promise_keep", IR_BOOL, IR_VALUES(resolver, payload));
}

IrValues lower_read_promise(Lowerer *lowerer, MonoType *type, IrValue *promise) {
  MessageShape shape = promise_shape(lowerer, type);
  return lower_read_message(
      lowerer, &shape,
      lower_runtime_value(lowerer, "wy_promise_read", IR_ADDRESS, IR_VALUES(promise)));
}

static IrValues convert_variant(Lowerer *lowerer, MonoType *from, MonoType *to, uint32_t variant,
                                IrValues value) {
  MonoTypes before = mono_fields(lowerer->mono, from, variant);
  MonoTypes after = mono_fields(lowerer->mono, to, variant);
  const Payload *payload = mono_payload(lowerer->mono, from, variant);
  IrValues leaves = lower_unpack(lowerer, from, variant, value);
  IrValues converted = {0};
  VEC_EACH (i, before) {
    ir_values_append(lowerer->arena, &converted,
                     lower_as_tags(lowerer, before.items[i], after.items[i],
                                   lower_payload_field(payload, leaves, i)));
  }
  return lower_pack(lowerer, to, variant, converted);
}

static IrFunction *tag_converter(Lowering *lowering, MonoType *from, MonoType *to) {
  Key key = lower_key(lowering, from, MONO_TYPES(to));
  IrFunction *function = table_get(&lowering->tag_converters, key.bytes, key.size);
  if (function) return function;
  function = ir_function_new(lowering->ir, "as_tags", NULL);
  table_put(lowering->arena, &lowering->tag_converters, key.bytes, key.size, function);
  lower_declare(lowering, function, (Signature){{&(SignatureParameter){from, false}, 1, 0}, to});
  Lowerer lowerer = lower_begin(lowering, function, MONO_NO_TYPES);
  IrValues value = ir_values_slice(*ir_parameters(function), 0, lower_leaf_count(&lowerer, from));
  IrBlock **blocks = lower_switch_on_variant(&lowerer, from, value);
  for (uint32_t i = 0; i < mono_variant_count(from); i++) {
    lowerer.builder.block = blocks[i];
    ir_build(&lowerer.builder, IR_RETURN, convert_variant(&lowerer, from, to, i, value));
  }
  return function;
}

IrValues lower_as_tags(Lowerer *lowerer, MonoType *from, MonoType *to, IrValues value) {
  if (from == to) return value;
  if (mono_is(from, DECL_CLASS))
    return lower_invoke_prelude(lowerer, "tag_of", MONO_TYPES(from), value, IR_NO_VALUES);
  if (mono_is(from, DECL_ARRAY)) {
    return lower_invoke_prelude(lowerer, "each_as_tags",
                                MONO_TYPES(to->arguments.items[0], from->arguments.items[0]), value,
                                IR_NO_VALUES);
  }
  return lower_call_with_blame(lowerer, tag_converter(lowerer->lowering, from, to), value);
}
