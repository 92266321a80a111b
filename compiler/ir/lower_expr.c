// lower_expr.c: chooses how each kind of expression is lowered, and does the simple ones.
#include "ir/lower_place.h"

static IrType leaf_type(Lowerer *lowerer, MonoType *type) {
  return mono_shape(lowerer->mono, type)->leaves.items[0];
}

static IrValues lower_number(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  IrType leaf = leaf_type(lowerer, type);
  if (expr->kind == EXPR_FLOAT) {
    double real = leaf == IR_F32 ? expr->real.narrow : expr->real.wide;
    return lower_one(lowerer, ir_real(lowerer->ir, leaf, real));
  }
  if (ir_is_float(leaf))
    return lower_one(lowerer, ir_real(lowerer->ir, leaf, (double)expr->integer));
  return lower_one(lowerer, ir_integer(lowerer->ir, leaf, expr->integer));
}

IrValues lower_read_local(Lowerer *lowerer, const Local *local) {
  const IrValues *on_entry = lowerer->in_old ? table_get_pointer(&lowerer->olds, local) : NULL;
  if (on_entry) return ir_values_copy(lowerer->arena, *on_entry);
  return lower_read_binding(lowerer, lower_binding(lowerer, local));
}

static IrValues lower_constant(Lowerer *lowerer, const Callee *callee) {
  MonoTypes arguments = mono_types(lowerer->mono, callee->type_arguments, lowerer->type_arguments);
  const Function *own = lower_override(lowerer, callee->function, &arguments);
  IrInstruction *read = ir_build(&lowerer->builder, IR_CONSTANT, IR_NO_VALUES);
  ir_add_callee(lowerer->ir, read,
                lower_instance(lowerer->lowering, own ? own : callee->function, arguments));
  return ir_values_copy(lowerer->arena, read->results);
}

static IrValues lower_items(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  IrValues leaves = {0};
  VEC_EACH (i, expr->items) {
    MonoType *item =
        type->kind == TYPE_NEVER ? type : type->arguments.items[expr->kind == EXPR_TUPLE ? i : 0];
    ir_values_append(lowerer->arena, &leaves, lower_as(lowerer, expr->items.items[i], item));
  }
  if (expr->kind == EXPR_TUPLE || !lower_is_live(lowerer)) return leaves;
  return lower_array(lowerer, type->arguments.items[0], leaves, expr->items.count);
}

static IrValues lower_field_read(Lowerer *lowerer, const Expr *expr) {
  IrValues base = lower_expr(lowerer, expr->field.base);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  return lower_field(lowerer, lower_type(lowerer, expr->field.base->type), base, expr->field.index);
}

// Reading an element needs no view of an `inout` array, unless the index has changed the array.
static IrValues without_view(Lowerer *lowerer, const Expr *base, IrValues array) {
  const IrInstruction *view = ir_defined_by(array.items[ARRAY_BUFFER], IR_VIEW);
  if (base->kind != EXPR_LOCAL || !view || !lower_binding(lowerer, base->local)->is_window) {
    return array;
  }
  IrValues current = lower_binding_leaves(lowerer, lower_binding(lowerer, base->local));
  VEC_EACH (i, current) {
    if (current.items[i] != view->operands.items[i]) return array;
  }
  return current;
}

static IrValues lower_slot_read(Lowerer *lowerer, const Expr *expr, MonoType *type,
                                IrValues slotted, IrValues key) {
  const Expr *fallback = expr->index.default_value;
  MonoType *key_type = lower_type(lowerer, expr->index.key->type);
  MonoType *value_type = lower_type(lowerer, expr->type);
  IrValue *slot =
      lower_search_slot(lowerer, MONO_TYPES(type, key_type, value_type), slotted, key, fallback);
  IrValues stored = lower_field(lowerer, type, slotted, lower_stored_field(type));
  if (!fallback) return lower_element(lowerer, value_type, stored, slot);
  Join done = lower_join(lowerer);
  Join missing = lower_join(lowerer);
  IrValue *zero = lower_int(lowerer, 0);
  lower_require(lowerer, ir_build_binary(&lowerer->builder, IR_LESS_EQUAL, zero, slot), &missing);
  lower_arrive(lowerer, &done, lower_element(lowerer, value_type, stored, slot));
  lower_finish_join(lowerer, &missing);
  lower_arrive(lowerer, &done, lower_as(lowerer, fallback, value_type));
  return lower_finish_join(lowerer, &done);
}

