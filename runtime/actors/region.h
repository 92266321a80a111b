// region.h: objects that lie in no heap.
//
// A sealed region is a large immutable graph, which any number of actors read in place. A flat one
// is a single large buffer with no references, whose one owner may still write it until its count
// is saturated. Cargo is a large mutable graph on its way to be adopted, and has no count.
#ifndef WITHY_RUNTIME_REGION_H
#define WITHY_RUNTIME_REGION_H
#include "actors/holdings.h"

typedef enum {
  WY_REGION_SEALED,
  WY_REGION_FLAT,
  WY_REGION_CARGO,
  WY_REGION_CONSTANTS
} wy_region_use;

typedef struct {
  wy_node node;
  wy_area area;
  wy_region_use use;
  atomic_bool is_weighed; // of a flat one: it is part of some `chain_bytes`
  uint32_t held_count;
  wy_node **held;     // it has one of the count of each
  size_t fresh_bytes; // its own, and those of the flat regions that were made with it
  // Versions of one value make a chain of regions, which keeps every replaced part alive.
  size_t chain_bytes; // along the heaviest chain that starts here
  size_t base_bytes;  // at the far end of such a chain
} wy_region;

// Empty, and not yet started as a node.
wy_region *wy_region_new(wy_region_use use);
void wy_region_destroy(wy_region *region);
void wy_region_visit(const wy_region *region, wy_edge_visitor *visit, void *context);

// In a major collection, before the sweep: copies out what is used of the sealed regions of which
// little is, and leaves those unreached.
void wy_region_leave_sparse(wy_holdings *holdings, const wgc_foreign *found);

#endif
