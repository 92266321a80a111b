// records.h: the entries of all of a heap's side tables, in one hash table keyed by owner.
//
// An owner has HEADER_HAS_RECORD set, so the collector looks here only for the objects that need
// it, when it reaches or moves them. That makes a chain of entries cost linear time.
#ifndef WGC_RECORDS_H
#define WGC_RECORDS_H
#include "object.h"
#include "space.h"
#include <pthread.h>

typedef struct {
  char *owner;      // null in an empty place
  wgc_table *table; // null for an identity, whose value is a number
  char *value;
} Record;

typedef struct {
  // Orders the mutators. A collection does without, since no holder is ever at a safepoint.
  pthread_mutex_t lock;
  Record *places; // linear probing by owner alone, so an owner's records share one cluster
  size_t count, capacity;
  Vector recent; // owners that were given a record since the last collection
  wgc_table *tables;
} Records;

void gc_records_create(Records *records);
void gc_records_destroy(Records *records);

// Before tracing: appends the marked owners whose values may be young.
void gc_records_begin_collection(Records *records, const Space *space, Vector *owners);

// Appends the addresses of the owner's unmarked values. They are good until the next rekeying.
// Values that point into bales go to `foreign` instead.
void gc_records_list_slots(Records *records, const Space *space, const char *owner, Vector *slots,
                           Vector *foreign);

void gc_records_rekey(Records *records, const char *from, char *to);

// After tracing: drops the records of the owners that died.
void gc_records_end_collection(Records *records, const Space *space, bool is_major);

#endif
