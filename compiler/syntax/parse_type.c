// Types, and the brackets that may hold either types or an index.
#include "base/invariant.h"
#include "syntax/parser.h"

static AstType *new_type(Parser *parser, AstTypeKind kind) {
  AstType *type = ARENA_NEW(parser->arena, AstType);
  type->kind = kind;
  type->span = parser_span(parser);
  return type;
}

static AstType *finish_type(const Parser *parser, AstType *type) {
  type->span = parser_span_from(parser, type->span);
  return type;
}

AstPath parse_path(Parser *parser, const char *expected) {
  AstPath path = {0};
  uint32_t outer_height = parser_begin_chain(parser);
  VEC_PUSH(parser->arena, &path, parser_expect_name(parser, expected));
  while (parser_at(parser, TOKEN_DOT) && parser_peek(parser, 1)->kind != TOKEN_OPEN_BRACE) {
    parser_advance(parser);
    VEC_PUSH(parser->arena, &path, parser_expect_name(parser, "a name after `.`"));
    parser_add_links(parser, 1);
  }
  parser_end_chain(parser, outer_height);
  return path;
}

AstTypeVec parse_type_arguments(Parser *parser) {
  AstTypeVec types = {0};
  CommaList list = parser_open_list(parser, TOKEN_OPEN_BRACKET, "before the type arguments");
  if (parser_at(parser, TOKEN_CLOSE_BRACKET)) parser_fail_expected(parser, "a type");
  while (parser_next(parser, &list)) VEC_PUSH(parser->arena, &types, parse_type(parser));
  return types;
}

AstType *parse_named_type(Parser *parser) {
  AstType *type = new_type(parser, AST_TYPE_NAMED);
  type->named.path = parse_path(parser, "a type");
  if (parser_continues_with(parser, TOKEN_OPEN_BRACKET)) {
    type->named.arguments = parse_type_arguments(parser);
  } else if (parser_continues_with(parser, TOKEN_LESS)) {
    Diag *diag = parser_fail(parser, DIAG_OTHER_LANGUAGE, parser_span(parser),
                             "a type cannot be followed by `<`");
    diag_hint(diag, "type arguments go in square brackets, as in `Array[Int]`");
  }
  return finish_type(parser, type);
}

static AstType *parse_tuple_type(Parser *parser) {
  AstType *type = new_type(parser, AST_TYPE_TUPLE);
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before a tuple");
  while (parser_next(parser, &list)) VEC_PUSH(parser->arena, &type->items, parse_type(parser));
  if (type->items.count == 1 && !list.has_comma) return type->items.items[0];
  return finish_type(parser, type);
}

static AstType *parse_function_type(Parser *parser) {
  AstType *type = new_type(parser, AST_TYPE_FUNCTION);
  type->function.is_pure = parser_accept_word(parser, "pure");
  parser_advance(parser);
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "after `fn` in a type");
  while (parser_next(parser, &list)) {
    VEC_PUSH(parser->arena, &type->function.parameters, parse_type(parser));
  }
  if (parser_accept(parser, TOKEN_ARROW)) type->function.result = parse_type(parser);
  return finish_type(parser, type);
}

static bool at_capability(const Parser *parser, AstCapability *which) {
  *which = AST_CAPABILITY_INOUT;
  if (parser_at(parser, TOKEN_INOUT)) return true;
  if (parser_at_word(parser, "iso")) *which = AST_CAPABILITY_ISO;
  if (parser_at_word(parser, "val")) *which = AST_CAPABILITY_VAL;
  if (parser_at_word(parser, "tag")) *which = AST_CAPABILITY_TAG;
  if (*which == AST_CAPABILITY_INOUT || parser_breaks_before(parser, 1)) return false;
  const Token *next = parser_peek(parser, 1);
  if (next->kind == TOKEN_NAME || next->kind == TOKEN_FN) return true;
  // `counts[tag(node)]` indexes by the result of a call.
  bool may_be_call = parser->is_guessing && next->start == parser_peek(parser, 0)->end;
  return next->kind == TOKEN_OPEN_PARENTHESIS && !may_be_call;
}

static AstType *parse_capability_type(Parser *parser, AstCapability which) {
  AstType *type = new_type(parser, AST_TYPE_CAPABILITY);
  parser_advance(parser);
  type->capability.which = which;
  type->capability.inner = parse_type(parser);
  return finish_type(parser, type);
}

static AstType *fail_type(Parser *parser) {
  TokenKind kind = parser_kind(parser);
  Diag *diag = parser_fail_expected(parser, "a type");
  if (kind == TOKEN_OPEN_BRACKET) diag_hint(diag, "an array's type is written `Array[Int]`");
  if (kind == TOKEN_AND) {
    diag_hint(diag,
              "there are no reference types: write `T` to read a value, `inout T` to change it");
  }
  return new_type(parser, AST_TYPE_ERROR);
}

