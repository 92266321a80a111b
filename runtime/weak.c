// weak.c: what `Weak` and `WeakMap` ask of the collector.
// No fork branch can come here, so the running actor is alone in its heap.
#include "actors/actor.h"
#include "services.h"

void wy_weak_set(wy_ref weak, wy_ref target) { wgc_weak_set(wy_actor_heap(), weak, target); }

wy_ref wy_weak_get(wy_ref weak) { return wgc_weak_get(wy_actor_heap(), weak); }

int64_t wy_table_of(wy_ref holder) { return (intptr_t)wgc_table_of(wy_actor_heap(), holder); }

void wy_table_put(int64_t table, wy_ref key, wy_ref entry) {
  wgc_table_put((wgc_table *)table, key, entry);
}

wy_ref wy_table_get(int64_t table, wy_ref key) { return wgc_table_get((wgc_table *)table, key); }

void wy_table_remove(int64_t table, wy_ref key) { wgc_table_remove((wgc_table *)table, key); }

int64_t wy_table_count(int64_t table) { return (int64_t)wgc_table_count((wgc_table *)table); }
