#include "syntax/lexer.h"
#include "syntax/parse.h"
#include <string.h>
#include <utf8proc.h>

enum { TAB_WIDTH = 4 };

typedef struct {
  Arena *arena;
  Names *names;
  const Source *source;
  const char *text; // ends in its only NUL, so looking ahead is safe up to the first one
  uint32_t at, end;
  uint32_t indent;
  bool is_at_line_start;
  bool line_has_word; // any token but a separator
  uint32_t hole_depth;
  Lexed out;
} Lexer;

static const TokenProblem unclosed_string = {
    DIAG_UNCLOSED_QUOTE, "this string is never closed",
    "end it with `\"` on the same line; for several lines use `\\n`, or a raw string `r\"...\"`"};
static const TokenProblem unclosed_hole = {
    DIAG_UNCLOSED_QUOTE, "a `${` in this string is never closed",
    "end the hole with `}` on the same line, or write `\\${` for the characters themselves"};
static const TokenProblem deep_holes = {DIAG_LIMIT, "strings are nested too deeply here",
                                        "give some of the inner strings names with `let`"};
static const TokenProblem unclosed_raw_string = {
    DIAG_UNCLOSED_QUOTE, "this raw string is never closed",
    "end it with `\"` and as many `#` as it starts with"};
static const TokenProblem unclosed_char = {DIAG_UNCLOSED_QUOTE, "this character is never closed",
                                           "write one character as `'a'`, and text as `\"text\"`"};
static const TokenProblem loop_label = {
    DIAG_OTHER_LANGUAGE, "a loop cannot have a label",
    "to leave several loops at once, put them in a function and `return`"};
static const TokenProblem block_comment = {DIAG_OTHER_LANGUAGE, "there are no `/* */` comments",
                                           "start each line of the comment with `//`"};
static const TokenProblem double_colon = {DIAG_OTHER_LANGUAGE, "there is no `::`",
                                          "write `.`, as in `Shape.Circle`"};

static void lex_token(Lexer *lexer);

static Token *emit(Lexer *lexer, TokenKind kind, uint32_t end) {
  Token token = {.kind = kind,
                 .start = lexer->at,
                 .end = end,
                 .indent = lexer->indent,
                 .comments_before = lexer->out.comments.count,
                 .starts_line = lexer->is_at_line_start};
  VEC_PUSH(lexer->arena, &lexer->out.tokens, token);
  lexer->at = end;
  lexer->is_at_line_start = false;
  lexer->line_has_word |= !token_is_separator(kind);
  return &VEC_LAST(lexer->out.tokens);
}

static bool ends_line(char byte) { return byte == '\n' || byte == '\0'; }
static bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\f'; }
static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static bool is_ascii_name_part(char byte) {
  bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
  return is_letter || is_digit(byte) || byte == '_';
}

static uint32_t line_end(const Lexer *lexer) {
  return lexer->at + (uint32_t)strcspn(lexer->text + lexer->at, "\n");
}

// Gives the offset after the character.
static uint32_t decode(const Lexer *lexer, uint32_t offset, utf8proc_int32_t *character) {
  const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)lexer->text + offset;
  return offset + (uint32_t)utf8proc_iterate(bytes, lexer->source->length - offset, character);
}

// Names

// Letters of any script, and after the first also digits and combining marks.
static bool is_wide_name_part(utf8proc_int32_t character, bool is_first) {
  utf8proc_category_t category = utf8proc_category(character);
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return true;
  return !is_first && (category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
                       category == UTF8PROC_CATEGORY_ND);
}

static uint32_t name_end(const Lexer *lexer) {
  uint32_t end = lexer->at;
  for (;;) {
    while (is_ascii_name_part(lexer->text[end])) end++;
    if ((uint8_t)lexer->text[end] < 0x80) return end;
    utf8proc_int32_t character;
    uint32_t next = decode(lexer, end, &character);
    if (!is_wide_name_part(character, end == lexer->at)) return end;
    end = next;
  }
}

static void lex_word(Lexer *lexer, uint32_t end) {
  const char *name = names_intern(lexer->names, lexer->text + lexer->at, end - lexer->at);
  emit(lexer, token_for_word(name), end)->name = name;
}

// Numbers and characters

// Letters are taken in too, so that `12px` is one bad number and not a number and a name.
static uint32_t digits_end(const Lexer *lexer, uint32_t offset) {
  while (is_ascii_name_part(lexer->text[offset])) offset++;
  return offset;
}

