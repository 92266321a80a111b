// lower_derive.c: equality, order, hashing, printing and operators, where a type writes none.
// The last field is compared or hashed by a tail call, so a long list needs no stack.
#include "ir/lower_message.h"
#include <string.h>

static bool belongs_to(const Lowerer *lowerer, const Function *method, const char *trait) {
  return method->owner == mono_prelude_decl(lowerer->mono, trait);
}

static bool writes_own(const Lowerer *lowerer, const MonoType *type, const char *trait) {
  return lower_own_method(type, mono_prelude_decl(lowerer->mono, trait), 0);
}

static bool meets_conditions(Lowerer *lowerer, MonoType *type, const Impl *impl);

// Says no only where it is sure: of the traits that need an implementation, written for the type.
static bool may_implement(Lowerer *lowerer, MonoType *type, MonoType *trait) {
  static const char *const UNWRITTEN[] = {"Eq", "Ord", "Hash", "Show", "Send", "Class", "Actor"};
  if (mono_is_prelude(lowerer->mono, trait, "Is")) return type == trait->arguments.items[0];
  for (size_t i = 0; i < sizeof UNWRITTEN / sizeof *UNWRITTEN; i++) {
    if (mono_is_prelude(lowerer->mono, trait, UNWRITTEN[i])) return true;
  }
  const Impl *impl = lower_find_impl(type, trait->decl);
  if (impl) return meets_conditions(lowerer, type, impl);
  bool may_be_built_in = mono_is(type, DECL_SCALAR) && trait->decl->span.source->is_std;
  return may_be_built_in || mono_is(type, DECL_TRAIT) || type->kind == TYPE_NEVER;
}

static bool meets_conditions(Lowerer *lowerer, MonoType *type, const Impl *impl) {
  VEC_EACH (i, impl->bounds) {
    Bound bound = impl->bounds.items[i];
    if (!may_implement(lowerer, mono_type(lowerer->mono, bound.subject, type->arguments),
                       mono_type(lowerer->mono, bound.trait, type->arguments)))
      return false;
  }
  return true;
}

// A failure renders any value, also one of a type that has `Show` only with other arguments.
static bool can_show_itself(Lowerer *lowerer, MonoType *type) {
  if (!writes_own(lowerer, type, "Show")) return false;
  const Impl *impl = lower_find_impl(type, mono_prelude_decl(lowerer->mono, "Show"));
  return type->decl->span.source->is_std || meets_conditions(lowerer, type, impl);
}

static bool has_only_identity(const MonoType *type) {
  return type->kind == TYPE_FUNCTION || mono_is(type, DECL_CLASS) || mono_is(type, DECL_TRAIT);
}

static IrValues append_text(Lowerer *lowerer, IrValues out, const char *text) {
  IrValues string = lower_string(lowerer, text, strlen(text));
  return lower_invoke_prelude(lowerer, "string_append", MONO_NO_TYPES, out, string);
}

IrValues lower_append_shown(Lowerer *lowerer, MonoType *type, IrValues out, IrValues value) {
  if (mono_is_prelude(lowerer->mono, type, "String")) {
    return lower_invoke_prelude(lowerer, "string_append", MONO_NO_TYPES, out, value);
  }
  if (type == mono_scalar(lowerer->mono, SCALAR_CHAR)) {
    return lower_invoke_prelude(lowerer, "char_append", MONO_NO_TYPES, out, value);
  }
  if (mono_is(type, DECL_TRAIT) && !mono_is_actor(type)) {
    IrValues text = lower_invoke_trait(lowerer, "Show", MONO_TYPES(type), value, IR_NO_VALUES);
    return lower_invoke_prelude(lowerer, "string_append", MONO_NO_TYPES, out, text);
  }
  return lower_invoke_trait(lowerer, "Render", MONO_TYPES(type), value, out);
}

