// Mutations for Withy source. Nearly any change of bytes is a syntax error, and so tries the parser
// alone. Most of these move whole tokens, operands and lines, or put them in a frame that keeps
// their type, and are drawn again until the result parses.
#include "fuzz.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 12, RAW_ONE_IN = 12, DONOR_ONE_IN = 4, LONGEST_RUN = 8 };

// In a frame, `#` stands for the text that is framed, and `~` for another piece of the same sort.
// clang-format off
static const char *const OPERAND_FRAMES[] = {
    "(#)", "{ # }", "(|| #)()", "(|it| it)(#)", "[#][0]", "(#, ~).0", "(~, #).1", "[#, ~][1]",
    "{ let it = #; it }", "{ var it = #; it = #; it }", "{ defer ~; # }", "{ ~; # }",
    "if true { # } else { ~ }", "if ~ == ~ { # } else { panic(\"\") }", "match # { it => it }",
    "match Some(#) { Some(it) => it, None => return }", "Some(#).unwrap()", "fork(#, ~).0",
    "recover { # }", "consume #", "await #", "old(#)", "&#", "-#", "!#", "#?", "#.0", "#()", "#(~)",
    "#[~]", "#[~..]", "#[~, default: ~]", "# + ~", "# == ~", "# < ~", "#..~", "\"${#}\"",
    "\"${#:>8}\"", "(#, ~)", "(#,)", "[#]", "|| #", "Some(#)", "Ok(#)", "(return #)", "return", "#..", "loop", "recover", "pure", "val", "forall", "(break)",
    "(continue)", "panic(\"\")", "loop {}", "()", "[]", "None", "self", "result", "_", "0", "-1", "256",
    "9223372036854775807", "1.5", "true", "'a'", "\"\"", "Int", "U8", "F64", "Bool", "String",
    "BigInt", "Self", "Array[#]", "Option[#]", "Map[#, ~]", "Promise[#]", "Ptr[#]", "fn(#) -> ~",
    "pure fn() -> #", "inout #", "iso #", "val #", "tag #", "# | ~", "it @ #", "[#, ..]", "var #",
    "forall it in #: ~"};
static const char *const LINE_FRAMES[] = {
    "{\n#}\n", "(|| {\n#})()\n", "if true {\n#} else {\n~}\n", "for _ in 0..2 {\n#}\n",
    "loop {\n#break\n}\n", "while false {\n#}\n", "defer {\n#}\n", "fork({\n#}, {\n~})\n",
    "fn inner() {\n#}\ninner()\n", "return\n#", "panic(\"\")\n#", "ghost #", "pub #", "export #",
    "@inplace #", "let _ = #", "assert #", "assume #", "requires #", "ensures #", "invariant #",
    "test \"\" {\n#}\n", "##"};
static const char *const TOKEN_FRAMES[] = {
    "\n#", "\n\n#", "// note\n#", "\n// note\n#", "\n/// note\n#", ",#", ";#", "#_of_a_greater_length"};
// clang-format on

typedef struct {
  const Source *source;
  TokenVec tokens; // the last one is the end
} File;

static uint32_t below(unsigned *seed, size_t bound) {
  return (uint32_t)((size_t)rand_r(seed) % bound);
}

#define PICK(seed, list) (list)[below(seed, sizeof(list) / sizeof *(list))]

// Pieces of a file

typedef Span Picker(unsigned *seed, const File *file);

static Span span_of_tokens(const File *file, uint32_t first, uint32_t last) {
  return (Span){file->source, file->tokens.items[first].start, file->tokens.items[last].end};
}

static Span pick_token(unsigned *seed, const File *file) {
  uint32_t index = below(seed, file->tokens.count);
  return span_of_tokens(file, index, index);
}

static Span pick_run(unsigned *seed, const File *file) {
  uint32_t first = below(seed, file->tokens.count);
  uint32_t last = first + below(seed, LONGEST_RUN);
  return span_of_tokens(file, first, last < file->tokens.count ? last : first);
}

// The last token of the brackets or the string that open at `index`, or else `index`.
static uint32_t end_of_group(const File *file, uint32_t index) {
  const Token *tokens = file->tokens.items;
  if (token_is_opener(tokens[index].kind)) return tokens[index].closer;
  for (int depth = 0; tokens[index].kind != TOKEN_END; index++) {
    depth += (tokens[index].kind == TOKEN_OPEN_STRING) - (tokens[index].kind == TOKEN_CLOSE_STRING);
    if (depth <= 0) break;
  }
  return index;
}

static bool starts_operand(const Token *tokens, uint32_t index) {
  TokenKind kind = tokens[index].kind;
  if (index > 0 && tokens[index - 1].kind == TOKEN_DOT) return false;
  return (kind >= TOKEN_NAME && kind <= TOKEN_OPEN_STRING) || token_is_opener(kind) ||
         kind == TOKEN_SELF || kind == TOKEN_TRUE || kind == TOKEN_FALSE;
}

// A name, a literal or a group, with some of the members, calls and indexes that follow it.
static Span pick_operand(unsigned *seed, const File *file) {
  const Token *tokens = file->tokens.items;
  uint32_t end = file->tokens.count - 1;
  uint32_t first = below(seed, file->tokens.count);
  while (first < end && !starts_operand(tokens, first)) first++;
  uint32_t last = end_of_group(file, first);
  while (last + 1 < end && below(seed, LONGEST_RUN) > 0) {
    TokenKind next = tokens[last + 1].kind;
    if (next != TOKEN_DOT && next != TOKEN_OPEN_PARENTHESIS && next != TOKEN_OPEN_BRACKET) break;
    last = next == TOKEN_DOT ? last + 2 : end_of_group(file, last + 1);
  }
  return span_of_tokens(file, first, last);
}

