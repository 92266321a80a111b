// Patterns.
#include "syntax/parser.h"
#include <utf8proc.h>

static AstPattern *new_pattern(Parser *parser, AstPatternKind kind, Span span) {
  AstPattern *pattern = ARENA_NEW(parser->arena, AstPattern);
  pattern->kind = kind;
  pattern->span = span;
  return pattern;
}

static AstPattern *finish_pattern(const Parser *parser, AstPattern *pattern) {
  pattern->span = parser_span_from(parser, pattern->span);
  return pattern;
}

static bool is_binding_name(const Token *token) {
  if (token->kind != TOKEN_NAME) return false;
  utf8proc_int32_t first;
  utf8proc_iterate((const utf8proc_uint8_t *)token->name, -1, &first);
  return utf8proc_category(first) != UTF8PROC_CATEGORY_LU;
}

static bool is_range_operator(TokenKind kind) {
  return kind == TOKEN_DOT_DOT || kind == TOKEN_DOT_DOT_EQUAL;
}

static bool ends_entry(TokenKind kind) { return kind == TOKEN_COMMA || token_is_closer(kind); }

static bool at_value(const Parser *parser) {
  TokenKind kind = parser_kind(parser);
  return kind == TOKEN_NAME || kind == TOKEN_MINUS || parse_starts_literal(kind);
}

static AstExpr *parse_value(Parser *parser) {
  if (parser_at(parser, TOKEN_NAME))
    return parse_path_as_expr(parser, parse_path(parser, "a name"));
  Span start = parser_span(parser);
  bool is_negative = parser_accept(parser, TOKEN_MINUS);
  if (is_negative && !parser_at(parser, TOKEN_NUMBER)) parser_fail_expected(parser, "a number");
  AstExpr *literal = parse_literal(parser);
  if (literal->kind == AST_EXPR_INTERPOLATION) {
    Diag *diag = parser_fail(parser, DIAG_MISPLACED_HOLE, literal->span,
                             "a string in a pattern cannot have holes");
    diag_hint(diag, "compare in a guard: `text if text == \"...\" =>`");
  }
  if (!is_negative) return literal;
  AstExpr *negation = parse_new_expr(parser, AST_EXPR_UNARY, start);
  negation->unary.op = AST_UNARY_NEGATE;
  negation->unary.operand = literal;
  return parse_finish_expr(parser, negation);
}

static AstPattern *parse_range(Parser *parser, AstExpr *low) {
  AstPattern *pattern =
      new_pattern(parser, AST_PATTERN_RANGE, low ? low->span : parser_span(parser));
  pattern->range.low = low;
  pattern->range.is_inclusive = parser_at(parser, TOKEN_DOT_DOT_EQUAL);
  Span dots = parser_advance(parser);
  if (at_value(parser)) {
    pattern->range.high = parse_value(parser);
  } else if (pattern->range.is_inclusive) {
    parser_fail_expected(parser, "the end of the range");
  } else if (!low) {
    Diag *diag = parser_fail(parser, DIAG_SYNTAX, dots, "`..` cannot stand here");
    diag_hint(diag, "`_` matches any one value, and `[first, ..rest]` the rest of an array");
  }
  return finish_pattern(parser, pattern);
}

static AstPattern *parse_literal_pattern(Parser *parser) {
  AstExpr *value = parse_value(parser);
  if (is_range_operator(parser_kind(parser))) return parse_range(parser, value);
  AstPattern *pattern = new_pattern(parser, AST_PATTERN_LITERAL, value->span);
  pattern->literal = value;
  return pattern;
}

static AstPattern *parse_binding(Parser *parser) {
  AstPattern *pattern = new_pattern(parser, AST_PATTERN_BIND, parser_span(parser));
  pattern->bind.is_var = parser_accept(parser, TOKEN_VAR);
  pattern->bind.name = parser_expect_name(parser, "a name after `var`");
  if (parser_accept(parser, TOKEN_AT)) pattern->bind.inner = parse_single_pattern(parser);
  return finish_pattern(parser, pattern);
}

static AstPattern *parse_tuple_pattern(Parser *parser) {
  AstPattern *pattern = new_pattern(parser, AST_PATTERN_TUPLE, parser_span(parser));
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before a tuple");
  while (parser_next(parser, &list))
    VEC_PUSH(parser->arena, &pattern->items, parse_pattern(parser));
  if (pattern->items.count == 1 && !list.has_comma) return pattern->items.items[0];
  return finish_pattern(parser, pattern);
}

// `..LIMIT` is a range, and `..rest` is not.
static bool at_rest(const Parser *parser) {
  uint32_t after = is_binding_name(parser_peek(parser, 1)) ? 2 : 1;
  return parser_at(parser, TOKEN_DOT_DOT) && ends_entry(parser_peek(parser, after)->kind);
}

