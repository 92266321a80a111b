// The expressions that operators apply to.
#include "syntax/literal.h"
#include "syntax/parser.h"

bool parse_starts_literal(TokenKind kind) {
  return kind == TOKEN_NUMBER || kind == TOKEN_CHAR || kind == TOKEN_OPEN_STRING ||
         kind == TOKEN_RAW_STRING || kind == TOKEN_TRUE || kind == TOKEN_FALSE;
}

// Literals

static AstStringPart parse_hole(Parser *parser) {
  ParserContext outer = parser->context;
  parser->context = (ParserContext){.ignores_newlines = true};
  AstStringPart part = {.span = parser_advance(parser)};
  part.value = parse_expr(parser);
  Span format = parser_at(parser, TOKEN_FORMAT) ? parser_advance(parser) : (Span){0};
  part.format = literal_format(parser->diags, format);
  if (!parser_accept(parser, TOKEN_CLOSE_HOLE)) {
    bool is_colon = parser_at(parser, TOKEN_COLON);
    Diag *diag = parser_fail_expected(parser, "`}` at the end of the hole");
    if (is_colon) diag_hint(diag, "a format follows the colon with no space, as in `${n:>6}`");
  }
  parser->context = outer;
  part.span = parser_span_from(parser, part.span);
  return part;
}

static AstStringPart parse_text(Parser *parser) {
  Span span = parser_advance(parser);
  return (AstStringPart){.span = span, .text = literal_text(parser->arena, parser->diags, span)};
}

static AstExpr *parse_string(Parser *parser) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_INTERPOLATION, parser_advance(parser));
  bool has_holes = false;
  while (!parser->is_stuck && !parser_accept(parser, TOKEN_CLOSE_STRING)) {
    bool is_hole = parser_at(parser, TOKEN_OPEN_HOLE);
    has_holes |= is_hole;
    VEC_PUSH(parser->arena, &expr->parts, is_hole ? parse_hole(parser) : parse_text(parser));
  }
  if (!has_holes) {
    AstString text = expr->parts.count > 0 ? expr->parts.items[0].text : (AstString){"", 0};
    expr->kind = AST_EXPR_STRING;
    expr->string = text;
  }
  return parse_finish_expr(parser, expr);
}

AstExpr *parse_literal(Parser *parser) {
  TokenKind kind = parser_kind(parser);
  if (kind == TOKEN_OPEN_STRING) return parse_string(parser);
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_ERROR, parser_advance(parser));
  if (kind == TOKEN_NUMBER) {
    literal_number(parser->arena, parser->diags, expr);
  } else if (kind == TOKEN_CHAR) {
    expr->kind = AST_EXPR_CHAR;
    expr->character = literal_char(parser->diags, expr->span);
  } else if (kind == TOKEN_RAW_STRING) {
    expr->kind = AST_EXPR_STRING;
    expr->string = literal_raw_string(parser->arena, expr->span, parser->lexed.is_example);
  } else if (kind == TOKEN_TRUE || kind == TOKEN_FALSE) {
    expr->kind = AST_EXPR_BOOL;
    expr->boolean = kind == TOKEN_TRUE;
  }
  return expr;
}

// Brackets and closures

static AstExpr *parse_tuple(Parser *parser) {
  AstExpr *tuple = parse_new_expr(parser, AST_EXPR_TUPLE, parser_span(parser));
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before a tuple");
  while (parser_next(parser, &list)) VEC_PUSH(parser->arena, &tuple->items, parse_expr(parser));
  parse_finish_expr(parser, tuple);
  if (tuple->items.count != 1 || list.has_comma) return tuple;
  AstExpr *inner = tuple->items.items[0];
  inner->span = tuple->span;
  inner->is_parenthesised = true;
  return inner;
}

