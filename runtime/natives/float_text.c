// float_text.c: floats to and from decimal text. The C library rounds correctly both ways, so the
// shortest form is found by printing more digits until they read back as the same number.
#include "natives.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  TEXT_ROOM = 40,
  // Numbers from 1e-4 up to, but not including, 1e16 are written without an exponent.
  LOWEST_PLAIN_EXPONENT = -4,
  HIGHEST_PLAIN_EXPONENT = 15,
};

// The number `significand` * 10^`exponent`.
typedef struct {
  uint64_t significand;
  int exponent;
} Decimal;

static double read_float(const char *text, bool is_single) {
  return is_single ? (double)strtof(text, NULL) : strtod(text, NULL);
}

static double decimal_value(Decimal decimal, bool is_single) {
  char text[TEXT_ROOM];
  (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.significand, decimal.exponent);
  return read_float(text, is_single);
}

static Decimal nearest_decimal(double magnitude, int digit_count) {
  char text[TEXT_ROOM];
  (void)snprintf(text, sizeof text, "%.*e", digit_count - 1, magnitude);
  Decimal decimal = {0};
  const char *cursor = text;
  for (; *cursor != 'e'; cursor++) {
    if (*cursor != '.') decimal.significand = decimal.significand * 10 + (uint64_t)(*cursor - '0');
  }
  decimal.exponent = (int)strtol(cursor + 1, NULL, 10) - (digit_count - 1);
  return decimal;
}

static bool is_power_of_two(double magnitude) {
  uint64_t bits = 0;
  memcpy(&bits, &magnitude, sizeof bits);
  return (bits & ((UINT64_C(1) << (DBL_MANT_DIG - 1)) - 1)) == 0;
}

// The answer may end in zeros.
static Decimal shortest_decimal(double magnitude, bool is_single) {
  // A normal number keeps any decimal of this many digits, so a shorter form shows up as zeros.
  int digit_count = is_single ? FLT_DIG : DBL_DIG;
  if (magnitude < (is_single ? (double)FLT_MIN : DBL_MIN)) digit_count = 1;
  for (; digit_count < (is_single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG); digit_count++) {
    Decimal decimal = nearest_decimal(magnitude, digit_count);
    if (decimal_value(decimal, is_single) == magnitude) return decimal;
    // The gap above a power of two is twice the gap below, so the farther decimal may still do.
    decimal.significand++;
    if (is_power_of_two(magnitude) && decimal_value(decimal, is_single) == magnitude) {
      return decimal;
    }
  }
  return nearest_decimal(magnitude, digit_count);
}

// `exponent` is that of the first digit.
static int write_plain(const char *digits, int exponent, char *out, size_t room) {
  static const char zeros[] = "000000000000000";
  if (exponent < 0) return snprintf(out, room, "0.%.*s%s", -exponent - 1, zeros, digits);
  int whole_count = exponent + 1;
  int missing = whole_count - (int)strlen(digits);
  if (missing >= 0) return snprintf(out, room, "%s%.*s.0", digits, missing, zeros);
  return snprintf(out, room, "%.*s.%s", whole_count, digits, digits + whole_count);
}

int64_t wy_float_shortest(double magnitude, bool is_single, bool is_scientific, char *out,
                          int64_t room) {
  Decimal decimal = shortest_decimal(magnitude, is_single);
  while (decimal.significand != 0 && decimal.significand % 10 == 0) {
    decimal.significand /= 10;
    decimal.exponent++;
  }
  char digits[TEXT_ROOM];
  int digit_count = snprintf(digits, sizeof digits, "%" PRIu64, decimal.significand);
  int exponent = decimal.exponent + digit_count - 1;
  if (!is_scientific && exponent >= LOWEST_PLAIN_EXPONENT && exponent <= HIGHEST_PLAIN_EXPONENT) {
    return write_plain(digits, exponent, out, (size_t)room);
  }
  const char *point = digit_count > 1 ? "." : "";
  return snprintf(out, (size_t)room, "%c%s%se%d", digits[0], point, digits + 1, exponent);
}

int64_t wy_float_rounded(double magnitude, int64_t precision, bool is_scientific, char *out,
                         int64_t room) {
  if (!is_scientific) return snprintf(out, (size_t)room, "%.*f", (int)precision, magnitude);
  (void)snprintf(out, (size_t)room, "%.*e", (int)precision, magnitude);
  // C writes the exponent as `e+05`, and we want `e5`.
  char *exponent = strchr(out, 'e') + 1;
  int64_t start = exponent - out;
  return start + snprintf(exponent, (size_t)(room - start), "%ld", strtol(exponent, NULL, 10));
}

double wy_float_parse(const char *text, int64_t length, bool is_single) {
  (void)length;
  assert(text[length - 1] == '\0' && "the prelude ends the text with a NUL");
  return read_float(text, is_single);
}
