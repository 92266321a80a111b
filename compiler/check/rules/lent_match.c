// In `match &place`, each name is a part of the place, and is put back when its arm is left. So it
// must be one certain part, and the arm must not reach the place by another way.
#include "check/rules/context.h"
#include "check/rules/places.h"

// Why the names inside `pattern` cannot be put back, or null.
static const char *describe_obstacle(const Pattern *pattern) {
  if (pattern->kind == PATTERN_OR) return "`|`";
  if (pattern->kind == PATTERN_BIND) return "`@`";
  if (pattern->kind == PATTERN_ARRAY) return "an array";
  if (pattern->type->kind != TYPE_NAMED) return NULL;
  if (pattern->type->decl->kind == DECL_CLASS) return "a class object";
  return pattern->type->decl->invariants.count ? "a type with an invariant" : NULL;
}

static void check_names(Rules *rules, const Pattern *pattern) {
  VEC_EACH (i, pattern->children) {
    const Pattern *child = pattern->children.items[i];
    if (!walk_pattern_binds(child)) continue;
    const char *obstacle = describe_obstacle(pattern);
    if (obstacle) {
      Diag *diag = diag_error(rules->diags, DIAG_BAD_LENT_PATTERN, child->span,
                              "a pattern on `&` cannot bind a name inside %s", obstacle);
      diag_hint(diag, "bind the whole, or remove the `&` if nothing is to be changed");
      return;
    }
    check_names(rules, child);
  }
}

static void check_mentions(Rules *rules, const Place *lent, Expr *expr) {
  // Every access to an object's field is checked at run time.
  PlaceRelation refused = places_is_in_object(lent) ? PLACES_OVERLAP : PLACES_MAY_OVERLAP;
  Arena *scratch = arena_new();
  PlaceVec mentions = {0};
  places_gather(scratch, expr, &mentions);
  VEC_EACH (i, mentions) {
    const Place *mention = &mentions.items[i];
    if (places_compare(lent, mention) < refused) continue;
    Diag *diag = diag_error(rules->diags, DIAG_OVERLAPPING_ACCESS, mention->span,
                            "cannot use `%s` while `%s` is lent to a pattern",
                            rules_quote(rules, mention->span), rules_quote(rules, lent->span));
    diag_label(diag, lent->span, "lent here");
    diag_hint(diag, "use it where the pattern's names are no longer in scope");
  }
  arena_free(scratch);
}

// An array may be a window, whose length a name could change.
static void check_subject(Rules *rules, const Expr *subject) {
  if (subject->type->kind != TYPE_PARAMETER && !types_is_a(subject->type, DECL_ARRAY)) return;
  Diag *diag = diag_error(rules->diags, DIAG_BAD_LENT_PATTERN, subject->span,
                          "a pattern on `&` needs an enum, a struct or a tuple, not %s",
                          types_describe(rules->arena, subject->type));
  diag_hint(diag, "remove the `&`");
}

static void check_match(Rules *rules, const Expr *match) {
  Expr *subject = match->match.subject;
  if (subject->type->kind == TYPE_ERROR) return;
  check_subject(rules, subject);
  Place lent = places_split(rules->arena, subject, true);
  VEC_EACH (i, match->match.arms) {
    const Arm *arm = &match->match.arms.items[i];
    check_names(rules, arm->pattern);
    if (lent.root && arm->guard) check_mentions(rules, &lent, arm->guard);
    if (lent.root && walk_pattern_binds(arm->pattern)) check_mentions(rules, &lent, arm->body);
  }
}

static void visit_expr(void *context, Expr *expr) {
  if (expr->kind == EXPR_MATCH && expr->match.is_inout) check_match(context, expr);
  walk_children(expr, visit_expr, context);
}

void lent_match_check(Rules *rules, const Unit *unit) { visit_expr(rules, unit->expr); }