// A line, with the lines that its brackets reach: a statement, a member or an item.
static Span pick_lines(unsigned *seed, const File *file) {
  const Token *tokens = file->tokens.items;
  uint32_t first = below(seed, file->tokens.count);
  while (first > 0 && !tokens[first].starts_line) first--;
  uint32_t last = end_of_group(file, first);
  while (last + 1 < file->tokens.count && !tokens[last + 1].starts_line)
    last = end_of_group(file, last + 1);
  uint32_t next = last + 1 < file->tokens.count ? last + 1 : last;
  return (Span){file->source, tokens[first].start, tokens[next].start};
}

// Edits

typedef struct {
  Span removed;
  const char *frame; // of what takes its place
  Picker *pick_other;
} Edit;

static bool is_operator(TokenKind kind) {
  return (kind >= TOKEN_EQUAL_EQUAL && kind <= TOKEN_STAR_PERCENT) ||
         (kind >= TOKEN_LESS && kind <= TOKEN_CARET);
}

// Another operator in place of an operator, or else another keyword in place of a keyword.
static Edit pick_respelling(unsigned *seed, const File *file) {
  bool (*is_alike)(TokenKind) = below(seed, 2) ? is_operator : token_is_keyword;
  uint32_t index = below(seed, file->tokens.count);
  while (index > 0 && !is_alike(file->tokens.items[index].kind)) index--;
  TokenKind kind = TOKEN_END;
  while (!is_alike(kind)) kind = below(seed, TOKEN_AT);
  return (Edit){span_of_tokens(file, index, index), token_spelling(kind), pick_token};
}

static Edit pick_edit(unsigned *seed, const File *file) {
  static Picker *const PICKERS[] = {pick_token, pick_run, pick_operand, pick_operand, pick_lines};
  static const char *const MOVES[] = {"~", "~", "~#", ""};
  uint32_t percent = below(seed, 100);
  if (percent < 40)
    return (Edit){pick_operand(seed, file), PICK(seed, OPERAND_FRAMES), pick_operand};
  if (percent < 52) return (Edit){pick_lines(seed, file), PICK(seed, LINE_FRAMES), pick_lines};
  if (percent < 58) return (Edit){pick_token(seed, file), PICK(seed, TOKEN_FRAMES), pick_token};
  if (percent < 64) return pick_respelling(seed, file);
  Picker *pick = PICK(seed, PICKERS);
  return (Edit){pick(seed, file), PICK(seed, MOVES), pick};
}

static void append_span(Text *text, Span span) {
  text_append(text, span.source->text + span.start, span.end - span.start);
}

static Text apply(Arena *arena, unsigned *seed, Edit edit, const File *donor) {
  const Source *source = edit.removed.source;
  Text text = {.arena = arena};
  append_span(&text, (Span){source, 0, edit.removed.start});
  for (const char *part = edit.frame; *part; part++) {
    if (*part == '#' || *part == '~') {
      append_span(&text, *part == '#' ? edit.removed : edit.pick_other(seed, donor));
    } else {
      text_append(&text, part, 1);
    }
  }
  append_span(&text, (Span){source, edit.removed.end, source->length});
  return text;
}

static bool parses(Names *names, const Text *text) {
  Diags *diags = diag_list_new(names->arena);
  Source *source = source_from_bytes(names->arena, diags, "", text_string(text), text->length);
  return source && !parse_module(names->arena, diags, names, source)->has_errors;
}

// Empty if no draw gave something that parses and fits.
static Text draw(Names *names, const File *file, const File *donor, size_t capacity,
                 unsigned seed) {
  for (int count = 0; count < MOST_DRAWS; count++) {
    Text text = apply(names->arena, &seed, pick_edit(&seed, file), donor);
    bool is_new = strcmp(text_string(&text), file->source->text) != 0;
    if (is_new && text.length <= capacity && parses(names, &text)) return text;
  }
  return (Text){0};
}

// It has no source if the bytes are not text.
static File read_file(Names *names, const uint8_t *data, size_t size) {
  Arena *arena = names->arena;
  File file = {source_from_bytes(arena, diag_list_new(arena), "", (const char *)data, size), {0}};
  if (file.source) file.tokens = lexer_run(arena, names, file.source).tokens;
  return file;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed) {
  Names names = {.arena = arena_new()};
  File file = read_file(&names, data, size);
  // What comes from another program seldom has the right names and types.
  File donor = other && seed % DONOR_ONE_IN == 0 ? read_file(&names, other, other_size) : file;
  Text text = file.source && donor.source ? draw(&names, &file, &donor, capacity, seed) : (Text){0};
  if (text.length > 0) memcpy(out, text.bytes, text.length);
  arena_free(names.arena);
  return text.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  if (seed % RAW_ONE_IN == 0) return LLVMFuzzerMutate(data, size, capacity);
  size_t new_size = LLVMFuzzerCustomCrossOver(data, size, NULL, 0, data, capacity, seed);
  return new_size > 0 ? new_size : LLVMFuzzerMutate(data, size, capacity);
}
