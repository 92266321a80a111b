// An actor's fields and `fn` methods are its own: they are reached only through `self`, and only by
// code that runs as part of one of its turns. `self` as a whole is a reference like any other.
#include "check/rules/context.h"
#include "check/traits.h"

static bool is_private_method(const Function *function) {
  return function->owner && function->owner->is_actor && function->owner->kind == DECL_CLASS &&
         function->has_self && !function->is_behaviour;
}

// The actor whose field `expr` is, or whose `fn` method it calls. Null for any other expression.
static const Expr *find_actor(const Expr *expr) {
  if (expr->kind == EXPR_FIELD) {
    return types_is_actor(expr->field.base->type) ? expr->field.base : NULL;
  }
  if (expr->kind != EXPR_CALL || !is_private_method(expr->call.callee.function)) return NULL;
  VEC_EACH (index, expr->call.arguments) {
    const Argument *argument = &expr->call.arguments.items[index];
    if (argument->position == 0) return argument->value;
  }
  return NULL;
}

static bool uses_own_state(const Expr *expr) {
  const Expr *actor = find_actor(expr);
  return actor && walk_is_actor_self(actor);
}

static const Field *declared_field(const Expr *use) {
  return &use->field.base->type->decl->variants.items[0].fields.items[use->field.index];
}

static const char *member_name(const Expr *use) {
  return use->kind == EXPR_CALL ? use->call.callee.function->name : declared_field(use)->name;
}

typedef struct {
  Arena *arena;
  ExprVec uses;
  ExprVec skipped;
} Gathering;

static void gather_uses(void *context, Expr *expr) {
  Gathering *gathering = context;
  VEC_EACH (index, gathering->skipped) {
    if (gathering->skipped.items[index] == expr) return;
  }
  if (uses_own_state(expr)) VEC_PUSH(gathering->arena, &gathering->uses, expr);
  walk_children(expr, gather_uses, gathering);
}

ExprVec actor_state_find_uses(Arena *arena, Expr *expr) {
  Gathering gathering = {.arena = arena};
  gather_uses(&gathering, expr);
  return gathering.uses;
}

// Other actors

static void report_foreign(Rules *rules, const Expr *use, const Expr *actor) {
  if (actor->type->has_error) return;
  bool is_field = use->kind == EXPR_FIELD;
  Diag *diag = diag_error(rules->diags, DIAG_ACTOR_STATE, use->span,
                          "the %s `%s` is the actor's own, so it is reached only through `self`",
                          is_field ? "field" : "method", member_name(use));
  diag_label(diag, actor->span, "this actor may be changing its fields on another thread");
  if (is_field) {
    diag_hint(diag, "give `%s` a behaviour that does this, and send to that",
              actor->type->decl->name);
  } else {
    diag_hint(diag, "declare it as `be %s(...)`; the caller then gets a promise of its result",
              member_name(use));
  }
}

static void check_function_value(Rules *rules, const Expr *value) {
  const Function *function = value->callee.function;
  if (!function->is_behaviour && !is_private_method(function)) return;
  Diag *diag = diag_error(rules->diags, DIAG_CALL_ONLY, value->span,
                          "`%s` belongs to an actor, so it can only be called", function->name);
  diag_hint(diag, "write a closure that calls it");
}

static void check_pattern(Rules *rules, const Pattern *pattern) {
  if (!pattern) return;
  if (pattern->kind == PATTERN_VARIANT && types_is_actor(pattern->type)) {
    Diag *diag = diag_error(rules->diags, DIAG_ACTOR_STATE, pattern->span,
                            "a pattern cannot look at the fields of the actor `%s`",
                            pattern->type->decl->name);
    diag_hint(diag, "only the actor itself reaches them, as `self.name`");
    return;
  }
  VEC_EACH (index, pattern->children) check_pattern(rules, pattern->children.items[index]);
}

static void check_patterns(Rules *rules, const Expr *expr) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_LET) check_pattern(rules, expr->let.pattern);
  if (kind == EXPR_WHILE || kind == EXPR_FOR_INOUT) check_pattern(rules, expr->loop.pattern);
  for (uint32_t arm = 0; kind == EXPR_MATCH && arm < expr->match.arms.count; arm++) {
    check_pattern(rules, expr->match.arms.items[arm].pattern);
  }
  for (uint32_t at = 0; kind == EXPR_QUANTIFIER && at < expr->quantifier.binders.count; at++) {
    check_pattern(rules, expr->quantifier.binders.items[at].pattern);
  }
}

// Forks

static bool is_lent_field(ExprVec lent_places, const Expr *use) {
  VEC_EACH (index, lent_places) {
    if (walk_actor_field(lent_places.items[index]) == use) return true;
  }
  return false;
}

static void gather_clause_uses(Gathering *gathering, ExprVec clauses) {
  VEC_EACH (index, clauses) gather_uses(gathering, clauses.items[index]);
}

// The fields that a use of `self` comes to, through any number of methods.
static ExprVec find_fields(Arena *arena, Expr *use) {
  Gathering gathering = {.arena = arena};
  VEC_PUSH(arena, &gathering.uses, use);
  Table entered = {0};
  ExprVec fields = {0};
  VEC_EACH (index, gathering.uses) {
    Expr *next = gathering.uses.items[index];
    if (next->kind == EXPR_FIELD) {
      VEC_PUSH(arena, &fields, next);
      continue;
    }
    Function *method = next->call.callee.function;
    if (table_get_pointer(&entered, method)) continue;
    table_put_pointer(arena, &entered, method, method);
    gather_clause_uses(&gathering, method->requires);
    gather_clause_uses(&gathering, method->ensures);
    gather_clause_uses(&gathering, method->decreases);
    if (method->body) gather_uses(&gathering, method->body);
  }
  return fields;
}

