// Expressions made with operators: infix, by precedence climbing, then prefix and postfix.
#include "syntax/parser.h"
#include <stdlib.h>
#include <string.h>

typedef enum {
  LEVEL_NONE,
  LEVEL_IMPLIES,
  LEVEL_RANGE,
  LEVEL_OR,
  LEVEL_AND,
  LEVEL_COMPARE,
  LEVEL_BIT_OR,
  LEVEL_BIT_XOR,
  LEVEL_BIT_AND,
  LEVEL_SHIFT,
  LEVEL_SUM,
  LEVEL_PRODUCT,
} Level;

enum { MAX_POSITION_DIGITS = 9 };

typedef struct {
  Level level;
  AstBinaryOperator op;
} Infix;

static const Infix infixes[TOKEN_AT + 1] = {
    [TOKEN_IMPLIES] = {LEVEL_IMPLIES, AST_BINARY_IMPLIES},
    [TOKEN_DOT_DOT] = {.level = LEVEL_RANGE},
    [TOKEN_DOT_DOT_EQUAL] = {.level = LEVEL_RANGE},
    [TOKEN_BAR_BAR] = {LEVEL_OR, AST_BINARY_OR},
    [TOKEN_AND_AND] = {LEVEL_AND, AST_BINARY_AND},
    [TOKEN_EQUAL_EQUAL] = {LEVEL_COMPARE, AST_BINARY_EQUAL},
    [TOKEN_BANG_EQUAL] = {LEVEL_COMPARE, AST_BINARY_NOT_EQUAL},
    [TOKEN_LESS] = {LEVEL_COMPARE, AST_BINARY_LESS},
    [TOKEN_LESS_EQUAL] = {LEVEL_COMPARE, AST_BINARY_LESS_EQUAL},
    [TOKEN_GREATER] = {LEVEL_COMPARE, AST_BINARY_GREATER},
    [TOKEN_GREATER_EQUAL] = {LEVEL_COMPARE, AST_BINARY_GREATER_EQUAL},
    [TOKEN_BAR] = {LEVEL_BIT_OR, AST_BINARY_BIT_OR},
    [TOKEN_CARET] = {LEVEL_BIT_XOR, AST_BINARY_BIT_XOR},
    [TOKEN_AND] = {LEVEL_BIT_AND, AST_BINARY_BIT_AND},
    [TOKEN_SHIFT_LEFT] = {LEVEL_SHIFT, AST_BINARY_SHIFT_LEFT},
    [TOKEN_SHIFT_RIGHT] = {LEVEL_SHIFT, AST_BINARY_SHIFT_RIGHT},
    [TOKEN_PLUS] = {LEVEL_SUM, AST_BINARY_ADD},
    [TOKEN_MINUS] = {LEVEL_SUM, AST_BINARY_SUBTRACT},
    [TOKEN_PLUS_PERCENT] = {LEVEL_SUM, AST_BINARY_WRAPPING_ADD},
    [TOKEN_MINUS_PERCENT] = {LEVEL_SUM, AST_BINARY_WRAPPING_SUBTRACT},
    [TOKEN_STAR] = {LEVEL_PRODUCT, AST_BINARY_MULTIPLY},
    [TOKEN_SLASH] = {LEVEL_PRODUCT, AST_BINARY_DIVIDE},
    [TOKEN_PERCENT] = {LEVEL_PRODUCT, AST_BINARY_REMAINDER},
    [TOKEN_STAR_PERCENT] = {LEVEL_PRODUCT, AST_BINARY_WRAPPING_MULTIPLY},
};

static AstExpr *parse_unary(Parser *parser);
static AstExpr *parse_binary(Parser *parser, Level loosest);

AstExpr *parse_new_expr(Parser *parser, AstExprKind kind, Span span) {
  AstExpr *expr = ARENA_NEW(parser->arena, AstExpr);
  expr->kind = kind;
  expr->span = span;
  return expr;
}

AstExpr *parse_finish_expr(const Parser *parser, AstExpr *expr) {
  expr->span = parser_span_from(parser, expr->span);
  return expr;
}

// Postfix

AstArgumentVec parse_arguments(Parser *parser) {
  AstArgumentVec arguments = {0};
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before the arguments");
  while (parser_next(parser, &list)) {
    AstArgument argument = {0};
    if (parser_at(parser, TOKEN_NAME) && parser_peek(parser, 1)->kind == TOKEN_COLON) {
      argument.name = parser_take_name(parser);
      parser_advance(parser);
    }
    argument.value = parse_expr(parser);
    if (parser_at(parser, TOKEN_EQUAL) && argument.value->kind == AST_EXPR_NAME) {
      diag_hint(parser_fail_expected(parser, "`,` or `)`"),
                "name an argument with a colon: `%s: ...`", argument.value->name.text);
    }
    VEC_PUSH(parser->arena, &arguments, argument);
  }
  return arguments;
}

