// Three passes: read each candidate's edges, then its count, and then see that neither has changed.
// Between the last two there was an instant at which all that was read held together. A set whose
// counts then came wholly from its own edges was unreachable, and so it stays.
#include "actors/cycles.h"
#include "actors/actor.h"
#include "actors/finalizers.h"
#include "actors/promise.h"
#include "landing.h"
#include <string.h>

typedef struct {
  wy_node *node;
  uint64_t weight;
} edge;

// The search has one of each candidate's count, so no slot changes hands meanwhile.
typedef struct {
  wy_node *node;
  size_t first_edge, end_edge;
  uint64_t count, explained;
  bool needs_last_turn, is_reachable;
} candidate;

typedef struct {
  WY_LIST(candidate) candidates;
  WY_LIST(edge) edges;
  WY_LIST(candidate *) pending;
} search;

static void add_edge(wy_node *node, uint64_t weight, void *context) {
  search *state = context;
  WY_PUSH(&state->edges, (edge){node, weight});
}

static bool read_actor(search *state, candidate *subject) {
  wy_actor *actor = (wy_actor *)subject->node;
  if (!wy_mailbox_claim(&actor->mailbox)) return false;
  subject->needs_last_turn = wy_finalizers_need_last_turn(actor);
  wy_actor_visit(actor, add_edge, state);
  atomic_store_explicit(&actor->node.is_untouched, true, memory_order_relaxed);
  wy_actor_park(actor);
  return true;
}

static bool read_edges(search *state, candidate *subject) {
  wy_node *node = subject->node;
  if (node->sort == WY_SORT_ACTOR) return read_actor(state, subject);
  if (node->sort == WY_SORT_PROMISE) {
    wy_promise_survey((wy_promise *)node, add_edge, state);
  } else {
    wy_region_visit((wy_region *)node, add_edge, state);
  }
  return true;
}

// A node with no edges is on no cycle, and goes when its count does.
static void consider(void *slot, void *context) {
  search *state = context;
  wy_node *node = slot;
  if (!atomic_load_explicit(&node->has_edges, memory_order_relaxed) || !wy_node_try_retain(node))
    return;
  candidate subject = {.node = node, .first_edge = state->edges.count, .explained = 1};
  if (!read_edges(state, &subject) || state->edges.count == subject.first_edge) {
    wy_node_release(node, 1);
    return;
  }
  subject.end_edge = state->edges.count;
  node->place = (uint32_t)state->candidates.count;
  WY_PUSH(&state->candidates, subject);
}

static candidate *candidate_for(const search *state, const wy_node *node) {
  if (node->place >= state->candidates.count) return NULL;
  candidate *found = &state->candidates.items[node->place];
  return found->node == node ? found : NULL;
}

static bool is_unchanged(const candidate *subject) {
  wy_node *node = subject->node;
  if (node->sort == WY_SORT_ACTOR && !wy_mailbox_is_idle(&((wy_actor *)node)->mailbox))
    return false;
  if (node->sort != WY_SORT_REGION && !atomic_load(&node->is_untouched)) return false;
  return atomic_load(&node->count) == subject->count;
}

static void mark_reachable(search *state, candidate *subject) {
  if (!subject || subject->is_reachable) return;
  subject->is_reachable = true;
  WY_PUSH(&state->pending, subject);
}

static void spread_reach(search *state) {
  while (state->pending.count) {
    const candidate *subject = state->pending.items[--state->pending.count];
    for (size_t i = subject->first_edge; i < subject->end_edge; i++)
      mark_reachable(state, candidate_for(state, state->edges.items[i].node));
  }
}

static void find_reachable(search *state) {
  WY_EACH (i, state->edges) {
    candidate *target = candidate_for(state, state->edges.items[i].node);
    if (target) target->explained += state->edges.items[i].weight;
  }
  WY_EACH (i, state->candidates)
    state->candidates.items[i].count = atomic_load(&state->candidates.items[i].node->count);
  WY_EACH (i, state->candidates) {
    candidate *subject = &state->candidates.items[i];
    if ((subject->count & WY_COUNT_MASK) != subject->explained || !is_unchanged(subject))
      mark_reachable(state, subject);
  }
  spread_reach(state);
}

// A collection can wake an actor with finalizers, and they may use whatever it can reach. So all
// that is left for a later search.
static void grant_last_turns(search *state) {
  WY_EACH (i, state->candidates) {
    candidate *subject = &state->candidates.items[i];
    if (subject->is_reachable || !subject->needs_last_turn) continue;
    mark_reachable(state, subject);
    wy_finalizers_post_last_turn((wy_actor *)subject->node);
  }
  spread_reach(state);
}

// Every cycle passes through an actor or a promise. An actor may be in the hands of the
// housekeeping or of a releaser just now, and then waits for the next search.
static bool break_edges(wy_node *node) {
  if (node->sort == WY_SORT_PROMISE) wy_promise_abandon((wy_promise *)node);
  if (node->sort != WY_SORT_ACTOR) return node->sort == WY_SORT_PROMISE;
  wy_actor *actor = (wy_actor *)node;
  if (!wy_mailbox_claim(&actor->mailbox)) return false;
  wy_extras *extras = wy_actor_extras(actor);
  if (!extras->cause) extras->cause = wy_copy_cause("unreachable", strlen("unreachable"));
  wy_actor_empty(actor);
  wy_actor_park(actor);
  return true;
}

size_t wy_cycles_collect(void) {
  search state = {0};
  wy_slab_visit_nodes(consider, &state);
  find_reachable(&state);
  grant_last_turns(&state);
  size_t found = 0;
  WY_EACH (i, state.candidates) {
    if (!state.candidates.items[i].is_reachable)
      found += break_edges(state.candidates.items[i].node);
  }
  WY_EACH (i, state.candidates) wy_node_release(state.candidates.items[i].node, 1);
  free(state.candidates.items);
  free(state.edges.items);
  free((void *)state.pending.items);
  return found;
}
