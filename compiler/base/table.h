// table.h: a hash table in an arena, from byte strings to pointers. A zeroed table is empty.
#ifndef WITHY_BASE_TABLE_H
#define WITHY_BASE_TABLE_H
#include "base/arena.h"
#include <stdint.h>

typedef struct TableEntry TableEntry;
typedef struct {
  TableEntry *entries;
  uint32_t count, capacity;
} Table;

// Null when the key is absent.
void *table_get(const Table *table, const void *key, size_t key_size);
// Copies the key, and replaces any earlier value.
void table_put(Arena *arena, Table *table, const void *key, size_t key_size, void *value);

// The same, keyed by an address.
static inline void *table_get_pointer(const Table *table, const void *key) {
  return table_get(table, &key, sizeof key);
}
static inline void table_put_pointer(Arena *arena, Table *table, const void *key, void *value) {
  table_put(arena, table, &key, sizeof key, value);
}

#endif