static AstExpr *parse_call(Parser *parser, AstExpr *callee) {
  AstExpr *call = parse_new_expr(parser, AST_EXPR_CALL, callee->span);
  call->call.callee = callee;
  call->call.arguments = parse_arguments(parser);
  return parse_finish_expr(parser, call);
}

static AstExpr *parse_tuple_field(Parser *parser, AstExpr *base) {
  Span span = parser_advance(parser);
  const char *digits = parser->source->text + span.start;
  uint32_t length = span.end - span.start;
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_TUPLE_FIELD, span_join(base->span, span));
  expr->tuple_field.base = base;
  expr->tuple_field.index_span = span;
  if (length > MAX_POSITION_DIGITS || strspn(digits, "0123456789") != length) {
    parser_fail(parser, DIAG_SYNTAX, span, "this is not a position in a tuple");
  } else {
    expr->tuple_field.index = (uint32_t)strtoul(digits, NULL, 10);
  }
  return expr;
}

static AstExpr *parse_member(Parser *parser, AstExpr *base) {
  parser_advance(parser);
  if (parser_at(parser, TOKEN_NUMBER)) return parse_tuple_field(parser, base);
  if (base->kind == AST_EXPR_INTEGER && !parser_continues_with(parser, TOKEN_NAME)) {
    Diag *diag = parser_fail(parser, DIAG_BAD_LITERAL, parser_span_from(parser, base->span),
                             "a float needs a digit after its point");
    diag_hint(diag, "add a `0`, as in `1.0`");
  }
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_MEMBER, base->span);
  expr->member.base = base;
  expr->member.name = parser_expect_name(parser, "a field or a method after `.`");
  return parse_finish_expr(parser, expr);
}

static AstExpr *parse_try(Parser *parser, AstExpr *operand) {
  Span span = span_join(operand->span, parser_advance(parser));
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_TRY, span);
  expr->operand = operand;
  return expr;
}

static AstExpr *parse_postfixes(Parser *parser, AstExpr *expr, bool takes_question_mark) {
  for (;; parser_add_links(parser, 1)) {
    if (parser_at(parser, TOKEN_DOT)) {
      expr = parse_member(parser, expr);
    } else if (parser_continues_with(parser, TOKEN_OPEN_PARENTHESIS)) {
      expr = parse_call(parser, expr);
    } else if (parser_continues_with(parser, TOKEN_OPEN_BRACKET)) {
      expr = parse_bracket(parser, expr);
    } else if (takes_question_mark && parser_continues_with(parser, TOKEN_QUESTION)) {
      expr = parse_try(parser, expr);
    } else {
      return expr;
    }
  }
}

// Prefix

static bool is_prefix_operator(TokenKind kind, AstUnaryOperator *op) {
  if (kind == TOKEN_MINUS) {
    *op = AST_UNARY_NEGATE;
  } else if (kind == TOKEN_BANG) {
    *op = AST_UNARY_NOT;
  } else if (kind == TOKEN_AND) {
    *op = AST_UNARY_LEND;
  } else if (kind == TOKEN_CONSUME) {
    *op = AST_UNARY_CONSUME;
  } else {
    *op = AST_UNARY_AWAIT;
    return kind == TOKEN_AWAIT;
  }
  return true;
}

static AstExpr *parse_prefixed(Parser *parser, AstUnaryOperator op) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_UNARY, parser_advance(parser));
  expr->unary.op = op;
  AstUnaryOperator inner;
  if (op != AST_UNARY_AWAIT || is_prefix_operator(parser_kind(parser), &inner)) {
    expr->unary.operand = parse_unary(parser);
    return parse_finish_expr(parser, expr);
  }
  // `await reply?` tries what was awaited.
  expr->unary.operand = parse_postfixes(parser, parse_primary(parser), false);
  return parse_postfixes(parser, parse_finish_expr(parser, expr), true);
}

static AstExpr *parse_unary(Parser *parser) {
  parser_descend(parser);
  AstUnaryOperator op;
  AstExpr *expr = is_prefix_operator(parser_kind(parser), &op)
                      ? parse_prefixed(parser, op)
                      : parse_postfixes(parser, parse_primary(parser), true);
  parser_ascend(parser);
  return expr;
}

// Infix

static Level level_ahead(const Parser *parser) {
  return parser_breaks_before(parser, 0) ? LEVEL_NONE : infixes[parser_kind(parser)].level;
}