static AstExpr *parse_array(Parser *parser) {
  AstExpr *array = parse_new_expr(parser, AST_EXPR_ARRAY, parser_span(parser));
  CommaList list = parser_open_list(parser, TOKEN_OPEN_BRACKET, "before an array");
  while (parser_next(parser, &list)) {
    VEC_PUSH(parser->arena, &array->items, parse_expr(parser));
    if (parser_at(parser, TOKEN_SEMICOLON)) {
      diag_hint(parser_fail_expected(parser, "`,` or `]`"),
                "repeat a value with `Array.filled(count, value)`");
    } else if (parser_at(parser, TOKEN_FOR)) {
      diag_hint(parser_fail_expected(parser, "`,` or `]`"),
                "make one array from another with `items.iter().map(|x| ...).collect()`");
    }
  }
  return parse_finish_expr(parser, array);
}

static void parse_closure_parameters(Parser *parser, AstExpr *closure) {
  while (!parser_at(parser, TOKEN_BAR)) {
    AstClosureParameter parameter = {.pattern = parse_single_pattern(parser)};
    if (parser_accept(parser, TOKEN_COLON)) parameter.type = parse_type(parser);
    VEC_PUSH(parser->arena, &closure->closure.parameters, parameter);
    if (!parser_accept(parser, TOKEN_COMMA)) break;
  }
  parser_expect(parser, TOKEN_BAR, "after the closure's parameters");
}

static AstExpr *parse_closure(Parser *parser) {
  bool has_parameters = parser_at(parser, TOKEN_BAR);
  AstExpr *closure = parse_new_expr(parser, AST_EXPR_CLOSURE, parser_advance(parser));
  if (has_parameters) parse_closure_parameters(parser, closure);
  if (parser_accept(parser, TOKEN_ARROW)) closure->closure.result = parse_type(parser);
  closure->closure.body = closure->closure.result ? parse_block(parser) : parse_simple(parser);
  return parse_finish_expr(parser, closure);
}

// Expressions that start with a word

static AstExpr *parse_return(Parser *parser) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_RETURN, parser_advance(parser));
  bool is_at_body = parser->context.is_before_block && parser_at(parser, TOKEN_OPEN_BRACE);
  if (parse_starts_expr(parser_kind(parser)) && !parser_breaks_before(parser, 0) && !is_at_body) {
    expr->operand = parse_expr(parser);
  }
  return parse_finish_expr(parser, expr);
}

static AstExpr *parse_jump(Parser *parser) {
  AstExprKind kind = parser_at(parser, TOKEN_BREAK) ? AST_EXPR_BREAK : AST_EXPR_CONTINUE;
  return parse_new_expr(parser, kind, parser_advance(parser));
}

static AstExpr *parse_spawn(Parser *parser) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_SPAWN, parser_advance(parser));
  expr->spawn.actor = parse_named_type(parser);
  expr->spawn.arguments = parse_arguments(parser);
  return parse_finish_expr(parser, expr);
}

static AstExpr *parse_loop(Parser *parser) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_LOOP, parser_advance(parser));
  expr->loop.body = parse_block(parser);
  return parse_finish_expr(parser, expr);
}

static AstExpr *parse_recover(Parser *parser) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_RECOVER, parser_advance(parser));
  expr->operand = parse_block(parser);
  return parse_finish_expr(parser, expr);
}

// `exists(path)` is a call, and `exists (a, b) in pairs: ...` a quantifier.
static bool at_quantifier(const Parser *parser) {
  if (!parser_at_word(parser, "forall") && !parser_at_word(parser, "exists")) return false;
  const Token *next = parser_peek(parser, 1);
  if (parser_breaks_before(parser, 1) || next->kind == TOKEN_OPEN_BRACE) return false;
  if (next->kind != TOKEN_NAME && !token_is_opener(next->kind)) return false;
  uint32_t after_pattern = next->kind == TOKEN_NAME ? 2 : next->closer + 1 - parser->at;
  TokenKind after = parser_peek(parser, after_pattern)->kind;
  bool has_fields = next->kind == TOKEN_NAME && after == TOKEN_OPEN_PARENTHESIS;
  return after == TOKEN_IN || after == TOKEN_COLON || has_fields;
}