static IrValues lower_index_read(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  IrValues base = lower_expr(lowerer, expr->index.base);
  IrValues key = lower_expr(lowerer, expr->index.key);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  MonoType *base_type = lower_type(lowerer, expr->index.base->type);
  if (mono_is(base_type, DECL_ARRAY)) {
    IrValue *index = lower_convert(lowerer, key.items[0], mono_scalar(lowerer->mono, SCALAR_I64));
    return lower_checked_element(lowerer, type, without_view(lowerer, expr->index.base, base),
                                 index);
  }
  if (lower_is_slotted(lowerer, base_type)) {
    return lower_slot_read(lowerer, expr, base_type, base, key);
  }
  MonoType *key_type = lower_type(lowerer, expr->index.key->type);
  return lower_invoke_trait(lowerer, "Index", MONO_TYPES(base_type, key_type, type), base, key);
}

IrValue *lower_bound(Lowerer *lowerer, const Expr *bound, bool is_inclusive) {
  if (!bound) return NULL;
  IrValue *value = lower_scalar(lowerer, bound);
  value = lower_convert(lowerer, value, mono_scalar(lowerer->mono, SCALAR_I64));
  return is_inclusive ? lower_arithmetic(lowerer, OPERATOR_ADD, value, lower_int(lowerer, 1))
                      : value;
}

static IrValues lower_slice_read(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  IrValues array = lower_expr(lowerer, expr->slice.base);
  IrValue *low = lower_bound(lowerer, expr->slice.low, false);
  IrValue *high = lower_bound(lowerer, expr->slice.high, expr->slice.is_inclusive);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  IrValue *length = array.items[ARRAY_LENGTH];
  if (!low) low = lower_int(lowerer, 0);
  if (!high) high = length;
  lower_check_slice(lowerer, low, high, length);
  return lower_slice(lowerer, type->arguments.items[0], array, low, high);
}

static IrValues lower_conversion(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  if (lower_is_exact(lowerer, expr->operand)) {
    return lower_one(lowerer, lower_exact_as(lowerer, expr->operand, type));
  }
  IrValues value = lower_expr(lowerer, expr->operand);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  if (expr->kind == EXPR_CONVERT)
    return lower_one(lowerer, lower_convert(lowerer, value.items[0], type));
  return lower_to_object(lowerer, lower_type(lowerer, expr->operand->type), type, value);
}

static void lower_return_expr(Lowerer *lowerer, const Expr *expr) {
  IrValues result = {0};
  if (expr->operand) result = lower_as(lowerer, expr->operand, lowerer->result_type);
  lower_leave(lowerer, lowerer->on_return, result);
}

static IrValues lower_await(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  IrValues promise = lower_expr(lowerer, expr->operand);
  IrValues value =
      lower_invoke_prelude(lowerer, "await_promise", MONO_TYPES(type), promise, IR_NO_VALUES);
  lower_end_reply(lowerer, expr->operand, promise);
  return value;
}

