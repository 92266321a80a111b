#include "actors/actor.h"
#include "actors/finalizers.h"
#include "actors/home.h"
#include "actors/promise.h"
#include "actors/wakeup.h"
#include "pool.h"
#include "process.h"
#include "stats.h"
#include <string.h>

_Thread_local wy_context wy_now;

static size_t whole_size(const wy_actor_type *type) {
  return offsetof(wy_actor, header) + type->size;
}

wy_context wy_actor_switch(wy_context context) {
  wy_context left = wy_now;
  if (left.actor && left.actor->home) left.actor->home->seat = wgc_suspend(&wy_self.mutator);
  left.c_errno = wy_self.c_errno;
  wy_self.c_errno = context.c_errno;
  wy_now = context;
  if (context.actor && context.actor->home)
    wgc_resume(context.actor->home->seat, &wy_self.mutator, context.stack_top);
  return left;
}

// A free slot's mailbox is empty and claimed, and its atomic fields are null.
wy_actor *wy_actor_new(const wy_actor_type *type) {
  wy_actor *actor = wy_slab_take_node(WY_SORT_ACTOR, whole_size(type));
  actor->type = type;
  actor->allocated_before = 0;
  atomic_store_explicit(&actor->node.is_watched, false, memory_order_relaxed);
  memset(&actor->header, 0, type->size);
  wy_node_start(&actor->node, WY_SORT_ACTOR);
  return actor;
}

// Whoever takes the count to zero tries to claim the actor. So after parking, either this sees the
// zero or that claim succeeds. By then the slot may hold another actor, which is parked again.
void wy_actor_park(wy_actor *actor) {
  do {
    if (wy_node_count(&actor->node) == 0 && wy_mailbox_is_empty(&actor->mailbox)) {
      if (!wy_finalizers_need_last_turn(actor)) {
        wy_node_destroy(&actor->node);
        return;
      }
      wy_finalizers_post_last_turn(actor);
    }
    if (!wy_mailbox_park(&actor->mailbox)) {
      wy_pool_schedule(actor);
      return;
    }
  } while (wy_node_count(&actor->node) == 0 && wy_mailbox_claim(&actor->mailbox));
}

// `main` is always claimed, and reads its own mail.
void wy_actor_post(wy_actor *actor, wy_message *message, size_t bytes) {
  if (wy_mailbox_push(&actor->mailbox, message, bytes)) {
    wy_pool_schedule(actor);
  } else if (actor == wy_process.main) {
    wy_pool_wake_main();
  } else if (wy_process.is_library) {
    wy_pool_wake_guest(actor);
  }
}

static void visit_watches(const wy_extras *extras, wy_edge_visitor *visit, void *context) {
  WY_EACH (i, extras->watches) visit(&extras->watches.items[i]->node, 1, context);
}

void wy_actor_visit(const wy_actor *actor, wy_edge_visitor *visit, void *context) {
  if (actor->holdings) wy_holdings_visit(actor->holdings, visit, context);
  if (actor->extras) visit_watches(actor->extras, visit, context);
  if (actor->extras && actor->extras->start) wy_message_visit(actor->extras->start, visit, context);
  wy_parcel_visit(actor->sleeping, visit, context);
}

void wy_actor_forget(wy_actor *actor) {
  wy_home_leave(actor);
  if (actor->holdings) wy_holdings_free(actor->holdings);
  actor->holdings = NULL;
  memset(actor->fields, 0, actor->type->size - WY_HEADER_SIZE);
  wy_extras *extras = actor->extras;
  if (!extras) return;
  while (extras->possessions) wy_possession_release(extras->possessions);
  visit_watches(extras, wy_node_release_edge, NULL);
  if (extras->finalizers) wy_finalizers_free(extras->finalizers);
  extras->finalizers = NULL;
  extras->watches.count = extras->handles.count = extras->handle_count = 0;
  WY_EACH (i, extras->actions) {
    if (!wy_is_immediate(extras->actions.items[i])) extras->actions.items[i] = NULL;
  }
}

void wy_actor_empty(wy_actor *actor) {
  wy_actor_forget(actor);
  wy_extras *extras = actor->extras;
  if (!extras) return;
  if (extras->start) wy_message_discard(extras->start);
  free((void *)extras->watches.items);
  free((void *)extras->actions.items);
  free(extras->handles.items);
  *extras = (wy_extras){.cause = extras->cause};
}

void wy_actor_destroy(wy_actor *actor) {
  wy_actor_empty(actor);
  if (actor->extras) {
    free(actor->extras->cause);
    wy_slab_give(actor->extras, sizeof *actor->extras);
    actor->extras = NULL;
  }
  wy_stats_count_collected_actor();
  wy_slab_give_node(actor, WY_SORT_ACTOR, whole_size(actor->type));
}

wy_extras *wy_actor_extras(wy_actor *actor) {
  if (!actor->extras) actor->extras = memset(wy_slab_take(sizeof(wy_extras)), 0, sizeof(wy_extras));
  return actor->extras;
}

wy_holdings *wy_actor_holdings(void) {
  wy_actor *actor = wy_now.actor;
  if (actor->holdings) return actor->holdings;
  atomic_store_explicit(&actor->node.has_edges, true, memory_order_relaxed);
  return actor->holdings = wy_holdings_new();
}

// An actor needs no count to reach itself.
void wy_actor_hold(wy_node *node, bool is_old) {
  if (node == &wy_now.actor->node) {
    wy_node_release(node, 1);
  } else {
    wy_holdings_add(wy_actor_holdings(), node, is_old);
  }
}

// A free place holds the next one, as an immediate.
static void free_place(wy_extras *extras, uint32_t place) {
  extras->actions.items[place] = (wy_ref)(WY_PACKED_MARK | extras->first_free);
  extras->first_free = place + 1;
}

static void add_places(wy_extras *extras) {
  wgc_heap *heap = wy_actor_heap();
  size_t first = extras->actions.count;
  if (first) wgc_remove_roots(heap, (void *)extras->actions.items);
  do {
    WY_PUSH(&extras->actions, NULL);
  } while (extras->actions.count < extras->actions.capacity);
  for (size_t place = extras->actions.count; place-- > first;) free_place(extras, (uint32_t)place);
  wgc_add_roots(heap, (void *)extras->actions.items, extras->actions.count);
}

uint32_t wy_actor_add_action(wy_ref closure) {
  wy_extras *extras = wy_actor_extras(wy_now.actor);
  if (!extras->first_free) add_places(extras);
  uint32_t place = extras->first_free - 1;
  extras->first_free = (uint32_t)(uintptr_t)extras->actions.items[place];
  extras->actions.items[place] = closure;
  return place;
}

wy_ref wy_actor_take_action(wy_actor *actor, uint32_t place) {
  wy_extras *extras = actor->extras;
  wy_ref closure = extras->actions.items[place];
  free_place(extras, place);
  return closure;
}
