#include "syntax/literal.h"
#include "syntax/lexer.h"
#include <string.h>
#include <utf8proc.h>

enum { NOT_A_DIGIT = 99, MAX_FORMAT_COUNT = 65535, MAX_INTEGER_BITS = 120, MAX_ESCAPE_DIGITS = 6 };

// A reader of the bytes of one span.
typedef struct {
  Span span;
  uint32_t at;
} Cursor;

static Cursor cursor_over(Span span) { return (Cursor){span, span.start}; }
static bool is_done(const Cursor *cursor) { return cursor->at >= cursor->span.end; }

static char peek(const Cursor *cursor) {
  return is_done(cursor) ? '\0' : cursor->span.source->text[cursor->at];
}

// Takes the next byte if it is one of `choices`, and otherwise gives 0.
static char take_one_of(Cursor *cursor, const char *choices) {
  char byte = peek(cursor);
  if (byte == '\0' || !strchr(choices, byte)) return '\0';
  cursor->at++;
  return byte;
}

static uint32_t take_character(Cursor *cursor) {
  if (is_done(cursor)) return 0;
  const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)cursor->span.source->text + cursor->at;
  utf8proc_int32_t character;
  cursor->at += (uint32_t)utf8proc_iterate(bytes, cursor->span.end - cursor->at, &character);
  return (uint32_t)character;
}

static Span span_since(const Cursor *cursor, uint32_t start) {
  return (Span){cursor->span.source, start, cursor->at};
}

static uint32_t digit_value(char byte) {
  if (byte >= '0' && byte <= '9') return (uint32_t)(byte - '0');
  if (byte >= 'a' && byte <= 'f') return (uint32_t)(byte - 'a' + 10);
  return byte >= 'A' && byte <= 'F' ? (uint32_t)(byte - 'A' + 10) : NOT_A_DIGIT;
}

// Numbers

static uint32_t take_base(Cursor *cursor) {
  Cursor ahead = *cursor;
  char prefix = take_one_of(&ahead, "0") ? take_one_of(&ahead, "xob") : '\0';
  if (!prefix) return 10;
  *cursor = ahead;
  if (prefix == 'x') return 16;
  return prefix == 'o' ? 8 : 2;
}

// Copies digits without their underscores, and says whether there were any.
static bool take_digits(Cursor *cursor, uint32_t base, Text *digits) {
  size_t length_before = digits->length;
  for (char byte = peek(cursor); byte == '_' || digit_value(byte) < base; byte = peek(cursor)) {
    if (byte != '_') text_append(digits, &byte, 1);
    cursor->at++;
  }
  return digits->length > length_before;
}

// Copies a fraction and an exponent, and says whether there was either.
static bool take_float_tail(Cursor *cursor, Text *digits) {
  bool has_fraction = take_one_of(cursor, ".");
  if (has_fraction) {
    text_add(digits, ".");
    take_digits(cursor, 10, digits);
  }
  Cursor ahead = *cursor;
  if (!take_one_of(&ahead, "eE")) return has_fraction;
  text_add(digits, take_one_of(&ahead, "+-") == '-' ? "e-" : "e");
  if (take_digits(&ahead, 10, digits)) *cursor = ahead;
  return true;
}

static void report_bad_number(Diags *diags, const Cursor *cursor, uint32_t base) {
  Span span = cursor->span;
  Diag *diag = diag_error(diags, DIAG_BAD_LITERAL, span, "this is not a valid number");
  if (is_done(cursor)) {
    diag_hint(diag, "add digits after `%.2s`", span.source->text + span.start);
  } else if (digit_value(peek(cursor)) < 10 || peek(cursor) == '.') {
    diag_hint(diag, "`%c` is not a digit in base %u", peek(cursor), base);
  } else {
    diag_hint(diag, "a number has no suffix: its type comes from its use, or write `U8(1)`");
  }
}

