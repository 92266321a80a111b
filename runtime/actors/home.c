#include "actors/home.h"
#include "actors/housekeeping.h"
#include "actors/spin_lock.h"
#include "pool.h"
#include "process.h"
#include "stats.h"

enum {
  MAX_NURSERIES = 1024,
  FEW_NURSERIES = 8,
  RESTS_PER_LOOK = 16,
  TINY_HEAP = 8 << 10,
  TINY_NURSERY = 24 << 10,
  TRIES_WHEN_CROWDED = 2,
  QUICKLY_TIDIED_BYTES = 4 << 20, // a larger heap is tidied in a turn of its own
};

typedef struct {
  wy_home ring; // the oldest comes next
  _Atomic size_t count;
} home_list;

static wy_spin_lock lists_lock;
static home_list lists[WY_LITTER_NONE] = {
    {.ring = {.previous = &lists[0].ring, .next = &lists[0].ring}},
    {.ring = {.previous = &lists[1].ring, .next = &lists[1].ring}},
};

static _Atomic size_t sleeping_bytes;

// ---- The lists ----

static size_t count_with(wy_litter litter) {
  return atomic_load_explicit(&lists[litter].count, memory_order_relaxed);
}

static void append(wy_home *home) {
  home_list *list = &lists[home->litter];
  home->previous = list->ring.previous;
  home->next = &list->ring;
  home->previous->next = list->ring.previous = home;
  atomic_store_explicit(&list->count, count_with(home->litter) + 1, memory_order_relaxed);
}

static void unlink_home(const wy_home *home) {
  home->previous->next = home->next;
  home->next->previous = home->previous;
  atomic_store_explicit(&lists[home->litter].count, count_with(home->litter) - 1,
                        memory_order_relaxed);
}

static void set_litter(wy_home *home, wy_litter litter) {
  if (home->litter == litter) return;
  wy_lock(&lists_lock);
  if (home->litter != WY_LITTER_NONE) unlink_home(home);
  home->litter = litter;
  if (litter != WY_LITTER_NONE) append(home);
  wy_unlock(&lists_lock);
}

// ---- Making and freeing ----

static void move_in(wy_actor *actor, wgc_heap *heap) {
  actor->home = wy_slab_take(sizeof(wy_home));
  *actor->home = (wy_home){
      .heap = heap, .actor = actor, .round = wy_housekeeping_round(), .litter = WY_LITTER_NONE};
  if (actor->type->references) wgc_add_roots(heap, (void *)actor->fields, actor->type->references);
  if (actor->extras && actor->extras->actions.count) {
    wgc_add_roots(heap, (void *)actor->extras->actions.items, actor->extras->actions.count);
  }
  wgc_attach(heap, &wy_self.mutator, wy_now.stack_top);
}

void wy_home_start_main(void *stack_top) {
  static const wy_actor_type main_type = {.size = WY_HEADER_SIZE};
  wy_process.main = wy_actor_new(&main_type);
  wy_now = (wy_context){.actor = wy_process.main, .stack_top = stack_top};
  move_in(wy_process.main, wy_process.heap);
}

wgc_heap *wy_actor_heap(void) {
  wy_actor *actor = wy_now.actor;
  if (!actor->home) move_in(actor, wgc_heap_create_beside(wy_process.heap, NULL));
  return actor->home->heap;
}

void wy_home_attach(wgc_mutator *mutator) {
  (void)mutator;
  wy_actor_heap();
}

// The first heap stands for all of them, and so is never destroyed.
static void destroy_heap(wy_actor *actor) {
  wy_home *home = actor->home;
  set_litter(home, WY_LITTER_NONE);
  wgc_mutator last = {0};
  wgc_resume(home->seat, &last, NULL);
  wgc_detach(&last);
  if (home->heap != wy_process.heap) {
    wgc_stats stats = wgc_heap_stats(home->heap);
    actor->allocated_before += stats.allocated_bytes;
    wy_stats_add_heap(&stats);
    wgc_heap_destroy(home->heap);
  }
  wy_slab_give(home, sizeof *home);
  actor->home = NULL;
}

