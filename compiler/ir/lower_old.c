// lower_old.c: `old(e)`, the value that `e` had when the function was entered.
//
// One that a clause is sure to need is evaluated on entry, so that it keeps nothing else alive. Any
// other may use a quantifier's variable or be defined only under a condition. It is evaluated late,
// from the parameters and the fields of objects as they were remembered on entry.
#include "check/walk.h"
#include "ir/lower_place.h"

typedef struct {
  Lowerer *lowerer;
  const Expr *operand; // of the `old` at hand, if any
  ExprVec remembered;
} Entry;

static void remember(Lowerer *lowerer, const void *key, IrValues value) {
  table_put_pointer(lowerer->arena, &lowerer->olds, key,
                    arena_copy(lowerer->arena, &value, sizeof value));
}

static IrValues remembered(const Lowerer *lowerer, const void *key) {
  return *(const IrValues *)table_get_pointer(&lowerer->olds, key);
}

static bool reaches_objects(Lowerer *lowerer, const Type *type) {
  return !mono_is_sendable(lowerer->mono, lower_type(lowerer, type));
}

static bool is_defined_on_entry(Lowerer *lowerer, const Expr *expr) {
  LocalVec locals = walk_free_locals(lowerer->arena, expr);
  VEC_EACH (i, locals) {
    if (!lower_binding(lowerer, locals.items[i])) return false;
  }
  return lower_can_evaluate(lowerer, expr);
}

static void evaluate_now(Entry *entry, Expr *expr) {
  Lowerer *lowerer = entry->lowerer;
  lowerer->in_contract = true;
  remember(lowerer, expr, lower_expr(lowerer, expr));
  lowerer->in_contract = false;
  VEC_PUSH(lowerer->arena, &entry->remembered, expr);
}

static bool may_read_object(Lowerer *lowerer, const Expr *expr) {
  if (walk_is_class_field(expr)) return true;
  if (expr->kind == EXPR_CALL_VALUE) return reaches_objects(lowerer, expr->call.value->type);
  if (expr->kind == EXPR_INDEX)
    return mono_is(lower_type(lowerer, expr->index.base->type), DECL_CLASS);
  for (uint32_t i = 0; expr->kind == EXPR_CALL && i < expr->call.arguments.count; i++) {
    const Expr *argument = expr->call.arguments.items[i].value;
    LocalVec locals = walk_free_locals(lowerer->arena, argument);
    VEC_EACH (l, locals) {
      const Type *type = argument->kind == EXPR_CLOSURE ? locals.items[l]->type : argument->type;
      if (reaches_objects(lowerer, type)) return true;
      if (walk_is_own_actor(locals.items[l])) return true;
    }
  }
  return false;
}

// An object keeps no history. If it cannot be read now, the clause goes unchecked.
static void read_objects(void *context, Expr *expr) {
  Entry *entry = context;
  if (!may_read_object(entry->lowerer, expr)) {
    walk_children(expr, read_objects, entry);
  } else if (is_defined_on_entry(entry->lowerer, expr)) {
    evaluate_now(entry, expr);
  } else {
    lower_bind_unavailable(entry->lowerer, entry->operand);
  }
}

static void prepare_uncertain(void *context, Expr *expr) {
  Entry *entry = context;
  if (expr->kind != EXPR_OLD) {
    walk_children(expr, prepare_uncertain, entry);
    return;
  }
  entry->operand = expr->operand;
  read_objects(entry, expr->operand);
}

static bool is_operation(const Expr *expr, Operator op) {
  return expr->kind == EXPR_BINARY && expr->operation.op == op;
}

static bool evaluates_all_parts(const Expr *expr) {
  if (expr->kind == EXPR_BINARY) {
    return !is_operation(expr, OPERATOR_AND) && !is_operation(expr, OPERATOR_OR) &&
           !is_operation(expr, OPERATOR_IMPLIES);
  }
  if (expr->kind == EXPR_INDEX) return !expr->index.default_value;
  return expr->kind == EXPR_UNARY || expr->kind == EXPR_CALL || expr->kind == EXPR_CONSTRUCT ||
         expr->kind == EXPR_TUPLE || expr->kind == EXPR_ARRAY || expr->kind == EXPR_FIELD ||
         expr->kind == EXPR_SLICE || expr->kind == EXPR_CONVERT;
}

static void prepare_certain(void *context, Expr *expr) {
  Entry *entry = context;
  if (expr->kind == EXPR_OLD && is_defined_on_entry(entry->lowerer, expr->operand)) {
    evaluate_now(entry, expr->operand);
  } else if (evaluates_all_parts(expr)) {
    walk_children(expr, prepare_certain, entry);
  } else {
    prepare_uncertain(entry, expr);
  }
}

typedef struct {
  Lowerer *lowerer;
  bool may_change;
} Stability;

