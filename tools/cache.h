// cache.h: folders of executables, of their receipts and of the solver's answers, each named by a
// hash of all that went into it.
//
// Many commands may use it at once with no lock. An entry appears whole, by a rename, and is used
// through an open descriptor, so that another command may evict it at any time.
#ifndef WITHY_TOOLS_CACHE_H
#define WITHY_TOOLS_CACHE_H
#include "base/text.h"
#include <stdbool.h>

typedef enum { CACHE_BUILDS, CACHE_RECEIPTS, CACHE_PROOFS } CacheKind;

typedef struct {
  CacheKind kind;
  const char *folder;
  bool has_grown;
  bool is_temporary; // the user has no cache that we can write to
} Cache;

// Returns false, after a report, if there is not even a temporary folder.
bool cache_open(Arena *arena, CacheKind kind, Cache *cache);
// Where the entry made from `inputs` belongs.
const char *cache_entry_path(Arena *arena, const Cache *cache, const Text *inputs);
// Opens an entry and counts it as just used. Negative if it is absent.
int cache_find(const char *entry);
// Opens the file `draft` and makes it the entry. Negative, with `errno` set, on failure.
int cache_add(Cache *cache, const char *entry, const char *draft);
// Makes an entry of `contents`, if it can.
void cache_store(Arena *arena, Cache *cache, const char *entry, const Text *contents);
// Evicts the least recently used entries that do not fit.
void cache_close(Arena *arena, const Cache *cache);

#endif