// An open range may end a line, or stand before the body of a `for`.
static bool at_range_end(const Parser *parser) {
  TokenKind kind = parser_kind(parser);
  return parse_starts_expr(kind) && kind != TOKEN_OPEN_BRACE && !parser_breaks_before(parser, 0);
}

static AstExpr *parse_range(Parser *parser, AstExpr *low) {
  AstExpr *range = parse_new_expr(parser, AST_EXPR_RANGE, low ? low->span : parser_span(parser));
  range->range.low = low;
  range->range.is_inclusive = parser_at(parser, TOKEN_DOT_DOT_EQUAL);
  parser_advance(parser);
  // Swift's `a..<b` would otherwise compare an open range with `b`.
  if (range->range.is_inclusive || at_range_end(parser) ||
      parser_continues_with(parser, TOKEN_LESS)) {
    range->range.high = parse_binary(parser, LEVEL_RANGE + 1);
  }
  if (level_ahead(parser) == LEVEL_RANGE) {
    parser_fail(parser, DIAG_SYNTAX, parser_span(parser), "a range has only two ends");
  }
  return parse_finish_expr(parser, range);
}

static AstExpr *parse_right_operand(Parser *parser, Level level) {
  if (level != LEVEL_IMPLIES) return parse_binary(parser, level + 1);
  parser_descend(parser);
  AstExpr *right = parse_binary(parser, level);
  parser_ascend(parser);
  return right;
}

static AstExpr *parse_infix(Parser *parser, AstExpr *left) {
  Infix infix = infixes[parser_kind(parser)];
  if (infix.level == LEVEL_RANGE) return parse_range(parser, left);
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_BINARY, left->span);
  expr->binary.op = infix.op;
  expr->binary.op_span = parser_advance(parser);
  expr->binary.left = left;
  expr->binary.right = parse_right_operand(parser, infix.level);
  if (infix.level == LEVEL_COMPARE && level_ahead(parser) == LEVEL_COMPARE) {
    bool looks_generic = infix.op == AST_BINARY_LESS && parser_at(parser, TOKEN_GREATER);
    Diag *diag = parser_fail(parser, DIAG_CHAINED_COMPARISON, parser_span(parser),
                             "comparisons do not chain");
    diag_hint(diag, looks_generic ? "type arguments go in square brackets, as in `Array[Int]`"
                                  : "join two comparisons with `&&`, as in `a < b && b < c`");
  }
  return parse_finish_expr(parser, expr);
}

static AstExpr *parse_binary(Parser *parser, Level loosest) {
  uint32_t outer_height = parser_begin_chain(parser);
  bool starts_range = loosest <= LEVEL_RANGE && infixes[parser_kind(parser)].level == LEVEL_RANGE;
  AstExpr *expr = starts_range ? parse_range(parser, NULL) : parse_unary(parser);
  while (level_ahead(parser) >= loosest) {
    expr = parse_infix(parser, expr);
    parser_add_links(parser, 1);
  }
  parser_end_chain(parser, outer_height);
  return expr;
}

AstExpr *parse_expr(Parser *parser) {
  const Token *token = parser_peek(parser, 0);
  bool is_infix = infixes[token->kind].level != LEVEL_NONE && !parse_starts_expr(token->kind);
  if (is_infix && token->starts_line && parser->at == parser->entry_start) {
    const char *spelling = token_spelling(token->kind);
    Diag *diag = parser_fail(parser, DIAG_LEADING_OPERATOR, parser_span(parser),
                             "a line cannot start with `%s`", spelling);
    diag_hint(diag, "a newline ends the statement: move `%s` to the end of the line above",
              spelling);
  }
  return parse_binary(parser, LEVEL_IMPLIES);
}

AstExpr *parse_head(Parser *parser) {
  ParserContext outer = parser->context;
  parser->context.is_before_block = true;
  AstExpr *expr = parse_expr(parser);
  if (parser_at(parser, TOKEN_EQUAL)) {
    diag_hint(parser_fail_expected(parser, "`{`"), "`=` assigns; compare with `==`");
  }
  parser->context = outer;
  return expr;
}

AstExpr *parse_assignment(Parser *parser) {
  AstExpr *place = parse_expr(parser);
  bool is_compound = parser_continues_with(parser, TOKEN_OPERATOR_EQUAL);
  if (!is_compound && !parser_continues_with(parser, TOKEN_EQUAL)) return place;
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_ASSIGN, place->span);
  expr->assign.place = place;
  expr->assign.is_compound = is_compound;
  if (is_compound) expr->assign.op = infixes[parser_peek(parser, 0)->operator_kind].op;
  expr->assign.op_span = parser_advance(parser);
  expr->assign.value = parse_expr(parser);
  return parse_finish_expr(parser, expr);
}