static void count_sleeper(const wy_parcel *parcel, bool falls_asleep) {
  size_t bytes = parcel->size;
  atomic_fetch_add_explicit(&sleeping_bytes, falls_asleep ? bytes : -bytes, memory_order_relaxed);
}

void wy_home_leave(wy_actor *actor) {
  if (actor->home) destroy_heap(actor);
  if (!actor->sleeping) return;
  count_sleeper(actor->sleeping, false);
  wy_parcel_discard(actor->sleeping);
  actor->sleeping = NULL;
}

size_t wy_home_all_bytes(void) {
  return wgc_shared_bytes(wy_process.heap) +
         atomic_load_explicit(&sleeping_bytes, memory_order_relaxed);
}

// ---- Finding out what is still held ----

static void reach(const char *address, bool is_major, bool is_fixed) {
  wy_node *node = wy_node_at(address);
  if (node && node != &wy_now.actor->node)
    wy_holdings_reach(wy_now.actor->holdings, node, is_major, is_fixed);
}

void wy_home_report_foreign(void *context, const wgc_foreign *found) {
  (void)context;
  wy_actor *actor = wy_now.actor;
  if (found->is_major) actor->home->round = wy_housekeeping_round();
  if (!actor->holdings) return;
  for (size_t i = 0; i < found->slot_count; i++) reach(*found->slots[i], found->is_major, false);
  for (size_t i = 0; i < found->word_count && !actor->home->is_at_rest; i++)
    reach(found->words[i], found->is_major, true);
  if (found->is_major) wy_region_leave_sparse(actor->holdings, found);
  wy_holdings_sweep(actor->holdings, found->is_major);
}

// With no heap, the roots are all that there is. Actions come with a heap, or are asleep.
static void sweep_without_heap(wy_actor *actor) {
  if (!actor->holdings) return;
  for (uint32_t i = 0; i < actor->type->references; i++) reach(actor->fields[i], true, false);
  wy_holdings_sweep(actor->holdings, true);
}

void wy_actor_collect_if_due(void) {
  wy_actor *actor = wy_now.actor;
  wy_housekeeping_check();
  wgc_collection collection = WGC_MINOR;
  if (!actor->holdings) return;
  bool is_due = wy_holdings_are_due(actor->holdings, &collection);
  if (actor->home && actor->home->round != wy_housekeeping_round()) {
    is_due = true;
    collection = WGC_MAJOR;
  }
  if (!is_due) return;
  wy_actor_heap();
  wgc_collect(&wy_self.mutator, collection);
}

// ---- Sleeping and waking ----

static wy_slots list_roots(wy_actor *actor) {
  wy_slots roots = {0};
  for (uint32_t i = 0; i < actor->type->references; i++) WY_PUSH(&roots, &actor->fields[i]);
  if (!actor->extras) return roots;
  WY_EACH (i, actor->extras->actions) WY_PUSH(&roots, &actor->extras->actions.items[i]);
  return roots;
}

void wy_home_wake(void) {
  wy_actor *actor = wy_now.actor;
  if (!actor->sleeping) return;
  wy_slots roots = list_roots(actor);
  count_sleeper(actor->sleeping, false);
  wy_parcel_unpack(&actor->sleeping, WY_TRACE_MUTABLE, false, roots.items, roots.count);
  free((void *)roots.items);
}

// A parcel has no room for weak references, weak maps or finalizers.
static bool fall_asleep(wy_actor *actor) {
  if (wgc_has_weak_state(actor->home->heap)) return false;
  wy_slots roots = list_roots(actor);
  bool is_small = wy_parcel_pack_own(roots.items, roots.count, &actor->sleeping);
  free((void *)roots.items);
  if (!is_small) return false;
  if (actor->sleeping) count_sleeper(actor->sleeping, true);
  actor->home->seat = wgc_suspend(&wy_self.mutator);
  destroy_heap(actor);
  sweep_without_heap(actor);
  return true;
}

static bool has_missed_a_round(const wy_home *home) {
  return home->round != wy_housekeeping_round();
}