static void find_change(void *context, Expr *expr) {
  Stability *stability = context;
  if (expr->kind == EXPR_OLD) return;
  if (expr->kind == EXPR_LOCAL) {
    stability->may_change |= expr->local->is_inout || walk_is_actor_self(expr) ||
                             reaches_objects(stability->lowerer, expr->type);
  }
  walk_children(expr, find_change, context);
}

static bool is_decided_on_entry(Lowerer *lowerer, Expr *condition) {
  Stability stability = {lowerer, false};
  find_change(&stability, condition);
  return !stability.may_change && is_defined_on_entry(lowerer, condition);
}

static void prepare_claim(Entry *entry, Expr *claim);

// Where `condition` is false, nothing will read what `claim` remembers.
static void prepare_under(Entry *entry, Expr *condition, Expr *claim) {
  Lowerer *lowerer = entry->lowerer;
  Join done = lower_join(lowerer);
  Join skipped = lower_join(lowerer);
  lowerer->in_contract = true;
  lower_condition(lowerer, condition, &skipped);
  lowerer->in_contract = false;
  uint32_t first = entry->remembered.count;
  prepare_claim(entry, claim);
  IrValues values = {0};
  IrValues zeros = {0};
  for (uint32_t i = first; i < entry->remembered.count; i++) {
    const Expr *part = entry->remembered.items[i];
    ir_values_append(lowerer->arena, &values, remembered(lowerer, part));
    ir_values_append(lowerer->arena, &zeros, lower_zeros(lowerer, lower_type(lowerer, part->type)));
  }
  lower_arrive(lowerer, &done, values);
  lower_finish_join(lowerer, &skipped);
  lower_arrive(lowerer, &done, zeros);
  IrValues merged = lower_finish_join(lowerer, &done);
  for (uint32_t i = first; i < entry->remembered.count && lower_is_live(lowerer); i++) {
    const Expr *part = entry->remembered.items[i];
    remember(lowerer, part, lower_shift(&merged, remembered(lowerer, part).count));
  }
}

static void prepare_claim(Entry *entry, Expr *claim) {
  if (is_operation(claim, OPERATOR_AND)) {
    prepare_claim(entry, claim->operation.left);
    prepare_claim(entry, claim->operation.right);
  } else if (!lower_can_evaluate(entry->lowerer, claim)) {
    return;
  } else if (is_operation(claim, OPERATOR_IMPLIES) &&
             is_decided_on_entry(entry->lowerer, claim->operation.left)) {
    prepare_certain(entry, claim->operation.left);
    prepare_under(entry, claim->operation.left, claim->operation.right);
  } else {
    prepare_certain(entry, claim);
  }
}

void lower_prepare_olds(Lowerer *lowerer, const Function *contract) {
  if (contract->span.source->is_std && !lower_checks_contract(lowerer, contract->span)) return;
  VEC_EACH (i, contract->parameters) {
    const Local *local = contract->parameters.items[i].local;
    if (local->is_inout) remember(lowerer, local, lower_read_local(lowerer, local));
  }
  Entry entry = {.lowerer = lowerer};
  if (contract == lowerer->function && contract->body) prepare_uncertain(&entry, contract->body);
  if (!lower_checks_contract(lowerer, contract->span)) return;
  VEC_EACH (i, contract->ensures) prepare_claim(&entry, contract->ensures.items[i]);
}

IrValues lower_old(Lowerer *lowerer, const Expr *expr) {
  bool was_in_old = lowerer->in_old;
  lowerer->in_old = true;
  IrValues value = lower_expr(lowerer, expr->operand);
  lowerer->in_old = was_in_old;
  return value;
}

typedef struct {
  const Lowerer *lowerer;
  bool in_old;
  OldCaptures found;
} Search;

static void find_remembered(void *context, Expr *expr) {
  Search *search = context;
  const Lowerer *lowerer = search->lowerer;
  const void *key = expr;
  if (expr->kind == EXPR_LOCAL && !table_get_pointer(&lowerer->olds, key)) key = expr->local;
  if (search->in_old && table_get_pointer(&lowerer->olds, key)) {
    VEC_PUSH(lowerer->arena, &search->found.keys, key);
    ir_values_append(lowerer->arena, &search->found.leaves, remembered(lowerer, key));
    return;
  }
  bool was_in_old = search->in_old;
  search->in_old |= expr->kind == EXPR_OLD;
  walk_children(expr, find_remembered, search);
  search->in_old = was_in_old;
}

OldCaptures lower_capture_olds(const Lowerer *lowerer, const Expr *closure) {
  Search search = {.lowerer = lowerer, .in_old = lowerer->in_old};
  walk_children(closure, find_remembered, &search);
  return search.found;
}

void lower_bind_olds(Lowerer *inner, const Lowerer *outer, OldCaptures olds, IrValues *incoming) {
  inner->in_old = outer->in_old;
  VEC_EACH (i, olds.keys) {
    const void *key = olds.keys.items[i];
    remember(inner, key, lower_shift(incoming, remembered(outer, key).count));
  }
}
