// During a collection `recent` lists every owner that may die or have a value that may, by the
// address that it had at the start. Every young owner is recent, so a minor collection adds none.
#include "owners.h"
#include "native.h"

// Where an object of this heap is now, or null if it has not been reached.
static char *survivor_of(const Space *space, char *object) {
  if (gc_is_marked(space, gc_offset_of(space, object))) return object;
  return gc_header(object)->collector & HEADER_FORWARDED ? gc_forwarded_address(object) : NULL;
}

// Says whether `value` is an unmarked object of this heap, and reports one that lies in a bale.
static bool is_unsettled(wgc_heap *heap, char *value) {
  const Space *space = &heap->space;
  if (!gc_space_contains(space, value)) return false;
  if (gc_space_owns(space, gc_offset_of(space, value))) return gc_is_unmarked_object(space, value);
  gc_vector_push(&heap->foreign_words, value);
  return false;
}

static void list_slot(wgc_heap *heap, char **slot, Vector *slots) {
  if (is_unsettled(heap, *slot)) gc_vector_push(slots, slot);
}

static void list_due(wgc_heap *heap, size_t first, Vector *slots) {
  Vector *due = &heap->records.due;
  if (!GC_ENABLED(MECHANISM_TRACE_DUE)) return;
  for (size_t i = first; i < due->count; i++) list_slot(heap, &due->items[i], slots);
}

static void list_children(wgc_heap *heap, const Parent *parent, Vector *slots) {
  for (size_t i = parent->first_child; i < parent->end_of_children; i++) {
    list_slot(heap, &heap->children.items[i], slots);
  }
}

// Native memory has no barrier, so any parent may have young children.
static void list_children_of_old_parents(wgc_heap *heap, Vector *slots) {
  if (!GC_ENABLED(MECHANISM_OLD_PARENTS)) return;
  for (const Parent *parent = heap->records.parents; parent; parent = parent->next) {
    if (!gc_is_unmarked_object(&heap->space, parent->record->owner))
      list_children(heap, parent, slots);
  }
}

void gc_owners_begin(wgc_heap *heap, bool is_major, Vector *reached, Vector *slots) {
  Records *records = &heap->records;
  for (size_t i = 0; i < records->recent.count; i++) {
    char *owner = records->recent.items[i];
    gc_header(owner)->collector &= ~HEADER_RECENT_RECORD;
    if (!gc_is_unmarked_object(&heap->space, owner)) gc_vector_push(reached, owner);
  }
  if (is_major) {
    records->recent.count = 0;
    gc_records_list_owners(records, &records->recent);
  }
  list_due(heap, 0, slots);
  list_children_of_old_parents(heap, slots);
}

// An entry needs both its key and its table's holder. Whichever is reached last lists the value.
static void list_entry(wgc_heap *heap, Record *entry, Vector *slots) {
  wgc_table *table = (wgc_table *)entry->tag;
  bool must_wait = table->holder && gc_is_unmarked_object(&heap->space, table->holder->owner);
  if (GC_ENABLED(MECHANISM_TRACE_VALUES))
    list_slot(heap, &entry->value, must_wait ? &table->waiting : slots);
}

static void list_waiting(wgc_table *table, Vector *slots) {
  if (GC_ENABLED(MECHANISM_WAITING_ENTRIES)) gc_vector_take_all(slots, &table->waiting);
  gc_vector_free(&table->waiting);
}

void gc_owners_list_slots(wgc_heap *heap, const char *owner, Vector *slots) {
  for (Record *record = gc_records_first(&heap->records, owner); record; record = record->next) {
    switch (gc_role_of(record)) {
    case ROLE_ENTRY: list_entry(heap, record, slots); break;
    case ROLE_FINALIZER: list_slot(heap, &record->value, slots); break;
    case ROLE_TABLE: list_waiting((wgc_table *)record->value, slots); break;
    case ROLE_PARENT: list_children(heap, (Parent *)record->value, slots); break;
    case ROLE_IDENTITY:
    case ROLE_WEAK: break;
    }
  }
}

// A dead owner's weak reference is settled too, since a finalizer's value may bring the owner back.
static void settle_watchers(wgc_heap *heap, char *owner) {
  Records *records = &heap->records;
  char *survivor = survivor_of(&heap->space, owner);
  Record *next;
  for (Record *record = gc_records_first(records, survivor ? survivor : owner); record;
       record = next) {
    next = record->next;
    if (record->tag == ROLE_FINALIZER && !survivor) {
      gc_vector_push(&records->due, record->value);
      gc_records_drop(records, record);
    } else if (record->tag == ROLE_WEAK && is_unsettled(heap, record->value)) {
      if (GC_ENABLED(MECHANISM_SETTLE_WEAK))
        record->value = survivor_of(&heap->space, record->value);
    }
  }
}

void gc_owners_notice_deaths(wgc_heap *heap, Vector *slots) {
  Records *records = &heap->records;
  size_t first = records->due.count;
  for (size_t i = 0; i < records->recent.count && records->watcher_count > 0; i++) {
    settle_watchers(heap, records->recent.items[i]);
  }
  list_due(heap, first, slots);
}

void gc_owners_end(wgc_heap *heap, bool is_major) {
  Records *records = &heap->records;
  for (size_t i = 0; i < records->recent.count && GC_ENABLED(MECHANISM_DROP_ENTRIES); i++) {
    char *owner = records->recent.items[i];
    if (survivor_of(&heap->space, owner)) continue;
    Record *record;
    while ((record = gc_records_first(records, owner))) gc_records_drop(records, record);
  }
  gc_vector_clear(&records->recent);
  if (is_major) gc_records_shrink(records);
  if (records->due.count > 0 && heap->config.finalizers_due) {
    heap->config.finalizers_due(heap->config.context);
  }
}
