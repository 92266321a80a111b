#include "check/walk.h"
#include "check/types.h"
#include <string.h>

typedef struct {
  ExprVisitor *visit;
  void *context;
} Visit;

static void visit_optional(Visit visit, Expr *child) {
  if (child) visit.visit(visit.context, child);
}

static void visit_all(Visit visit, ExprVec children) {
  VEC_EACH (index, children) visit_optional(visit, children.items[index]);
}

static void visit_arguments(Visit visit, ArgumentVec arguments) {
  VEC_EACH (index, arguments) visit_optional(visit, arguments.items[index].value);
}

static void visit_pattern(Visit visit, const Pattern *pattern) {
  if (!pattern) return;
  visit_optional(visit, pattern->value);
  visit_optional(visit, pattern->high_value);
  VEC_EACH (index, pattern->children) visit_pattern(visit, pattern->children.items[index]);
}

static void visit_match(Visit visit, const Expr *match) {
  visit_optional(visit, match->match.subject);
  VEC_EACH (index, match->match.arms) {
    const Arm *arm = &match->match.arms.items[index];
    visit_pattern(visit, arm->pattern);
    visit_optional(visit, arm->guard);
    visit_optional(visit, arm->body);
  }
}

static void visit_loop(Visit visit, const Expr *loop) {
  visit_pattern(visit, loop->loop.pattern);
  visit_optional(visit, loop->loop.subject);
  visit_optional(visit, loop->loop.low);
  visit_optional(visit, loop->loop.high);
  visit_all(visit, loop->loop.clauses.invariants);
  visit_all(visit, loop->loop.clauses.decreases);
  visit_optional(visit, loop->loop.body);
}

static void visit_quantifier(Visit visit, const Expr *quantifier) {
  VEC_EACH (index, quantifier->quantifier.binders) {
    const Binder *binder = &quantifier->quantifier.binders.items[index];
    visit_pattern(visit, binder->pattern);
    visit_optional(visit, binder->low);
    visit_optional(visit, binder->high);
    visit_optional(visit, binder->start);
    visit_optional(visit, binder->next);
  }
  visit_optional(visit, quantifier->quantifier.body);
}

static void visit_three(Visit visit, Expr *first, Expr *second, Expr *third) {
  visit_optional(visit, first);
  visit_optional(visit, second);
  visit_optional(visit, third);
}

void walk_children(const Expr *expr, ExprVisitor *visitor, void *context) {
  Visit visit = {visitor, context};
  switch (expr->kind) {
  case EXPR_ERROR:
  case EXPR_INTEGER:
  case EXPR_FLOAT:
  case EXPR_STRING:
  case EXPR_LOCAL:
  case EXPR_CONSTANT:
  case EXPR_FUNCTION:
  case EXPR_BREAK:
  case EXPR_CONTINUE: break;
  case EXPR_TUPLE:
  case EXPR_ARRAY:
  case EXPR_FORK: visit_all(visit, expr->items); break;
  case EXPR_CONVERT:
  case EXPR_TO_OBJECT:
  case EXPR_DEFER:
  case EXPR_RETURN:
  case EXPR_ASSUME:
  case EXPR_OLD:
  case EXPR_CONSUME:
  case EXPR_RECOVER:
  case EXPR_AWAIT: visit_optional(visit, expr->operand); break;
  case EXPR_CONSTRUCT:
  case EXPR_SPAWN: visit_arguments(visit, expr->construct.arguments); break;
  case EXPR_FIELD: visit_optional(visit, expr->field.base); break;
  case EXPR_INDEX:
    visit_three(visit, expr->index.base, expr->index.key, expr->index.default_value);
    break;
  case EXPR_SLICE: visit_three(visit, expr->slice.base, expr->slice.low, expr->slice.high); break;
  case EXPR_UNARY: visit_optional(visit, expr->operation.left); break;
  case EXPR_BINARY: visit_three(visit, expr->operation.left, expr->operation.right, NULL); break;
  case EXPR_CALL:
  case EXPR_SEND: visit_arguments(visit, expr->call.arguments); break;
  case EXPR_CALL_VALUE:
    visit_optional(visit, expr->call.value);
    visit_arguments(visit, expr->call.arguments);
    break;
  case EXPR_CLOSURE: visit_optional(visit, expr->closure.body); break;
  case EXPR_BLOCK:
    visit_all(visit, expr->block.statements);
    visit_optional(visit, expr->block.value);
    break;
  case EXPR_LET:
    visit_pattern(visit, expr->let.pattern);
    visit_three(visit, expr->let.value, expr->let.otherwise, NULL);
    break;
  case EXPR_ASSIGN: visit_three(visit, expr->assign.place, expr->assign.value, NULL); break;
  case EXPR_IF:
    visit_three(visit, expr->branch.condition, expr->branch.then, expr->branch.otherwise);
    break;
  case EXPR_MATCH: visit_match(visit, expr); break;
  case EXPR_WHILE:
  case EXPR_FOR_RANGE:
  case EXPR_FOR_INOUT: visit_loop(visit, expr); break;
  case EXPR_ASSERT:
    visit_three(visit, expr->assertion.condition, expr->assertion.message, NULL);
    break;
  case EXPR_QUANTIFIER: visit_quantifier(visit, expr); break;
  }
}

