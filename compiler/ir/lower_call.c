// lower_call.c: arguments, instances of generic functions, and the choice of a trait's method.
#include "ir/lower_foreign.h"
#include "ir/lower_message.h"
#include "ir/lower_place.h"
#include <string.h>

Signature lower_signature(Lowering *lowering, const Function *function, MonoTypes type_arguments) {
  Signature signature = {.result = mono_type(&lowering->mono, function->result, type_arguments)};
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    MonoType *type = mono_type(&lowering->mono, local->type, type_arguments);
    if (function->kind == FUNCTION_EXTERN && type->kind == TYPE_FUNCTION)
      type = mono_scalar(&lowering->mono, SCALAR_U64);
    VEC_PUSH(lowering->arena, &signature.parameters, (SignatureParameter){type, local->is_inout});
  }
  return signature;
}

Signature lower_function_type_signature(Lowering *lowering, const MonoType *type) {
  Signature signature = {.result = type->result};
  VEC_EACH (i, type->arguments) {
    bool is_inout = i < 64 && (type->inouts >> i & 1);
    VEC_PUSH(lowering->arena, &signature.parameters,
             (SignatureParameter){type->arguments.items[i], is_inout});
  }
  return signature;
}

static void add_results(Lowering *lowering, IrFunction *target, MonoType *type) {
  IrTypes leaves = mono_shape(&lowering->mono, type)->leaves;
  VEC_EACH (i, leaves) VEC_PUSH(lowering->arena, &target->results, leaves.items[i]);
}

void lower_declare(Lowering *lowering, IrFunction *target, Signature signature) {
  IrBlock *entry = target->blocks.items[0];
  add_results(lowering, target, signature.result);
  VEC_EACH (i, signature.parameters) {
    SignatureParameter parameter = signature.parameters.items[i];
    IrTypes leaves = mono_shape(&lowering->mono, parameter.type)->leaves;
    VEC_EACH (leaf, leaves) ir_add_parameter(lowering->ir, entry, leaves.items[leaf], NULL);
    if (!parameter.is_inout) continue;
    if (mono_is(parameter.type, DECL_ARRAY))
      ir_add_parameter(lowering->ir, entry, IR_BOOL, "is_window");
    add_results(lowering, target, parameter.type);
  }
  ir_add_parameter(lowering->ir, entry, IR_U32, "caller");
}

Key lower_key(Lowering *lowering, const void *subject, MonoTypes types) {
  const void **parts = ARENA_ARRAY(lowering->arena, const void *, types.count + 1);
  parts[0] = subject;
  VEC_EACH (i, types) parts[i + 1] = types.items[i];
  return (Key){parts, (types.count + (size_t)1) * sizeof *parts};
}

static const char *qualified_name(Lowering *lowering, const Function *function) {
  if (function->is_test) return arena_format(lowering->arena, "test \"%s\"", function->name);
  if (!function->owner) return function->name;
  return arena_format(lowering->arena, "%s.%s", function->owner->name, function->name);
}

static IrFunction *instance_for(Lowering *lowering, const Function *function,
                                MonoTypes type_arguments, bool is_for_proved_calls) {
  Key key = lower_key(lowering, is_for_proved_calls ? (const void *)&function->requires : function,
                      type_arguments);
  IrFunction *target = table_get(&lowering->instances, key.bytes, key.size);
  if (target) return target;
  const char *name = qualified_name(lowering, function);
  IrSite *site =
      lower_is_written(function) ? ir_site(lowering->ir, function->span, name, NULL) : NULL;
  target = ir_function_new(lowering->ir, name, site);
  table_put(lowering->arena, &lowering->instances, key.bytes, key.size, target);
  target->is_inline = function->is_inline && !function->is_inplace;
  target->is_noinline = function->is_noinline || function->is_inplace;
  target->is_inplace = function->is_inplace;
  target->keeps_signature = function->is_inplace || function->kind == FUNCTION_CONSTANT;
  if (function->kind == FUNCTION_CONSTANT) {
    add_results(lowering, target, mono_type(&lowering->mono, function->result, type_arguments));
  } else {
    lower_declare(lowering, target, lower_signature(lowering, function, type_arguments));
  }
  Instance instance = {function, {0}, target, is_for_proved_calls};
  VEC_EACH (i, type_arguments)
    VEC_PUSH(lowering->arena, &instance.type_arguments, type_arguments.items[i]);
  VEC_PUSH(lowering->arena, &lowering->pending, instance);
  return target;
}

