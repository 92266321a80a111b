// Lists with an entry to a line, and how they get going again after an error.
//
// Brackets say where a broken entry ends, as long as they pair up. When they do not, indentation
// is the better witness: it shows which brace is missing or surplus, and so keeps one slip from
// spoiling the rest of the file. It has no say in a file that parses.
#include "syntax/parser.h"

static const Token *token_at(const Parser *parser, uint32_t index) {
  return &parser->lexed.tokens.items[index];
}

// Whether a line that starts with this token carries on from the one before.
static bool carries_on(const Parser *parser) {
  TokenKind kind = parser_kind(parser);
  bool is_clause = parser_at_word(parser, "requires") || parser_at_word(parser, "ensures") ||
                   parser_at_word(parser, "decreases");
  return is_clause || kind == TOKEN_DOT || kind == TOKEN_ELSE || kind == TOKEN_OPEN_BRACE ||
         token_is_closer(kind);
}

// The brackets that the broken entry has opened and not closed.
typedef struct {
  uint32_t braces, others;
} Depth;

static void track(Depth *depth, TokenKind kind) {
  bool is_brace = kind == TOKEN_OPEN_BRACE || kind == TOKEN_CLOSE_BRACE;
  uint32_t *count = is_brace ? &depth->braces : &depth->others;
  if (token_is_opener(kind)) ++*count;
  if (token_is_closer(kind) && *count > 0) --*count;
}

static bool ends_broken_entry(const Parser *parser, Depth depth) {
  const Token *token = parser_peek(parser, 0);
  uint32_t entry_indent = token_at(parser, parser->entry_start)->indent;
  bool is_outside = depth.braces + depth.others == 0;
  if (token->kind == TOKEN_CLOSE_BRACE && depth.braces == 0) {
    // Its `{` may be the very thing that the entry lacks.
    bool is_surplus = parser->lexed.unclosed_braces < 0 && token->indent >= entry_indent;
    return !is_surplus;
  }
  if (!token->starts_line || (!is_outside && parser->lexed.is_balanced)) return false;
  return token->indent < entry_indent || (token->indent == entry_indent && !carries_on(parser));
}

static bool starts_next_item(const Parser *parser, Depth depth) {
  const Token *token = parser_peek(parser, 0);
  if (depth.braces > 0 && parser->lexed.is_balanced) return false;
  // A variable out here is a slip of its own, unless a lost brace has left it outside its function.
  bool is_variable = token->kind == TOKEN_LET || token->kind == TOKEN_VAR;
  return token->starts_line && token->indent <= token_at(parser, parser->entry_start)->indent &&
         (parse_starts_item(parser) || (is_variable && parser->lexed.unclosed_braces == 0));
}

// Goes over the broken entry from its start, and stops at or after the error.
static void skip_entry(Parser *parser, bool (*is_boundary)(const Parser *, Depth)) {
  if (parser->has_given_up) return;
  uint32_t failed_at = parser->at;
  parser->is_stuck = false;
  parser->at = parser->entry_start;
  Depth depth = {0};
  do {
    if (parser_at(parser, TOKEN_CLOSE_BRACE) && depth.braces == 0) parser->lexed.unclosed_braces++;
    track(&depth, parser_kind(parser));
    parser_advance(parser);
  } while (!parser_at(parser, TOKEN_END) &&
           (parser->at < failed_at || !is_boundary(parser, depth)));
  parser->resumed_at = parser->at;
}

// Gives false if the entry goes on where it should have ended.
static bool at_entry_end(const Parser *parser, bool allows_commas) {
  TokenKind kind = parser_kind(parser);
  return parser_peek(parser, 0)->starts_line || kind == TOKEN_SEMICOLON ||
         kind == TOKEN_CLOSE_BRACE || (allows_commas && kind == TOKEN_COMMA);
}

static void fail_run_on(Parser *parser, const char *noun) {
  TokenKind kind = parser_kind(parser);
  bool follows_name = token_at(parser, parser->at - 1)->kind == TOKEN_NAME;
  if (token_is_closer(kind)) {
    parser_fail(parser, DIAG_UNBALANCED_BRACKET, parser_span(parser), "this `%s` closes nothing",
                token_spelling(kind));
    return;
  }
  const char *habit = parser_run_on_hint(parser);
  Diag *diag = parser_fail_expected(parser, arena_format(parser->arena, "the end of the %s", noun));
  if (habit) {
    diag_hint(diag, "%s", habit);
  } else if (kind == TOKEN_OPEN_BRACE && follows_name) {
    diag_hint(diag, "a value is built with parentheses, as in `Point(x: 1, y: 2)`");
  } else if (kind == TOKEN_NAME || token_is_keyword(kind)) {
    diag_hint(diag, "start the next %s on a new line, or put `;` before it", noun);
  }
}

