// slab.h: small pieces of memory, from caches that each thread has.
//
// A piece is often freed on another thread than it came from, so full batches go back to a depot.
// A node's slot lies in the collector's address space, which lets the collector find references to
// it. It only ever holds nodes of one sort, so a stale address of it is always safe to look at.
#ifndef WITHY_RUNTIME_SLAB_H
#define WITHY_RUNTIME_SLAB_H
#include "withy_runtime.h"

typedef enum { WY_SORT_ACTOR, WY_SORT_PROMISE, WY_SORT_REGION, WY_SORT_RESOURCE } wy_sort;

// Every bale is the start of one of these.
typedef struct {
  wgc_bale bale;
  uint32_t slot_size; // zero in a region
} wy_area;

enum { WY_PROMISE_SLOT = 64, WY_REGION_SLOT = 128, WY_RESOURCE_SLOT = 64 };

void *wy_slab_take(size_t bytes);
void wy_slab_give(void *piece, size_t bytes);

// Only a slot's first word changes while it is free. A new one is all zero.
void *wy_slab_take_node(wy_sort sort, size_t bytes);
void wy_slab_give_node(void *node, wy_sort sort, size_t bytes);

// Calls `visit` on every slot that was ever made for a node.
void wy_slab_visit_nodes(void (*visit)(void *node, void *context), void *context);

// Roughly, since the threads' caches count as in use.
size_t wy_slab_actors_in_use(void);
size_t wy_slab_node_slots(void);

// Before a thread ends.
void wy_slab_leave_thread(void);

#endif
