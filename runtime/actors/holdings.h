// holdings.h: the nodes that one actor's heap and fields may refer to, with its part of each count.
//
// A reference that arrives adds to the weight, and one that is sent takes from it where it can, so
// neither touches the node. Holdings are young until they have survived a collection.
#ifndef WITHY_RUNTIME_HOLDINGS_H
#define WITHY_RUNTIME_HOLDINGS_H
#include "actors/node.h"

typedef struct {
  wy_node *node; // null in an empty place
  uint32_t weight;
  uint16_t age;    // in major collections
  bool is_reached; // in the collection at hand
  bool is_fixed;   // by a reference that cannot be redirected
} wy_holding;

typedef struct {
  wy_holding *places;
  uint32_t count, capacity;
} wy_holding_table;

// What a heap holds keeps memory alive elsewhere, and is charged to it so that it collects in time.
typedef struct {
  wy_holding_table young, old;
  size_t young_charge, old_charge; // since the last collection, and the last major one
  size_t old_allowance;
  bool has_had_region; // and so may have read references out of one
} wy_holdings;

// Takes over one of the node's count. It may be old only if a minor collection could miss it.
void wy_holdings_add(wy_holdings *holdings, wy_node *node, bool is_old);
// Undoes one wy_holdings_add, of a reference that has not been sent since.
void wy_holdings_remove(wy_holdings *holdings, wy_node *node);
// Gives the caller one of the count of a node that the holder can reach. `holdings` may be null.
void wy_holdings_lend(wy_holdings *holdings, wy_node *node);
wy_holding *wy_holdings_find(const wy_holdings *holdings, const wy_node *node);

// Notes that a collection has come across a reference to `node`, which may be a stray address.
void wy_holdings_reach(wy_holdings *holdings, wy_node *node, bool is_major, bool is_fixed);
// Releases what the collection has not reached.
void wy_holdings_sweep(wy_holdings *holdings, bool is_major);

// Whether the charges call for a collection, and if so which.
bool wy_holdings_are_due(const wy_holdings *holdings, wgc_collection *collection);

void wy_holdings_visit(const wy_holdings *holdings, wy_edge_visitor *visit, void *context);
wy_holdings *wy_holdings_new(void);
// Releases them all.
void wy_holdings_free(wy_holdings *holdings);

#endif
