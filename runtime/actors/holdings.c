#include "actors/holdings.h"
#include "actors/region.h"
#include "panic.h"
#include "process.h"
#include <string.h>

enum {
  SMALLEST_CAPACITY = 4,
  MAX_WEIGHT = 1 << 30,
  ACTOR_CHARGE = 1024, // a guess: memory that grows unseen is left to the housekeeping
  PROMISE_CHARGE = 512,
  RESOURCE_CHARGE = 64 << 10, // a file's buffer; it also keeps forgotten descriptors few
  YOUNG_ALLOWANCE = 4 << 20,
  SMALLEST_OLD_ALLOWANCE = 8 << 20,
};

// ---- One table, with linear probing ----

// By offset and not by address, so that a seeded run releases in the same order each time.
static uint32_t home_of(const wy_holding_table *table, const wy_node *node) {
  uint64_t offset = (uintptr_t)node - (uintptr_t)wy_process.map.base;
  return (uint32_t)(offset * 0x9e3779b97f4a7c15 >> 32) & (table->capacity - 1);
}

// The node's place, or the empty one where it would go.
static wy_holding *place_of(const wy_holding_table *table, const wy_node *node) {
  uint32_t place = home_of(table, node);
  while (table->places[place].node && table->places[place].node != node)
    place = (place + 1) & (table->capacity - 1);
  return &table->places[place];
}

static wy_holding *find(const wy_holding_table *table, const wy_node *node) {
  wy_holding *place = table->count ? place_of(table, node) : NULL;
  return place && place->node ? place : NULL;
}

static void free_places(const wy_holding_table *table) {
  if (table->places) wy_slab_give(table->places, table->capacity * sizeof(wy_holding));
}

static void resize(wy_holding_table *table, uint32_t count) {
  wy_holding_table old = *table;
  table->capacity = SMALLEST_CAPACITY;
  while (table->capacity / 4 * 3 < count) table->capacity *= 2;
  size_t bytes = table->capacity * sizeof(wy_holding);
  table->places = memset(wy_slab_take(bytes), 0, bytes);
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (old.places[i].node) *place_of(table, old.places[i].node) = old.places[i];
  }
  free_places(&old);
}

static wy_holding *add(wy_holding_table *table, wy_node *node, uint32_t weight) {
  if (table->count >= table->capacity / 4 * 3) resize(table, table->count + 1);
  wy_holding *place = place_of(table, node);
  table->count += !place->node;
  place->node = node;
  place->weight += weight;
  if (place->weight >= MAX_WEIGHT) {
    wy_node_release(node, place->weight - 1);
    place->weight = 1;
  }
  return place;
}

// Closes the gap by moving later holdings of the cluster back.
static void remove_at(wy_holding_table *table, uint32_t gap) {
  uint32_t mask = table->capacity - 1;
  for (uint32_t place = (gap + 1) & mask; table->places[place].node; place = (place + 1) & mask) {
    uint32_t displacement = (place - home_of(table, table->places[place].node)) & mask;
    if (displacement < ((place - gap) & mask)) continue;
    table->places[gap] = table->places[place];
    gap = place;
  }
  table->places[gap] = (wy_holding){0};
  table->count--;
}

// ---- Both generations ----

static size_t charge_for(const wy_node *node) {
  if (node->sort == WY_SORT_REGION) return ((const wy_region *)node)->fresh_bytes;
  if (node->sort == WY_SORT_RESOURCE) return RESOURCE_CHARGE;
  return node->sort == WY_SORT_ACTOR ? ACTOR_CHARGE : PROMISE_CHARGE;
}

wy_holding *wy_holdings_find(const wy_holdings *holdings, const wy_node *node) {
  wy_holding *young = find(&holdings->young, node);
  return young ? young : find(&holdings->old, node);
}

// Only for a region is it worth a look in the old table, which may be large.
void wy_holdings_add(wy_holdings *holdings, wy_node *node, bool is_old) {
  holdings->has_had_region |= node->sort == WY_SORT_REGION;
  is_old = is_old || (node->sort == WY_SORT_REGION && find(&holdings->old, node));
  wy_holding_table *table = is_old ? &holdings->old : &holdings->young;
  uint32_t before = table->count;
  add(table, node, 1);
  if (table->count > before)
    *(is_old ? &holdings->old_charge : &holdings->young_charge) += charge_for(node);
}

void wy_holdings_remove(wy_holdings *holdings, wy_node *node) {
  bool is_young = find(&holdings->young, node);
  wy_holding_table *table = is_young ? &holdings->young : &holdings->old;
  wy_holding *holding = find(table, node);
  if (!holding) wy_panic_at_once("internal error: an actor let go of what it does not hold");
  if (--holding->weight == 0) {
    remove_at(table, (uint32_t)(holding - table->places));
    size_t *charge = is_young ? &holdings->young_charge : &holdings->old_charge;
    if (*charge >= charge_for(node)) *charge -= charge_for(node);
  }
  wy_node_release(node, 1);
}

