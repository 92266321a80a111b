// parcel.h: takes a graph out of one heap, and brings it into another.
//
// A small graph is copied into the parcel, and from there into the nursery. A large mutable one is
// copied once, into blocks that the receiver adopts. A large immutable one is sealed in a region,
// and the sender's own objects are pointed at that, so that sending it again costs nothing.
#ifndef WITHY_RUNTIME_PARCEL_H
#define WITHY_RUNTIME_PARCEL_H
#include "actors/copier.h"
#include "actors/region.h"

// After this come `held_count` nodes, `named_count` wy_named_objects, and `size` bytes of objects.
typedef struct wy_parcel {
  struct wy_parcel *next;
  wy_region *cargo;
  uint32_t size, held_count, named_count;
  uint32_t trace; // the WY_TRACE_ kind of the slots that point into it
} wy_parcel;

typedef struct {
  wy_parcel *parcel; // null if the slots need none
  size_t bytes;      // of memory that the message keeps alive and that was not shared before
} wy_packing;

// Points the slots at the copy. A node that a slot then points into is held by the running actor.
// If the parcel `is_kept`, no receiver may write to a large buffer in place.
wy_packing wy_parcel_pack(wy_ref *const *slots, size_t count, uint32_t trace, bool is_kept);
// The same for an actor's own roots. False, with nothing changed, if the graph is not small.
bool wy_parcel_pack_own(wy_ref *const *slots, size_t count, wy_parcel **parcel);
// Seals a graph that refers to no other sealed region, and gives the caller its count.
wy_region *wy_parcel_seal_apart(wy_ref *const *slots, size_t count, wy_region_use use);
// A parcel with one string, which is cut short if it is long.
wy_parcel *wy_parcel_of_text(const char *bytes, size_t *length, wy_ref *slot);

// A safepoint. Brings the listed parcels whose kind is among `traces` into the running actor's
// heap, and takes them off the list unless `keeps`. The slots must be read before the next
// safepoint.
void wy_parcel_unpack(wy_parcel **list, uint32_t traces, bool keeps, wy_ref *const *slots,
                      size_t count);

void wy_parcel_visit(const wy_parcel *list, wy_edge_visitor *visit, void *context);
// Releases what they hold.
void wy_parcel_discard(wy_parcel *list);

#endif
