// A match must take every value, and so must a pattern that has nowhere else to go.
#include "check/rules/context.h"
#include "check/rules/coverage.h"

typedef struct {
  Rules *rules;
  bool has_errors; // the function's; an arm may then have lost what made it narrow
} Visit;

static bool is_sound(const Pattern *pattern) {
  if (pattern->type->kind == TYPE_ERROR) return false;
  if (pattern->value && pattern->value->kind == EXPR_ERROR) return false;
  VEC_EACH (index, pattern->children) {
    if (!is_sound(pattern->children.items[index])) return false;
  }
  return true;
}

static bool takes_anything(const Pattern *pattern) {
  return pattern->kind == PATTERN_WILDCARD ||
         (pattern->kind == PATTERN_BIND && pattern->children.count == 0);
}

static bool has_no_values(const Type *type) {
  return type->kind == TYPE_NEVER ||
         (types_is_a(type, DECL_ENUM) && type->decl->variants.count == 0);
}

static void check_irrefutable(Rules *rules, Pattern *pattern, const char *hint) {
  if (!pattern || takes_anything(pattern) || !is_sound(pattern)) return;
  Coverage coverage = coverage_find(rules->arena, &(Arm){.pattern = pattern}, 1);
  if (coverage.is_known && !coverage.witness) return;
  Diag *diag =
      diag_error(rules->diags, DIAG_INCOMPLETE_MATCH, pattern->span,
                 "this pattern does not cover `%s`", coverage.is_known ? coverage.witness : "_");
  diag_hint(diag, "%s", hint);
}

static void report_gap(Rules *rules, const Expr *match, Coverage coverage, bool has_guards) {
  Span head = {match->span.source, match->span.start, match->match.subject->span.end};
  if (!coverage.is_known) {
    Diag *diag = diag_error(rules->diags, DIAG_LIMIT, head,
                            "this `match` is too intricate to be shown complete");
    diag_hint(diag, "end it with a `_` arm, or split it into several");
    return;
  }
  Diag *diag = diag_error(rules->diags, DIAG_INCOMPLETE_MATCH, head,
                          "this `match` does not cover `%s`", coverage.witness);
  if (has_guards) diag_label(diag, head, "an arm with an `if` does not count, since that may fail");
  diag_hint(diag, "add an arm for what is missing, or a last arm `_ => ...`");
}

static void warn_of_unreached(Rules *rules, const Expr *match, Coverage coverage) {
  const Arm *catch_all = NULL;
  VEC_EACH (index, match->match.arms) {
    const Arm *arm = &match->match.arms.items[index];
    Span span = arm->pattern->span;
    if (!coverage.is_reached[index] && span.end > span.start && rules_is_in_program(span)) {
      Diag *diag =
          diag_warning(rules->diags, DIAG_UNREACHABLE_ARM, span, "this arm is never reached");
      if (catch_all) diag_label(diag, catch_all->pattern->span, "this takes every value");
      diag_hint(diag, "the arms above take all that it would: remove it, or move it up");
    }
    if (!catch_all && !arm->guard && takes_anything(arm->pattern)) catch_all = arm;
  }
}

static void check_match(const Visit *visit, const Expr *match) {
  const Type *type = match->match.subject->type;
  if (type->kind == TYPE_ERROR || has_no_values(type)) return;
  bool has_guards = false;
  bool has_catch_all = false;
  VEC_EACH (index, match->match.arms) {
    const Arm *arm = &match->match.arms.items[index];
    if (!is_sound(arm->pattern)) return;
    has_guards |= arm->guard != NULL;
    has_catch_all |= !arm->guard && takes_anything(arm->pattern);
  }
  Rules *rules = visit->rules;
  Coverage coverage = coverage_find(rules->arena, match->match.arms.items, match->match.arms.count);
  if (coverage.is_known ? coverage.witness != NULL : !has_catch_all) {
    report_gap(rules, match, coverage, has_guards);
  }
  if (coverage.is_known && !visit->has_errors) warn_of_unreached(rules, match, coverage);
}

static void visit_expr(void *context, Expr *expr) {
  const Visit *visit = context;
  if (expr->kind == EXPR_MATCH) {
    check_match(visit, expr);
  } else if (expr->kind == EXPR_LET && !expr->let.otherwise) {
    check_irrefutable(
        visit->rules, expr->let.pattern,
        "say what happens otherwise, with `let ... else { ... }`, `if let` or `match`");
  } else if (expr->kind == EXPR_FOR_RANGE || expr->kind == EXPR_FOR_INOUT) {
    check_irrefutable(visit->rules, expr->loop.pattern, "bind a name, and `match` it in the body");
  } else if (expr->kind == EXPR_QUANTIFIER) {
    VEC_EACH (index, expr->quantifier.binders) {
      check_irrefutable(visit->rules, expr->quantifier.binders.items[index].pattern,
                        "bind a name, and `match` it in the condition");
    }
  }
  walk_children(expr, visit_expr, context);
}

void exhaustive_check(Rules *rules, const Unit *unit) {
  Visit visit = {rules, unit->function && unit->function->has_errors};
  visit_expr(&visit, unit->expr);
}