static IrValues order_scalars(Lowerer *lowerer, IrValue *left, IrValue *right) {
  IrBuilder *builder = &lowerer->builder;
  if (ir_is_float(left->type)) {
    return lower_invoke_prelude(lowerer, "float_cmp", MONO_NO_TYPES,
                                IR_VALUES(ir_build_convert(builder, IR_F64, left)),
                                IR_VALUES(ir_build_convert(builder, IR_F64, right)));
  }
  IrValue *is_above =
      ir_build_convert(builder, IR_U8, ir_build_binary(builder, IR_LESS, right, left));
  IrValue *reaches =
      ir_build_convert(builder, IR_U8, ir_build_binary(builder, IR_LESS_EQUAL, right, left));
  return lower_one(lowerer, ir_build_binary(builder, IR_ADD, is_above, reaches));
}

static IrValues hash_leaf(Lowerer *lowerer, IrValue *leaf, IrValues state) {
  if (leaf->type == IR_OBJECT)
    leaf = lower_runtime_value(lowerer, "wy_identity", IR_I64, IR_VALUES(leaf));
  bool is_float = ir_is_float(leaf->type);
  IrValue *word = ir_build_convert(&lowerer->builder, is_float ? IR_F64 : IR_U64, leaf);
  return lower_invoke_prelude(lowerer, is_float ? "hash_float" : "hash_word", MONO_NO_TYPES, state,
                              IR_VALUES(word));
}

static IrValues apply_operator(Lowerer *lowerer, const Function *method, IrValues arguments) {
  for (Operator op = 0; op <= OPERATOR_NOT; op++) {
    const char *trait = types_operator_trait(op);
    if (trait && belongs_to(lowerer, method, trait)) {
      return lower_one(lowerer,
                       lower_arithmetic(lowerer, op, arguments.items[0], VEC_LAST(arguments)));
    }
  }
  UNREACHABLE("a method with no body is one that the compiler knows");
}

IrValues lower_built_in_method(Lowerer *lowerer, const Function *method, MonoTypes type_arguments,
                               IrValues arguments) {
  MonoType *type = type_arguments.items[0];
  IrValues rest = arguments;
  IrValues self = lower_shift(&rest, method->has_self ? lower_leaf_count(lowerer, type) : 0);
  bool is_scalar = mono_is(type, DECL_SCALAR);
  if (belongs_to(lowerer, method, "Eq")) {
    if (writes_own(lowerer, type, "Ord") && !is_scalar) {
      IrValue *order = lower_invoke_trait(lowerer, "Ord", MONO_TYPES(type), self, rest).items[0];
      IrValue *equal = ir_integer(lowerer->ir, order->type, ORDER_EQUAL);
      return lower_one(lowerer, ir_build_binary(&lowerer->builder, IR_EQUAL, order, equal));
    }
    if (is_scalar || has_only_identity(type)) {
      return lower_one(lowerer,
                       ir_build_binary(&lowerer->builder, IR_EQUAL, self.items[0], rest.items[0]));
    }
  } else if (belongs_to(lowerer, method, "Ord")) {
    if (is_scalar) return order_scalars(lowerer, self.items[0], rest.items[0]);
  } else if (belongs_to(lowerer, method, "Hash")) {
    if (is_scalar || mono_is(type, DECL_CLASS) || mono_is_actor(type))
      return hash_leaf(lowerer, self.items[0], rest);
  } else if (belongs_to(lowerer, method, "Show")) {
    return lower_append_shown(lowerer, type, lower_string(lowerer, "", 0), self);
  } else if (belongs_to(lowerer, method, "Render")) {
    if (type->kind == TYPE_FUNCTION) return append_text(lowerer, rest, "<fn>");
    if (mono_is_actor(type)) return append_text(lowerer, rest, type->decl->name);
    if (can_show_itself(lowerer, type)) {
      IrValues text = lower_invoke_trait(lowerer, "Show", MONO_TYPES(type), self, IR_NO_VALUES);
      return lower_invoke_prelude(lowerer, "string_append", MONO_NO_TYPES, rest, text);
    }
  } else {
    return apply_operator(lowerer, method, arguments);
  }
  IrFunction *derived = lower_instance(lowerer->lowering, method, MONO_TYPES(type));
  return lower_call_with_blame(lowerer, derived, arguments);
}

