// The parser's view of its tokens, its errors, its limits, and lists with commas.
#include "syntax/parser.h"
#include <string.h>

enum { LONGEST_QUOTED_TOKEN = 40 };

const Token *parser_peek(const Parser *parser, uint32_t distance) {
  const TokenVec *tokens = &parser->lexed.tokens;
  bool is_past_end = parser->is_stuck || distance >= tokens->count - parser->at;
  return is_past_end ? &VEC_LAST(*tokens) : &tokens->items[parser->at + distance];
}

bool parser_at_word(const Parser *parser, const char *word) {
  const Token *token = parser_peek(parser, 0);
  return token->kind == TOKEN_NAME && strcmp(token->name, word) == 0;
}

bool parser_breaks_before(const Parser *parser, uint32_t distance) {
  return parser_peek(parser, distance)->starts_line && !parser->context.ignores_newlines;
}

bool parser_continues_with(const Parser *parser, TokenKind kind) {
  return parser_at(parser, kind) && !parser_breaks_before(parser, 0);
}

Span parser_span(const Parser *parser) {
  const Token *token = &parser->lexed.tokens.items[parser->at];
  return (Span){parser->source, token->start, token->end};
}

static uint32_t previous_end(const Parser *parser) {
  return parser->at > 0 ? parser->lexed.tokens.items[parser->at - 1].end : 0;
}

Span parser_span_from(const Parser *parser, Span first) {
  uint32_t end = previous_end(parser);
  return (Span){parser->source, first.start, end > first.start ? end : first.start};
}

Span parser_advance(Parser *parser) {
  Span span = parser_span(parser);
  if (!parser_at(parser, TOKEN_END)) parser->at++;
  return span;
}

bool parser_accept(Parser *parser, TokenKind kind) {
  if (!parser_at(parser, kind)) return false;
  parser_advance(parser);
  return true;
}

bool parser_accept_word(Parser *parser, const char *word) {
  return parser_at_word(parser, word) && parser_accept(parser, TOKEN_NAME);
}

AstName parser_take_name(Parser *parser) {
  const Token *token = parser_peek(parser, 0);
  bool is_word = token->kind == TOKEN_NAME || token_is_keyword(token->kind);
  const char *text = is_word ? token->name : names_intern_string(parser->names, "");
  return (AstName){text, parser_advance(parser)};
}

// Errors

// Recovery has just run off the end of an inner list, so the entry around it may lack its end too.
static bool is_knock_on(const Parser *parser) {
  return parser->entry_start < parser->resumed_at && parser->at <= parser->resumed_at + 1;
}

Diag *parser_fail(Parser *parser, DiagCode code, Span span, const char *format, ...) {
  bool is_muted = parser->is_stuck || parser->is_guessing || is_knock_on(parser);
  parser->is_stuck = true;
  va_list arguments;
  va_start(arguments, format);
  const char *message = is_muted ? "" : arena_format_list(parser->arena, format, arguments);
  va_end(arguments);
  return diag_error(is_muted ? parser->muted : parser->diags, code, span, "%s", message);
}

static const char *describe(const Parser *parser, const Token *token) {
  TokenKind kind = token->kind;
  if (kind == TOKEN_END)
    return parser->lexed.is_example ? "the end of the example" : "the end of the file";
  if (kind == TOKEN_OPEN_STRING || kind == TOKEN_RAW_STRING) return "a string";
  uint32_t length = token->end - token->start;
  if (length > LONGEST_QUOTED_TOKEN) return "something else";
  return arena_format(parser->arena, "`%.*s`", (int)length, parser->source->text + token->start);
}

