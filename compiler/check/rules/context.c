#include "check/rules/context.h"
#include <string.h>

enum { LONGEST_QUOTE = 60 };

TypeDecl *rules_prelude_type(const Rules *rules, const char *name) {
  return table_get(&rules->program->prelude_types, name, strlen(name));
}

bool rules_is_in_program(Span span) { return span.source && !span.source->is_std; }

const char *rules_quote(const Rules *rules, Span span) {
  const char *text = span.source->text + span.start;
  uint32_t whole = span.end - span.start;
  uint32_t length = 0;
  while (length < whole && length < LONGEST_QUOTE && text[length] != '\n') length++;
  while (length > 0 && ((uint8_t)text[length] & 0xC0) == 0x80) length--;
  return arena_format(rules->arena, "%.*s%s", (int)length, text, length < whole ? "..." : "");
}

static bool holds(ExprVec list, const Expr *expr) {
  VEC_EACH (index, list) {
    if (list.items[index] == expr) return true;
  }
  return false;
}

bool rules_is_loop_clause(const Expr *parent, const Expr *child) {
  if (!parent) return false;
  ExprKind kind = parent->kind;
  if (kind != EXPR_WHILE && kind != EXPR_FOR_RANGE && kind != EXPR_FOR_INOUT) return false;
  const LoopClauses *clauses = &parent->loop.clauses;
  return holds(clauses->invariants, child) || holds(clauses->decreases, child);
}

static void find_ghost(void *context, Expr *expr) {
  bool *is_found = context;
  *is_found |= expr->kind == EXPR_LOCAL && expr->local->is_ghost;
  if (expr->kind != EXPR_ASSERT) walk_children(expr, find_ghost, is_found);
}

static bool asserts_about_ghost(const Expr *assertion) {
  bool is_found = false;
  walk_children(assertion, find_ghost, &is_found);
  return is_found;
}

bool rules_is_ghost_code(const Expr *expr) {
  if (expr->kind == EXPR_LET) return expr->let.is_ghost;
  if (expr->kind == EXPR_ASSIGN) {
    const Local *root = walk_place_root(expr->assign.place);
    return root && root->is_ghost;
  }
  if (expr->kind == EXPR_CALL) return expr->call.callee.function->kind == FUNCTION_LEMMA;
  return expr->kind == EXPR_ASSUME || (expr->kind == EXPR_ASSERT && asserts_about_ghost(expr));
}

bool rules_is_promise_action(const Rules *rules, const Expr *parent, const Expr *child) {
  if (parent->kind != EXPR_CALL || child->kind != EXPR_CLOSURE) return false;
  const Function *callee = parent->call.callee.function;
  return callee->owner == rules->checker->known.promise && callee->has_self &&
         callee->module->is_std;
}
