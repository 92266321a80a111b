// regex_cache.h: one thread's compiled patterns. They take a bounded amount of memory, which goes
// back when the thread ends.
#ifndef WITHY_REGEX_CACHE_H
#define WITHY_REGEX_CACHE_H
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdint.h>

typedef struct {
  const uint8_t *bytes;
  size_t length;
  uint64_t hash;
} wy_pattern;

// What a search needs. It lasts until the thread's next call of `wy_regex_cache_find`.
typedef struct {
  pcre2_code *code;
  pcre2_match_data *match_data; // with room for every group
  pcre2_match_context *context;
  pcre2_jit_stack *stack; // the one that `context` uses
} wy_searcher;

// Compiles the pattern if need be. Returns 0, or PCRE2's error code with the offset of the fault.
int wy_regex_cache_find(wy_pattern pattern, wy_searcher *searcher, size_t *fault_offset);

#endif