static void report_surplus_brace(Parser *parser) {
  Diag *diag = diag_error(parser->diags, DIAG_UNBALANCED_BRACKET, parser_advance(parser),
                          "this `}` closes nothing");
  diag_hint(diag, "remove it, or add the `{` that belongs to it");
  parser->lexed.unclosed_braces++;
}

static void skip_separators(Parser *parser) {
  while (parser_accept(parser, TOKEN_SEMICOLON)) continue;
}

LineList parser_open_lines(Parser *parser, const char *noun, bool allows_commas) {
  LineList list = {.opener = parser_span(parser),
                   .outer = parser->context,
                   .owner_start = parser->entry_start,
                   .errors_before = diag_error_count(parser->diags),
                   .noun = noun,
                   .allows_commas = allows_commas};
  if (!parser_accept(parser, TOKEN_OPEN_BRACE)) {
    diag_hint(parser_fail_expected(parser, "`{`"), "a body goes in braces, however short it is");
  }
  parser->context = (ParserContext){0};
  return list;
}

// Whether the next line is indented as if the list had been closed.
static bool seems_closed(const Parser *parser, const LineList *list) {
  const Token *token = parser_peek(parser, 0);
  uint32_t owner_indent = token_at(parser, list->owner_start)->indent;
  if (parser->lexed.unclosed_braces <= 0 || !token->starts_line) return false;
  if (token->indent != owner_indent) return token->indent < owner_indent;
  return token->kind != TOKEN_CLOSE_BRACE && (list->is_indented || parse_starts_item(parser));
}

static bool at_surplus_brace(const Parser *parser, const LineList *list) {
  const Token *token = parser_peek(parser, 0);
  return token->kind == TOKEN_CLOSE_BRACE && parser->lexed.unclosed_braces < 0 &&
         token->starts_line && token->indent > token_at(parser, list->owner_start)->indent;
}

static void report_missing_brace(Parser *parser, const LineList *list) {
  parser->lexed.unclosed_braces--;
  // Recovery from an error inside may have skipped the brace.
  if (diag_error_count(parser->diags) > list->errors_before) return;
  Diag *diag =
      diag_error(parser->diags, DIAG_UNBALANCED_BRACKET, list->opener, "this `{` is never closed");
  Span last = parser_span_from(parser, list->opener);
  last.start = last.end;
  diag_label(diag, last, "a `}` seems to be missing after this");
}

static void finish_entry(Parser *parser, const LineList *list) {
  if (!at_entry_end(parser, list->allows_commas)) fail_run_on(parser, list->noun);
  if (parser->is_stuck) skip_entry(parser, ends_broken_entry);
  if (list->allows_commas) parser_accept(parser, TOKEN_COMMA);
}

bool parser_next_line(Parser *parser, LineList *list) {
  if (list->has_entries) finish_entry(parser, list);
  for (skip_separators(parser); at_surplus_brace(parser, list); skip_separators(parser)) {
    report_surplus_brace(parser);
  }
  if (!parser->is_stuck && (parser_at(parser, TOKEN_END) || seems_closed(parser, list))) {
    report_missing_brace(parser, list);
  } else if (!parser->is_stuck && !parser_accept(parser, TOKEN_CLOSE_BRACE)) {
    const Token *token = parser_peek(parser, 0);
    list->is_indented |=
        !token->starts_line || token->indent > token_at(parser, list->owner_start)->indent;
    list->has_entries = true;
    parser->entry_start = parser->at;
    return true;
  }
  parser->context = list->outer;
  parser->entry_start = list->owner_start;
  return false;
}

bool parser_next_item(Parser *parser, bool is_first) {
  if (!is_first && !at_entry_end(parser, false))
    fail_run_on(parser, parser->lexed.is_example ? "statement" : "declaration");
  if (parser->is_stuck) skip_entry(parser, starts_next_item);
  skip_separators(parser);
  if (parser_at(parser, TOKEN_CLOSE_BRACE)) {
    parser->entry_start = parser->at;
    report_surplus_brace(parser);
    skip_entry(parser, starts_next_item);
  }
  parser->entry_start = parser->at;
  return !parser_at(parser, TOKEN_END);
}