IrFunction *lower_instance(Lowering *lowering, const Function *function, MonoTypes type_arguments) {
  return instance_for(lowering, function, type_arguments, false);
}

IrFunction *lower_proved_instance(Lowering *lowering, const Function *function,
                                  MonoTypes type_arguments) {
  return instance_for(lowering, function, type_arguments, lowering->options.proofs);
}

IrValues lower_call_with_blame(Lowerer *lowerer, IrFunction *callee, IrValues arguments) {
  arguments.capacity = 0;
  VEC_PUSH(lowerer->arena, &arguments, lower_blame(lowerer));
  return ir_build_call(&lowerer->builder, callee, arguments);
}

const Impl *lower_find_impl(const MonoType *type, const TypeDecl *trait) {
  if (type->kind != TYPE_NAMED) return NULL;
  VEC_EACH (i, type->decl->impls) {
    if (type->decl->impls.items[i]->trait == trait) return type->decl->impls.items[i];
  }
  return NULL;
}

const Function *lower_own_method(const MonoType *type, const TypeDecl *trait, uint32_t index) {
  const Impl *impl = lower_find_impl(type, trait);
  return impl && index < impl->methods.count ? impl->methods.items[index] : NULL;
}

static void append_types(Lowerer *lowerer, MonoTypes *types, MonoTypes more, uint32_t from) {
  for (uint32_t i = from; i < more.count; i++) VEC_PUSH(lowerer->arena, types, more.items[i]);
}

static bool find_supertrait(Lowerer *lowerer, MonoType *self, MonoType *trait,
                            const TypeDecl *sought, MonoTypes *found) {
  *found = MONO_NO_TYPES;
  VEC_PUSH(lowerer->arena, found, self);
  append_types(lowerer, found, trait->arguments, 0);
  if (trait->decl == sought) return true;
  MonoTypes supertraits = mono_types(lowerer->mono, trait->decl->supertraits, *found);
  VEC_EACH (i, supertraits) {
    if (find_supertrait(lowerer, self, supertraits.items[i], sought, found)) return true;
  }
  return false;
}

MonoTypes lower_trait_arguments(Lowerer *lowerer, MonoType *self, const TypeDecl *trait) {
  MonoTypes arguments = {0};
  if (mono_is(self, DECL_TRAIT) && find_supertrait(lowerer, self, self, trait, &arguments)) {
    return arguments;
  }
  const Impl *impl = lower_find_impl(self, trait);
  ASSERT(impl, "a type implements the trait whose method it has");
  arguments = MONO_NO_TYPES;
  VEC_PUSH(lowerer->arena, &arguments, self);
  append_types(lowerer, &arguments,
               mono_types(lowerer->mono, impl->trait_arguments, self->arguments), 0);
  return arguments;
}

const Function *lower_override(Lowerer *lowerer, const Function *member,
                               MonoTypes *type_arguments) {
  if (!member->owner || member->owner->kind != DECL_TRAIT) return NULL;
  ASSERT(type_arguments->items, "a trait's member has `Self` as its first type argument");
  MonoType *self = type_arguments->items[0];
  const Function *own = lower_own_method(self, member->owner, member->method_index);
  if (!own || own == member) return NULL;
  MonoTypes owners = own->owner->kind == DECL_TRAIT
                         ? lower_trait_arguments(lowerer, self, own->owner)
                         : self->arguments;
  MonoTypes own_arguments = {0};
  append_types(lowerer, &own_arguments, owners, 0);
  append_types(lowerer, &own_arguments, *type_arguments, 1 + member->owner->parameter_count);
  *type_arguments = own_arguments;
  return own;
}