Diag *parser_fail_expected(Parser *parser, const char *expected) {
  const Token *token = parser_peek(parser, 0);
  Span span = parser_span(parser);
  if (parser->is_stuck || parser->is_guessing)
    return parser_fail(parser, DIAG_SYNTAX, span, "%s", expected);
  bool is_cut_short = token->starts_line && parser->at > parser->entry_start;
  if (token->kind == TOKEN_ERROR) {
    diag_hint(parser_fail(parser, token->problem->code, span, "%s", token->problem->message), "%s",
              token->problem->hint);
    return parser_fail(parser, DIAG_SYNTAX, span, "%s",
                       expected); // muted, like the hints that the caller adds
  }
  // What is missing belongs at the end of the line before.
  if (is_cut_short) span.start = span.end = previous_end(parser);
  const char *habit = parser_habit_hint(parser);
  Diag *diag = parser_fail(parser, habit ? DIAG_OTHER_LANGUAGE : DIAG_SYNTAX, span,
                           "expected %s, found %s", expected, describe(parser, token));
  if (habit) {
    diag_hint(diag, "%s", habit);
  } else if (!parser_hint_at_keyword(parser, diag)) {
    return diag;
  }
  return parser_fail(parser, DIAG_SYNTAX, span, "%s", expected);
}

void parser_expect(Parser *parser, TokenKind kind, const char *where) {
  if (parser_accept(parser, kind) || parser->is_stuck) return;
  parser_fail_expected(parser, arena_format(parser->arena, "`%s` %s", token_spelling(kind), where));
}

AstName parser_expect_name(Parser *parser, const char *expected) {
  const Token *token = parser_peek(parser, 0);
  if (token->kind != TOKEN_NAME) {
    Diag *diag = parser_fail_expected(parser, expected);
    if (token_is_keyword(token->kind) && !token->starts_line) {
      diag_hint(diag, "`%s` is a reserved word, so choose another name", token->name);
    }
  }
  return parser_take_name(parser);
}

// Limits

static void give_up(Parser *parser, const char *message, int limit, const char *hint) {
  if (parser->is_stuck) return;
  Diag *diag = diag_error(parser->diags, DIAG_LIMIT, parser_span(parser), "%s: the limit is %d",
                          message, limit);
  diag_hint(diag, "%s", hint);
  parser->is_stuck = true;
  parser->has_given_up = true;
}

void parser_descend(Parser *parser) {
  if (++parser->nesting <= PARSE_MAX_NESTING) return;
  give_up(parser, "this is nested too deeply", PARSE_MAX_NESTING,
          "move the inner parts into variables or functions");
}

void parser_ascend(Parser *parser) { parser->nesting--; }

uint32_t parser_begin_chain(Parser *parser) {
  uint32_t outer_height = parser->chain_height;
  parser->chain_height = 0;
  return outer_height;
}

void parser_add_links(Parser *parser, uint32_t count) {
  parser->chain_height += count;
  if (parser->chain_height <= PARSE_MAX_CHAIN) return;
  give_up(parser, "this chain has too many links", PARSE_MAX_CHAIN,
          "split it into several statements, or use a loop or a `match`");
}

void parser_end_chain(Parser *parser, uint32_t outer_height) {
  if (outer_height > parser->chain_height) parser->chain_height = outer_height;
}

// Lists with commas

CommaList parser_open_list(Parser *parser, TokenKind opener, const char *where) {
  CommaList list = {
      .opener = parser_span(parser), .closer = token_closer_of(opener), .outer = parser->context};
  parser_expect(parser, opener, where);
  parser->context = (ParserContext){.ignores_newlines = true};
  return list;
}

static void fail_unclosed(Parser *parser, const CommaList *list) {
  const char *expected = arena_format(parser->arena, "`,` or `%s`", token_spelling(list->closer));
  diag_label(parser_fail_expected(parser, expected), list->opener, "opened here");
}

bool parser_next(Parser *parser, CommaList *list) {
  bool may_go_on = list->count == 0 || parser_accept(parser, TOKEN_COMMA);
  list->has_comma |= list->count > 0 && may_go_on;
  bool is_over = parser->is_stuck || parser_accept(parser, list->closer);
  if (!is_over && may_go_on) {
    list->count++;
    return true;
  }
  if (!is_over) fail_unclosed(parser, list);
  parser->context = list->outer;
  return false;
}
