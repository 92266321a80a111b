// records.h: everything that a heap keeps by the address of an object, in one hash table.
//
// An owner has HEADER_HAS_RECORD set, so the collector looks here only for the objects that need
// it, when it reaches or moves them. That makes a chain of entries cost linear time.
//
// An owner's records form a list. The first is filed under the owner's address alone and the others
// under their tags too, so a look-up takes constant time however many tables share a key.
#ifndef WGC_RECORDS_H
#define WGC_RECORDS_H
#include "object.h"
#include <pthread.h>

// What a record's value is.
typedef enum {
  ROLE_IDENTITY,  // a number
  ROLE_WEAK,      // an object that is not kept alive
  ROLE_FINALIZER, // a traced value, which is queued when the owner dies; an owner may have many
  ROLE_TABLE,     // the wgc_table that belongs to the owner
  ROLE_PARENT,    // the Parent that lists the owner's native memory
  ROLE_ENTRY,     // a traced value in a wgc_table
} Role;

// A Role, or for an entry the address of its table.
typedef uintptr_t Tag;

typedef struct Record {
  char *owner;
  Tag tag;
  char *value;
  struct Record *chain;           // in its bucket
  struct Record *next, *previous; // of its owner
  struct Record *newer, *older;   // in its table
} Record;

struct wgc_table {
  wgc_heap *heap;
  Record *holder; // its ROLE_TABLE record, or null if it belongs to no object
  Record *oldest, *newest;
  size_t count;
  Vector waiting; // during a collection: values whose keys were reached before the holder
  wgc_table *next, **link;
};

typedef struct {
  // Orders the mutators. A collection does without, since no holder is ever at a safepoint.
  pthread_mutex_t lock;
  Record **buckets;
  size_t count, capacity;
  size_t watcher_count; // weak references and finalizers
  Vector recent;        // owners that were given a value since the last collection
  Vector due;           // the values of finalizers whose owners have died
  wgc_table *tables;
  wgc_table *pin_counts; // null, or one of the tables

  struct Parent *parents;
  wgc_native *native_roots;
  size_t parent_count, native_bytes; // of the parents
} Records;

static inline Role gc_role_of(const Record *record) {
  return record->tag < ROLE_ENTRY ? (Role)record->tag : ROLE_ENTRY;
}

void gc_records_create(Records *records);
void gc_records_destroy(Records *records);

// These return null if there is none.
Record *gc_records_first(const Records *records, const char *owner);
Record *gc_records_find(const Records *records, const char *owner, Tag tag);

// The new record's value is null.
Record *gc_records_add(Records *records, char *owner, Tag tag);

// Finds or adds a record whose value is about to be set. This is the barrier of the side tables.
Record *gc_records_open(Records *records, char *owner, Tag tag);

// Also frees what the record's value stands for, which may drop other records of any owner.
void gc_records_drop(Records *records, Record *record);

void gc_records_rekey(Records *records, const char *from, char *to);

// Appends every owner, once.
void gc_records_list_owners(const Records *records, Vector *owners);

// Gives back the buckets of a table that has emptied.
void gc_records_shrink(Records *records);

wgc_table *gc_records_add_table(Records *records, wgc_heap *heap);
void gc_records_drop_table(Records *records, wgc_table *table);

#endif
