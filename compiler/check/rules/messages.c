// What crosses between actors is either sendable, and so never changes, or `iso`, and so is left
// with no alias on the side that gives it up.
#include "check/capabilities.h"
#include "check/rules/concrete.h"
#include "check/rules/isolation.h"
#include "check/traits.h"

// Closures

enum { MOST_SEARCHED_TYPES = 1000 };

// A function that is not `pure` anywhere in a value of the type, its objects included. Or null.
static Type *find_closure(Rules *rules, Type *type) {
  Concretes concretes = {.arena = rules->arena};
  Table seen = {0};
  TypeVec pending = TYPES_LIST(rules->arena, concrete_type(&concretes, type, (TypeVec){0}));
  for (uint32_t next = 0; next < pending.count && seen.count < MOST_SEARCHED_TYPES; next++) {
    Type *part = pending.items[next];
    if (table_get_pointer(&seen, part)) continue;
    table_put_pointer(rules->arena, &seen, part, part);
    if (part->kind == TYPE_FUNCTION && !part->is_pure) return part;
    if (part->kind == TYPE_TUPLE || types_is_a(part, DECL_ARRAY)) {
      VEC_EACH (index, part->arguments)
        VEC_PUSH(rules->arena, &pending, part->arguments.items[index]);
    }
    if (part->kind != TYPE_NAMED || part->decl->is_actor) continue;
    if (table_get_pointer(&rules->endless_decls, part->decl)) continue;
    VEC_EACH (variant, part->decl->variants) {
      VEC_EACH (index, part->decl->variants.items[variant].fields) {
        const Type *field = part->decl->variants.items[variant].fields.items[index].type;
        VEC_PUSH(rules->arena, &pending, concrete_type(&concretes, field, part->arguments));
      }
    }
  }
  return NULL;
}

static void hint_at_pure(const Rules *rules, Diag *diag, Type *closure) {
  diag_hint(diag, "give the function the type `pure %s`, or pass an actor and send to that",
            types_show(rules->arena, closure));
}

// Signatures

static void report_unsendable(Rules *rules, Span span, const char *subject, Type *type,
                              Type *culprit, const char *fix_for_object) {
  Arena *arena = rules->arena;
  Diag *diag =
      diag_error(rules->diags, DIAG_NOT_SENDABLE, span, "%s is shared, but `%s` is not sendable",
                 subject, types_show(arena, type));
  diag_label(diag, span, "%s, so two actors could change one object",
             sendable_describe(arena, type, culprit));
  if (culprit->kind == TYPE_FUNCTION) {
    hint_at_pure(rules, diag, culprit);
  } else if (culprit->kind == TYPE_PARAMETER) {
    diag_hint(diag, "add the bound `%s: Send`", culprit->name);
  } else if (types_is_a(culprit, DECL_TRAIT)) {
    diag_hint(diag, "declare `trait %s: Send`", culprit->decl->name);
  } else {
    diag_hint(diag, "%s", fix_for_object);
  }
}

// Beside an `iso` position, as in a message, there is only what is sendable.
static bool check_shared_part(Rules *rules, BoundVec bounds, Span span, const char *name,
                              Type *type, Capabilities *capabilities) {
  Type *shared = capabilities_shared_part(rules->arena, type, capabilities);
  Type *culprit = traits_find_unsendable(rules->checker, bounds, shared);
  if (!culprit) return true;
  if (culprit == shared) culprit = type;
  const char *subject = arena_format(rules->arena, capabilities ? "a part of `%s`" : "`%s`", name);
  const char *fix =
      arena_format(rules->arena,
                   "write `iso %s` to take the objects over, or use a struct in place of the class",
                   types_show(rules->arena, type));
  report_unsendable(rules, span, subject, type, culprit, fix);
  return false;
}

static void check_parameter(Rules *rules, const Function *function, Parameter parameter) {
  const Local *local = parameter.local;
  if (!function->is_behaviour && !parameter.capabilities) return;
  if (!check_shared_part(rules, function->bounds, local->span, local->name, local->type,
                         parameter.capabilities)) {
    return;
  }
  bool may_hide = function->is_behaviour && parameter.capabilities;
  Type *closure = may_hide ? find_closure(rules, local->type) : NULL;
  if (!closure) return;
  Diag *diag =
      diag_error(rules->diags, DIAG_NOT_SENDABLE, local->span,
                 "`%s` holds a closure, which cannot leave its actor even as `iso`", local->name);
  hint_at_pure(rules, diag, closure);
}

void messages_check_signature(Rules *rules, const Function *function) {
  for (uint32_t index = function->has_self; index < function->parameters.count; index++) {
    check_parameter(rules, function, function->parameters.items[index]);
  }
  if (!function->is_behaviour) return;
  Type *culprit = traits_find_unsendable(rules->checker, function->bounds, function->result);
  if (!culprit) return;
  report_unsendable(rules, function->span,
                    arena_format(rules->arena, "the reply of `%s`", function->name),
                    function->result, culprit,
                    "reply with a copy of the values, or send the objects as `iso` in a message");
}