// The checker says whether a value fits its type. Only what it could not even hold is refused here.
static bool read_integer(const Text *digits, uint32_t base, __int128 *value) {
  *value = 0;
  for (size_t index = 0; index < digits->length; index++) {
    *value = *value * base + digit_value(digits->bytes[index]);
    if (*value >> MAX_INTEGER_BITS) return false;
  }
  return true;
}

void literal_number(Arena *arena, Diags *diags, AstExpr *expr) {
  Cursor cursor = cursor_over(expr->span);
  Text digits = {.arena = arena};
  uint32_t base = take_base(&cursor);
  bool has_digits = take_digits(&cursor, base, &digits);
  bool is_float = base == 10 && take_float_tail(&cursor, &digits);
  expr->kind = AST_EXPR_ERROR;
  if (!has_digits || !is_done(&cursor)) {
    report_bad_number(diags, &cursor, base);
  } else if (is_float) {
    expr->kind = AST_EXPR_FLOAT;
    expr->real_text = text_string(&digits);
  } else if (read_integer(&digits, base, &expr->integer)) {
    expr->kind = AST_EXPR_INTEGER;
  } else {
    Diag *diag = diag_error(diags, DIAG_NUMBER_TOO_LARGE, expr->span,
                            "this number is too large for any integer type");
    diag_hint(diag, "use `BigInt.parse(\"...\")`, or add `.0` for a float");
  }
}

// Escapes

// Gives how many it took.
static uint32_t take_hexadecimal(Cursor *cursor, uint32_t most, uint32_t *value) {
  uint32_t count = 0;
  for (*value = 0; count < most && digit_value(peek(cursor)) < 16; count++) {
    *value = *value * 16 + digit_value(peek(cursor));
    cursor->at++;
  }
  return count;
}

// These three give null, or a hint on how to mend the escape.
static const char *take_byte_escape(Cursor *cursor, uint32_t *character) {
  if (take_hexadecimal(cursor, 2, character) != 2) return "`\\x` takes two digits, as in `\\x1b`";
  return *character < 0x80 ? NULL : "`\\x` stops at `\\x7f`; above that write `\\u{e9}`";
}

static const char *take_unicode_escape(Cursor *cursor, uint32_t *character) {
  if (!take_one_of(cursor, "{") || !take_hexadecimal(cursor, MAX_ESCAPE_DIGITS, character) ||
      !take_one_of(cursor, "}")) {
    return "`\\u` takes one to six hexadecimal digits in braces, as in `\\u{1F600}`";
  }
  if (utf8proc_codepoint_valid((utf8proc_int32_t)*character)) return NULL;
  return "a character is at most 10FFFF, and not a surrogate (D800 to DFFF)";
}

static const char *take_escape(Cursor *cursor, uint32_t *character) {
  *character = take_character(cursor);
  switch (*character) {
  case 'n': *character = '\n'; return NULL;
  case 'r': *character = '\r'; return NULL;
  case 't': *character = '\t'; return NULL;
  case '0': *character = '\0'; return NULL;
  case '\\':
  case '"':
  case '\'':
  case '$': return NULL;
  case 'x': return take_byte_escape(cursor, character);
  case 'u': return take_unicode_escape(cursor, character);
  case '(': return "a hole is written `${value}`";
  default: return "write `\\\\` for a backslash, or use a raw string such as `r\"\\d+\"`";
  }
}

// Takes one character, escaped or not. After an error it gives false.
static bool take_quoted(Diags *diags, Cursor *cursor, uint32_t *character) {
  uint32_t start = cursor->at;
  *character = take_character(cursor);
  const char *hint = *character == '\\' ? take_escape(cursor, character) : NULL;
  if (!hint) return true;
  Diag *diag =
      diag_error(diags, DIAG_BAD_LITERAL, span_since(cursor, start), "`%.*s` is not a valid escape",
                 (int)(cursor->at - start), cursor->span.source->text + start);
  diag_hint(diag, "%s", hint);
  return false;
}