static void lex_number(Lexer *lexer) {
  const char *text = lexer->text;
  uint32_t end = digits_end(lexer, lexer->at);
  // In `pair.0.1` the digits are two positions and not a float.
  bool is_position = lexer->out.tokens.count > 0 && VEC_LAST(lexer->out.tokens).kind == TOKEN_DOT;
  bool is_hexadecimal = text[lexer->at] == '0' && text[lexer->at + 1] == 'x';
  if (!is_position && !is_hexadecimal) {
    if (text[end] == '.' && is_digit(text[end + 1])) end = digits_end(lexer, end + 1);
    bool has_exponent = text[end - 1] == 'e' || text[end - 1] == 'E';
    if (has_exponent && (text[end] == '+' || text[end] == '-') && is_digit(text[end + 1])) {
      end = digits_end(lexer, end + 1);
    }
  }
  emit(lexer, TOKEN_NUMBER, end);
}

// Steps over one byte, or over a backslash and the byte that it protects.
static uint32_t step_in_quotes(const Lexer *lexer, uint32_t offset) {
  bool is_escape = lexer->text[offset] == '\\' && !ends_line(lexer->text[offset + 1]);
  return offset + (is_escape ? 2 : 1);
}

// As Rust writes one: `'outer:` before a loop, or `'outer` after a jump.
static bool at_loop_label(const Lexer *lexer) {
  uint32_t end = digits_end(lexer, lexer->at + 1);
  if (end == lexer->at + 1 || lexer->text[end] == '\'') return false;
  if (lexer->is_at_line_start) return lexer->text[end] == ':';
  TokenKind previous = VEC_LAST(lexer->out.tokens).kind;
  return previous == TOKEN_BREAK || previous == TOKEN_CONTINUE;
}

static void lex_char(Lexer *lexer) {
  if (at_loop_label(lexer)) {
    emit(lexer, TOKEN_ERROR, digits_end(lexer, lexer->at + 1))->problem = &loop_label;
    return;
  }
  uint32_t end = lexer->at + 1;
  while (lexer->text[end] != '\'' && !ends_line(lexer->text[end])) end = step_in_quotes(lexer, end);
  if (lexer->text[end] == '\'') {
    emit(lexer, TOKEN_CHAR, end + 1);
  } else {
    emit(lexer, TOKEN_ERROR, end)->problem = &unclosed_char;
  }
}

// Strings

static bool starts_raw_string(const char *text) {
  return text[0] == 'r' && text[1 + strspn(text + 1, "#")] == '"';
}

static void lex_raw_string(Lexer *lexer) {
  const char *start = lexer->text + lexer->at;
  size_t hashes = strspn(start + 1, "#");
  const char *quote = strchr(start + hashes + 2, '"');
  while (quote && strspn(quote + 1, "#") < hashes) quote = strchr(quote + 1, '"');
  if (quote && quote < lexer->text + lexer->end) {
    emit(lexer, TOKEN_RAW_STRING, (uint32_t)(quote + 1 + hashes - lexer->text));
  } else {
    emit(lexer, TOKEN_ERROR, lexer->end)->problem = &unclosed_raw_string;
  }
}

// A colon and a space belong to the expression, as in `${forall i in xs: i > 0}`, unless the space
// is a fill character.
static bool starts_format(const char *text) {
  if (text[0] != ':') return false;
  return text[1] != ' ' || text[2] == '<' || text[2] == '^' || text[2] == '>';
}

// These two give null if all went well.
static const TokenProblem *lex_string_parts(Lexer *lexer);

static const TokenProblem *lex_hole(Lexer *lexer) {
  emit(lexer, TOKEN_OPEN_HOLE, lexer->at + 2);
  for (uint32_t brackets = 0, braces = 0;;) {
    while (is_blank(lexer->text[lexer->at])) lexer->at++;
    const char *rest = lexer->text + lexer->at;
    if (ends_line(rest[0]) || strncmp(rest, "//", 2) == 0) return &unclosed_hole;
    if (rest[0] == '}' && braces == 0) break;
    if (rest[0] == '"') {
      const TokenProblem *problem = lex_string_parts(lexer);
      if (problem) return problem == &deep_holes ? problem : &unclosed_hole;
    } else if (brackets + braces == 0 && starts_format(rest)) {
      emit(lexer, TOKEN_FORMAT, lexer->at + (uint32_t)strcspn(rest, "}\"\n"));
    } else {
      brackets += rest[0] == '(' || rest[0] == '[';
      brackets -= brackets > 0 && (rest[0] == ')' || rest[0] == ']');
      braces += (rest[0] == '{') - (rest[0] == '}');
      lex_token(lexer);
    }
  }
  emit(lexer, TOKEN_CLOSE_HOLE, lexer->at + 1);
  return NULL;
}

