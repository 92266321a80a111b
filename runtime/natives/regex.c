#include "regex.h"
#include "regex_cache.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
  // A search may backtrack this often from one starting place, and more in a long text.
  BASE_STEPS = 10000000,
  STEPS_PER_BYTE = 16,
  // The most memory for the places that one search may go back to.
  DEEP_STACK = 1 << 30,
  // PCRE2's faults in a pattern are positive and its failures negative, and both are smaller than
  // this. We report a code that much lower, so that all are negative.
  FAILURE_BIAS = 1000,
  BAD_BOUNDS = -999,
};

// An empty string may have no address.
static const uint8_t *address_of(const uint8_t *bytes, int64_t length) {
  return length > 0 ? bytes : (const uint8_t *)"";
}

static int find_searcher(const uint8_t *pattern, int64_t length, uint64_t hash,
                         wy_searcher *searcher, size_t *fault_offset) {
  wy_pattern key = {address_of(pattern, length), (size_t)length, hash};
  return wy_regex_cache_find(key, searcher, fault_offset);
}

int64_t wy_regex_compile(const uint8_t *pattern, int64_t pattern_length, uint64_t hash,
                         int64_t *fault_offset, int64_t room) {
  (void)room;
  wy_searcher searcher;
  size_t offset = 0;
  int failure = find_searcher(pattern, pattern_length, hash, &searcher, &offset);
  *fault_offset = (int64_t)offset;
  if (failure) return failure - FAILURE_BIAS;
  uint32_t last_group = 0;
  pcre2_pattern_info(searcher.code, PCRE2_INFO_CAPTURECOUNT, &last_group);
  return last_group + 1;
}

int64_t wy_regex_name(const uint8_t *pattern, int64_t pattern_length, uint64_t hash, int64_t index,
                      char *out, int64_t room) {
  wy_searcher searcher;
  int failure = find_searcher(pattern, pattern_length, hash, &searcher, &(size_t){0});
  if (failure) return failure - FAILURE_BIAS;
  uint32_t count = 0;
  uint32_t entry_size = 0;
  const uint8_t *table = NULL;
  pcre2_pattern_info(searcher.code, PCRE2_INFO_NAMECOUNT, &count);
  pcre2_pattern_info(searcher.code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
  pcre2_pattern_info(searcher.code, PCRE2_INFO_NAMETABLE, (void *)&table);
  if (index >= count) return 0;
  // An entry is the group's number in two bytes, high first, and then its name.
  const uint8_t *entry = table + index * entry_size;
  (void)snprintf(out, (size_t)room, "%s", (const char *)entry + 2);
  return entry[0] << 8 | entry[1];
}

static int match(const wy_searcher *searcher, const uint8_t *text, size_t length, size_t start) {
  return pcre2_match(searcher->code, text, length, start, PCRE2_NO_UTF_CHECK, searcher->match_data,
                     searcher->context);
}

// The thread keeps only a small stack, so that one deep search does not hold memory for good.
static int match_deeply(const wy_searcher *searcher, const uint8_t *text, size_t length,
                        size_t start) {
  pcre2_jit_stack *stack = pcre2_jit_stack_create(DEEP_STACK, DEEP_STACK, NULL);
  if (!stack) return PCRE2_ERROR_NOMEMORY;
  pcre2_jit_stack_assign(searcher->context, NULL, stack);
  int outcome = match(searcher, text, length, start);
  pcre2_jit_stack_assign(searcher->context, NULL, searcher->stack);
  pcre2_jit_stack_free(stack);
  return outcome;
}

static uint32_t step_limit(int64_t text_length) {
  int64_t steps = BASE_STEPS + STEPS_PER_BYTE * text_length;
  return steps < UINT32_MAX ? (uint32_t)steps : UINT32_MAX;
}

int64_t wy_regex_search(const uint8_t *pattern, int64_t pattern_length, uint64_t hash,
                        const uint8_t *text, int64_t text_length, int64_t start, int64_t *bounds,
                        int64_t room) {
  wy_searcher searcher;
  int failure = find_searcher(pattern, pattern_length, hash, &searcher, &(size_t){0});
  if (failure) return failure - FAILURE_BIAS;
  text = address_of(text, text_length);
  pcre2_set_match_limit(searcher.context, step_limit(text_length));
  int set_count = match(&searcher, text, (size_t)text_length, (size_t)start);
  if (set_count == PCRE2_ERROR_JIT_STACKLIMIT) {
    set_count = match_deeply(&searcher, text, (size_t)text_length, (size_t)start);
  }
  if (set_count == PCRE2_ERROR_NOMATCH) return 0;
  if (set_count < 0) return set_count - FAILURE_BIAS;
  const size_t *offsets = pcre2_get_ovector_pointer(searcher.match_data);
  // A lookaround can reach `\K` by calling a group, and so move the start of the match anywhere.
  if (offsets[0] < (size_t)start || offsets[0] > offsets[1]) return BAD_BOUNDS - FAILURE_BIAS;
  for (int64_t i = 0; i < room; i++) {
    bool is_set = i / 2 < set_count && offsets[i] != PCRE2_UNSET;
    bounds[i] = is_set ? (int64_t)offsets[i] : -1;
  }
  return 1;
}

static const char *own_message(int code) {
  switch (code) {
  case PCRE2_ERROR_MATCHLIMIT: return "it passed the step limit";
  case PCRE2_ERROR_JIT_STACKLIMIT: return "it passed the limit on memory for backtracking";
  case BAD_BOUNDS: return "`\\K` was reached inside a lookaround";
  default: return NULL;
  }
}

int64_t wy_regex_describe(int64_t failure, char *out, int64_t room) {
  int code = (int)(failure + FAILURE_BIAS);
  const char *message = own_message(code);
  if (message) return snprintf(out, (size_t)room, "%s", message);
  (void)pcre2_get_error_message(code, (uint8_t *)out, (size_t)room);
  return (int64_t)strlen(out);
}