uint32_t literal_char(Diags *diags, Span span) {
  Cursor cursor = cursor_over((Span){span.source, span.start + 1, span.end - 1});
  bool is_empty = is_done(&cursor);
  uint32_t character;
  if (!take_quoted(diags, &cursor, &character)) return 0;
  if (is_empty || !is_done(&cursor)) {
    Diag *diag =
        diag_error(diags, DIAG_BAD_LITERAL, span, "single quotes hold exactly one character");
    diag_hint(diag, "write text between double quotes");
  }
  return character;
}

AstString literal_text(Arena *arena, Diags *diags, Span span) {
  // No escape is shorter than what it stands for.
  utf8proc_uint8_t *bytes = arena_alloc(arena, span.end - span.start + 1);
  uint32_t length = 0;
  uint32_t character;
  for (Cursor cursor = cursor_over(span);
       !is_done(&cursor) && take_quoted(diags, &cursor, &character);) {
    length += (uint32_t)utf8proc_encode_char((utf8proc_int32_t)character, bytes + length);
  }
  return (AstString){(const char *)bytes, length};
}

AstString literal_raw_string(Arena *arena, Span span, bool is_in_example) {
  const char *text = span.source->text + span.start;
  uint32_t fence = (uint32_t)strspn(text + 1, "#") + 1;
  uint32_t length = span.end - span.start - 1 - 2 * fence;
  char *bytes = arena_format(arena, "%.*s", (int)length, text + 1 + fence);
  if (!is_in_example) return (AstString){bytes, length};
  length = 0;
  for (const char *rest = bytes; *rest;) {
    bytes[length++] = *rest;
    rest += *rest == '\n' ? 1 + lexer_doc_margin(rest + 1) : 1;
  }
  bytes[length] = '\0';
  return (AstString){bytes, length};
}

// Formats

// Stops counting just past the limit.
static uint32_t take_count(Cursor *cursor) {
  uint32_t count = 0;
  for (; digit_value(peek(cursor)) < 10; cursor->at++) {
    if (count <= MAX_FORMAT_COUNT) count = count * 10 + digit_value(peek(cursor));
  }
  return count;
}

static void take_alignment(Cursor *cursor, AstFormat *format) {
  Cursor ahead = *cursor;
  uint32_t fill = take_character(&ahead);
  format->align = take_one_of(&ahead, "<^>");
  if (format->align) {
    format->fill = fill;
    *cursor = ahead;
  } else {
    format->align = take_one_of(cursor, "<^>");
  }
}

AstFormat literal_format(Diags *diags, Span span) {
  AstFormat format = {.span = span, .fill = ' ', .precision = -1};
  if (!span.source) return format;
  Cursor cursor = {span, span.start + 1};
  take_alignment(&cursor, &format);
  format.has_plus = take_one_of(&cursor, "+");
  format.is_alternate = take_one_of(&cursor, "#");
  format.pads_with_zeros = take_one_of(&cursor, "0");
  format.width = take_count(&cursor);
  Cursor ahead = cursor;
  if (take_one_of(&ahead, ".") && digit_value(peek(&ahead)) < 10) {
    format.precision = (int32_t)take_count(&ahead);
    cursor = ahead;
  }
  format.style = take_one_of(&cursor, "xXboeE?");
  if (!is_done(&cursor)) {
    Diag *diag = diag_error(diags, DIAG_BAD_FORMAT, span, "this is not a valid format");
    diag_hint(diag, "a format is [[fill]<^>][+][#][0][width][.precision][xXboeE?], "
                    "as in `>8`, `.3` or `02x`");
  } else if (format.width > MAX_FORMAT_COUNT || format.precision > MAX_FORMAT_COUNT) {
    diag_error(diags, DIAG_LIMIT, span, "a format's width and precision are at most %d",
               MAX_FORMAT_COUNT);
  }
  return format;
}