static bool ends_text(const char *text) {
  return text[0] == '"' || ends_line(text[0]) || (text[0] == '$' && text[1] == '{');
}

static const TokenProblem *lex_string_parts(Lexer *lexer) {
  emit(lexer, TOKEN_OPEN_STRING, lexer->at + 1);
  for (;;) {
    uint32_t end = lexer->at;
    while (!ends_text(lexer->text + end)) end = step_in_quotes(lexer, end);
    if (end > lexer->at) emit(lexer, TOKEN_TEXT, end);
    if (lexer->text[end] == '"') break;
    if (ends_line(lexer->text[end])) return &unclosed_string;
    if (lexer->hole_depth == PARSE_MAX_NESTING) return &deep_holes;
    lexer->hole_depth++;
    const TokenProblem *problem = lex_hole(lexer);
    lexer->hole_depth--;
    if (problem) return problem;
  }
  emit(lexer, TOKEN_CLOSE_STRING, lexer->at + 1);
  return NULL;
}

// A broken string becomes a single error token, which takes the rest of the line.
static void lex_string(Lexer *lexer) {
  uint32_t first = lexer->out.tokens.count;
  const TokenProblem *problem = lex_string_parts(lexer);
  if (!problem) return;
  lexer->at = line_end(lexer);
  lexer->out.tokens.count = first + 1;
  Token *token = &lexer->out.tokens.items[first];
  token->kind = TOKEN_ERROR;
  token->end = lexer->at;
  token->problem = problem;
}

// Everything else

static const char *hint_for_stray(const char *text, utf8proc_int32_t character) {
  if (strncmp(text, "#[derive", strlen("#[derive")) == 0) {
    return "leave it out: copying, `==`, `<`, hashing and printing are derived unasked";
  }
  if (strncmp(text, "#[test", strlen("#[test")) == 0) return "write `test \"title\" { ... }`";
  if (character == '#') return "a comment starts with `//`, and an attribute with `@`";
  if (character == '~') return "`!` flips the bits of an integer";
  if (character == '\\') return "a statement goes on after an operator or a comma, or inside `( )`";
  if (character == '`' || (character >= 0x2018 && character <= 0x201F)) {
    return "write text between plain double quotes: `\"text\"`";
  }
  if (utf8proc_category(character) == UTF8PROC_CATEGORY_ZS) return "replace it with a plain space";
  return "remove it, or put it in a string";
}

static void lex_stray(Lexer *lexer) {
  utf8proc_int32_t character;
  uint32_t end = decode(lexer, lexer->at, &character);
  utf8proc_category_t category = utf8proc_category(character);
  bool is_visible = category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_SO;
  TokenProblem *problem = ARENA_NEW(lexer->arena, TokenProblem);
  problem->code = DIAG_STRAY_CHARACTER;
  problem->hint = hint_for_stray(lexer->text + lexer->at, character);
  problem->message = is_visible
                         ? arena_format(lexer->arena, "unexpected character `%.*s`",
                                        (int)(end - lexer->at), lexer->text + lexer->at)
                         : arena_format(lexer->arena, "unexpected character U+%04X", character);
  emit(lexer, TOKEN_ERROR, end)->problem = problem;
}

static bool has_assignment_form(TokenKind kind) {
  return (kind >= TOKEN_PLUS && kind <= TOKEN_CARET) || kind == TOKEN_SHIFT_LEFT ||
         kind == TOKEN_SHIFT_RIGHT || (kind >= TOKEN_PLUS_PERCENT && kind <= TOKEN_STAR_PERCENT);
}

static void lex_punctuation(Lexer *lexer) {
  TokenKind kind = token_for_punctuation(lexer->text + lexer->at);
  if (kind == TOKEN_ERROR) {
    lex_stray(lexer);
    return;
  }
  uint32_t end = lexer->at + (uint32_t)strlen(token_spelling(kind));
  if (has_assignment_form(kind) && lexer->text[end] == '=') {
    emit(lexer, TOKEN_OPERATOR_EQUAL, end + 1)->operator_kind = kind;
  } else {
    emit(lexer, kind, end);
  }
}