// Values that are given up

static void explain_consumed(const Isolation *isolation, Diag *diag, const Expr *consume) {
  const Holding *holding = table_get_pointer(&isolation->handovers, consume);
  const Local *local = consume->operand->local;
  if (holding->lost_at.source) {
    diag_label(diag, holding->lost_at, "%s", holding->lost_how);
    diag_hint(diag, "do the work on its objects inside `recover { ... }`, and send the result");
  } else {
    diag_label(diag, local->span, "not made in `recover`");
    diag_hint(diag, "make `%s` inside `recover { ... }`, or take it as an `iso` parameter",
              local->name);
  }
}

static void report_objects_kept(const Isolation *isolation, const Expr *kept, const char *target) {
  Rules *rules = isolation->rules;
  const Holding *holding = table_get_pointer(&isolation->handovers, kept);
  const char *text =
      rules_quote(rules, kept->kind == EXPR_CONSUME ? kept->operand->span : kept->span);
  Type *culprit = traits_find_unsendable(rules->checker, isolation->bounds, kept->type);
  if (kept->kind == EXPR_RECOVER || (holding && holding->isolated)) {
    Diag *diag = diag_error(rules->diags, DIAG_NOT_ISOLATED, kept->span,
                            "%s has several `iso` parts, but `%s` is one graph", target, text);
    diag_label(diag, kept->span, "its parts may reach each other's objects");
    diag_hint(diag, "make each part in a `recover` of its own, or declare the whole as `iso`");
    return;
  }
  Diag *diag =
      diag_error(rules->diags, DIAG_NOT_ISOLATED, kept->span,
                 "`%s` is neither sendable nor `iso`, so an alias could stay behind", text);
  diag_label(diag, kept->span, "it is given to %s, and %s", target,
             sendable_describe(rules->arena, kept->type, culprit));
  if (culprit->kind == TYPE_FUNCTION) {
    hint_at_pure(rules, diag, culprit);
  } else if (culprit->kind == TYPE_PARAMETER) {
    diag_hint(diag, "add the bound `%s: Send`", culprit->name);
  } else if (holding) {
    explain_consumed(isolation, diag, kept);
  } else {
    diag_hint(diag, "make the objects inside `recover { ... }`, which sees no others");
  }
}

static void report_not_consumed(Rules *rules, const Expr *kept, const char *target) {
  const char *text = rules_quote(rules, kept->span);
  Diag *diag = diag_error(rules->diags, DIAG_NOT_ISOLATED, kept->span,
                          "%s is `iso`, but `%s` is not given up", target, text);
  if (kept->kind == EXPR_LOCAL) {
    diag_hint(diag, "write `consume %s`", text);
  } else {
    diag_hint(diag, "put it in a variable of its own, and `consume` that");
  }
}

// After an error of its own, or where no path leads, there is nothing to add.
static bool is_excused(const Isolation *isolation, const Expr *kept) {
  if (kept->kind == EXPR_CONSUME && !table_get_pointer(&isolation->handovers, kept)) return true;
  const Expr *use = kept->kind == EXPR_CONSUME ? kept->operand : kept;
  while (walk_place_base(use)) use = walk_place_base(use);
  return use->kind == EXPR_LOCAL && table_get_pointer(&isolation->reported, use->local);
}

static void check_given(const Isolation *isolation, Expr *value, Capabilities *wanted,
                        const char *noun, const char *name) {
  const Expr *kept = isolation_find_kept(isolation, value, wanted);
  if (!kept || is_excused(isolation, kept)) return;
  const char *target = arena_format(isolation->arena, "the %s `%s`", noun, name);
  if (isolation_is_sendable(isolation, kept->type)) {
    report_not_consumed(isolation->rules, kept, target);
  } else {
    report_objects_kept(isolation, kept, target);
  }
}

static void check_call(const Isolation *isolation, const Expr *call) {
  VEC_EACH (index, call->call.arguments) {
    Argument argument = call->call.arguments.items[index];
    Parameter parameter = call->call.callee.function->parameters.items[argument.position];
    check_given(isolation, argument.value, parameter.capabilities, "parameter",
                parameter.local->name);
  }
}

static void check_spawn(const Isolation *isolation, const Expr *spawn) {
  const Variant *variant = &spawn->type->decl->variants.items[0];
  VEC_EACH (index, spawn->construct.arguments) {
    Argument argument = spawn->construct.arguments.items[index];
    if (!argument.is_iso) continue;
    check_given(isolation, argument.value, capabilities_iso(isolation->arena), "new actor's field",
                variant->fields.items[argument.position].name);
  }
}

