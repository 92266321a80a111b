// parser.h: what the parser's files share. There is one function for each rule of the grammar.
//
// After a syntax error the parser is *stuck*: every token looks like the end of the file and
// nothing more is reported, so the rules unwind without testing for failure. The innermost list of
// statements, arms, members or items then skips to its next entry (recover.c) and carries on.
#ifndef WITHY_SYNTAX_PARSER_H
#define WITHY_SYNTAX_PARSER_H
#include "syntax/lexer.h"
#include "syntax/parse.h"

// What the innermost brackets, or their absence, mean for the tokens inside.
typedef struct {
  bool ignores_newlines; // in `( )` and `[ ]`
  bool is_before_block;  // in the head of an `if`, a `match` or a loop, or in a clause
} ParserContext;

typedef struct {
  Arena *arena;
  Diags *diags;
  Diags *muted; // takes the errors that must not be shown
  Names *names;
  const Source *source;
  Lexed lexed;
  uint32_t at; // the index of the next token
  ParserContext context;
  uint32_t entry_start; // the first token of the innermost statement, arm, member or item
  uint32_t resumed_at;  // where the last recovery stopped skipping
  uint32_t nesting;
  uint32_t chain_height;    // the most links on a path down what has been parsed of this chain
  uint32_t types_failed_at; // where the last guess that brackets held types went wrong
  bool is_guessing;
  bool is_stuck;
  bool has_given_up; // stuck for good
} Parser;

// Tokens

// `distance` tokens ahead. Past the end, and while stuck, it is the end.
const Token *parser_peek(const Parser *parser, uint32_t distance);
static inline TokenKind parser_kind(const Parser *parser) { return parser_peek(parser, 0)->kind; }
static inline bool parser_at(const Parser *parser, TokenKind kind) {
  return parser_kind(parser) == kind;
}
// For the words that are special only in their place.
bool parser_at_word(const Parser *parser, const char *word);
// Whether a newline that ends a statement comes before the token.
bool parser_breaks_before(const Parser *parser, uint32_t distance);
// At this kind of token, with no such newline before it.
bool parser_continues_with(const Parser *parser, TokenKind kind);
Span parser_span(const Parser *parser);
Span parser_span_from(const Parser *parser, Span first);
Span parser_advance(Parser *parser);
bool parser_accept(Parser *parser, TokenKind kind);
bool parser_accept_word(Parser *parser, const char *word);
// Gives the name and the place of the next token, whatever it is.
AstName parser_take_name(Parser *parser);

// Errors

// Each makes the parser stuck.
Diag *parser_fail(Parser *parser, DiagCode code, Span span, const char *format, ...) DIAG_FORMAT(4);
Diag *parser_fail_expected(Parser *parser, const char *expected);
void parser_expect(Parser *parser, TokenKind kind, const char *where);
AstName parser_expect_name(Parser *parser, const char *expected);
// A hint for one who wrote what another language has, or null.
const char *parser_habit_hint(const Parser *parser);
// The same, for what follows a whole entry on its line.
const char *parser_run_on_hint(const Parser *parser);
// Adds a hint if a misspelt keyword seems to have stopped the parser, and says whether it did.
bool parser_hint_at_keyword(const Parser *parser, Diag *diag);

// Limits

// Every cycle of rules passes through such a pair.
void parser_descend(Parser *parser);
void parser_ascend(Parser *parser);
// A loop that makes the tree taller does so between a begin and an end, which takes begin's result.
uint32_t parser_begin_chain(Parser *parser);
void parser_add_links(Parser *parser, uint32_t count);
void parser_end_chain(Parser *parser, uint32_t outer_height);

// Lists in brackets: `for (CommaList list = parser_open_list(...); parser_next(parser, &list);)`

typedef struct {
  Span opener;
  TokenKind closer;
  ParserContext outer;
  uint32_t count;
  bool has_comma;
} CommaList;
CommaList parser_open_list(Parser *parser, TokenKind opener, const char *where);
// Takes the comma before an entry. After the last entry it takes the closer, and gives false.
bool parser_next(Parser *parser, CommaList *list);

// Lists in braces, with an entry to a line. Used in the same way.

typedef struct {
  Span opener;
  ParserContext outer;
  uint32_t owner_start; // the first token of the entry that the braces belong to
  uint32_t errors_before;
  const char *noun; // for one entry
  bool allows_commas, has_entries, is_indented;
} LineList;
LineList parser_open_lines(Parser *parser, const char *noun, bool allows_commas);
bool parser_next_line(Parser *parser, LineList *list);
// The same for the items of a file, which have no braces around them.
bool parser_next_item(Parser *parser, bool is_first);

// Rules

AstPath parse_path(Parser *parser, const char *expected);
AstType *parse_type(Parser *parser);
AstType *parse_named_type(Parser *parser);
AstTypeVec parse_type_arguments(Parser *parser);

AstPattern *parse_pattern(Parser *parser);
AstPattern *parse_single_pattern(Parser *parser);

AstExpr *parse_new_expr(Parser *parser, AstExprKind kind, Span span);
// Stretches the span to the last token taken.
AstExpr *parse_finish_expr(const Parser *parser, AstExpr *expr);
AstExpr *parse_path_as_expr(Parser *parser, AstPath path);
bool parse_starts_expr(TokenKind kind);
bool parse_starts_literal(TokenKind kind);
AstExpr *parse_expr(Parser *parser);
// An expression that a block follows.
AstExpr *parse_head(Parser *parser);
AstExpr *parse_assignment(Parser *parser);
AstExpr *parse_bracket(Parser *parser, AstExpr *base);
AstArgumentVec parse_arguments(Parser *parser);
AstExpr *parse_primary(Parser *parser);
AstExpr *parse_literal(Parser *parser);

AstExpr *parse_block(Parser *parser);
AstExpr *parse_statement(Parser *parser);
AstExpr *parse_simple(Parser *parser);
AstExpr *parse_if(Parser *parser);
AstExpr *parse_match(Parser *parser);
AstExpr *parse_while(Parser *parser);
AstExpr *parse_for(Parser *parser);
AstClauseVec parse_clauses(Parser *parser, bool is_loop);

bool parse_starts_item(const Parser *parser);
AstItem *parse_item(Parser *parser);
AstItem *parse_nested_item(Parser *parser);

#endif