AstType *parse_type(Parser *parser) {
  parser_descend(parser);
  AstType *type;
  AstCapability capability;
  bool is_pure = parser_at_word(parser, "pure") && parser_peek(parser, 1)->kind == TOKEN_FN;
  if (at_capability(parser, &capability)) {
    type = parse_capability_type(parser, capability);
  } else if (is_pure || parser_at(parser, TOKEN_FN)) {
    type = parse_function_type(parser);
  } else if (parser_at(parser, TOKEN_OPEN_PARENTHESIS)) {
    type = parse_tuple_type(parser);
  } else {
    type = parser_at(parser, TOKEN_NAME) ? parse_named_type(parser) : fail_type(parser);
  }
  parser_ascend(parser);
  return type;
}

// `x[...]`

AstExpr *parse_path_as_expr(Parser *parser, AstPath path) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_NAME, path.items[0].span);
  expr->name = path.items[0];
  for (uint32_t index = 1; index < path.count; index++) {
    AstName name = path.items[index];
    AstExpr *member = parse_new_expr(parser, AST_EXPR_MEMBER, span_join(expr->span, name.span));
    member->member.base = expr;
    member->member.name = name;
    expr = member;
  }
  return expr;
}

static AstExpr *type_as_expr(Parser *parser, const AstType *type);

static AstExpr *bracket_of_types(Parser *parser, AstExpr *base, AstTypeVec types, Span span) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_BRACKET, span);
  expr->bracket.base = base;
  expr->bracket.types = types;
  if (types.count == 1) expr->bracket.index = type_as_expr(parser, types.items[0]);
  return expr;
}

static AstExpr *tuple_type_as_expr(Parser *parser, const AstType *type) {
  AstExpr *tuple = parse_new_expr(parser, AST_EXPR_TUPLE, type->span);
  VEC_EACH (index, type->items) {
    AstExpr *item = type_as_expr(parser, type->items.items[index]);
    if (!item) return NULL;
    VEC_PUSH(parser->arena, &tuple->items, item);
  }
  return tuple;
}

// The expression that is written the same way, or null if there is none.
static AstExpr *type_as_expr(Parser *parser, const AstType *type) {
  switch (type->kind) {
  case AST_TYPE_NAMED: {
    AstExpr *path = parse_path_as_expr(parser, type->named.path);
    if (type->named.arguments.count == 0) return path;
    return bracket_of_types(parser, path, type->named.arguments, type->span);
  }
  case AST_TYPE_TUPLE: return tuple_type_as_expr(parser, type);
  case AST_TYPE_ERROR:
  case AST_TYPE_FUNCTION:
  case AST_TYPE_CAPABILITY: return NULL;
  }
  UNREACHABLE("corrupt type kind");
}

// Gives no types, and takes no tokens, if the brackets hold something else. Brackets around the
// token that spoilt the last guess would fail there too; skipping them keeps the time linear.
static AstTypeVec guess_types(Parser *parser) {
  uint32_t start = parser->at;
  uint32_t failed_at = parser->types_failed_at;
  if (start < failed_at && failed_at <= parser_peek(parser, 0)->closer) return (AstTypeVec){0};
  parser->is_guessing = true;
  AstTypeVec types = parse_type_arguments(parser);
  parser->is_guessing = false;
  if (!parser->is_stuck) return types;
  parser->types_failed_at = parser->at;
  parser->at = start;
  parser->is_stuck = parser->has_given_up;
  return (AstTypeVec){0};
}

AstExpr *parse_bracket(Parser *parser, AstExpr *base) {
  AstTypeVec types = guess_types(parser);
  if (types.count > 0) {
    return bracket_of_types(parser, base, types, parser_span_from(parser, base->span));
  }
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_BRACKET, base->span);
  expr->bracket.base = base;
  CommaList list = parser_open_list(parser, TOKEN_OPEN_BRACKET, "before an index");
  expr->bracket.index = parse_expr(parser);
  if (parser_at(parser, TOKEN_COLON)) {
    diag_hint(parser_fail_expected(parser, "`]`"), "a slice is written `xs[a..b]`");
  }
  for (list.count = 1; parser_next(parser, &list);) {
    if (expr->bracket.default_value || !parser_accept_word(parser, "default")) {
      diag_hint(parser_fail_expected(parser, "`]`"),
                "brackets take one index, as in `grid[row][column]` or `counts[key, default: 0]`");
    }
    parser_expect(parser, TOKEN_COLON, "after `default`");
    expr->bracket.default_value = parse_expr(parser);
  }
  return parse_finish_expr(parser, expr);
}
