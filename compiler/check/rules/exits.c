// Some code must run to its end: no `return`, `?`, `break` or `continue` may lead out of it.
#include "check/rules/context.h"
#include <string.h>

typedef struct {
  const char *name, *hint;
} Wall;

static const Wall deferred = {"a `defer`", "it runs while its block is already being left"};
static const Wall branch = {
    "a `fork` branch", "give the branch a value, such as a `Result`, and act on it after the fork"};
static const Wall contract = {"a contract", "give the condition a value with `if` or `match`"};
static const Wall ghost = {"ghost code",
                           "a release build leaves it out, so it cannot steer the program"};

typedef struct {
  Rules *rules;
  const Expr *parent;
  const Wall *around_return; // the nearest between here and the function's end, or null
  const Wall *around_break;  // the same for the loop's
} Visit;

static void report(const Visit *visit, const Expr *exit, const Wall *wall) {
  const char *word = exit->kind == EXPR_BREAK ? "break" : "continue";
  if (exit->kind == EXPR_RETURN) {
    bool is_written = strncmp(exit->span.source->text + exit->span.start, "return", 6) == 0;
    word = is_written ? "return" : "?";
  }
  Diag *diag = diag_error(visit->rules->diags, DIAG_MISPLACED_JUMP, exit->span,
                          "`%s` cannot leave %s", word, wall->name);
  diag_hint(diag, "%s", wall->hint);
}

static const Wall *wall_around(const Expr *parent, const Expr *expr) {
  if (parent && parent->kind == EXPR_DEFER) return &deferred;
  if (parent && parent->kind == EXPR_FORK) return &branch;
  if (rules_is_loop_clause(parent, expr)) return &contract;
  return rules_is_ghost_code(expr) ? &ghost : NULL;
}

static bool is_loop_body(const Expr *parent, const Expr *expr) {
  if (!parent) return false;
  ExprKind kind = parent->kind;
  bool is_loop = kind == EXPR_WHILE || kind == EXPR_FOR_RANGE || kind == EXPR_FOR_INOUT;
  return is_loop && parent->loop.body == expr;
}

static void visit_expr(void *context, Expr *expr) {
  Visit visit = *(const Visit *)context;
  const Wall *wall = wall_around(visit.parent, expr);
  if (is_loop_body(visit.parent, expr)) visit.around_break = NULL;
  if (wall) visit.around_return = visit.around_break = wall;
  if (expr->kind == EXPR_CLOSURE) visit.around_return = visit.around_break = NULL;
  if (expr->kind == EXPR_RETURN && visit.around_return) report(&visit, expr, visit.around_return);
  bool is_jump = expr->kind == EXPR_BREAK || expr->kind == EXPR_CONTINUE;
  if (is_jump && visit.around_break) report(&visit, expr, visit.around_break);
  visit.parent = expr;
  walk_children(expr, visit_expr, &visit);
}

void exits_check(Rules *rules, const Unit *unit) {
  Visit visit = {.rules = rules, .around_return = unit->is_contract ? &contract : NULL};
  visit_expr(&visit, unit->expr);
}