static IrValues lower_by_kind(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  const IrValues *on_entry = lowerer->in_old ? table_get_pointer(&lowerer->olds, expr) : NULL;
  if (on_entry) return ir_values_copy(lowerer->arena, *on_entry);
  if (expr == lowerer->moving_read) return lower_move_out(lowerer, expr);
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_FLOAT: return lower_number(lowerer, expr, type);
  case EXPR_STRING: return lower_string(lowerer, expr->string.bytes, expr->string.length);
  case EXPR_LOCAL: lower_replay_use(lowerer, expr); return lower_read_local(lowerer, expr->local);
  case EXPR_CONSTANT: return lower_constant(lowerer, &expr->callee);
  case EXPR_FUNCTION: return lower_function_value(lowerer, expr);
  case EXPR_TUPLE:
  case EXPR_ARRAY: return lower_items(lowerer, expr, type);
  case EXPR_CONSTRUCT: return lower_construct(lowerer, expr);
  case EXPR_FIELD: return lower_field_read(lowerer, expr);
  case EXPR_INDEX: return lower_index_read(lowerer, expr, type);
  case EXPR_SLICE: return lower_slice_read(lowerer, expr, type);
  case EXPR_UNARY:
  case EXPR_BINARY: return lower_operation(lowerer, expr);
  case EXPR_CONVERT:
  case EXPR_TO_OBJECT: return lower_conversion(lowerer, expr, type);
  case EXPR_CALL:
  case EXPR_CALL_VALUE: return lower_call(lowerer, expr);
  case EXPR_CLOSURE: return lower_closure(lowerer, expr);
  case EXPR_FORK: return lower_fork(lowerer, expr);
  case EXPR_BLOCK: return lower_block(lowerer, expr);
  case EXPR_IF: return lower_if(lowerer, expr);
  case EXPR_MATCH: return lower_match(lowerer, expr);
  case EXPR_QUANTIFIER: return lower_quantifier(lowerer, expr);
  case EXPR_OLD: return lower_old(lowerer, expr);
  case EXPR_SEND: return lower_send(lowerer, expr);
  case EXPR_SPAWN: return lower_spawn(lowerer, expr);
  case EXPR_CONSUME:
  case EXPR_RECOVER: return lower_as(lowerer, expr->operand, type);
  case EXPR_AWAIT: return lower_await(lowerer, expr, type);
  case EXPR_ASSIGN: lower_assign(lowerer, expr); break;
  case EXPR_WHILE: lower_while(lowerer, expr); break;
  case EXPR_FOR_RANGE: lower_for_range(lowerer, expr); break;
  case EXPR_FOR_INOUT: lower_for_inout(lowerer, expr); break;
  case EXPR_RETURN: lower_return_expr(lowerer, expr); break;
  case EXPR_BREAK: lower_leave(lowerer, lowerer->on_break, IR_NO_VALUES); break;
  case EXPR_CONTINUE: lower_leave(lowerer, lowerer->on_continue, IR_NO_VALUES); break;
  case EXPR_ASSERT:
  case EXPR_ASSUME: lower_assertion(lowerer, expr); break;
  case EXPR_LET:
  case EXPR_DEFER: UNREACHABLE("`let` and `defer` stand directly in a block");
  case EXPR_ERROR: UNREACHABLE("a checked program has no errors");
  }
  return IR_NO_VALUES;
}

IrValues lower_expr(Lowerer *lowerer, const Expr *expr) {
  MonoType *type = lower_type(lowerer, expr->type);
  uint32_t leaf_count = lower_leaf_count(lowerer, type);
  IrValues value = {0};
  if (lower_is_live(lowerer) && !lowerer->mono->too_large) {
    IrSite *outer = lowerer->builder.site;
    const IrVariable *visible = lowerer->visible;
    lower_move_to(lowerer, expr->span);
    value = lower_by_kind(lowerer, expr, type);
    lowerer->visible = visible;
    lowerer->builder.site = outer;
  }
  if (type->kind == TYPE_NEVER || lowerer->mono->too_large) {
    ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
  }
  if (!lower_is_live(lowerer)) return lower_zeros(lowerer, type);
  ASSERT(value.count == leaf_count, "a value has the leaves of its type");
  return value;
}

IrValues lower_as(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  IrValues value = lower_expr(lowerer, expr);
  uint32_t wanted = lower_leaf_count(lowerer, type);
  if (!lower_is_live(lowerer) || wanted == 0) return lower_zeros(lowerer, type);
  ASSERT(value.count == wanted, "an expression has the type that its context wants");
  return value;
}

IrValue *lower_scalar(Lowerer *lowerer, const Expr *expr) {
  IrValues value = lower_expr(lowerer, expr);
  return value.count ? value.items[0] : lower_int(lowerer, 0);
}
