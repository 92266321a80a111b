// Blocks, and the statements that bind or assign: `let`, `defer`, nested items and `=`.
#include "check/annotation.h"
#include "check/body/forms.h"
#include "check/body/functions.h"
#include "check/body/meaning.h"
#include "check/signature.h"
#include <string.h>

// Assignment

static bool is_discard(const AstExpr *place) {
  return place->kind == AST_EXPR_NAME && strcmp(place->name.text, "_") == 0;
}

static Expr *assign(Body *body, Span span, Expr *place, Expr *value) {
  Expr *insertion = indexing_insert_weakly(body, span, place, value);
  return insertion ? insertion : nodes_assign(body, span, place, value);
}

// `(a, b) = value` computes the whole value first, and then stores its parts from left to right.
static Pattern *check_targets(Body *body, const AstExpr *written, ExprVec *stores) {
  Span span = written->span;
  if (is_discard(written)) return nodes_pattern(body, PATTERN_WILDCARD, span, body_fresh(body));
  if (written->kind != AST_EXPR_TUPLE) {
    Expr *place = expression_infer(body, written);
    Local *part = nodes_local(body, "_part", span, place->type);
    VEC_PUSH(body->arena, stores, assign(body, span, place, nodes_use(body, span, part)));
    return nodes_bind_pattern(body, part);
  }
  TypeVec types = infer_fresh_list(&body->inference, written->items.count);
  Pattern *tuple = nodes_pattern(body, PATTERN_TUPLE, span, types_tuple(body->arena, types));
  VEC_EACH (i, written->items) {
    Pattern *child = check_targets(body, written->items.items[i], stores);
    coerce_exactly(body, child->span, child->type, types.items[i]);
    VEC_PUSH(body->arena, &tuple->children, child);
  }
  return tuple;
}

static Expr *assign_parts(Body *body, const AstExpr *written) {
  ExprVec statements = NODES_LIST(body, NULL);
  Pattern *targets = check_targets(body, written->assign.place, &statements);
  Expr *value = expression_check(body, written->assign.value, targets->type);
  statements.items[0] = nodes_let(body, targets, value);
  return nodes_block(body, written->span, statements, NULL);
}

static Expr *check_assigned(Body *body, const AstExpr *target) {
  if (target->kind != AST_EXPR_NAME || lookup_is_defined(body, target->name.text)) {
    return expression_infer(body, target);
  }
  Meaning unknown = meaning_find(body, target, (Usage){.is_assigned = true});
  return meaning_to_value(body, &unknown, NULL);
}

Expr *blocks_check_assignment(Body *body, const AstExpr *written) {
  const AstExpr *target = written->assign.place;
  if (written->assign.is_compound) return operators_check_compound(body, written);
  if (target->kind == AST_EXPR_TUPLE || is_discard(target)) return assign_parts(body, written);
  Expr *place = check_assigned(body, target);
  Expr *value = expression_check(body, written->assign.value, place->type);
  return assign(body, written->span, place, value);
}

// Let

static Expr *check_otherwise(Body *body, const AstExpr *written) {
  if (!written) return NULL;
  uint32_t earlier_errors = diag_error_count(body->diags);
  Expr *otherwise = expression_check_statement(body, written);
  if (!nodes_diverges(otherwise) && diag_error_count(body->diags) == earlier_errors) {
    Diag *diag = diag_error(body->diags, DIAG_LET_ELSE_FINISHES, written->span,
                            "the `else` of a `let` must not finish");
    diag_hint(diag, "end it with `return`, `break`, `continue` or `panic(...)`");
  }
  return otherwise;
}

static void note_plain_function(Body *body, const Pattern *pattern, const Expr *value) {
  if (pattern->kind != PATTERN_BIND || pattern->local->is_mutable) return;
  if (!coerce_is_plain_function(body, value)) return;
  table_put_pointer(body->arena, &body->plain_functions, pattern->local, pattern->local);
}