static AstBinder parse_binder(Parser *parser) {
  AstBinder binder = {.pattern = parse_single_pattern(parser)};
  if (parser_accept(parser, TOKEN_IN)) {
    binder.collection = parse_expr(parser);
  } else {
    parser_expect(parser, TOKEN_COLON, "or `in` after the quantifier's variable");
    binder.type = parse_type(parser);
  }
  return binder;
}

static AstExpr *parse_quantifier(Parser *parser) {
  bool is_forall = parser_at_word(parser, "forall");
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_QUANTIFIER, parser_advance(parser));
  expr->quantifier.is_forall = is_forall;
  do {
    VEC_PUSH(parser->arena, &expr->quantifier.binders, parse_binder(parser));
  } while (parser_accept(parser, TOKEN_COMMA));
  parser_expect(parser, TOKEN_COLON, "before the quantifier's condition");
  expr->quantifier.body = parse_expr(parser);
  return parse_finish_expr(parser, expr);
}

static AstExpr *parse_word(Parser *parser) {
  // In `while loop { ... }`, `loop` is a variable.
  bool owns_block =
      parser_peek(parser, 1)->kind == TOKEN_OPEN_BRACE && !parser->context.is_before_block;
  if (owns_block && parser_at_word(parser, "loop")) return parse_loop(parser);
  if (owns_block && parser_at_word(parser, "recover")) return parse_recover(parser);
  if (at_quantifier(parser)) return parse_quantifier(parser);
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_NAME, parser_span(parser));
  expr->name = parser_take_name(parser);
  return expr;
}

// The choice among them

typedef AstExpr *Rule(Parser *parser);

static Rule *const primary_rules[TOKEN_AT + 1] = {
    [TOKEN_NAME] = parse_word,
    [TOKEN_SELF] = parse_word,
    [TOKEN_OPEN_PARENTHESIS] = parse_tuple,
    [TOKEN_OPEN_BRACKET] = parse_array,
    [TOKEN_OPEN_BRACE] = parse_block,
    [TOKEN_BAR] = parse_closure,
    [TOKEN_BAR_BAR] = parse_closure,
    [TOKEN_IF] = parse_if,
    [TOKEN_MATCH] = parse_match,
    [TOKEN_WHILE] = parse_while,
    [TOKEN_FOR] = parse_for,
    [TOKEN_RETURN] = parse_return,
    [TOKEN_BREAK] = parse_jump,
    [TOKEN_CONTINUE] = parse_jump,
    [TOKEN_SPAWN] = parse_spawn,
};

bool parse_starts_expr(TokenKind kind) {
  bool is_prefix = kind == TOKEN_MINUS || kind == TOKEN_BANG || kind == TOKEN_AND ||
                   kind == TOKEN_CONSUME || kind == TOKEN_AWAIT || kind == TOKEN_DOT_DOT ||
                   kind == TOKEN_DOT_DOT_EQUAL;
  return is_prefix || primary_rules[kind] || parse_starts_literal(kind);
}

AstExpr *parse_primary(Parser *parser) {
  TokenKind kind = parser_kind(parser);
  if (primary_rules[kind]) return primary_rules[kind](parser);
  if (parse_starts_literal(kind)) return parse_literal(parser);
  bool is_fraction = kind == TOKEN_DOT && parser_peek(parser, 1)->kind == TOKEN_NUMBER;
  bool is_function = kind == TOKEN_FN && parser_peek(parser, 1)->kind == TOKEN_OPEN_PARENTHESIS;
  Diag *diag = parser_fail_expected(parser, "an expression");
  if (is_fraction) diag_hint(diag, "a float needs a digit before its point, as in `0.5`");
  if (is_function) diag_hint(diag, "a closure is written `|x| x + 1`");
  return parse_new_expr(parser, AST_EXPR_ERROR, parser_span(parser));
}
