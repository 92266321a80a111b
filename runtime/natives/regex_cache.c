#include "regex_cache.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
  BUCKET_BITS = 12,
  BUCKET_COUNT = 1 << BUCKET_BITS,
  BYTE_BUDGET = 16 << 20,
  STACK_START = 32 << 10,
  STACK_LIMIT = 1 << 20,
};

// `\C` could end a match inside a character.
static const uint32_t compile_options = PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C;

typedef struct entry {
  struct entry *next;
  pcre2_code *code;
  size_t weight; // all the bytes that it holds
  uint64_t hash;
  size_t length;
  uint8_t pattern[];
} entry;

typedef struct {
  entry *buckets[BUCKET_COUNT];
  size_t weight;
  size_t next_victim;
  wy_searcher searcher;
  uint32_t group_room;
} cache;

static _Thread_local cache *own_cache;
static pthread_key_t cleanup_key;
static pthread_once_t cleanup_once = PTHREAD_ONCE_INIT;

static void empty_bucket(cache *patterns, size_t bucket) {
  while (patterns->buckets[bucket]) {
    entry *victim = patterns->buckets[bucket];
    patterns->buckets[bucket] = victim->next;
    patterns->weight -= victim->weight;
    pcre2_code_free(victim->code);
    free(victim);
  }
}

static void free_cache(void *argument) {
  cache *patterns = argument;
  for (size_t bucket = 0; bucket < BUCKET_COUNT; bucket++) empty_bucket(patterns, bucket);
  pcre2_match_data_free(patterns->searcher.match_data);
  pcre2_match_context_free(patterns->searcher.context);
  pcre2_jit_stack_free(patterns->searcher.stack);
  free(patterns);
  own_cache = NULL;
}

static void create_cleanup_key(void) { (void)pthread_key_create(&cleanup_key, free_cache); }

static cache *new_cache(void) {
  cache *patterns = calloc(1, sizeof *patterns);
  pcre2_match_context *context = patterns ? pcre2_match_context_create(NULL) : NULL;
  if (!context) {
    free(patterns);
    return NULL;
  }
  patterns->searcher.context = context;
  patterns->searcher.stack = pcre2_jit_stack_create(STACK_START, STACK_LIMIT, NULL);
  pcre2_jit_stack_assign(context, NULL, patterns->searcher.stack);
  (void)pthread_once(&cleanup_once, create_cleanup_key);
  (void)pthread_setspecific(cleanup_key, patterns);
  return patterns;
}

// Victims go in the order of their hashes. Unlike the least recently used, that keeps many hits
// when a program cycles through more patterns than fit.
static void make_room(cache *patterns, size_t weight) {
  while (patterns->weight > 0 && patterns->weight + weight > BYTE_BUDGET) {
    empty_bucket(patterns, patterns->next_victim++ % BUCKET_COUNT);
  }
}

static bool make_room_for_groups(cache *patterns, const pcre2_code *code) {
  uint32_t last_group = 0;
  pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &last_group);
  if (last_group < patterns->group_room) return true;
  pcre2_match_data *larger = pcre2_match_data_create(last_group + 1, NULL);
  if (!larger) return false;
  pcre2_match_data_free(patterns->searcher.match_data);
  patterns->searcher.match_data = larger;
  patterns->group_room = last_group + 1;
  return true;
}

static size_t size_of_code(const pcre2_code *code) {
  size_t interpreted = 0;
  size_t native = 0;
  pcre2_pattern_info(code, PCRE2_INFO_SIZE, &interpreted);
  pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &native);
  return interpreted + native;
}

static int add_entry(cache *patterns, wy_pattern pattern, entry **bucket, size_t *fault_offset) {
  int failure = 0;
  pcre2_code *code =
      pcre2_compile(pattern.bytes, pattern.length, compile_options, &failure, fault_offset, NULL);
  if (!code) return failure;
  entry *added =
      make_room_for_groups(patterns, code) ? malloc(sizeof *added + pattern.length) : NULL;
  if (!added) {
    pcre2_code_free(code);
    return PCRE2_ERROR_NOMEMORY;
  }
  // Where the system allows no machine code to be made, `pcre2_match` interprets.
  (void)pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  size_t weight = sizeof *added + pattern.length + size_of_code(code);
  make_room(patterns, weight);
  *added = (entry){*bucket, code, weight, pattern.hash, pattern.length};
  memcpy(added->pattern, pattern.bytes, pattern.length);
  *bucket = added;
  patterns->weight += weight;
  return 0;
}

static bool is_for(const entry *candidate, wy_pattern pattern) {
  return candidate->hash == pattern.hash && candidate->length == pattern.length &&
         memcmp(candidate->pattern, pattern.bytes, pattern.length) == 0;
}

int wy_regex_cache_find(wy_pattern pattern, wy_searcher *searcher, size_t *fault_offset) {
  if (!own_cache) own_cache = new_cache();
  if (!own_cache) return PCRE2_ERROR_NOMEMORY;
  entry **bucket = &own_cache->buckets[pattern.hash >> (64 - BUCKET_BITS)];
  const entry *found = *bucket;
  while (found && !is_for(found, pattern)) found = found->next;
  if (!found) {
    int failure = add_entry(own_cache, pattern, bucket, fault_offset);
    if (failure) return failure;
    found = *bucket;
  }
  *searcher = own_cache->searcher;
  searcher->code = found->code;
  return 0;
}
