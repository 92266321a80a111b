#include "actors/node.h"
#include "actors/actor.h"
#include "actors/promise.h"
#include "actors/region.h"
#include "actors/resource.h"
#include "process.h"

static _Thread_local struct {
  wy_node *first;
  bool is_at_work;
} dying;

wy_node *wy_node_at(const void *address) {
  uintptr_t owner = wgc_owner_of(&wy_process.map, address);
  if (!(owner & WGC_BALE_BIT)) return NULL;
  wy_area *area = (wy_area *)(owner - WGC_BALE_BIT);
  uint32_t size = area->slot_size;
  if (size == 0) return (wy_node *)((char *)area - offsetof(wy_region, area));
  uint32_t in_block = (uintptr_t)address % WGC_BLOCK_SIZE;
  uint32_t in_slot = in_block % size;
  return in_block - in_slot + size <= WGC_BLOCK_SIZE ? (wy_node *)((char *)address - in_slot)
                                                     : NULL;
}

void wy_node_start(wy_node *node, wy_sort sort) {
  node->sort = sort;
  atomic_store_explicit(&node->count, 1, memory_order_release);
}

bool wy_node_try_retain(wy_node *node) {
  uint64_t count = atomic_load_explicit(&node->count, memory_order_relaxed);
  while (count & WY_COUNT_MASK) {
    if (atomic_compare_exchange_weak(&node->count, &count, count + WY_COUNT_MASK + 2)) return true;
  }
  return false;
}

static void destroy_now(wy_node *node) {
  switch ((wy_sort)node->sort) {
  case WY_SORT_ACTOR: wy_actor_destroy((wy_actor *)node); return;
  case WY_SORT_PROMISE: wy_promise_destroy((wy_promise *)node); return;
  case WY_SORT_REGION: wy_region_destroy((wy_region *)node); return;
  case WY_SORT_RESOURCE: wy_resource_destroy((wy_resource *)node); return;
  }
}

// A chain of any length dies with no recursion.
void wy_node_destroy(wy_node *node) {
  node->link = dying.first;
  dying.first = node;
  if (dying.is_at_work) return;
  dying.is_at_work = true;
  while (dying.first) {
    wy_node *next = dying.first;
    dying.first = next->link;
    atomic_store_explicit(&next->has_edges, false, memory_order_relaxed);
    destroy_now(next);
  }
  dying.is_at_work = false;
}

void wy_node_release(wy_node *node, uint64_t weight) {
  bool is_actor = node->sort == WY_SORT_ACTOR;
  uint64_t before = atomic_fetch_sub(&node->count, weight) & WY_COUNT_MASK;
  if (before < weight) wy_panic_at_once("internal error: a count across actors fell below zero");
  if (before > weight) return;
  if (!is_actor) {
    wy_node_destroy(node);
  } else if (wy_mailbox_claim(&((wy_actor *)node)->mailbox)) {
    wy_actor_park((wy_actor *)node);
  }
}

void wy_node_release_edge(wy_node *node, uint64_t weight, void *unused) {
  (void)unused;
  wy_node_release(node, weight);
}
