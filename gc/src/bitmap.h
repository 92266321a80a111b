// bitmap.h: arrays of bits.
#ifndef WGC_BITMAP_H
#define WGC_BITMAP_H
#include "support.h"

static inline bool bit_is_set(const uint64_t *bits, size_t index) {
  return bits[index / 64] >> (index % 64) & 1;
}

static inline void set_bit(uint64_t *bits, size_t index) {
  bits[index / 64] |= 1ULL << (index % 64);
}
static inline void clear_bit(uint64_t *bits, size_t index) {
  bits[index / 64] &= ~(1ULL << (index % 64));
}

// The first bit in [from, end) that equals `value`, or `end`.
static inline size_t find_bit(const uint64_t *bits, size_t from, size_t end, bool value) {
  while (from < end) {
    uint64_t word = value ? bits[from / 64] : ~bits[from / 64];
    word >>= from % 64;
    if (word) return gc_min(end, from + (size_t)__builtin_ctzll(word));
    from = (from / 64 + 1) * 64;
  }
  return end;
}

#endif