static Type *read_variable_type(Body *body, const AstType *written) {
  BoundVec shared = {0};
  TypeScope scope = body->scope;
  scope.shared = &shared;
  Type *type = annotation_resolve(body->checker, &scope, written);
  body_require_needs(body, type, written->span);
  VEC_EACH (i, shared) {
    body_require(body, shared.items[i].subject, shared.items[i].trait, shared.items[i].span, "val");
  }
  return type;
}

// `let name = &place` stays an error, since it looks like a reference.
static bool lends_to_pattern(const AstExpr *written) {
  return written->kind == AST_EXPR_LET && branches_is_lent(written->let.value) &&
         written->let.pattern->kind != AST_PATTERN_BIND && !written->let.type &&
         !written->let.is_ghost;
}

// Gives a `match &place`, whose first arm has no body yet.
static Expr *check_lending_let(Body *body, const AstExpr *written) {
  Expr *match = nodes_new(body, EXPR_MATCH, written->span, body->checker->unit);
  match->match.is_inout = true;
  match->match.subject = expression_infer(body, written->let.value->unary.operand);
  Type *type = match->match.subject->type;
  Expr *otherwise = check_otherwise(body, written->let.otherwise);
  Arm arm = {.pattern = patterns_check(body, written->let.pattern, type, BINDS_MUTABLY)};
  VEC_PUSH(body->arena, &match->match.arms, arm);
  if (!otherwise) return match;
  Span end = {written->span.source, written->span.end, written->span.end};
  Arm rest = {nodes_pattern(body, PATTERN_WILDCARD, end, type), NULL, otherwise};
  VEC_PUSH(body->arena, &match->match.arms, rest);
  return match;
}

// The rest of the block becomes that arm.
static Expr *nest_lending_lets(Body *body, Expr *block) {
  for (uint32_t i = block->block.statements.count; i-- > 0;) {
    Expr *match = block->block.statements.items[i];
    bool is_lending_let = match->kind == EXPR_MATCH && match->match.is_inout &&
                          match->match.arms.count > 0 && !match->match.arms.items[0].body;
    if (!is_lending_let) continue;
    ExprVec rest = {0};
    for (uint32_t later = i + 1; later < block->block.statements.count; later++)
      VEC_PUSH(body->arena, &rest, block->block.statements.items[later]);
    Expr *arm = nodes_block(body, block->span, rest, block->block.value);
    match->type = arm->type = block->type;
    match->match.arms.items[0].body = arm;
    block->block.statements.count = i;
    block->block.value = match;
  }
  return block;
}

static Expr *check_let(Body *body, const AstExpr *written) {
  if (lends_to_pattern(written)) return check_lending_let(body, written);
  bool is_ghost = written->let.is_ghost;
  Type *type = written->let.type ? read_variable_type(body, written->let.type) : NULL;
  Expr *value = is_ghost ? contracts_check(body, written->let.value, type)
                         : expression_check(body, written->let.value, type);
  if (!type) type = nodes_diverges(value) ? body_fresh(body) : value->type;
  Expr *otherwise = check_otherwise(body, written->let.otherwise);
  uint32_t first = body->in_scope.count;
  BindingMode mode = written->let.is_var ? BINDS_MUTABLY : BINDS_AS_WRITTEN;
  Expr *let = nodes_let(body, patterns_check(body, written->let.pattern, type, mode), value);
  for (uint32_t i = first; i < body->in_scope.count; i++) {
    body->in_scope.items[i]->local->is_ghost = is_ghost;
  }
  note_plain_function(body, let->let.pattern, value);
  let->span = written->span;
  let->let.otherwise = otherwise;
  let->let.is_ghost = is_ghost;
  let->let.has_written_type = written->let.type != NULL;
  if (written->let.type && !type->has_error) {
    let->let.capabilities =
        annotation_find_capabilities(body->checker, &body->scope, written->let.type);
  }
  return let;
}

// Nested items