void walk_pattern_locals(const Pattern *pattern, LocalVisitor *visit, void *context) {
  if (!pattern) return;
  if (pattern->kind == PATTERN_BIND) visit(context, pattern->local);
  VEC_EACH (index, pattern->children) {
    walk_pattern_locals(pattern->children.items[index], visit, context);
    if (pattern->kind == PATTERN_OR) break;
  }
}

bool walk_pattern_binds(const Pattern *pattern) {
  VEC_EACH (index, pattern->children) {
    if (walk_pattern_binds(pattern->children.items[index])) return true;
  }
  return pattern->kind == PATTERN_BIND;
}

void walk_declared_locals(const Expr *expr, LocalVisitor *visit, void *context) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_LET) {
    walk_pattern_locals(expr->let.pattern, visit, context);
  } else if (kind == EXPR_WHILE || kind == EXPR_FOR_RANGE || kind == EXPR_FOR_INOUT) {
    walk_pattern_locals(expr->loop.pattern, visit, context);
  } else if (kind == EXPR_CLOSURE) {
    VEC_EACH (index, expr->closure.parameters)
      visit(context, expr->closure.parameters.items[index]);
  } else if (kind == EXPR_MATCH) {
    VEC_EACH (index, expr->match.arms) {
      walk_pattern_locals(expr->match.arms.items[index].pattern, visit, context);
    }
  } else if (kind == EXPR_QUANTIFIER) {
    VEC_EACH (index, expr->quantifier.binders) {
      const Binder *binder = &expr->quantifier.binders.items[index];
      walk_pattern_locals(binder->pattern, visit, context);
      if (binder->iterator) visit(context, binder->iterator);
    }
  }
}

static bool is_call(const Expr *expr) {
  return expr->kind == EXPR_CALL || expr->kind == EXPR_CALL_VALUE;
}

void walk_changed_places(const Expr *expr, ExprVisitor *visit, void *context) {
  if (expr->kind == EXPR_ASSIGN) visit(context, expr->assign.place);
  if (expr->kind == EXPR_FOR_INOUT) visit(context, expr->loop.subject);
  if (expr->kind == EXPR_MATCH && expr->match.is_inout) visit(context, expr->match.subject);
  if (!is_call(expr)) return;
  VEC_EACH (index, expr->call.arguments) {
    const Argument *argument = &expr->call.arguments.items[index];
    if (argument->is_inout) visit(context, argument->value);
  }
}

Expr *walk_place_base(const Expr *place) {
  if (place->kind == EXPR_FIELD) return place->field.base;
  if (place->kind == EXPR_INDEX) return place->index.base;
  return place->kind == EXPR_SLICE ? place->slice.base : NULL;
}

bool walk_is_class_field(const Expr *place) {
  if (place->kind != EXPR_FIELD) return false;
  const Type *owner = place->field.base->type;
  return owner->kind == TYPE_NAMED && owner->decl->kind == DECL_CLASS;
}

