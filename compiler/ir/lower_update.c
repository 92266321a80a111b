// lower_update.c: finds the read in `place = f(place)` that may move the old value out.
//
// An element or a class field that was merely read would have a second owner until the assignment,
// so `f` would copy it. Moving is safe if nothing else in the right side can see the place.
#include "check/walk.h"
#include "ir/lower_place.h"
#include <string.h>

typedef struct {
  Lowerer *lowerer;
  const Local *root;  // null if the place lies in a class object
  const Expr *anchor; // that object's field, or the field of `root` that holds the place, or null
  const Expr *read;
  bool is_safe;
} Update;

// Only keys that depend on nothing but locals count.
static bool is_same_key(const Expr *a, const Expr *b) {
  if (a->kind != b->kind) return false;
  if (a->kind == EXPR_LOCAL) return a->local == b->local;
  if (a->kind == EXPR_INTEGER) return a->integer == b->integer;
  if (a->kind == EXPR_STRING) {
    return a->string.length == b->string.length &&
           memcmp(a->string.bytes, b->string.bytes, a->string.length) == 0;
  }
  return a->kind == EXPR_BINARY && a->operation.op == b->operation.op &&
         a->operation.op <= OPERATOR_REMAINDER &&
         is_same_key(a->operation.left, b->operation.left) &&
         is_same_key(a->operation.right, b->operation.right);
}

// Only the last step of `read` may have a default, since the assignment adds that key anyway.
static bool is_same_place(Lowerer *lowerer, const Expr *place, const Expr *read, bool is_last) {
  if (place->kind != read->kind) return false;
  if (place->kind == EXPR_LOCAL) return place->local == read->local;
  if (place->kind == EXPR_FIELD) {
    // Of two class fields, the first could be changed between the two evaluations.
    return place->field.index == read->field.index &&
           (is_last || !mono_is(lower_type(lowerer, place->type), DECL_CLASS)) &&
           is_same_place(lowerer, place->field.base, read->field.base, false);
  }
  if (place->kind != EXPR_INDEX || place->index.default_value) return false;
  if (read->index.default_value && !is_last) return false;
  MonoType *base = lower_type(lowerer, place->index.base->type);
  return (mono_is(base, DECL_ARRAY) || lower_is_slotted(lowerer, base)) &&
         is_same_key(place->index.key, read->index.key) &&
         is_same_place(lowerer, place->index.base, read->index.base, false);
}

// Looks only where evaluation is certain to go.
static const Expr *find_read(Lowerer *lowerer, const Expr *place, const Expr *value) {
  if (is_same_place(lowerer, place, value, true)) return value;
  if (value->kind == EXPR_MATCH && !value->match.is_inout)
    return find_read(lowerer, place, value->match.subject);
  if (value->kind != EXPR_CALL && value->kind != EXPR_CALL_VALUE && value->kind != EXPR_CONSTRUCT)
    return NULL;
  ArgumentVec arguments =
      value->kind == EXPR_CONSTRUCT ? value->construct.arguments : value->call.arguments;
  VEC_EACH (i, arguments) {
    const Expr *read = find_read(lowerer, place, arguments.items[i].value);
    if (read) return read;
  }
  return NULL;
}

// There are no globals, so code reaches an object only through a value that is not sendable.
static bool may_lead_to_object(const Update *update, const Type *type) {
  Lowerer *lowerer = update->lowerer;
  return !update->root && !mono_is_sendable(lowerer->mono, lower_type(lowerer, type));
}

// Or else through an action that was left for later, which `await` and `runtime.collect` run.
static bool may_run_actions(const Update *update, const Expr *expr) {
  const Table *points = &update->lowerer->mono->program->action_points;
  return !update->root && table_get(points, &expr->span, sizeof expr->span);
}

static bool may_show_place(const Update *update, const Local *local) {
  if (!update->root && walk_is_own_actor(local)) return true;
  return local == update->root || may_lead_to_object(update, local->type);
}

static bool is_other_field(const Update *update, const Expr *expr) {
  return update->anchor && expr->kind == EXPR_FIELD && expr->field.base->kind == EXPR_LOCAL &&
         expr->field.index != update->anchor->field.index &&
         !may_lead_to_object(update, expr->type);
}

static void refuse(void *context, Expr *changed_place) {
  (void)changed_place;
  Update *update = context;
  update->is_safe = false;
}

static void check_part(void *context, Expr *expr) {
  Update *update = context;
  if (may_run_actions(update, expr)) update->is_safe = false;
  if (expr == update->read) {
    if (expr->kind == EXPR_INDEX && expr->index.default_value)
      check_part(update, expr->index.default_value);
    return;
  }
  if (is_other_field(update, expr)) return;
  if (expr->kind == EXPR_LOCAL || expr->kind == EXPR_CLOSURE || expr->kind == EXPR_FORK) {
    LocalVec locals = walk_free_locals(update->lowerer->arena, expr);
    VEC_EACH (i, locals) update->is_safe &= !may_show_place(update, locals.items[i]);
    if (expr->kind != EXPR_FORK) return;
  }
  bool leaves =
      expr->kind == EXPR_RETURN || expr->kind == EXPR_BREAK || expr->kind == EXPR_CONTINUE;
  if (leaves) update->is_safe = false;
  walk_changed_places(expr, refuse, update);
  walk_children(expr, check_part, update);
}

static const Expr *find_anchor(const Expr *place) {
  for (const Expr *base; (base = walk_place_base(place)); place = base) {
    if (walk_is_class_field(place)) return place;
    if (base->kind == EXPR_LOCAL) return place->kind == EXPR_FIELD ? place : NULL;
  }
  return NULL;
}

// A variable and its fields are plain SSA values, which move by themselves.
static bool is_in_heap(const Expr *place) {
  for (; place; place = walk_place_base(place)) {
    if (place->kind == EXPR_INDEX || walk_is_class_field(place)) return true;
  }
  return false;
}

static bool has_owner(Lowerer *lowerer, const Type *type) {
  IrTypes leaves = mono_shape(lowerer->mono, lower_type(lowerer, type))->leaves;
  VEC_EACH (i, leaves) {
    if (ir_has_owner(leaves.items[i])) return true;
  }
  return false;
}

const Expr *lower_movable_read(Lowerer *lowerer, const Expr *assignment) {
  const Expr *place = assignment->assign.place;
  if (lowerer->lowering->options.is_plain) return NULL;
  if (assignment->assign.is_compound || !is_in_heap(place) || !has_owner(lowerer, place->type))
    return NULL;
  Update update = {.lowerer = lowerer,
                   .root = walk_place_root(place),
                   .anchor = find_anchor(place),
                   .read = find_read(lowerer, place, assignment->assign.value)};
  if (!update.read || may_lead_to_object(&update, place->type)) return NULL;
  update.is_safe = true;
  check_part(&update, assignment->assign.value);
  return update.is_safe ? update.read : NULL;
}
