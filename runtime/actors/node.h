// node.h: what lies outside every heap and is counted: actors, promises, regions, resources.
//
// Whoever may follow a reference to a node has part of its count: a heap, a message, a promise's
// value or a region. A part is taken before the reference is published. A heap finds out which of
// its references are left only when it is collected, so copying one inside a heap costs nothing.
#ifndef WITHY_RUNTIME_NODE_H
#define WITHY_RUNTIME_NODE_H
#include "actors/slab.h"
#include <stdatomic.h>

typedef struct wy_node {
  struct wy_node *link; // while it is dying or free
  // The bits above WY_COUNT_MASK change at every increase, for the cycle detector.
  _Atomic uint64_t count;
  uint8_t sort;             // a wy_sort
  atomic_bool has_edges;    // it may have counts on other nodes
  atomic_bool is_untouched; // the cycle detector has read those, and they have not changed since
  atomic_bool is_watched;   // of an actor; it is here because there is room
  uint32_t place;           // the cycle detector's
} wy_node;

#define WY_COUNT_MASK ((UINT64_C(1) << 40) - 1)

// Receives a node, and the part of its count that the visited thing has.
typedef void wy_edge_visitor(wy_node *node, uint64_t weight, void *context);

// The node that `address` points into, or null. Any address is safe to ask about.
wy_node *wy_node_at(const void *address);

// Publishes a node that is complete, with a count of one.
void wy_node_start(wy_node *node, wy_sort sort);

// For a node that is known to be alive.
static inline void wy_node_retain(wy_node *node) {
  atomic_fetch_add_explicit(&node->count, WY_COUNT_MASK + 2, memory_order_relaxed);
}

// For a slot that may be free. False if its count is zero.
bool wy_node_try_retain(wy_node *node);

// Destroys the node, and whatever only that kept, if nothing is left of its count.
void wy_node_release(wy_node *node, uint64_t weight);
void wy_node_release_edge(wy_node *node, uint64_t weight, void *unused);

// Sequentially consistent: an actor that parks either sees this, or is seen to have parked.
static inline uint64_t wy_node_count(const wy_node *node) {
  return atomic_load(&node->count) & WY_COUNT_MASK;
}

// For a node whose count is zero, and that nobody else can be using.
void wy_node_destroy(wy_node *node);

#endif
