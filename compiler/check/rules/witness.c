#include "check/rules/witness.h"
#include "base/text.h"
#include "check/types.h"
#include <inttypes.h>

enum { MOST_ALTERNATIVES = 4, LONGEST_WITNESS = 400 };

static void show_scalar(Text *out, const Type *type, __int128 value) {
  if (types_is_scalar(type, SCALAR_BOOL)) {
    text_add(out, value ? "true" : "false");
  } else if (!types_is_scalar(type, SCALAR_CHAR)) {
    text_format(out, "%s%" PRIu64, value < 0 ? "-" : "", (uint64_t)(value < 0 ? -value : value));
  } else if (value >= ' ' && value <= '~' && value != '\'' && value != '\\') {
    text_format(out, "'%c'", (char)value);
  } else {
    text_format(out, "'\\u{%X}'", (unsigned)value);
  }
}

static void show_range(Text *out, const Type *type, Interval values) {
  if (!types_is_a(type, DECL_SCALAR)) {
    text_add(out, "_");
    return;
  }
  ScalarLimits limits = types_limits(type->decl->scalar);
  bool is_single = values.low == values.high;
  if (is_single || values.low >= 0 || values.low > limits.low) show_scalar(out, type, values.low);
  if (is_single) return;
  text_add(out, values.high == limits.high ? ".." : "..=");
  if (values.high < limits.high) show_scalar(out, type, values.high);
}

static void show_parts(Text *out, const char *const *parts, uint32_t count) {
  for (uint32_t index = 0; index < count; index++) {
    if (index > 0) text_add(out, ", ");
    if (out->length > LONGEST_WITNESS) {
      text_add(out, "...");
      return;
    }
    text_add(out, parts && parts[index] ? parts[index] : "_");
  }
}

static void show_variant(Text *out, const TypeDecl *decl, uint32_t index,
                         const char *const *parts) {
  const Variant *variant = &decl->variants.items[index];
  text_add(out, decl->kind == DECL_ENUM ? variant->name : decl->name);
  if (variant->fields.count == 0) return;
  text_add(out, "(");
  show_parts(out, parts, variant->fields.count);
  text_add(out, ")");
}

const char *witness_show(Arena *arena, const Pattern *sample, uint32_t long_length, Interval values,
                         const char *const *parts) {
  Text out = {.arena = arena};
  if (sample->kind == PATTERN_RANGE) {
    show_range(&out, sample->type, values);
  } else if (sample->kind == PATTERN_VARIANT) {
    show_variant(&out, sample->type->decl, (uint32_t)values.low, parts);
  } else if (sample->kind == PATTERN_TUPLE) {
    text_add(&out, "(");
    show_parts(&out, parts, sample->children.count);
    text_add(&out, sample->children.count == 1 ? ",)" : ")");
  } else if (sample->kind == PATTERN_ARRAY) {
    text_add(&out, "[");
    show_parts(&out, parts, (uint32_t)values.low);
    if (values.low == long_length) text_add(&out, long_length > 0 ? ", .." : "..");
    text_add(&out, "]");
  } else {
    text_add(&out, "_");
  }
  return text_string(&out);
}

const char *witness_show_all(Arena *arena, const Pattern *sample, uint32_t long_length,
                             IntervalVec missing) {
  bool is_number = sample->kind == PATTERN_RANGE;
  if (is_number && !types_is_a(sample->type, DECL_SCALAR)) return "_";
  Text out = {.arena = arena};
  uint32_t shown = 0;
  VEC_EACH (index, missing) {
    for (Interval rest = missing.items[index]; rest.low <= rest.high;) {
      if (shown > 0) text_add(&out, " | ");
      if (shown++ == MOST_ALTERNATIVES) return arena_format(arena, "%s...", text_string(&out));
      Interval next = {rest.low, is_number ? rest.high : rest.low};
      text_add(&out, witness_show(arena, sample, long_length, next, NULL));
      rest.low = next.high + 1;
    }
  }
  return text_string(&out);
}