// They are named before any statement is checked, so that their order does not matter.
static FunctionVec declare_items(Body *body, const AstExprVec *statements) {
  Checker *checker = body->checker;
  FunctionVec items = {0};
  Table names = {0};
  VEC_EACH (i, *statements) {
    if (statements->items[i]->kind != AST_EXPR_ITEM) continue;
    const AstItem *written = statements->items[i]->item;
    Function *item = signature_new_function(checker, body->scope.module, written);
    item->parent = body->function;
    item->info->outer = body;
    item->info->scope.outer = &body->scope;
    signature_read(checker, item);
    VEC_PUSH(body->arena, &items, item);
    const Function *first = table_get_pointer(&names, item->name);
    if (first) {
      checker_report_duplicate(checker, "the name", written->name, first->span);
      continue;
    }
    table_put_pointer(body->arena, &names, item->name, item);
    body_bind_item(body, item);
  }
  return items;
}

// Blocks

static Expr *check_statement(Body *body, const AstExpr *written) {
  if (written->kind == AST_EXPR_LET) return check_let(body, written);
  if (written->kind != AST_EXPR_DEFER) return expression_check_statement(body, written);
  Expr *action = expression_check_statement(body, written->operand);
  return nodes_around(body, EXPR_DEFER, written->span, body->checker->unit, action);
}

// These have no value of their own.
static bool is_only_a_statement(const AstExpr *written) {
  AstExprKind kind = written->kind;
  return kind == AST_EXPR_LET || kind == AST_EXPR_DEFER || kind == AST_EXPR_ITEM ||
         kind == AST_EXPR_ASSIGN || kind == AST_EXPR_ASSERT || kind == AST_EXPR_ASSUME ||
         kind == AST_EXPR_FOR;
}

// The position of the expression that gives the block's value. Nested items may follow it.
static uint32_t find_value(const AstExprVec *statements) {
  uint32_t end = statements->count;
  while (end > 0 && statements->items[end - 1]->kind == AST_EXPR_ITEM) end--;
  return end > 0 && !is_only_a_statement(statements->items[end - 1]) ? end - 1 : statements->count;
}

static Expr *check_has_no_value(Body *body, Expr *block, Type *wanted) {
  wanted = body_current(body, wanted);
  if (!wanted || infer_unify(&body->inference, body->checker->unit, wanted)) return block;
  Span span = block->span;
  if (block->block.statements.count > 0) span = VEC_LAST(block->block.statements)->span;
  Diag *diag = diag_error(body->diags, DIAG_MISSING_VALUE, span,
                          "expected %s, but the block ends here with no value",
                          types_describe(body->arena, wanted));
  bool is_fallible = types_is(wanted, body->known->result) &&
                     types_is_unit(body_current(body, wanted->arguments.items[0]));
  diag_hint(diag, is_fallible ? "end with `Ok(())`" : "a block's value is its last expression");
  block->type = body->checker->error;
  return block;
}

Expr *blocks_check(Body *body, const AstExpr *written, Type *wanted) {
  const AstExprVec *statements = &written->block.statements;
  uint32_t scope = body_open_scope(body);
  FunctionVec items = declare_items(body, statements);
  uint32_t value_position = find_value(statements);
  uint32_t next_item = 0;
  bool diverges = false;
  Expr *block = nodes_block(body, written->span, (ExprVec){0}, NULL);
  VEC_EACH (i, *statements) {
    const AstExpr *statement = statements->items[i];
    if (statement->kind == AST_EXPR_ITEM) {
      functions_check(body->checker, items.items[next_item++]);
    } else if (i == value_position && !diverges) {
      block->block.value = expression_check(body, statement, wanted);
      block->type = block->block.value->type;
    } else {
      Expr *checked = check_statement(body, statement);
      diverges |= nodes_diverges(checked->kind == EXPR_LET ? checked->let.value : checked);
      VEC_PUSH(body->arena, &block->block.statements, checked);
    }
  }
  body_close_scope(body, scope);
  if (diverges) block->type = body->checker->never;
  if (!diverges && !block->block.value) check_has_no_value(body, block, wanted);
  return nest_lending_lets(body, block);
}