// A derived method's work on one variant. `other` is the second operand, the hasher or the text.
typedef struct {
  Lowerer *lowerer;
  MonoType *type;
  uint32_t variant;
  MonoTypes fields;
  const Payload *payload;
  IrValues leaves, other;
} Derivation;

static IrValues field_of(const Derivation *derivation, IrValues leaves, uint32_t field) {
  return lower_payload_field(derivation->payload, leaves, field);
}

// Returns `verdict` unless it is `undecided`.
static void return_if_decided(Lowerer *lowerer, IrValue *verdict, IrValue *undecided) {
  IrValue *is_decided = ir_build_not(
      &lowerer->builder, ir_build_binary(&lowerer->builder, IR_EQUAL, verdict, undecided));
  IrBlock *go_on = ir_build_if(&lowerer->builder, is_decided);
  ir_build(&lowerer->builder, IR_RETURN, IR_VALUES(verdict));
  lowerer->builder.block = go_on;
}

static IrValues compare_fields(const Derivation *derivation, const char *trait,
                               IrValue *undecided) {
  Lowerer *lowerer = derivation->lowerer;
  IrValues others = lower_unpack(lowerer, derivation->type, derivation->variant, derivation->other);
  IrValue *verdict = undecided;
  VEC_EACH (i, derivation->fields) {
    if (i > 0) return_if_decided(lowerer, verdict, undecided);
    verdict = lower_invoke_trait(lowerer, trait, MONO_TYPES(derivation->fields.items[i]),
                                 field_of(derivation, derivation->leaves, i),
                                 field_of(derivation, others, i))
                  .items[0];
  }
  return lower_one(lowerer, verdict);
}

static IrValues derive_eq(const Derivation *derivation) {
  return compare_fields(derivation, "Eq", lower_bool(derivation->lowerer, true));
}

static IrValues derive_cmp(const Derivation *derivation) {
  return compare_fields(derivation, "Ord", ir_integer(derivation->lowerer->ir, IR_U8, ORDER_EQUAL));
}

static IrValues derive_hash(const Derivation *derivation) {
  IrValues state = derivation->other;
  VEC_EACH (i, derivation->fields) {
    state = lower_invoke_trait(derivation->lowerer, "Hash", MONO_TYPES(derivation->fields.items[i]),
                               field_of(derivation, derivation->leaves, i), state);
  }
  return state;
}

static IrValues derive_render(const Derivation *derivation) {
  Lowerer *lowerer = derivation->lowerer;
  const TypeDecl *decl = derivation->type->decl;
  const Variant *variant = decl ? &decl->variants.items[derivation->variant] : NULL;
  const char *name = !decl ? "" : decl->kind == DECL_ENUM ? variant->name : decl->name;
  uint32_t count = derivation->fields.count;
  if (count == 0) {
    bool is_bare = mono_is(derivation->type, DECL_ENUM);
    return append_text(lowerer, derivation->other,
                       arena_format(lowerer->arena, "%s%s", name, is_bare ? "" : "()"));
  }
  IrValues out = derivation->other;
  VEC_EACH (i, derivation->fields) {
    const char *label = variant ? variant->fields.items[i].name : NULL;
    out = append_text(lowerer, out,
                      arena_format(lowerer->arena, "%s%s%s%s", i ? "" : name, i ? ", " : "(",
                                   label ? label : "", label ? ": " : ""));
    out = lower_invoke_trait(lowerer, "Render", MONO_TYPES(derivation->fields.items[i]),
                             field_of(derivation, derivation->leaves, i), out);
  }
  return append_text(lowerer, out, !decl && count == 1 ? ",)" : ")");
}

typedef IrValues Deriver(const Derivation *derivation);

