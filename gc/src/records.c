#include "records.h"
#include "heap.h"
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 16 };

// Sets a static object's identity, which is its address, apart from the counted ones.
#define STATIC_IDENTITY_BIT ((uint64_t)1 << 62)

struct wgc_table {
  wgc_heap *heap;
  wgc_table *next;
  size_t count;
};

// ---- The hash table ----

static size_t home_of(const Records *records, const char *owner) {
  uint64_t hash = (uintptr_t)owner * 0x9e3779b97f4a7c15;
  return (hash ^ hash >> 32) & (records->capacity - 1);
}

static size_t place_after(const Records *records, size_t place) {
  return (place + 1) & (records->capacity - 1);
}

// The owner's record after `previous`, or its first if that is null.
static Record *next_record(const Records *records, const char *owner, const Record *previous) {
  if (records->count == 0) return NULL;
  size_t place =
      previous ? place_after(records, previous - records->places) : home_of(records, owner);
  for (; records->places[place].owner; place = place_after(records, place)) {
    if (records->places[place].owner == owner) return &records->places[place];
  }
  return NULL;
}

static Record *find_record(const Records *records, const char *owner, const wgc_table *table) {
  Record *record = next_record(records, owner, NULL);
  while (record && record->table != table) record = next_record(records, owner, record);
  return record;
}

static Record *place_record(Records *records, Record record) {
  size_t place = home_of(records, record.owner);
  while (records->places[place].owner) place = place_after(records, place);
  records->places[place] = record;
  records->count++;
  return &records->places[place];
}

// Closes the gap by moving later records of the cluster back, so there are no tombstones.
static void unplace_record(Records *records, const Record *record) {
  size_t mask = records->capacity - 1;
  size_t gap = record - records->places;
  size_t place = place_after(records, gap);
  for (; records->places[place].owner; place = place_after(records, place)) {
    size_t displacement = (place - home_of(records, records->places[place].owner)) & mask;
    if (displacement < ((place - gap) & mask)) continue;
    records->places[gap] = records->places[place];
    gap = place;
  }
  records->places[gap] = (Record){0};
  records->count--;
}

static void drop_record(Records *records, const Record *record) {
  if (record->table) record->table->count--;
  unplace_record(records, record);
}

// Leaves the table between a sixth and a third full.
static void resize(Records *records) {
  Record *old_places = records->places;
  size_t old_capacity = records->capacity;
  records->capacity = SMALLEST_CAPACITY;
  while (records->capacity < 3 * records->count) records->capacity *= 2;
  records->places = gc_calloc(records->capacity, sizeof(Record));
  records->count = 0;
  for (size_t place = 0; place < old_capacity; place++) {
    if (old_places[place].owner) place_record(records, old_places[place]);
  }
  free(old_places);
}

void gc_records_create(Records *records) {
  *records = (Records){0};
  pthread_mutex_init(&records->lock, NULL);
}

void gc_records_destroy(Records *records) {
  while (records->tables) {
    wgc_table *table = records->tables;
    records->tables = table->next;
    free(table);
  }
  free(records->places);
  gc_vector_free(&records->recent);
  pthread_mutex_destroy(&records->lock);
}

// ---- The collector's calls ----

void gc_records_begin_collection(Records *records, const Space *space, Vector *owners) {
  for (size_t i = 0; i < records->recent.count; i++) {
    char *owner = records->recent.items[i];
    gc_header(owner)->collector &= ~HEADER_RECENT_RECORD;
    if (gc_is_marked(space, gc_offset_of(space, owner))) gc_vector_push(owners, owner);
  }
}

void gc_records_list_slots(Records *records, const Space *space, const char *owner, Vector *slots,
                           Vector *foreign) {
  if (!GC_ENABLED(MECHANISM_TRACE_VALUES)) return;
  Record *record = NULL;
  while ((record = next_record(records, owner, record))) {
    if (!record->table || !gc_is_unmarked_object(space, record->value)) continue;
    if (gc_space_owns(space, gc_offset_of(space, record->value))) {
      gc_vector_push(slots, &record->value);
    } else {
      gc_vector_push(foreign, record->value);
    }
  }
}

void gc_records_rekey(Records *records, const char *from, char *to) {
  if (!GC_ENABLED(MECHANISM_REKEY)) return;
  const Record *record;
  while ((record = next_record(records, from, NULL))) {
    Record moved = {.owner = to, .table = record->table, .value = record->value};
    unplace_record(records, record);
    place_record(records, moved);
  }
}

// Every young owner is recent. One that moved has no record left under its old address.
static void drop_dead_young_owners(Records *records, const Space *space) {
  for (size_t i = 0; i < records->recent.count; i++) {
    const char *owner = records->recent.items[i];
    if (gc_is_marked(space, gc_offset_of(space, owner))) continue;
    const Record *record;
    while ((record = next_record(records, owner, NULL))) drop_record(records, record);
  }
}