static void check_let(const Isolation *isolation, const Expr *let) {
  const Pattern *pattern = let->let.pattern;
  const char *name = rules_quote(isolation->rules, pattern->span);
  if (check_shared_part(isolation->rules, isolation->bounds, pattern->span, name, pattern->type,
                        let->let.capabilities)) {
    check_given(isolation, let->let.value, let->let.capabilities, "variable", name);
  }
}

// A function type has no `iso`, so a call through a value could keep an alias.
static void check_function_value(const Isolation *isolation, const Expr *value) {
  const Function *function = value->callee.function;
  if (function->owner && function->owner->is_actor && function->has_self) return;
  VEC_EACH (index, function->parameters) {
    if (!function->parameters.items[index].capabilities) continue;
    if (isolation_is_sendable(isolation, value->type->arguments.items[index])) continue;
    Diag *diag =
        diag_error(isolation->rules->diags, DIAG_CALL_ONLY, value->span,
                   "`%s` takes objects as `iso`, so it can only be called", function->name);
    diag_hint(diag, "call it by its name, with `consume` or `recover` in sight");
    return;
  }
}

static void check_consume(const Isolation *isolation, const Expr *consume) {
  const Local *local = consume->operand->local;
  if (!local->is_inout) return;
  Diag *diag = diag_error(isolation->rules->diags, DIAG_CANNOT_CONSUME, consume->span,
                          "`%s` is only lent, so it cannot be consumed", local->name);
  diag_hint(diag, "move its value out with `replace(&%s, ...)`", local->name);
}

// Recover

typedef struct {
  Isolation *isolation;
  Table is_unsendable; // the set of such locals from outside
} Region;

static void check_outer_uses(void *context, Expr *expr) {
  Region *region = context;
  Isolation *isolation = region->isolation;
  const Expr *use = expr->kind == EXPR_CONSUME ? expr->operand : expr;
  if (use->kind != EXPR_LOCAL) {
    walk_children(expr, check_outer_uses, region);
    return;
  }
  const Local *local = use->local;
  if (!table_get_pointer(&region->is_unsendable, local)) return;
  const Holding *holding = table_get_pointer(&isolation->handovers, expr);
  if (use != expr && (!holding || holding->isolated)) return;
  if (!isolation_is_first_report(isolation, local)) return;
  Rules *rules = isolation->rules;
  Diag *diag =
      diag_error(rules->diags, DIAG_ESCAPES_RECOVER, use->span,
                 "`recover` cannot use `%s`, which is neither sendable nor `iso`", local->name);
  Type *culprit = traits_find_unsendable(rules->checker, isolation->bounds, local->type);
  diag_label(diag, use->span, "%s, so the new graph could leave with an alias behind it",
             sendable_describe(rules->arena, local->type, culprit));
  if (holding && holding->lost_at.source)
    diag_label(diag, holding->lost_at, "%s", holding->lost_how);
  diag_hint(diag,
            "make it inside the `recover`, or copy the values that are needed into variables");
}

static void check_recover(Isolation *isolation, Expr *recover) {
  Region region = {.isolation = isolation};
  LocalVec outer = walk_free_locals(isolation->arena, recover);
  VEC_EACH (index, outer) {
    if (isolation_is_sendable(isolation, outer.items[index]->type)) continue;
    table_put_pointer(isolation->arena, &region.is_unsendable, outer.items[index], &region);
  }
  check_outer_uses(&region, recover);
  Type *closure = find_closure(isolation->rules, recover->type);
  if (!closure) return;
  Diag *diag =
      diag_error(isolation->rules->diags, DIAG_NOT_SENDABLE, recover->span,
                 "the value of this `recover` holds a closure, which cannot leave its actor");
  hint_at_pure(isolation->rules, diag, closure);
}

static void visit_expr(void *context, Expr *expr) {
  Isolation *isolation = context;
  ExprKind kind = expr->kind;
  if (kind == EXPR_RECOVER) check_recover(isolation, expr);
  if (kind == EXPR_CALL || kind == EXPR_SEND) check_call(isolation, expr);
  if (kind == EXPR_SPAWN && !expr->type->has_error) check_spawn(isolation, expr);
  if (kind == EXPR_LET && expr->let.capabilities) check_let(isolation, expr);
  if (kind == EXPR_FUNCTION && !expr->type->has_error) check_function_value(isolation, expr);
  if (kind == EXPR_CONSUME) check_consume(isolation, expr);
  walk_children(expr, visit_expr, isolation);
}

void messages_check(Rules *rules, const Unit *unit) {
  Isolation isolation = {rules, rules->arena, .bounds = unit->bounds};
  consumption_check(&isolation, unit);
  visit_expr(&isolation, unit->expr);
  if (!unit->parameter) return;
  check_given(&isolation, unit->expr, unit->parameter->capabilities, "parameter",
              unit->parameter->local->name);
}