static void lex_block_comment(Lexer *lexer) {
  const char *closer = strstr(lexer->text + lexer->at + 2, "*/");
  bool is_closed = closer && closer < lexer->text + lexer->end;
  uint32_t end = is_closed ? (uint32_t)(closer + 2 - lexer->text) : lexer->end;
  emit(lexer, TOKEN_ERROR, end)->problem = &block_comment;
}

static void lex_token(Lexer *lexer) {
  const char *rest = lexer->text + lexer->at;
  uint32_t word_end = name_end(lexer);
  if (is_digit(rest[0])) {
    lex_number(lexer);
  } else if (starts_raw_string(rest)) {
    lex_raw_string(lexer);
  } else if (word_end > lexer->at) {
    lex_word(lexer, word_end);
  } else if (rest[0] == '"') {
    lex_string(lexer);
  } else if (rest[0] == '\'') {
    lex_char(lexer);
  } else if (rest[0] == '/' && rest[1] == '*') {
    lex_block_comment(lexer);
  } else if (rest[0] == ':' && rest[1] == ':') {
    emit(lexer, TOKEN_ERROR, lexer->at + 2)->problem = &double_colon;
  } else {
    lex_punctuation(lexer);
  }
}

static void lex_comment(Lexer *lexer) {
  AstComment comment = {.span = {lexer->source, lexer->at, line_end(lexer)}};
  comment.is_doc = !lexer->line_has_word && strspn(lexer->text + lexer->at, "/") == 3;
  VEC_PUSH(lexer->arena, &lexer->out.comments, comment);
  lexer->at = comment.span.end;
}

uint32_t lexer_doc_margin(const char *line) {
  size_t length = strspn(line, " \t\f") + strlen("///");
  return (uint32_t)length + (line[length] == ' ');
}

static void skip_space(Lexer *lexer) {
  while (lexer->at < lexer->end) {
    const char *rest = lexer->text + lexer->at;
    if (rest[0] == '\n') {
      lexer->is_at_line_start = true;
      lexer->line_has_word = false;
      lexer->indent = 0;
      lexer->at += 1 + (lexer->out.is_example ? lexer_doc_margin(rest + 1) : 0);
    } else if (is_blank(rest[0])) {
      if (lexer->is_at_line_start) lexer->indent += rest[0] == '\t' ? TAB_WIDTH : 1;
      lexer->at++;
    } else if (rest[0] == '/' && rest[1] == '/') {
      lex_comment(lexer);
    } else {
      return;
    }
  }
}

static void pair_brackets(Arena *arena, Lexed *lexed) {
  VEC(Token *) open = {0};
  lexed->is_balanced = true;
  VEC_EACH (index, lexed->tokens) {
    Token *token = &lexed->tokens.items[index];
    lexed->unclosed_braces +=
        (token->kind == TOKEN_OPEN_BRACE) - (token->kind == TOKEN_CLOSE_BRACE);
    if (token_is_opener(token->kind)) {
      token->closer = lexed->tokens.count - 1;
      VEC_PUSH(arena, &open, token);
    } else if (open.count > 0 && token->kind == token_closer_of(VEC_LAST(open)->kind)) {
      open.items[--open.count]->closer = index;
    } else if (token_is_closer(token->kind)) {
      lexed->is_balanced = false;
    }
  }
  if (open.count > 0) lexed->is_balanced = false;
}

static Lexed lex_span(Arena *arena, Names *names, Span span, bool is_example) {
  Lexer lexer = {.arena = arena,
                 .names = names,
                 .source = span.source,
                 .text = span.source->text,
                 .at = span.start,
                 .end = span.end,
                 .is_at_line_start = true,
                 .out.is_example = is_example};
  if (lexer.at == 0 && strncmp(lexer.text, "#!", 2) == 0) lex_comment(&lexer);
  for (skip_space(&lexer); lexer.at < lexer.end; skip_space(&lexer)) lex_token(&lexer);
  lexer.is_at_line_start = true;
  lexer.indent = 0;
  emit(&lexer, TOKEN_END, lexer.at);
  pair_brackets(arena, &lexer.out);
  return lexer.out;
}

Lexed lexer_run(Arena *arena, Names *names, const Source *source) {
  return lex_span(arena, names, (Span){source, 0, source->length}, false);
}

Lexed lexer_run_on_example(Arena *arena, Names *names, Span code) {
  return lex_span(arena, names, code, true);
}
