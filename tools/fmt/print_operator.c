// Chains of infix and of postfix operators. They may be long, so each is walked in a loop.
#include "base/invariant.h"
#include "print.h"

typedef VEC(const AstExpr *) Links; // from the last to the first

// Infix

// Operators that bind equally tightly give the same one.
static AstBinaryOperator level_of(AstBinaryOperator op) {
  if (op == AST_BINARY_SUBTRACT || op == AST_BINARY_WRAPPING_ADD ||
      op == AST_BINARY_WRAPPING_SUBTRACT) {
    return AST_BINARY_ADD;
  }
  if (op == AST_BINARY_DIVIDE || op == AST_BINARY_REMAINDER || op == AST_BINARY_WRAPPING_MULTIPLY) {
    return AST_BINARY_MULTIPLY;
  }
  return op == AST_BINARY_SHIFT_RIGHT ? AST_BINARY_SHIFT_LEFT : op;
}

static bool continues_operators(const AstExpr *left, const AstExpr *last) {
  return left->kind == AST_EXPR_BINARY && !left->is_parenthesised &&
         level_of(left->binary.op) == level_of(last->binary.op);
}

// An operator ends its line, since outside brackets it cannot start one.
void print_operators(Writer *writer, const AstExpr *expr, uint8_t depth) {
  Links links = {0};
  const AstExpr *first = expr;
  do {
    VEC_PUSH(writer->arena, &links, first);
    first = first->binary.left;
  } while (continues_operators(first, expr));
  writer_open(writer);
  print_expr(writer, first);
  for (uint32_t index = links.count; index-- > 0;) {
    const Word *op = writer_next(writer);
    bool was_broken_before = op->starts_line && op->comment_count == 0;
    BreakRule rule = was_broken_before ? BREAK_ALWAYS : BREAK_WITH_GROUP;
    writer_space(writer);
    writer_word(writer);
    writer_gap(writer, (Gap){writer_kept_break(writer, rule), " ", .depth = depth});
    print_expr(writer, links.items[index]->binary.right);
  }
  writer_close_run(writer, links.count);
}

// Postfix

// Null if `expr` is no postfix expression.
static const AstExpr *base_of(const AstExpr *expr) {
  if (expr->kind == AST_EXPR_MEMBER) return expr->member.base;
  if (expr->kind == AST_EXPR_TUPLE_FIELD) return expr->tuple_field.base;
  if (expr->kind == AST_EXPR_BRACKET) return expr->bracket.base;
  if (expr->kind == AST_EXPR_CALL) return expr->call.callee;
  return expr->kind == AST_EXPR_TRY ? expr->operand : NULL;
}

static void print_index(Writer *writer, const AstExpr *expr) {
  List list = {.is_rigid = true, .has_no_last_comma = !expr->bracket.default_value};
  writer_open_list(writer, &list);
  writer_item(writer, &list);
  print_expr(writer, expr->bracket.index);
  if (expr->bracket.default_value) {
    writer_item(writer, &list);
    writer_word(writer);
    writer_word_and_space(writer);
    print_expr(writer, expr->bracket.default_value);
  }
  writer_close_list(writer, &list);
}

static void print_link(Writer *writer, const AstExpr *link) {
  writer_enter(writer, 'l', link->kind);
  if (link->kind == AST_EXPR_CALL) {
    print_arguments(writer, link->call.arguments);
  } else if (link->kind != AST_EXPR_BRACKET) {
    if (link->kind != AST_EXPR_TRY) writer_word(writer);
    writer_word(writer);
  } else if (link->bracket.types.count > 0) {
    print_type_arguments(writer, link->bracket.types);
  } else {
    print_index(writer, link);
  }
  writer_leave(writer);
}

// `self.items.push(x)` stays together, and `f(x).g(y)` may part before `.g`.
static bool is_method_of_result(Links links, uint32_t index) {
  const AstExpr *link = links.items[index];
  if (link->kind != AST_EXPR_MEMBER || index == 0) return false;
  if (links.items[index - 1]->kind != AST_EXPR_CALL) return false;
  const AstExpr *base = link->member.base;
  return base->is_parenthesised || base->kind == AST_EXPR_CALL || base->kind == AST_EXPR_TRY ||
         base->kind == AST_EXPR_ARRAY;
}

void print_postfixes(Writer *writer, const AstExpr *expr) {
  Links links = {0};
  const AstExpr *first = expr;
  do {
    VEC_PUSH(writer->arena, &links, first);
    first = base_of(first);
    ASSERT(first, "a postfix expression has no base");
  } while (base_of(first) && !first->is_parenthesised);
  writer_open(writer);
  print_expr(writer, first);
  uint32_t gap_count = 0;
  for (uint32_t index = links.count; index-- > 0;) {
    bool was_broken = writer_at(writer, TOKEN_DOT) && writer_next(writer)->starts_line;
    if (was_broken || is_method_of_result(links, index)) {
      writer_gap(writer, (Gap){writer_kept_break(writer, BREAK_WITH_GROUP), "", .depth = 1});
      gap_count++;
    }
    print_link(writer, links.items[index]);
  }
  writer_close_run(writer, gap_count);
}