static bool is_lent_by_fork(ExprVec lent_places, const Expr *field) {
  VEC_EACH (index, lent_places) {
    const Expr *lent = walk_actor_field(lent_places.items[index]);
    if (lent && lent->field.index == field->field.index) return true;
  }
  return false;
}

// A field is lent as a whole, even if the branch gets only a part of it.
static void check_branch_use(Rules *rules, const Unit *unit, Expr *use, ExprVec lent_places) {
  ExprVec fields = find_fields(rules->arena, use);
  VEC_EACH (index, fields) {
    const Expr *field = fields.items[index];
    Type *declared = declared_field(field)->type;
    Type *culprit = traits_find_unsendable(rules->checker, unit->bounds, declared);
    if (!culprit && !is_lent_by_fork(lent_places, field)) continue;
    Diag *diag = diag_error(rules->diags, DIAG_NOT_SENDABLE, use->span,
                            "a `fork` branch cannot use `self.%s`, %s", member_name(field),
                            culprit ? "which is not sendable" : "which the fork has lent out");
    diag_label(diag, field->span, "%s",
               culprit ? sendable_describe(rules->arena, declared, culprit) : "it is read here");
    diag_hint(diag, "copy the values that are needed into variables first, and use those");
    return;
  }
}

static void check_fork(Rules *rules, const Unit *unit, const Expr *fork) {
  ExprVec lent_places = {0};
  VEC_EACH (branch, fork->items) {
    ExprVec own = walk_branch_uses(rules->arena, fork->items.items[branch]).lent_places;
    VEC_EACH (index, own) VEC_PUSH(rules->arena, &lent_places, own.items[index]);
  }
  // The forker itself finds the lent places, before any branch starts.
  Gathering gathering = {rules->arena, .skipped = lent_places};
  walk_children(fork, gather_uses, &gathering);
  VEC_EACH (index, gathering.uses) {
    Expr *use = gathering.uses.items[index];
    bool has_own_error = use->kind == EXPR_CALL && use->call.callee.function->info->changes_actor;
    if (!has_own_error) check_branch_use(rules, unit, use, lent_places);
  }
}

// The actor itself

typedef struct {
  Rules *rules;
  const Unit *unit;
  const Expr *parent;
  ExprVec lent_places; // of the outermost fork branch around here
  bool may_change, is_in_branch, is_in_recover;
} Visit;

static void check_change(const Visit *visit, const Expr *use, Span span) {
  Rules *rules = visit->rules;
  const char *text = rules_quote(rules, span);
  if (visit->is_in_recover) return;
  if (visit->is_in_branch && !is_lent_field(visit->lent_places, use)) {
    Diag *diag = diag_error(rules->diags, DIAG_NOT_SENDABLE, span,
                            "a `fork` branch cannot change the actor with `%s`", text);
    diag_label(diag, span, "the other branches may be reading its fields");
    diag_hint(diag, "make each branch a call that is lent its own part, as in "
                    "`fork(work(&self.left), work(&self.right))`");
  } else if (!visit->may_change) {
    Diag *diag =
        diag_error(rules->diags, DIAG_READ_ONLY, span, "cannot %s `%s`: `self` is read-only",
                   use->kind == EXPR_FIELD ? "change" : "call", text);
    diag_label(diag, find_actor(use)->local->span, "declared here");
    diag_hint(diag, "take `inout self`");
  }
}

static void check_changed_place(void *context, Expr *place) {
  const Expr *field = walk_actor_field(place);
  if (field) check_change(context, field, place->span);
}

static void check_own_use(const Visit *visit, const Expr *use) {
  Rules *rules = visit->rules;
  if (visit->is_in_recover) {
    Diag *diag = diag_error(rules->diags, DIAG_ESCAPES_RECOVER, use->span,
                            "`recover` cannot use `self.%s`: in it, `self` is only a reference",
                            member_name(use));
    diag_label(diag, use->span, "the actor could keep an alias to the new graph this way");
    diag_hint(diag, "copy the values that are needed into variables before the `recover`");
  } else if (use->kind == EXPR_CALL && use->call.callee.function->info->changes_actor) {
    check_change(visit, use, use->span);
  }
}

static void visit_expr(void *context, Expr *expr) {
  Visit visit = *(const Visit *)context;
  Rules *rules = visit.rules;
  if (visit.parent && visit.parent->kind == EXPR_FORK && !visit.is_in_branch) {
    visit.is_in_branch = true;
    visit.lent_places = walk_branch_uses(rules->arena, expr).lent_places;
  }
  // It runs as a later turn, whatever the method that wrote it may do.
  visit.may_change |= visit.parent && rules_is_promise_action(rules, visit.parent, expr);
  visit.is_in_recover |= expr->kind == EXPR_RECOVER;
  const Expr *actor = find_actor(expr);
  if (actor && walk_is_actor_self(actor)) check_own_use(&visit, expr);
  if (actor && !walk_is_actor_self(actor)) report_foreign(rules, expr, actor);
  if (expr->kind == EXPR_FUNCTION) check_function_value(rules, expr);
  if (expr->kind == EXPR_FORK && !visit.is_in_branch && !visit.is_in_recover) {
    check_fork(rules, visit.unit, expr);
  }
  check_patterns(rules, expr);
  walk_changed_places(expr, check_changed_place, &visit);
  visit.parent = expr;
  walk_children(expr, visit_expr, &visit);
}

void actor_state_check(Rules *rules, const Unit *unit) {
  if (!rules_is_in_program(unit->expr->span)) return;
  // A contract that changes anything is left to the rule on purity.
  bool may_change = unit->is_contract || (unit->function && unit->function->info->changes_actor);
  visit_expr(&(Visit){rules, unit, .may_change = may_change}, unit->expr);
}
