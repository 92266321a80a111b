// Open addressing with linear probing. Nothing is ever removed, so there are no tombstones.
#include "base/table.h"
#include "base/invariant.h"
#include <stdbool.h>
#include <string.h>

#ifndef __clang_analyzer__ // which misreads xxHash's own code
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

enum { SMALLEST_CAPACITY = 8 };

struct TableEntry {
  const void *key; // null in a free entry
  void *value;
  uint32_t key_size, hash;
};

static bool holds_key(const TableEntry *entry, const void *key, size_t key_size, uint32_t hash) {
  if (entry->hash != hash || entry->key_size != key_size) return false;
  return key_size == 0 || memcmp(entry->key, key, key_size) == 0;
}

// The entry that holds the key, or the free one where it belongs.
static TableEntry *find(const Table *table, const void *key, size_t key_size, uint32_t hash) {
  uint32_t mask = table->capacity - 1;
  for (uint32_t index = hash & mask;; index = (index + 1) & mask) {
    TableEntry *entry = &table->entries[index];
    if (!entry->key || holds_key(entry, key, key_size, hash)) return entry;
  }
}

static void grow(Arena *arena, Table *table) {
  ASSERT(table->capacity < UINT32_MAX / 2, "a table outgrew its count");
  Table old = *table;
  table->capacity = old.capacity ? old.capacity * 2 : SMALLEST_CAPACITY;
  table->entries = ARENA_ARRAY(arena, TableEntry, table->capacity);
  for (uint32_t index = 0; index < old.capacity; index++) {
    const TableEntry *entry = &old.entries[index];
    if (entry->key) *find(table, entry->key, entry->key_size, entry->hash) = *entry;
  }
}

void *table_get(const Table *table, const void *key, size_t key_size) {
  if (table->count == 0) return NULL;
  return find(table, key, key_size, (uint32_t)XXH3_64bits(key, key_size))->value;
}

void table_put(Arena *arena, Table *table, const void *key, size_t key_size, void *value) {
  ASSERT(key_size <= UINT32_MAX, "a table's key is too long");
  if (table->count >= table->capacity / 4 * 3) grow(arena, table);
  uint32_t hash = (uint32_t)XXH3_64bits(key, key_size);
  TableEntry *entry = find(table, key, key_size, hash);
  if (!entry->key) {
    entry->key = arena_copy(arena, key, key_size);
    entry->key_size = (uint32_t)key_size;
    entry->hash = hash;
    table->count++;
  }
  entry->value = value;
}
