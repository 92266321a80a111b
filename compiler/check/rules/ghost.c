// Contracts and ghost code may be left out of a build, so the program must not depend on them: it
// cannot read their variables, and they cannot change the program's.
#include "check/rules/context.h"

typedef struct {
  Rules *rules;
  const Expr *parent;
  const char *region; // what the ghost code around us is called, or null in real code
  Table is_inner;     // the set of locals that ghost code declares
} Visit;

static void note_inner(void *context, Local *local) {
  Visit *visit = context;
  table_put_pointer(visit->rules->arena, &visit->is_inner, local, local);
}

static void check_change(void *context, Expr *place) {
  const Visit *visit = context;
  const Local *root = walk_place_root(place);
  // A read-only variable has been reported as such.
  if (!root || !root->is_mutable || root->is_ghost || table_get_pointer(&visit->is_inner, root))
    return;
  Diag *diag = diag_error(visit->rules->diags, DIAG_GHOST_STATE, place->span,
                          "%s cannot change `%s`", visit->region, root->name);
  diag_hint(diag, "a release build leaves it out, so make the change in a statement of its own");
}

static void report_ghost_use(const Visit *visit, const Expr *use) {
  Diag *diag =
      diag_error(visit->rules->diags, DIAG_GHOST_STATE, use->span,
                 "`%s` is a ghost variable, so running code cannot use it", use->local->name);
  diag_label(diag, use->local->span, "declared `ghost` here");
  diag_hint(diag, "use it only in contracts, lemma calls and ghost code, or remove `ghost`");
}

static void visit_expr(void *context, Expr *expr) {
  Visit *visit = context;
  const Expr *parent = visit->parent;
  const char *outer_region = visit->region;
  if (!visit->region && rules_is_ghost_code(expr)) visit->region = "ghost code";
  if (!visit->region && rules_is_loop_clause(parent, expr)) visit->region = "a contract";
  if (visit->region) {
    walk_declared_locals(expr, note_inner, visit);
    walk_changed_places(expr, check_change, visit);
  } else if (expr->kind == EXPR_LOCAL && expr->local->is_ghost) {
    report_ghost_use(visit, expr);
  }
  visit->parent = expr;
  walk_children(expr, visit_expr, visit);
  visit->parent = parent;
  visit->region = outer_region;
}

void ghost_check(Rules *rules, const Unit *unit) {
  if (unit->function && unit->function->kind == FUNCTION_LEMMA) return;
  Visit visit = {.rules = rules, .region = unit->is_contract ? "a contract" : NULL};
  visit_expr(&visit, unit->expr);
}
