#include "verify/smt/answers.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

enum { DEEPEST_LIST = 2000, LONGEST_QUOTE = 200 };

typedef struct Form Form;
struct Form {
  const char *word; // null for a list
  VEC(Form *) items;
};

typedef struct {
  Arena *arena;
  const char *rest;
} Reader;

static void skip_space(Reader *reader) {
  while (isspace((unsigned char)*reader->rest)) reader->rest++;
}

static const char *read_word(Reader *reader) {
  const char *start = reader->rest;
  if (*start == '"' || *start == '|') {
    const char *end = strchr(start + 1, *start);
    reader->rest = end ? end + 1 : start + strlen(start);
  } else {
    reader->rest += 1 + strcspn(start + 1, "() \t\r\n");
  }
  return arena_format(reader->arena, "%.*s", (int)(reader->rest - start), start);
}

static Form *read_form(Reader *reader, uint32_t depth) {
  Form *form = ARENA_NEW(reader->arena, Form);
  if (*reader->rest != '(' || depth == DEEPEST_LIST) {
    form->word = read_word(reader);
    return form;
  }
  reader->rest++;
  for (skip_space(reader); *reader->rest && *reader->rest != ')'; skip_space(reader))
    VEC_PUSH(reader->arena, &form->items, read_form(reader, depth + 1));
  if (*reader->rest) reader->rest++;
  return form;
}

static bool is_word(const Form *form, const char *word) {
  return form->word && strcmp(form->word, word) == 0;
}

static bool starts_with(const Form *form, const char *word, uint32_t count) {
  return form->items.count == count && is_word(form->items.items[0], word);
}

// Digits in base 10, or after `#b` or `#x`. Bits past 128 are lost.
static unsigned __int128 read_digits(const Form *form, uint32_t *width) {
  const char *digits = form->word ? form->word : "";
  uint32_t base = 10;
  if (digits[0] == '#' && digits[1]) {
    base = digits[1] == 'x' ? 16 : 2;
    digits += 2;
  }
  *width = base == 10 ? 0 : (uint32_t)strlen(digits) * (base == 16 ? 4 : 1);
  unsigned __int128 value = 0;
  for (; isxdigit((unsigned char)*digits); digits++)
    value = value * base + (uint32_t)(*digits <= '9' ? *digits - '0' : tolower(*digits) - 'a' + 10);
  return value;
}

static double read_float(const Form *form) {
  uint32_t exponent_width = 0;
  uint32_t width = 0;
  bool is_negative = read_digits(form->items.items[1], &width);
  int exponent = (int)(uint16_t)read_digits(form->items.items[2], &exponent_width);
  double fraction = (double)read_digits(form->items.items[3], &width);
  int bias = exponent_width > 8 ? 1023 : 127;
  double size = exponent == 0 ? ldexp(fraction, 1 - bias - (int)width)
                              : ldexp(1 + ldexp(fraction, -(int)width), exponent - bias);
  return is_negative ? -size : size;
}

static double read_special_float(const Form *name) {
  if (is_word(name, "NaN")) return NAN;
  if (is_word(name, "+oo") || is_word(name, "-oo"))
    return is_word(name, "+oo") ? INFINITY : -INFINITY;
  return is_word(name, "-zero") ? -0.0 : 0.0;
}

static ModelValue read_value(const Form *form) {
  uint32_t width = 0;
  if (is_word(form, "true") || is_word(form, "false"))
    return (ModelValue){.integer = is_word(form, "true")};
  if (starts_with(form, "fp", 4)) return (ModelValue){.real = read_float(form)};
  if (starts_with(form, "_", 4))
    return (ModelValue){.real = read_special_float(form->items.items[1])};
  if (starts_with(form, "-", 2))
    return (ModelValue){.integer = (__int128)-read_digits(form->items.items[1], &width)};
  unsigned __int128 bits = read_digits(form, &width);
  bool is_negative = width > 0 && width < 128 && (bits >> (width - 1) & 1);
  return (ModelValue){.integer =
                          (__int128)(is_negative ? bits - ((unsigned __int128)1 << width) : bits)};
}

static bool is_model(const Form *form) {
  VEC_EACH (i, form->items) {
    if (form->items.items[i]->items.count != 2) return false;
  }
  return form->items.count > 0;
}

// False if the form has no place after the last answer.
static bool add_detail(Arena *arena, Answer *last, const Form *form) {
  if (starts_with(form, ":reason-unknown", 2)) {
    const char *reason = form->items.items[1]->word;
    last->ran_out = reason && (strstr(reason, "resource") || strstr(reason, "canceled"));
    return true;
  }
  if (!is_model(form)) return false;
  VEC_EACH (i, form->items)
    VEC_PUSH(arena, &last->values, read_value(form->items.items[i]->items.items[1]));
  return true;
}

Answers answers_read(Arena *arena, const char *output) {
  Answers answers = {0};
  Reader reader = {arena, output};
  for (skip_space(&reader); *reader.rest; skip_space(&reader)) {
    const char *start = reader.rest;
    const Form *form = read_form(&reader, 0);
    if (is_word(form, "unsat") || is_word(form, "sat") || is_word(form, "unknown")) {
      VEC_PUSH(arena, &answers.list, (Answer){.is_unsat = is_word(form, "unsat")});
    } else if (answers.list.count == 0 || !add_detail(arena, &VEC_LAST(answers.list), form)) {
      int length = (int)strcspn(start, "\r\n");
      if (!answers.error)
        answers.error =
            arena_format(arena, "%.*s", length < LONGEST_QUOTE ? length : LONGEST_QUOTE, start);
    }
  }
  return answers;
}