static IrValues invoke_method(Lowerer *lowerer, const Function *method, MonoTypes type_arguments,
                              IrValues arguments) {
  const Function *own = lower_override(lowerer, method, &type_arguments);
  if (own) return lower_invoke(lowerer, own, type_arguments, arguments);
  MonoType *self = type_arguments.items[0];
  if (mono_is(self, DECL_TRAIT) && !mono_is_actor(self) && lower_is_dispatched(method)) {
    IrFunction *dispatcher = lower_method_dispatcher(lowerer->lowering, method, type_arguments);
    return lower_call_with_blame(lowerer, dispatcher, arguments);
  }
  if (!method->body) return lower_built_in_method(lowerer, method, type_arguments, arguments);
  IrFunction *fallback = lower_instance(lowerer->lowering, method, type_arguments);
  return lower_call_with_blame(lowerer, fallback, arguments);
}

IrValues lower_invoke(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                      IrValues arguments) {
  if (function->kind == FUNCTION_INTRINSIC) {
    return lower_intrinsic(lowerer, function, type_arguments, arguments);
  }
  if (function->kind == FUNCTION_NATIVE)
    return lower_native(lowerer, function, type_arguments, arguments);
  if (function->owner && function->owner->kind == DECL_TRAIT) {
    return invoke_method(lowerer, function, type_arguments, arguments);
  }
  IrFunction *callee = lower_instance(lowerer->lowering, function, type_arguments);
  return lower_call_with_blame(lowerer, callee, arguments);
}

static IrValues joined(Lowerer *lowerer, IrValues first, IrValues second) {
  IrValues arguments = ir_values_copy(lowerer->arena, first);
  ir_values_append(lowerer->arena, &arguments, second);
  return arguments;
}

IrValues lower_invoke_prelude(Lowerer *lowerer, const char *name, MonoTypes type_arguments,
                              IrValues first, IrValues second) {
  const Function *function = mono_prelude_function(lowerer->mono, name);
  return lower_invoke(lowerer, function, type_arguments, joined(lowerer, first, second));
}

IrValues lower_invoke_trait(Lowerer *lowerer, const char *trait, MonoTypes type_arguments,
                            IrValues first, IrValues second) {
  const Function *method = mono_prelude_decl(lowerer->mono, trait)->methods.items[0];
  return lower_invoke(lowerer, method, type_arguments, joined(lowerer, first, second));
}

// The operands of one call or constructor, by position.
typedef struct {
  uint32_t count;
  IrValues *values;
  bool *is_given;
  Loan **loans; // null where the operand is passed by value
  VEC(Path) paths;
} Operands;

static Operands evaluate_operands(Lowerer *lowerer, ArgumentVec arguments, uint32_t count) {
  Operands operands = {.count = count,
                       .values = ARENA_ARRAY(lowerer->arena, IrValues, count),
                       .is_given = ARENA_ARRAY(lowerer->arena, bool, count),
                       .loans = ARENA_ARRAY(lowerer->arena, Loan *, count)};
  for (uint32_t i = 0; i < arguments.count && lower_is_live(lowerer); i++) {
    const Argument *argument = &arguments.items[i];
    operands.is_given[argument->position] = true;
    if (argument->is_inout) {
      lower_replay_use(lowerer, argument->value);
      VEC_PUSH(lowerer->arena, &operands.paths, lower_path(lowerer, argument->value));
    } else {
      operands.values[argument->position] = lower_expr(lowerer, argument->value);
    }
  }
  return operands;
}

// A default is written with the type parameters of its declaration.
static void fill_default(Lowerer *lowerer, Operands *operands, uint32_t position,
                         const Expr *default_value, MonoTypes type_arguments) {
  if (operands->is_given[position] || !lower_is_live(lowerer)) return;
  ASSERT(default_value, "a position with no argument has a default");
  MonoTypes outer = lowerer->type_arguments;
  lowerer->type_arguments = type_arguments;
  operands->values[position] = lower_expr(lowerer, default_value);
  lowerer->type_arguments = outer;
}