static IrValues derive_variant(Lowerer *lowerer, MonoType *type, uint32_t variant, IrValues self,
                               IrValues other, Deriver *derive) {
  Derivation derivation = {lowerer,
                           type,
                           variant,
                           mono_fields(lowerer->mono, type, variant),
                           mono_payload(lowerer->mono, type, variant),
                           lower_unpack(lowerer, type, variant, self),
                           other};
  return lowerer->mono->too_large ? IR_NO_VALUES : derive(&derivation);
}

static void derive_variants(Lowerer *lowerer, MonoType *type, IrValues self, IrValues other,
                            Deriver *derive) {
  uint32_t count = mono_variant_count(type);
  if (count == 0) {
    ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
    return;
  }
  IrBlock **blocks = lower_switch_on_variant(lowerer, type, self);
  for (uint32_t i = 0; i < count; i++) {
    lowerer->builder.block = blocks[i];
    ir_build(&lowerer->builder, IR_RETURN, derive_variant(lowerer, type, i, self, other, derive));
  }
}

// Objects may form cycles, so one that is already being printed is cut short.
static void render_object(Lowerer *lowerer, MonoType *type, IrValues self, IrValues out) {
  IrBuilder *builder = &lowerer->builder;
  IrBlock *repeated =
      ir_build_if(builder, lower_runtime_value(lowerer, "wy_enter_object", IR_BOOL, self));
  IrValues rendered = derive_variant(lowerer, type, 0, self, out, derive_render);
  lower_runtime_call(lowerer, "wy_leave_object", self);
  ir_build(builder, IR_RETURN, rendered);
  builder->block = repeated;
  ir_build(builder, IR_RETURN,
           append_text(lowerer, out, arena_format(lowerer->arena, "%s(...)", type->decl->name)));
}

static bool has_fields(const MonoType *type) {
  if (!mono_is(type, DECL_ENUM)) return true;
  VEC_EACH (i, type->decl->variants) {
    if (type->decl->variants.items[i].fields.count) return true;
  }
  return false;
}

static void derive_comparison(Lowerer *lowerer, MonoType *type, IrValues self, IrValues other,
                              bool is_order) {
  IrValue *tag = lower_tag(lowerer, type, self);
  IrValue *other_tag = lower_tag(lowerer, type, other);
  IrValue *verdict = is_order ? order_scalars(lowerer, tag, other_tag).items[0]
                              : ir_build_binary(&lowerer->builder, IR_EQUAL, tag, other_tag);
  if (!has_fields(type)) {
    ir_build(&lowerer->builder, IR_RETURN, IR_VALUES(verdict));
    return;
  }
  return_if_decided(lowerer, verdict,
                    ir_integer(lowerer->ir, verdict->type, is_order ? ORDER_EQUAL : true));
  derive_variants(lowerer, type, self, other, is_order ? derive_cmp : derive_eq);
}

void lower_derived_body(Lowering *lowering, Instance instance) {
  Lowerer lowerer = lower_begin(lowering, instance.target, instance.type_arguments);
  const Function *method = instance.function;
  MonoType *type = instance.type_arguments.items[0];
  IrValues incoming = *ir_parameters(instance.target);
  IrValues self = lower_shift(&incoming, lower_leaf_count(&lowerer, type));
  IrValues other = lower_shift(&incoming, incoming.count - 1);
  if (belongs_to(&lowerer, method, "Render") && mono_is(type, DECL_CLASS)) {
    render_object(&lowerer, type, self, other);
  } else if (belongs_to(&lowerer, method, "Render")) {
    derive_variants(&lowerer, type, self, other, derive_render);
  } else if (belongs_to(&lowerer, method, "Hash")) {
    if (mono_is(type, DECL_ENUM))
      other = hash_leaf(&lowerer, lower_tag(&lowerer, type, self), other);
    derive_variants(&lowerer, type, self, other, derive_hash);
  } else {
    derive_comparison(&lowerer, type, self, other, belongs_to(&lowerer, method, "Ord"));
  }
}