// Dropping a record may move another into its place, hence the inner loop.
static void drop_dead_owners(Records *records, const Space *space) {
  for (size_t place = 0; place < records->capacity; place++) {
    const Record *record = &records->places[place];
    while (record->owner && !gc_is_marked(space, gc_offset_of(space, record->owner))) {
      drop_record(records, record);
    }
  }
  if (records->capacity > gc_max(SMALLEST_CAPACITY, 16 * records->count)) resize(records);
}

void gc_records_end_collection(Records *records, const Space *space, bool is_major) {
  if (GC_ENABLED(MECHANISM_DROP_ENTRIES)) {
    if (is_major) {
      drop_dead_owners(records, space);
    } else {
      drop_dead_young_owners(records, space);
    }
  }
  gc_vector_clear(&records->recent);
}

// ---- The client's calls ----

// The barrier of the side tables. It also sets the bit that sends the owner down the cold paths.
static void note_store(Records *records, char *owner) {
  uint8_t *bits = &gc_header(owner)->collector;
  if (!(*bits & HEADER_RECENT_RECORD)) gc_vector_push(&records->recent, owner);
  *bits |= HEADER_RECENT_RECORD;
  if (GC_ENABLED(MECHANISM_RECORD_BIT)) *bits |= HEADER_HAS_RECORD;
}

static Record *add_record(Records *records, char *owner, wgc_table *table) {
  if (2 * (records->count + 1) > records->capacity) resize(records);
  if (table) table->count++;
  return place_record(records, (Record){.owner = owner, .table = table});
}

static void remove_record(Records *records, const Record *record) {
  char *owner = record->owner;
  drop_record(records, record);
  if (!next_record(records, owner, NULL)) gc_header(owner)->collector &= ~HEADER_HAS_RECORD;
}

static Records *lock_records(wgc_heap *heap) {
  pthread_mutex_lock(&heap->records.lock);
  return &heap->records;
}

wgc_table *wgc_table_create(wgc_heap *heap) {
  wgc_table *table = gc_calloc(1, sizeof *table);
  Records *records = lock_records(heap);
  *table = (wgc_table){.heap = heap, .next = records->tables};
  records->tables = table;
  pthread_mutex_unlock(&records->lock);
  return table;
}

void wgc_table_destroy(wgc_table *table) {
  Records *records = lock_records(table->heap);
  for (size_t place = 0; place < records->capacity && table->count > 0; place++) {
    while (records->places[place].table == table) remove_record(records, &records->places[place]);
  }
  wgc_table **link = &records->tables;
  while (*link != table) link = &(*link)->next;
  *link = table->next;
  pthread_mutex_unlock(&records->lock);
  free(table);
}

void wgc_table_put(wgc_table *table, void *owner, void *value) {
  GC_ASSERT(gc_space_contains(&table->heap->space, owner), "an entry's owner is in the heap");
  Records *records = lock_records(table->heap);
  note_store(records, owner);
  Record *record = find_record(records, owner, table);
  if (!record) record = add_record(records, owner, table);
  record->value = value;
  pthread_mutex_unlock(&records->lock);
}

void wgc_table_remove(wgc_table *table, void *owner) {
  Records *records = lock_records(table->heap);
  const Record *record = find_record(records, owner, table);
  if (record) remove_record(records, record);
  pthread_mutex_unlock(&records->lock);
}

void *wgc_table_get(wgc_table *table, const void *owner) {
  Records *records = lock_records(table->heap);
  const Record *record = find_record(records, owner, table);
  void *value = record ? record->value : NULL;
  pthread_mutex_unlock(&records->lock);
  return value;
}

size_t wgc_table_count(wgc_table *table) {
  Records *records = lock_records(table->heap);
  size_t count = table->count;
  pthread_mutex_unlock(&records->lock);
  return count;
}

static uint64_t add_identity(Records *records, char *object, uint64_t identity) {
  note_store(records, object);
  add_record(records, object, NULL)->value = (char *)(uintptr_t)identity;
  return identity;
}

uint64_t wgc_identity(wgc_heap *heap, void *object) {
  const Space *space = &heap->space;
  if (!gc_space_contains(space, object) || !gc_space_owns(space, gc_offset_of(space, object))) {
    return (uintptr_t)object | STATIC_IDENTITY_BIT;
  }
  Records *records = lock_records(heap);
  const Record *record = find_record(records, object, NULL);
  uint64_t identity =
      record ? (uintptr_t)record->value
             : add_identity(records, object,
                            __atomic_add_fetch(&space->pool->last_identity, 1, __ATOMIC_RELAXED));
  pthread_mutex_unlock(&records->lock);
  return identity;
}

uint64_t wgc_known_identity(wgc_heap *heap, void *object) {
  if (!(gc_header(object)->collector & HEADER_HAS_RECORD)) return 0;
  Records *records = lock_records(heap);
  const Record *record = find_record(records, object, NULL);
  uint64_t identity = record ? (uintptr_t)record->value : 0;
  pthread_mutex_unlock(&records->lock);
  return identity;
}

void wgc_set_identity(wgc_heap *heap, void *object, uint64_t identity) {
  Records *records = lock_records(heap);
  GC_ASSERT(!find_record(records, object, NULL), "an object has one identity");
  add_identity(records, object, identity);
  pthread_mutex_unlock(&records->lock);
}