static IrValues pass_operands(Lowerer *lowerer, Operands *operands, ArgumentVec arguments) {
  Loan **loans = lower_open_loans(lowerer, operands->paths.items, operands->paths.count);
  VEC_EACH (i, arguments) {
    if (!arguments.items[i].is_inout) continue;
    uint32_t position = arguments.items[i].position;
    operands->loans[position] = *loans++;
    operands->values[position] = lower_loan_argument(lowerer, operands->loans[position]);
  }
  IrValues leaves = {0};
  for (uint32_t i = 0; i < operands->count; i++) {
    ir_values_append(lowerer->arena, &leaves, operands->values[i]);
  }
  return leaves;
}

static IrValues take_back_operands(Lowerer *lowerer, const Operands *operands, MonoType *type,
                                   IrValues results) {
  if (!lower_is_live(lowerer) || lowerer->mono->too_large) return IR_NO_VALUES;
  IrValues result = lower_shift(&results, lower_leaf_count(lowerer, type));
  if (type->kind == TYPE_NEVER) return result;
  for (uint32_t i = 0; i < operands->count; i++) {
    const Loan *loan = operands->loans[i];
    if (loan) lower_close_loan(lowerer, loan, lower_shift(&results, loan->value.count));
  }
  return result;
}

static Operands evaluate_arguments(Lowerer *lowerer, const Expr *expr, MonoTypes type_arguments) {
  const Function *function = expr->call.callee.function;
  Operands operands = evaluate_operands(lowerer, expr->call.arguments, function->parameters.count);
  VEC_EACH (i, function->parameters) {
    fill_default(lowerer, &operands, i, function->parameters.items[i].default_value,
                 type_arguments);
  }
  return operands;
}

IrValues lower_arguments(Lowerer *lowerer, const Expr *expr, MonoTypes type_arguments) {
  Operands operands = evaluate_arguments(lowerer, expr, type_arguments);
  return lower_is_live(lowerer) ? pass_operands(lowerer, &operands, expr->call.arguments)
                                : IR_NO_VALUES;
}

static bool is_library_method(const Function *function, const char *owner, const char *name) {
  return function->span.source->is_std && function->owner &&
         strcmp(function->owner->name, owner) == 0 && strcmp(function->name, name) == 0;
}

static bool unwraps(const Function *function) {
  return is_library_method(function, "Option", "unwrap") ||
         is_library_method(function, "Option", "expect") ||
         is_library_method(function, "Result", "unwrap") ||
         is_library_method(function, "Result", "expect");
}

IrValues lower_invoke_directly(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                               IrValues arguments) {
  bool is_of_trait = function->owner && function->owner->kind == DECL_TRAIT;
  if (!function->span.source->is_std && !is_of_trait && lower_is_proved(lowerer, CHECK_REQUIRES)) {
    return lower_call_with_blame(
        lowerer, lower_proved_instance(lowerer->lowering, function, type_arguments), arguments);
  }
  if (lower_is_proved(lowerer, CHECK_INDEX) && is_library_method(function, "Array", "swap"))
    function = mono_prelude_function(lowerer->mono, "array_swap");
  if (lower_is_proved(lowerer, CHECK_UNWRAP) && unwraps(function)) {
    MonoType *type = mono_named(lowerer->mono, function->owner, type_arguments);
    uint32_t variant = mono_is_prelude(lowerer->mono, type, "Option") ? OPTION_SOME : RESULT_OK;
    return lower_unpack(lowerer, type, variant,
                        ir_values_slice(arguments, 0, lower_leaf_count(lowerer, type)));
  }
  bool only_panics = function->span.source->is_std && function->result->kind == TYPE_NEVER;
  if (only_panics && lower_is_proved(lowerer, CHECK_PANIC)) return IR_NO_VALUES;
  return lower_invoke(lowerer, function, type_arguments, arguments);
}

