// natives.h: the C functions behind the prelude's `@native` declarations.
// A string or an array arrives as a pointer and a length. No native keeps a pointer, or touches the
// heap: the prelude allocates any output beforehand, and has already checked the arguments.
#ifndef WITHY_NATIVES_H
#define WITHY_NATIVES_H
#include <stdbool.h>
#include <stdint.h>

// bytes.c

// Negative, zero or positive, in lexicographic order.
int64_t wy_bytes_compare(const uint8_t *left, int64_t left_length, const uint8_t *right,
                         int64_t right_length);
// The offset of the first occurrence, or -1. Takes linear time.
int64_t wy_bytes_find(const uint8_t *haystack, int64_t haystack_length, const uint8_t *needle,
                      int64_t needle_length);
// The offset of the first byte from `start` on that is not ASCII, or else the length.
int64_t wy_bytes_skip_ascii(const uint8_t *bytes, int64_t length, int64_t start);

// hash.c

// Random, and the same throughout the process.
uint64_t wy_hash_seed(void);
uint64_t wy_hash_bytes(const uint8_t *bytes, int64_t length, uint64_t seed);

// random.c

// Returns 0, or the system's error number.
int64_t wy_random_fill(uint8_t *bytes, int64_t length);

// float_text.c. A magnitude is finite and not negative. Both writers return the text's length.

// The fewest digits that read back as the same number, with a point or an exponent.
int64_t wy_float_shortest(double magnitude, bool is_single, bool is_scientific, char *out,
                          int64_t room);
// Exactly `precision` digits after the point.
int64_t wy_float_rounded(double magnitude, int64_t precision, bool is_scientific, char *out,
                         int64_t room);
// The text ends in a NUL.
double wy_float_parse(const char *text, int64_t length, bool is_single);

// unicode.c, which needs utf8proc. Text is valid UTF-8.

bool wy_unicode_is_alphabetic(uint32_t code);
bool wy_unicode_is_numeric(uint32_t code);
bool wy_unicode_is_uppercase(uint32_t code);
bool wy_unicode_is_lowercase(uint32_t code);
bool wy_unicode_is_case_ignorable(uint32_t code);
uint32_t wy_unicode_lowercase(uint32_t code);
// Writes up to three characters, and returns their number.
int64_t wy_unicode_uppercase(uint32_t code, uint32_t *out, int64_t room);
// Where the grapheme cluster that begins at `start` ends.
int64_t wy_unicode_grapheme_end(const uint8_t *text, int64_t length, int64_t start);
// Returns the length of the normal form, and writes it if it fits. Returns -1 if memory ran out.
int64_t wy_unicode_normalize(const uint8_t *text, int64_t length, bool is_composed, uint8_t *out,
                             int64_t room);

// bigint.c, which needs GMP. An operand with no limbs is `small`; any other has its sign there.
// A function that writes limbs returns their number, negated for a negative answer.

// `operation` is one of + - * / % & | ^, or g for the greatest common divisor.
int64_t wy_big_combine(uint32_t operation, int64_t left_small, const uint64_t *left_limbs,
                       int64_t left_length, int64_t right_small, const uint64_t *right_limbs,
                       int64_t right_length, uint64_t *out, int64_t room);
// `operation` is < or > for a shift, p for a power, or r for a root.
int64_t wy_big_scale(uint32_t operation, int64_t small, const uint64_t *limbs, int64_t length,
                     int64_t count, uint64_t *out, int64_t room);
// The answer is never negative.
int64_t wy_big_modpow(int64_t base_small, const uint64_t *base_limbs, int64_t base_length,
                      int64_t exponent_small, const uint64_t *exponent_limbs,
                      int64_t exponent_length, int64_t modulus_small, const uint64_t *modulus_limbs,
                      int64_t modulus_length, uint64_t *out, int64_t room);
// The digits are decimal, and end in a NUL.
int64_t wy_big_parse(const char *digits, int64_t length, uint64_t *out, int64_t room);
// Writes the digits of a magnitude, and returns their number.
int64_t wy_big_digits(const uint64_t *limbs, int64_t length, int64_t radix, char *out,
                      int64_t room);

// c_memory.c

// Zeroed. Gives zero if there is no room.
uint64_t wy_c_allocate(int64_t count, int64_t size);
void wy_c_free(uint64_t address);
int64_t wy_c_text_length(uint64_t address);
// `size` is that of one item.
void wy_c_copy_in(uint64_t address, void *items, int64_t count, int64_t size);
void wy_c_copy_out(uint64_t address, const void *items, int64_t count, int64_t size);

#endif
