// bytes.c: comparing and searching runs of bytes, which the C library does a vector at a time.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE // for memmem
#endif
#include "natives.h"

#include <string.h>

int64_t wy_bytes_compare(const uint8_t *left, int64_t left_length, const uint8_t *right,
                         int64_t right_length) {
  int64_t common = left_length < right_length ? left_length : right_length;
  int order = common == 0 ? 0 : memcmp(left, right, (size_t)common);
  return order != 0 ? order : left_length - right_length;
}

int64_t wy_bytes_find(const uint8_t *haystack, int64_t haystack_length, const uint8_t *needle,
                      int64_t needle_length) {
  if (needle_length == 0) return 0;
  if (needle_length > haystack_length) return -1;
  const uint8_t *found =
      needle_length == 1 ? memchr(haystack, *needle, (size_t)haystack_length)
                         : memmem(haystack, (size_t)haystack_length, needle, (size_t)needle_length);
  return found ? found - haystack : -1;
}

int64_t wy_bytes_skip_ascii(const uint8_t *bytes, int64_t length, int64_t start) {
  const uint64_t high_bits = 0x8080808080808080;
  int64_t offset = start;
  for (uint64_t word; length - offset >= (int64_t)sizeof word; offset += sizeof word) {
    memcpy(&word, bytes + offset, sizeof word);
    if (word & high_bits) break;
  }
  while (offset < length && bytes[offset] < 0x80) offset++;
  return offset;
}