Local *walk_place_root(const Expr *place) {
  for (; place && !walk_is_class_field(place); place = walk_place_base(place)) {
    if (place->kind == EXPR_LOCAL) return place->local;
  }
  return NULL;
}

bool walk_is_own_actor(const Local *local) {
  return strcmp(local->name, "self") == 0 && types_is_actor(local->type);
}

bool walk_is_actor_self(const Expr *expr) {
  return expr->kind == EXPR_LOCAL && walk_is_own_actor(expr->local);
}

const Expr *walk_actor_field(const Expr *place) {
  while (place && !walk_is_class_field(place)) place = walk_place_base(place);
  return place && walk_is_actor_self(place->field.base) ? place : NULL;
}

// What an expression does with locals. Each table is a set.
typedef struct {
  Arena *scratch;
  LocalVec named; // in order of first use
  Table is_named, is_declared, is_changed;
} Census;

static void note_declared(void *context, Local *local) {
  Census *census = context;
  table_put_pointer(census->scratch, &census->is_declared, local, local);
}

static void note_changed(void *context, Expr *place) {
  Census *census = context;
  Local *root = walk_place_root(place);
  if (root) table_put_pointer(census->scratch, &census->is_changed, root, root);
}

static void take_census(void *context, Expr *expr) {
  Census *census = context;
  if (expr->kind == EXPR_LOCAL && !table_get_pointer(&census->is_named, expr->local)) {
    table_put_pointer(census->scratch, &census->is_named, expr->local, expr->local);
    VEC_PUSH(census->scratch, &census->named, expr->local);
  }
  walk_declared_locals(expr, note_declared, census);
  walk_changed_places(expr, note_changed, census);
  walk_children(expr, take_census, census);
}

LocalVec walk_free_locals(Arena *arena, const Expr *expr) {
  Census census = {.scratch = arena_new()};
  take_census(&census, (Expr *)expr);
  LocalVec free_locals = {0};
  VEC_EACH (index, census.named) {
    Local *local = census.named.items[index];
    if (!table_get_pointer(&census.is_declared, local)) VEC_PUSH(arena, &free_locals, local);
  }
  arena_free(census.scratch);
  return free_locals;
}

// Counts all of a call but the places that the forker can open, and gives those.
static ExprVec take_call_census(Arena *arena, Census *census, const Expr *call) {
  Census inner = {.scratch = census->scratch};
  walk_children(call, take_census, &inner);
  if (call->kind == EXPR_CALL_VALUE) take_census(census, call->call.value);
  ExprVec lent_places = {0};
  VEC_EACH (index, call->call.arguments) {
    Argument argument = call->call.arguments.items[index];
    Local *root = argument.is_inout ? walk_place_root(argument.value) : NULL;
    bool is_actor_state = argument.is_inout && walk_actor_field(argument.value);
    if (is_actor_state || (root && !table_get_pointer(&inner.is_changed, root))) {
      VEC_PUSH(arena, &lent_places, argument.value);
    } else {
      take_census(census, argument.value);
    }
  }
  // An index of a lent place may itself change a local, as in `&xs[advance(&cursor)]`.
  VEC_EACH (index, inner.named) {
    Local *local = inner.named.items[index];
    bool is_missing = !table_get_pointer(&census->is_named, local);
    if (is_missing && table_get_pointer(&inner.is_changed, local)) {
      VEC_PUSH(census->scratch, &census->named, local);
    }
  }
  census->is_changed = inner.is_changed;
  census->is_declared = inner.is_declared;
  return lent_places;
}

BranchUses walk_branch_uses(Arena *arena, const Expr *branch) {
  Census census = {.scratch = arena_new()};
  BranchUses uses = {0};
  if (is_call(branch)) {
    uses.lent_places = take_call_census(arena, &census, branch);
  } else {
    take_census(&census, (Expr *)branch);
  }
  VEC_EACH (index, census.named) {
    Local *local = census.named.items[index];
    if (table_get_pointer(&census.is_declared, local)) continue;
    bool is_changed = table_get_pointer(&census.is_changed, local);
    VEC_PUSH(arena, is_changed ? &uses.lent_locals : &uses.read_locals, local);
  }
  arena_free(census.scratch);
  return uses;
}