static Span take_rest(Parser *parser, bool *has_rest) {
  Span dots = parser_advance(parser);
  if (*has_rest)
    parser_fail(parser, DIAG_SYNTAX, dots, "`..` may stand only once in a pattern's list");
  *has_rest = true;
  return dots;
}

static AstPattern *parse_rest(Parser *parser, bool *has_rest) {
  AstPattern *rest = new_pattern(parser, AST_PATTERN_REST, take_rest(parser, has_rest));
  if (!parser_accept_word(parser, "_") && parser_at(parser, TOKEN_NAME)) {
    rest->rest_name = parser_take_name(parser);
  }
  return finish_pattern(parser, rest);
}

static AstPattern *parse_array_pattern(Parser *parser) {
  AstPattern *pattern = new_pattern(parser, AST_PATTERN_ARRAY, parser_span(parser));
  bool has_rest = false;
  CommaList list = parser_open_list(parser, TOKEN_OPEN_BRACKET, "before an array");
  while (parser_next(parser, &list)) {
    AstPattern *item = at_rest(parser) ? parse_rest(parser, &has_rest) : parse_pattern(parser);
    VEC_PUSH(parser->arena, &pattern->items, item);
  }
  return finish_pattern(parser, pattern);
}

static void parse_field_pattern(Parser *parser, AstPattern *owner) {
  if (parser_at(parser, TOKEN_DOT_DOT) && ends_entry(parser_peek(parser, 1)->kind)) {
    take_rest(parser, &owner->path.has_rest);
    owner->path.rest_position = owner->path.fields.count;
    return;
  }
  AstFieldPattern field = {0};
  if (parser_at(parser, TOKEN_NAME) && parser_peek(parser, 1)->kind == TOKEN_COLON) {
    field.name = parser_take_name(parser);
    parser_advance(parser);
  }
  field.pattern = parse_pattern(parser);
  VEC_PUSH(parser->arena, &owner->path.fields, field);
}

static AstPattern *parse_path_pattern(Parser *parser) {
  AstPattern *pattern = new_pattern(parser, AST_PATTERN_PATH, parser_span(parser));
  pattern->path.path = parse_path(parser, "a name");
  if (is_range_operator(parser_kind(parser))) {
    return parse_range(parser, parse_path_as_expr(parser, pattern->path.path));
  }
  pattern->path.has_parentheses = parser_continues_with(parser, TOKEN_OPEN_PARENTHESIS);
  if (pattern->path.has_parentheses) {
    CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before the fields");
    while (parser_next(parser, &list)) parse_field_pattern(parser, pattern);
  }
  return finish_pattern(parser, pattern);
}

static AstPattern *parse_name_pattern(Parser *parser) {
  if (parser_at_word(parser, "_")) {
    return new_pattern(parser, AST_PATTERN_WILDCARD, parser_advance(parser));
  }
  TokenKind next = parser_peek(parser, 1)->kind;
  bool starts_path = next == TOKEN_DOT || next == TOKEN_OPEN_PARENTHESIS || is_range_operator(next);
  bool binds = next == TOKEN_AT || (is_binding_name(parser_peek(parser, 0)) && !starts_path);
  return binds ? parse_binding(parser) : parse_path_pattern(parser);
}

static AstPattern *choose_pattern(Parser *parser) {
  const Token *token = parser_peek(parser, 0);
  if (token->kind == TOKEN_NAME) return parse_name_pattern(parser);
  if (token->kind == TOKEN_VAR) return parse_binding(parser);
  if (token->kind == TOKEN_OPEN_PARENTHESIS) return parse_tuple_pattern(parser);
  if (token->kind == TOKEN_OPEN_BRACKET) return parse_array_pattern(parser);
  if (is_range_operator(token->kind)) return parse_range(parser, NULL);
  if (at_value(parser)) return parse_literal_pattern(parser);
  return new_pattern(parser, AST_PATTERN_ERROR,
                     parser_expect_name(parser, "a name or a pattern").span);
}

AstPattern *parse_single_pattern(Parser *parser) {
  parser_descend(parser);
  AstPattern *pattern = choose_pattern(parser);
  parser_ascend(parser);
  return pattern;
}

AstPattern *parse_pattern(Parser *parser) {
  AstPattern *first = parse_single_pattern(parser);
  if (!parser_at(parser, TOKEN_BAR)) return first;
  AstPattern *pattern = new_pattern(parser, AST_PATTERN_OR, first->span);
  VEC_PUSH(parser->arena, &pattern->items, first);
  while (parser_accept(parser, TOKEN_BAR)) {
    VEC_PUSH(parser->arena, &pattern->items, parse_single_pattern(parser));
  }
  return finish_pattern(parser, pattern);
}
