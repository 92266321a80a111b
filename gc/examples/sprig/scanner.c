#include "scanner.h"
#include "failure.h"
#include <ctype.h>
#include <string.h>

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *skip_blanks(Scanner *scanner, const char *text) {
  for (;;) {
    if (*text == '#') text += strcspn(text, "\n");
    if (!isspace((unsigned char)*text)) return text;
    scanner->line += *text++ == '\n';
  }
}

void scanner_advance(Scanner *scanner) {
  const char *start = skip_blanks(scanner, scanner->token + scanner->length);
  const char *end = start;
  if (is_word_character(*start)) {
    while (is_word_character(*end)) end++;
  } else if (*start == '"') {
    end += 1 + strcspn(start + 1, "\"\n");
    if (*end++ != '"') fail("line %d: the string has no end", scanner->line);
  } else if (*start) {
    end += strncmp(start, "==", 2) == 0 ? 2 : 1;
  }
  scanner->token = start;
  scanner->length = end - start;
}

bool scanner_sees(const Scanner *scanner, const char *word) {
  return strlen(word) == scanner->length && memcmp(word, scanner->token, scanner->length) == 0;
}

bool scanner_sees_name(const Scanner *scanner) {
  return is_word_character(*scanner->token) && !isdigit((unsigned char)*scanner->token);
}

bool scanner_accept(Scanner *scanner, const char *word) {
  if (!scanner_sees(scanner, word)) return false;
  scanner_advance(scanner);
  return true;
}

void scanner_expect(Scanner *scanner, const char *word) {
  if (!scanner_accept(scanner, word)) scanner_fail(scanner, word);
}

void scanner_fail(const Scanner *scanner, const char *expected) {
  if (scanner->length == 0) fail("line %d: expected %s before the end", scanner->line, expected);
  fail("line %d: expected %s before %.*s", scanner->line, expected, (int)scanner->length,
       scanner->token);
}
