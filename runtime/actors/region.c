#include "actors/region.h"
#include "actors/copier.h"
#include "actors/parcel.h"
#include "process.h"

enum { SPARSE_BELOW_ONE_IN = 4, FIRST_SUSPECT_AGE = 2 };

_Static_assert(sizeof(wy_region) <= WY_REGION_SLOT, "a region fits its slot");

// The area's `slot_size` stays zero, since a stray address may lead any thread to read it.
wy_region *wy_region_new(wy_region_use use) {
  wy_region *region = wy_slab_take_node(WY_SORT_REGION, sizeof *region);
  region->use = use;
  atomic_store_explicit(&region->is_weighed, false, memory_order_relaxed);
  region->held = NULL;
  region->held_count = 0;
  region->fresh_bytes = region->chain_bytes = region->base_bytes = 0;
  return region;
}

void wy_region_visit(const wy_region *region, wy_edge_visitor *visit, void *context) {
  for (uint32_t i = 0; i < region->held_count; i++) visit(region->held[i], 1, context);
}

void wy_region_destroy(wy_region *region) {
  wy_region_visit(region, wy_node_release_edge, NULL);
  free((void *)region->held);
  wgc_bale_free(wy_process.heap, &region->area.bale);
  wy_slab_give_node(region, WY_SORT_REGION, sizeof *region);
}

// A region that is much used is measured ever more rarely.
static bool is_suspect(const wy_holding *holding) {
  if (!holding || holding->is_fixed || holding->node->sort != WY_SORT_REGION) return false;
  bool is_due = holding->age >= FIRST_SUSPECT_AGE && (holding->age & (holding->age - 1)) == 0;
  return is_due && ((const wy_region *)holding->node)->use == WY_REGION_SEALED;
}

static int compare_regions(const void *left, const void *right) {
  const wy_node *a = wy_node_at(**(wy_ref *const *)left);
  const wy_node *b = wy_node_at(**(wy_ref *const *)right);
  return (a > b) - (a < b);
}

static bool grow_older(wy_holding_table *table) {
  bool has_suspect = false;
  for (uint32_t i = 0; i < table->capacity; i++) {
    wy_holding *holding = &table->places[i];
    if (!holding->is_reached) continue;
    holding->age++;
    has_suspect |= is_suspect(holding);
  }
  return has_suspect;
}

// Keeps only the slots of the regions that are sparse.
static void choose_sparse(wy_holdings *holdings, wy_slots *slots) {
  size_t kept = 0;
  for (size_t start = 0, end = 0; start < slots->count; start = end) {
    wy_region *region = (wy_region *)wy_node_at(*slots->items[start]);
    while (end < slots->count && wy_node_at(*slots->items[end]) == &region->node) end++;
    if (!wy_copier_fits(&slots->items[start], end - start,
                        region->area.bale.bytes / SPARSE_BELOW_ONE_IN))
      continue;
    wy_holdings_find(holdings, &region->node)->is_reached = false;
    for (size_t i = start; i < end; i++) slots->items[kept++] = slots->items[i];
  }
  slots->count = kept;
}

void wy_region_leave_sparse(wy_holdings *holdings, const wgc_foreign *found) {
  if (!grow_older(&holdings->old)) return;
  wy_slots slots = {0};
  for (size_t i = 0; i < found->slot_count; i++) {
    if (is_suspect(wy_holdings_find(holdings, wy_node_at(*found->slots[i]))))
      WY_PUSH(&slots, found->slots[i]);
  }
  if (slots.count) qsort((void *)slots.items, slots.count, sizeof *slots.items, compare_regions);
  choose_sparse(holdings, &slots);
  if (slots.count) {
    wy_node *dense = &wy_parcel_seal_apart(slots.items, slots.count, WY_REGION_SEALED)->node;
    wy_holdings_add(holdings, dense, false);
    wy_holdings_reach(holdings, dense, true, false);
  }
  free((void *)slots.items);
}
