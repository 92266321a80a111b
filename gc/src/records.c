#include "records.h"
#include "native.h"
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 16 };

// ---- Buckets ----

// The objects of one block get neighbouring buckets, since they tend to be used together.
static Record **bucket_at(const Records *records, const char *owner, uintptr_t salt) {
  uint64_t scattered = ((uintptr_t)owner / WGC_BLOCK_SIZE + salt) * 0x9e3779b97f4a7c15 >> 32;
  uint64_t hash = (uintptr_t)owner / WGC_MIN_OBJECT_SIZE + scattered;
  return &records->buckets[hash & (records->capacity - 1)];
}

// Finalizers share a tag and are never looked up by it.
static Record **bucket_of(const Records *records, const Record *record) {
  uintptr_t salt = record->tag == ROLE_FINALIZER ? (uintptr_t)record : record->tag;
  return bucket_at(records, record->owner, record->previous ? salt : 0);
}

static void file_record(Records *records, Record *record) {
  Record **bucket = bucket_of(records, record);
  record->chain = *bucket;
  *bucket = record;
}

static void unfile_record(Records *records, const Record *record) {
  Record **link = bucket_of(records, record);
  while (*link != record) link = &(*link)->chain;
  *link = record->chain;
}

// Leaves two to four buckets for each record.
static void resize(Records *records) {
  Record **old_buckets = records->buckets;
  size_t old_capacity = records->capacity;
  records->capacity = SMALLEST_CAPACITY;
  while (records->capacity < 2 * records->count) records->capacity *= 2;
  records->buckets = gc_calloc(records->capacity, sizeof(Record *));
  for (size_t i = 0; i < old_capacity; i++) {
    for (Record *record = old_buckets[i], *chain; record; record = chain) {
      chain = record->chain;
      file_record(records, record);
    }
  }
  free(old_buckets);
}

void gc_records_shrink(Records *records) {
  if (records->capacity > gc_max(SMALLEST_CAPACITY, 16 * records->count)) resize(records);
}

// ---- Finding ----

Record *gc_records_first(const Records *records, const char *owner) {
  if (records->count == 0) return NULL;
  Record *record = *bucket_at(records, owner, 0);
  while (record && (record->owner != owner || record->previous)) record = record->chain;
  return record;
}

Record *gc_records_find(const Records *records, const char *owner, Tag tag) {
  Record *record = gc_records_first(records, owner);
  if (!record || record->tag == tag) return record;
  record = *bucket_at(records, owner, tag);
  while (record && (record->owner != owner || record->tag != tag)) record = record->chain;
  return record;
}

void gc_records_list_owners(const Records *records, Vector *owners) {
  for (size_t i = 0; i < records->capacity; i++) {
    for (const Record *record = records->buckets[i]; record; record = record->chain) {
      if (!record->previous) gc_vector_push(owners, record->owner);
    }
  }
}

// ---- Adding ----

static bool is_watcher(const Record *record) {
  return record->tag == ROLE_WEAK || record->tag == ROLE_FINALIZER;
}

static void join_table(wgc_table *table, Record *record) {
  record->older = table->newest;
  *(table->newest ? &table->newest->newer : &table->oldest) = record;
  table->newest = record;
  table->count++;
}

static void note_store(Records *records, char *owner) {
  uint8_t *bits = &gc_header(owner)->collector;
  if (!(*bits & HEADER_RECENT_RECORD)) gc_vector_push(&records->recent, owner);
  *bits |= HEADER_RECENT_RECORD;
}

Record *gc_records_add(Records *records, char *owner, Tag tag) {
  if (GC_ENABLED(MECHANISM_RECORD_BIT)) gc_header(owner)->collector |= HEADER_HAS_RECORD;
  note_store(records, owner);
  if (records->count == records->capacity) resize(records);
  Record *first = gc_records_first(records, owner);
  Record *record = gc_malloc(sizeof *record);
  *record = (Record){.owner = owner, .tag = tag, .previous = first};
  if (first) {
    record->next = first->next;
    if (first->next) first->next->previous = record;
    first->next = record;
  }
  file_record(records, record);
  records->count++;
  records->watcher_count += is_watcher(record);
  if (gc_role_of(record) == ROLE_ENTRY) join_table((wgc_table *)tag, record);
  return record;
}

Record *gc_records_open(Records *records, char *owner, Tag tag) {
  Record *record = gc_records_find(records, owner, tag);
  if (!record) return gc_records_add(records, owner, tag);
  note_store(records, owner);
  return record;
}

wgc_table *gc_records_add_table(Records *records, wgc_heap *heap) {
  wgc_table *table = gc_malloc(sizeof *table);
  *table = (wgc_table){.heap = heap, .next = records->tables, .link = &records->tables};
  if (table->next) table->next->link = &table->next;
  records->tables = table;
  return table;
}

void gc_records_rekey(Records *records, const char *from, char *to) {
  if (!GC_ENABLED(MECHANISM_REKEY)) return;
  for (Record *record = gc_records_first(records, from); record; record = record->next) {
    unfile_record(records, record);
    record->owner = to;
    file_record(records, record);
  }
}

// ---- Dropping ----

static void leave_owner(Records *records, const Record *record) {
  Record *next = record->next;
  if (record->previous) {
    record->previous->next = next;
    if (next) next->previous = record->previous;
  } else if (next) {
    unfile_record(records, next);
    next->previous = NULL;
    file_record(records, next);
  } else {
    gc_header(record->owner)->collector &= ~HEADER_HAS_RECORD;
  }
}

static void leave_table(wgc_table *table, const Record *record) {
  *(record->older ? &record->older->newer : &table->oldest) = record->newer;
  *(record->newer ? &record->newer->older : &table->newest) = record->older;
  table->count--;
}

static void free_record(Records *records, Record *record) {
  unfile_record(records, record);
  leave_owner(records, record);
  records->count--;
  records->watcher_count -= is_watcher(record);
  free(record);
}

void gc_records_drop_table(Records *records, wgc_table *table) {
  for (Record *record = table->oldest, *newer; record; record = newer) {
    newer = record->newer;
    free_record(records, record);
  }
  if (table->holder) free_record(records, table->holder);
  *table->link = table->next;
  if (table->next) table->next->link = table->link;
  gc_vector_free(&table->waiting);
  free(table);
}

void gc_records_drop(Records *records, Record *record) {
  switch (gc_role_of(record)) {
  case ROLE_TABLE: gc_records_drop_table(records, (wgc_table *)record->value); return;
  case ROLE_ENTRY: leave_table((wgc_table *)record->tag, record); break;
  case ROLE_PARENT: gc_parent_free(records, (Parent *)record->value); break;
  case ROLE_IDENTITY:
  case ROLE_WEAK:
  case ROLE_FINALIZER: break;
  }
  free_record(records, record);
}

// ---- The whole ----

void gc_records_create(Records *records) {
  *records = (Records){0};
  pthread_mutex_init(&records->lock, NULL);
}

void gc_records_destroy(Records *records) {
  for (size_t i = 0; i < records->capacity; i++) {
    for (Record *record = records->buckets[i], *chain; record; record = chain) {
      chain = record->chain;
      free(record);
    }
  }
  for (wgc_table *table = records->tables, *next; table; table = next) {
    next = table->next;
    free(table);
  }
  free(records->buckets);
  gc_vector_free(&records->recent);
  gc_vector_free(&records->due);
  pthread_mutex_destroy(&records->lock);
}
