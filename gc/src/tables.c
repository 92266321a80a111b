// tables.c: the client's calls for side tables, identities, weak references and finalizers.
#include "heap.h"

// Sets a static object's identity, which is its address, apart from the counted ones.
#define STATIC_IDENTITY_BIT ((uint64_t)1 << 62)

static void store_value(wgc_heap *heap, char *owner, Tag tag, void *value) {
  GC_ASSERT(gc_heap_holds(heap, owner), "an entry's owner is in the heap");
  gc_records_open(gc_lock_records(heap), owner, tag)->value = value;
  gc_unlock_records(heap);
}

static void *load_value(wgc_heap *heap, const char *owner, Tag tag) {
  const Record *record = gc_records_find(gc_lock_records(heap), owner, tag);
  void *value = record ? record->value : NULL;
  gc_unlock_records(heap);
  return value;
}

// ---- Tables ----

wgc_table *wgc_table_create(wgc_heap *heap) {
  wgc_table *table = gc_records_add_table(gc_lock_records(heap), heap);
  gc_unlock_records(heap);
  return table;
}

wgc_table *wgc_table_of(wgc_heap *heap, void *holder) {
  GC_ASSERT(gc_heap_holds(heap, holder), "a table's holder is in the heap");
  Records *records = gc_lock_records(heap);
  Record *record = gc_records_find(records, holder, ROLE_TABLE);
  wgc_table *table = record ? (wgc_table *)record->value : gc_records_add_table(records, heap);
  if (!record) {
    table->holder = gc_records_add(records, holder, ROLE_TABLE);
    table->holder->value = (char *)table;
  }
  gc_unlock_records(heap);
  return table;
}

void wgc_table_destroy(wgc_table *table) {
  wgc_heap *heap = table->heap;
  gc_records_drop_table(gc_lock_records(heap), table);
  gc_unlock_records(heap);
}

void wgc_table_put(wgc_table *table, void *owner, void *value) {
  store_value(table->heap, owner, (Tag)table, value);
}

bool wgc_table_remove(wgc_table *table, void *owner) {
  Records *records = gc_lock_records(table->heap);
  Record *record = gc_records_find(records, owner, (Tag)table);
  bool had_entry = record != NULL;
  if (had_entry) gc_records_drop(records, record);
  gc_unlock_records(table->heap);
  return had_entry;
}

void *wgc_table_get(wgc_table *table, const void *owner) {
  return load_value(table->heap, owner, (Tag)table);
}

size_t wgc_table_count(wgc_table *table) {
  gc_lock_records(table->heap);
  size_t count = table->count;
  gc_unlock_records(table->heap);
  return count;
}

size_t wgc_table_owners(wgc_table *table, void **owners, size_t capacity) {
  gc_lock_records(table->heap);
  size_t count = 0;
  for (const Record *entry = table->oldest; entry && count < capacity; entry = entry->newer) {
    owners[count++] = entry->owner;
  }
  gc_unlock_records(table->heap);
  return count;
}

// ---- Identities ----

uint64_t wgc_identity(wgc_heap *heap, void *object) {
  if (!gc_heap_holds(heap, object)) return (uintptr_t)object | STATIC_IDENTITY_BIT;
  Records *records = gc_lock_records(heap);
  Record *record = gc_records_find(records, object, ROLE_IDENTITY);
  if (!record) {
    uint64_t fresh = __atomic_add_fetch(&heap->space.pool->last_identity, 1, __ATOMIC_RELAXED);
    record = gc_records_add(records, object, ROLE_IDENTITY);
    record->value = (char *)(uintptr_t)fresh;
  }
  uint64_t identity = (uintptr_t)record->value;
  gc_unlock_records(heap);
  return identity;
}

uint64_t wgc_known_identity(wgc_heap *heap, void *object) {
  if (!(gc_header(object)->collector & HEADER_HAS_RECORD)) return 0;
  return (uintptr_t)load_value(heap, object, ROLE_IDENTITY);
}

void wgc_set_identity(wgc_heap *heap, void *object, uint64_t identity) {
  Records *records = gc_lock_records(heap);
  GC_ASSERT(!gc_records_find(records, object, ROLE_IDENTITY), "an object has one identity");
  gc_records_add(records, object, ROLE_IDENTITY)->value = (char *)(uintptr_t)identity;
  gc_unlock_records(heap);
}

// ---- Weak references ----

void wgc_weak_set(wgc_heap *heap, void *holder, void *target) {
  store_value(heap, holder, ROLE_WEAK, target);
}

void *wgc_weak_get(wgc_heap *heap, const void *holder) {
  return load_value(heap, holder, ROLE_WEAK);
}

// ---- Finalizers ----

void wgc_add_finalizer(wgc_heap *heap, void *object, void *value) {
  GC_ASSERT(value, "a finalizer's value is not null");
  if (!gc_heap_holds(heap, object)) return;
  gc_records_add(gc_lock_records(heap), object, ROLE_FINALIZER)->value = value;
  gc_unlock_records(heap);
}

// Appends their values to `queue`, unless that is null.
static void drop_finalizers(Records *records, const char *object, Vector *queue) {
  for (Record *record = gc_records_first(records, object), *next; record; record = next) {
    next = record->next;
    if (record->tag != ROLE_FINALIZER) continue;
    if (queue) gc_vector_push(queue, record->value);
    gc_records_drop(records, record);
  }
}

void wgc_cancel_finalizers(wgc_heap *heap, void *object) {
  drop_finalizers(gc_lock_records(heap), object, NULL);
  gc_unlock_records(heap);
}

void *wgc_take_finalizer(wgc_heap *heap) {
  Vector *due = &gc_lock_records(heap)->due;
  void *value = due->count > 0 ? gc_vector_pop(due) : NULL;
  if (due->count == 0) gc_vector_free(due);
  gc_unlock_records(heap);
  return value;
}

static bool has_finalizer(const Records *records, const char *owner) {
  const Record *record = gc_records_first(records, owner);
  while (record && record->tag != ROLE_FINALIZER) record = record->next;
  return record != NULL;
}

void wgc_finalize_all(wgc_heap *heap) {
  Records *records = gc_lock_records(heap);
  Vector owners = {0};
  gc_records_list_owners(records, &owners);
  for (size_t i = 0; i < owners.count; i++) {
    Record *weak = gc_records_find(records, owners.items[i], ROLE_WEAK);
    if (weak && has_finalizer(records, weak->value)) weak->value = NULL;
  }
  for (size_t i = 0; i < owners.count; i++)
    drop_finalizers(records, owners.items[i], &records->due);
  gc_vector_free(&owners);
  gc_unlock_records(heap);
}

bool wgc_has_weak_state(wgc_heap *heap) {
  const Records *records = gc_lock_records(heap);
  const wgc_table *table = records->tables;
  if (table && table == records->pin_counts) table = table->next;
  bool has_state = table || records->watcher_count > 0 || records->due.count > 0;
  gc_unlock_records(heap);
  return has_state;
}
