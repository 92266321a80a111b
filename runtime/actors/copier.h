// copier.h: copies a graph of objects out of the running actor's heap, with no recursion.
// It changes nothing that it reads, so an attempt can be thrown away. What is shared stays shared.
#ifndef WITHY_RUNTIME_COPIER_H
#define WITHY_RUNTIME_COPIER_H
#include "actors/list.h"
#include "actors/node.h"

typedef WY_LIST(wy_ref *) wy_slots;

typedef enum {
  WY_COPY_GIVEN,  // the sender has given it up, or its receiver may only read it
  WY_COPY_SEALED, // into a region
  WY_COPY_OWN,    // for the same actor, later
} wy_copy_purpose;

typedef struct {
  wy_copy_purpose purpose;
  bool is_mutable; // a flat buffer with no other owner changes hands as it is
  bool flattens;   // copies out of sealed regions too
  wgc_bale *bale;  // where the copies go; or else
  size_t budget;   // at most WGC_MAX_SMALL_SIZE: they go to the thread's own buffer
} wy_copy_plan;

typedef struct {
  wy_ref *slot, value;
} wy_patch;

typedef struct {
  wy_ref object;
  uint64_t identity;
} wy_named_object;

// A large buffer is not copied. It leaves its heap, and the copies point to where it is.
typedef struct {
  wy_ref buffer;
  bool is_root, stays_mutable;
} wy_large_buffer;

// The thread's own, and good until its next copy.
typedef struct {
  WY_LIST(wy_ref) roots;           // what stands for each slot's value
  WY_LIST(wy_node *) held;         // those that the copies refer to, once each
  WY_LIST(wy_large_buffer) flat;   // with no references, in the heap or in a flat region
  WY_LIST(wy_ref) sealed_in_place; // with references
  WY_LIST(wy_patch) patches;       // in originals that live on, so that they share the region
  WY_LIST(wy_named_object) named;  // the copies of objects that have an identity
  char *bytes;
  size_t size;
} wy_copy;

// Null if the graph is over the budget.
const wy_copy *wy_copier_copy(wy_copy_plan plan, wy_ref *const *slots, size_t count);

// Whether a flattening copy would take no more than `budget` bytes.
bool wy_copier_fits(wy_ref *const *slots, size_t count, size_t budget);

static inline uint32_t wy_reference_count(const wy_kind *kind) {
  return kind->cells + kind->buffers + kind->objects;
}

// The slots of an object lie in runs of `count`, each `stride` bytes after the one before.
typedef struct {
  size_t size; // of the whole object
  size_t first, end, stride;
  uint32_t count;
} wy_shape;

static inline wy_shape wy_shape_of(const wy_kind *kind, wy_ref object) {
  uint32_t count = wy_reference_count(kind);
  if (!kind->is_buffer)
    return (wy_shape){kind->size, WY_HEADER_SIZE, count ? WY_HEADER_SIZE + 1 : 0, kind->size,
                      count};
  size_t size = wgc_buffer_size(object);
  size_t end = count && size >= WY_BUFFER_DATA + kind->size ? size - kind->size + 1 : 0;
  return (wy_shape){size, WY_BUFFER_DATA, end, kind->size, count};
}

// Runs the body with the byte `offset` of each slot.
#define WY_EACH_SLOT(offset, shape)                                                                \
  for (size_t offset##_run = (shape).first; offset##_run < (shape).end;                            \
       offset##_run += (shape).stride)                                                             \
    for (size_t offset = offset##_run; (offset) < offset##_run + (shape).count * sizeof(wy_ref);   \
         (offset) += sizeof(wy_ref))

// Before a thread ends.
void wy_copier_leave_thread(void);

#endif