// These methods of a promise keep no reference to it.
static bool only_waits(const Function *function) {
  return is_library_method(function, "Promise", "then") ||
         is_library_method(function, "Promise", "and_then") ||
         is_library_method(function, "Promise", "settled") ||
         is_library_method(function, "Promise", "when_settled");
}

void lower_end_reply(Lowerer *lowerer, const Expr *source, IrValues promise) {
  if (source->kind == EXPR_SEND && promise.count > 0 && lower_is_live(lowerer))
    lower_runtime_call(lowerer, "wy_promise_let_go", ir_values_slice(promise, 0, 1));
}

static IrValues call_function(Lowerer *lowerer, const Expr *expr, const Function *function) {
  if (function->kind == FUNCTION_LEMMA) return IR_NO_VALUES;
  if (function->kind == FUNCTION_EXTERN) return lower_extern_call(lowerer, expr);
  MonoTypes type_arguments =
      mono_types(lowerer->mono, expr->call.callee.type_arguments, lowerer->type_arguments);
  Operands operands = evaluate_arguments(lowerer, expr, type_arguments);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  IrValues arguments = pass_operands(lowerer, &operands, expr->call.arguments);
  IrValues results = lower_invoke_directly(lowerer, function, type_arguments, arguments);
  if (only_waits(expr->call.callee.function))
    lower_end_reply(lowerer, expr->call.arguments.items[0].value, arguments);
  MonoType *type = mono_type(lowerer->mono, function->result, type_arguments);
  if (type->kind == TYPE_NEVER) ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
  return take_back_operands(lowerer, &operands, type, results);
}

static IrValues call_value(Lowerer *lowerer, const Expr *expr) {
  IrValues closure = lower_expr(lowerer, expr->call.value);
  Operands operands = evaluate_operands(lowerer, expr->call.arguments, expr->call.arguments.count);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  MonoType *type = lower_type(lowerer, expr->call.value->type);
  IrValues arguments =
      joined(lowerer, closure, pass_operands(lowerer, &operands, expr->call.arguments));
  IrValues results =
      lower_call_with_blame(lowerer, lower_closure_dispatcher(lowerer->lowering, type), arguments);
  if (type->result->kind == TYPE_NEVER) ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
  return take_back_operands(lowerer, &operands, type->result, results);
}

IrValues lower_call(Lowerer *lowerer, const Expr *expr) {
  uint32_t outer_slots = lowerer->slots.count;
  IrValues result = expr->kind == EXPR_CALL
                        ? call_function(lowerer, expr, expr->call.callee.function)
                        : call_value(lowerer, expr);
  lowerer->slots.count = outer_slots;
  return result;
}

void lower_dropped(Lowerer *lowerer, const Expr *expr) {
  bool is_then =
      expr->kind == EXPR_CALL && is_library_method(expr->call.callee.function, "Promise", "then");
  if (!is_then) {
    lower_end_reply(lowerer, expr, lower_expr(lowerer, expr));
  } else if (lower_is_live(lowerer) && !lowerer->mono->too_large) {
    IrSite *outer = lowerer->builder.site;
    lower_move_to(lowerer, expr->span);
    call_function(lowerer, expr, mono_prelude_function(lowerer->mono, "then_for_nobody"));
    lowerer->builder.site = outer;
  }
}

IrValues lower_fields(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  const Variant *variant = &type->decl->variants.items[expr->construct.variant];
  Operands operands = evaluate_operands(lowerer, expr->construct.arguments, variant->fields.count);
  VEC_EACH (i, variant->fields) {
    fill_default(lowerer, &operands, i, variant->fields.items[i].default_value, type->arguments);
  }
  return lower_is_live(lowerer) ? pass_operands(lowerer, &operands, expr->construct.arguments)
                                : IR_NO_VALUES;
}

IrValues lower_construct(Lowerer *lowerer, const Expr *expr) {
  MonoType *type = lower_type(lowerer, expr->type);
  IrValues payload = lower_fields(lowerer, expr, type);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  IrValues value = lower_pack(lowerer, type, expr->construct.variant, payload);
  lower_type_invariants(lowerer, type, value);
  return value;
}