static void tidy(wy_actor *actor) {
  if (fall_asleep(actor)) return;
  wy_home *home = actor->home;
  bool compacts = has_missed_a_round(home);
  home->is_at_rest = true;
  wgc_collect(&wy_self.mutator, compacts ? WGC_COMPACT : WGC_MINOR);
  home->is_at_rest = false;
  set_litter(home, compacts ? WY_LITTER_NONE : WY_LITTER_OLD);
}

void wy_home_between_messages(void) {
  wy_actor *actor = wy_now.actor;
  wgc_collection collection = WGC_MINOR;
  if (!actor->home && actor->holdings && wy_holdings_are_due(actor->holdings, &collection))
    sweep_without_heap(actor);
}

// Many nurseries of the usual size would not fit in the cache. A tiny heap costs next to nothing to
// collect between turns, and so can keep using the same few blocks.
static void sweep_if_tiny(wy_home *home) {
  if (++home->rests % RESTS_PER_LOOK != 0 || count_with(WY_LITTER_ANY) <= FEW_NURSERIES) return;
  wgc_publish_allocation(&wy_self.mutator);
  wgc_stats stats = wgc_heap_stats(home->heap);
  uint64_t young_bytes = stats.allocated_bytes - home->allocated_when_swept;
  if (stats.live_bytes > TINY_HEAP || young_bytes < TINY_NURSERY) return;
  home->allocated_when_swept = stats.allocated_bytes;
  home->is_at_rest = true;
  wgc_collect(&wy_self.mutator, WGC_MAJOR);
  home->is_at_rest = false;
}

// Under stress every rest is a chance for the copier to go wrong. With twice too many nurseries,
// the older ones must all be busy.
void wy_home_rest(void) {
  wy_actor *actor = wy_now.actor;
  if (!actor->home) {
    sweep_without_heap(actor);
    return;
  }
  bool is_overcrowded =
      actor->home->litter != WY_LITTER_ANY && count_with(WY_LITTER_ANY) / 2 > MAX_NURSERIES;
  if (wy_process.settings.stress_bytes && fall_asleep(actor)) return;
  if (is_overcrowded || has_missed_a_round(actor->home)) {
    tidy(actor);
  } else {
    set_litter(actor->home, WY_LITTER_ANY);
    sweep_if_tiny(actor->home);
  }
}

// A heap leaves its list before its actor is freed, so the lock keeps the actor there to be
// claimed.
static wy_actor *claim_oldest(wy_litter litter) {
  wy_lock(&lists_lock);
  wy_home *oldest = lists[litter].ring.next;
  wy_actor *actor = oldest->actor;
  if (actor) {
    unlink_home(oldest);
    append(oldest);
    if (!wy_mailbox_claim(&actor->mailbox)) actor = NULL;
  }
  wy_unlock(&lists_lock);
  return actor;
}

static WY_NOINLINE void tidy_other(wy_actor *actor) {
  atomic_store_explicit(&actor->node.is_untouched, false, memory_order_relaxed);
  if (has_missed_a_round(actor->home) &&
      wgc_heap_stats(actor->home->heap).live_bytes > QUICKLY_TIDIED_BYTES) {
    wy_pool_schedule(actor);
    return;
  }
  wy_context outer =
      wy_actor_switch((wy_context){.actor = actor, .stack_top = __builtin_frame_address(0)});
  tidy(actor);
  wy_actor_switch(outer);
  wy_actor_park(actor);
}

static void tidy_oldest(wy_litter litter, size_t tries) {
  for (; tries > 0; tries--) {
    wy_actor *actor = claim_oldest(litter);
    if (actor) tidy_other(actor);
  }
}

void wy_home_ease_crowding(void) {
  if (count_with(WY_LITTER_ANY) > MAX_NURSERIES) tidy_oldest(WY_LITTER_ANY, TRIES_WHEN_CROWDED);
}

void wy_home_tidy_all(void) {
  tidy_oldest(WY_LITTER_OLD, count_with(WY_LITTER_OLD));
  tidy_oldest(WY_LITTER_ANY, count_with(WY_LITTER_ANY));
}
