// unicode.c: character classes, case, grapheme clusters and normal forms, from utf8proc's tables.
#include "natives.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_FOLDING = 3 };

static utf8proc_category_t category_of(uint32_t code) {
  return utf8proc_category((utf8proc_int32_t)code);
}

static uint32_t simple_uppercase(uint32_t code) {
  return (uint32_t)utf8proc_toupper((utf8proc_int32_t)code);
}

uint32_t wy_unicode_lowercase(uint32_t code) {
  return (uint32_t)utf8proc_tolower((utf8proc_int32_t)code);
}

// Having another case also takes in Roman numerals and circled letters. A title-case digraph has
// both other cases, and is neither.
bool wy_unicode_is_uppercase(uint32_t code) {
  utf8proc_category_t category = category_of(code);
  if (category == UTF8PROC_CATEGORY_LT) return false;
  return category == UTF8PROC_CATEGORY_LU || wy_unicode_lowercase(code) != code;
}

bool wy_unicode_is_lowercase(uint32_t code) {
  utf8proc_category_t category = category_of(code);
  if (category == UTF8PROC_CATEGORY_LT) return false;
  bool is_ordinal = code == U'ª' || code == U'º';
  return category == UTF8PROC_CATEGORY_LL || simple_uppercase(code) != code || is_ordinal;
}

// utf8proc lacks the Alphabetic property. Spacing marks, which are mostly vowel signs, stand in for
// the marks that have it.
bool wy_unicode_is_alphabetic(uint32_t code) {
  utf8proc_category_t category = category_of(code);
  if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) return true;
  if (category == UTF8PROC_CATEGORY_NL || category == UTF8PROC_CATEGORY_MC) return true;
  return wy_unicode_is_uppercase(code) || wy_unicode_is_lowercase(code);
}

bool wy_unicode_is_numeric(uint32_t code) {
  utf8proc_category_t category = category_of(code);
  return category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO;
}

bool wy_unicode_is_case_ignorable(uint32_t code) {
  static const uint32_t inside_words[] = {
      '\'',   '.',    ':',    0x00b7, 0x0387, 0x055f, 0x05f4, 0x2018, 0x2019,
      0x2024, 0x2027, 0xfe13, 0xfe52, 0xfe55, 0xff07, 0xff0e, 0xff1a,
  };
  for (size_t i = 0; i < sizeof inside_words / sizeof *inside_words; i++) {
    if (code == inside_words[i]) return true;
  }
  utf8proc_category_t category = category_of(code);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
         category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
         category == UTF8PROC_CATEGORY_SK;
}

// utf8proc maps case one character to one. The letters whose capital form is longer are those that
// case folding expands, and it is the capitals of that expansion.
int64_t wy_unicode_uppercase(uint32_t code, uint32_t *out, int64_t room) {
  utf8proc_int32_t folded[LONGEST_FOLDING];
  utf8proc_ssize_t count = utf8proc_decompose_char((utf8proc_int32_t)code, folded, LONGEST_FOLDING,
                                                   UTF8PROC_CASEFOLD, NULL);
  bool expands = count > 1 && count <= LONGEST_FOLDING && count <= room;
  if (!expands || category_of(code) == UTF8PROC_CATEGORY_LU) {
    out[0] = simple_uppercase(code);
    return 1;
  }
  for (utf8proc_ssize_t i = 0; i < count; i++) out[i] = simple_uppercase((uint32_t)folded[i]);
  return count;
}

int64_t wy_unicode_grapheme_end(const uint8_t *text, int64_t length, int64_t start) {
  utf8proc_int32_t state = 0;
  utf8proc_int32_t previous = 0;
  int64_t end = start + utf8proc_iterate(text + start, length - start, &previous);
  while (end < length) {
    utf8proc_int32_t current = 0;
    utf8proc_ssize_t width = utf8proc_iterate(text + end, length - end, &current);
    if (utf8proc_grapheme_break_stateful(previous, current, &state)) break;
    previous = current;
    end += width;
  }
  return end;
}

int64_t wy_unicode_normalize(const uint8_t *text, int64_t length, bool is_composed, uint8_t *out,
                             int64_t room) {
  if (length == 0) return 0;
  utf8proc_option_t form = is_composed ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE;
  utf8proc_uint8_t *normal = NULL;
  utf8proc_ssize_t needed = utf8proc_map(text, length, &normal, UTF8PROC_STABLE | form);
  if (needed < 0) return -1;
  if (needed <= room) memcpy(out, normal, (size_t)needed);
  free(normal);
  return needed;
}