void wy_holdings_lend(wy_holdings *holdings, wy_node *node) {
  wy_holding *young = holdings ? find(&holdings->young, node) : NULL;
  if (young && young->weight > 1) {
    young->weight--;
  } else {
    wy_node_retain(node);
  }
}

// A reference that is not held was read out of a region, which is held until the sweep. If it is a
// stray address instead, it is held only until the next major collection.
void wy_holdings_reach(wy_holdings *holdings, wy_node *node, bool is_major, bool is_fixed) {
  wy_holding *holding = find(&holdings->young, node);
  if (!holding) {
    holding = find(&holdings->old, node);
    if (holding && !is_major) return;
  }
  if (!holding && holdings->has_had_region && wy_node_try_retain(node))
    holding = add(&holdings->young, node, 1);
  if (!holding) return;
  holding->is_reached = true;
  holding->is_fixed |= is_fixed;
}

// A removal may move another holding into the place, hence the inner loop.
static void sweep_old(wy_holding_table *table) {
  for (uint32_t i = 0; i < table->capacity; i++) {
    while (table->places[i].node && !table->places[i].is_reached) {
      wy_holding dropped = table->places[i];
      remove_at(table, i);
      wy_node_release(dropped.node, dropped.weight);
    }
  }
  for (uint32_t i = 0; i < table->capacity; i++)
    table->places[i].is_reached = table->places[i].is_fixed = false;
  if (table->capacity > 8 * (table->count + SMALLEST_CAPACITY)) resize(table, 2 * table->count);
}

// Growing the old table first keeps the young one's order from piling up in it.
static void sweep_young(wy_holdings *holdings) {
  wy_holding_table *young = &holdings->young;
  wy_holding_table *old = &holdings->old;
  uint32_t needed = old->count;
  for (uint32_t i = 0; i < young->capacity; i++) needed += young->places[i].is_reached;
  if (needed > old->capacity / 4 * 3) resize(old, needed);
  for (uint32_t i = 0; i < young->capacity; i++) {
    wy_holding holding = young->places[i];
    young->places[i] = (wy_holding){0};
    if (holding.is_reached) {
      uint32_t before = old->count;
      add(old, holding.node, holding.weight);
      if (old->count > before) holdings->old_charge += charge_for(holding.node);
    } else if (holding.node) {
      wy_node_release(holding.node, holding.weight);
    }
  }
  bool was_sparse = young->capacity > 8 * (young->count + SMALLEST_CAPACITY);
  young->count = 0;
  if (was_sparse) resize(young, 0);
}

void wy_holdings_sweep(wy_holdings *holdings, bool is_major) {
  if (is_major && holdings->old.count) sweep_old(&holdings->old);
  if (holdings->young.count) sweep_young(holdings);
  holdings->young_charge = 0;
  if (!is_major) return;
  holdings->old_charge = 0;
  holdings->old_allowance = SMALLEST_OLD_ALLOWANCE + (size_t)holdings->old.count * ACTOR_CHARGE;
}

// A major collection costs as much as the heap is large, so it waits for a charge to match.
bool wy_holdings_are_due(const wy_holdings *holdings, wgc_collection *collection) {
  *collection = WGC_MINOR;
  if (holdings->old_charge > holdings->old_allowance) {
    wgc_heap *heap = wgc_heap_of(&wy_self.mutator);
    if (!heap || holdings->old_charge > wgc_heap_stats(heap).live_bytes) *collection = WGC_MAJOR;
  }
  return *collection == WGC_MAJOR || holdings->young_charge > YOUNG_ALLOWANCE;
}

static void visit_table(const wy_holding_table *table, wy_edge_visitor *visit, void *context) {
  for (uint32_t i = 0; i < table->capacity; i++) {
    if (table->places[i].node) visit(table->places[i].node, table->places[i].weight, context);
  }
}

void wy_holdings_visit(const wy_holdings *holdings, wy_edge_visitor *visit, void *context) {
  visit_table(&holdings->young, visit, context);
  visit_table(&holdings->old, visit, context);
}

wy_holdings *wy_holdings_new(void) {
  wy_holdings *holdings = wy_slab_take(sizeof *holdings);
  *holdings = (wy_holdings){.old_allowance = SMALLEST_OLD_ALLOWANCE};
  return holdings;
}

void wy_holdings_free(wy_holdings *holdings) {
  wy_holdings_visit(holdings, wy_node_release_edge, NULL);
  free_places(&holdings->young);
  free_places(&holdings->old);
  wy_slab_give(holdings, sizeof *holdings);
}
