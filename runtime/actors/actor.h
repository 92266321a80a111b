// actor.h: an actor's record, and its life from `spawn` until its count is zero and its mail is
// read. Only whoever has claimed its mailbox touches the fields that are not atomic.
#ifndef WITHY_RUNTIME_ACTOR_H
#define WITHY_RUNTIME_ACTOR_H
#include "actors/mailbox.h"

typedef struct wy_actor wy_actor;
typedef struct wy_home wy_home;
typedef struct wy_worker wy_worker;
typedef struct wy_landing wy_landing;
typedef struct wy_possession wy_possession;
typedef struct wy_finalizers wy_finalizers;

typedef struct {
  uint64_t raw; // zero if the place holds no handle
  int64_t type;
} wy_handle;

// What few actors need.
typedef struct {
  WY_LIST(wy_ref) actions; // roots: closures that wait for promises, and a list of the free places
  uint32_t first_free;     // one more than its place, or zero
  uint32_t invariants;     // one more than the number of the entry that checks them, or zero
  WY_LIST(wy_promise *) watches;
  WY_LIST(wy_handle) handles; // by the place of their values among the actions
  uint32_t handle_count;
  wy_possession *possessions;
  wy_message *start;         // its `spawn`, if it can be started again
  wy_finalizers *finalizers; // once it has called `on_collect`
  bool is_supervised;
  char *cause; // of its end, if it has failed or was found to be unreachable
} wy_extras;

struct wy_actor {
  wy_node node;
  wy_mailbox mailbox;
  wy_actor *previous, *next;          // under the lock of
  struct wy_run_queue *_Atomic queue; // the queue that it waits in
  wy_worker *_Atomic runner;          // while it is in a turn
  const wy_actor_type *type;
  wy_home *home;       // its heap, once it has allocated
  wy_parcel *sleeping; // or its objects, while it has no heap
  wy_holdings *holdings;
  wy_extras *extras;
  uint64_t allocated_before; // in the heaps that it had earlier
  // To emitted code the actor is a class object that starts here, and never moves.
  uint64_t header;
  wy_ref fields[];
};

_Static_assert(offsetof(wy_actor, header) + WY_MAX_ACTOR_SIZE == WGC_BLOCK_SIZE,
               "any actor fits in a block");

static inline wy_actor *wy_actor_of(wy_ref reference) {
  return (wy_actor *)(reference - offsetof(wy_actor, header));
}

static inline wy_ref wy_actor_reference(wy_actor *actor) { return (wy_ref)&actor->header; }

// Whose code a thread is running. Turns nest when a sender runs its receiver, or `main` awaits.
typedef struct {
  wy_actor *actor;
  void *stack_top;     // of the part of the stack that may point into its heap
  wy_landing *landing; // where a panic goes, if the actor is watched
  wy_promise *reply;   // of the message at hand
  uint32_t depth;
  int c_errno;      // while another actor has the thread
  size_t sent_load; // since it last gave way to the actors that wait on its thread
} wy_context;

extern _Thread_local wy_context wy_now;

// Takes the thread out of one heap and into another. Returns the context that it has left.
wy_context wy_actor_switch(wy_context context);

// Claimed, and with a count of one.
wy_actor *wy_actor_new(const wy_actor_type *type);
// Gives up the claim: the actor waits for a turn, goes idle, or is destroyed.
void wy_actor_park(wy_actor *actor);
// Puts a message in the mailbox, and gives the actor a turn if it was idle.
void wy_actor_post(wy_actor *actor, wy_message *message, size_t bytes);

// Lets go of a claimed actor's state, between its turns. The actions that it is waiting to run
// become null, and keep their places.
void wy_actor_forget(wy_actor *actor);
// Lets go of all that it has.
void wy_actor_empty(wy_actor *actor);
void wy_actor_destroy(wy_actor *actor);
void wy_actor_visit(const wy_actor *actor, wy_edge_visitor *visit, void *context);

wy_extras *wy_actor_extras(wy_actor *actor);

static inline const char *wy_actor_cause(const wy_actor *actor) {
  return actor->extras ? actor->extras->cause : NULL;
}

// ---- For the running actor ----

wy_holdings *wy_actor_holdings(void);
// Takes over one of the node's count.
void wy_actor_hold(wy_node *node, bool is_old);
// Gives the caller one of the count of a node that the actor can reach.
static inline void wy_actor_lend(wy_node *node) { wy_holdings_lend(wy_now.actor->holdings, node); }

// Makes it a heap if it has none.
wgc_heap *wy_actor_heap(void);
// A safepoint. Collects if what the actor holds, or the whole program's growth, calls for it.
void wy_actor_collect_if_due(void);

uint32_t wy_actor_add_action(wy_ref closure);
// Also for any claimant.
wy_ref wy_actor_take_action(wy_actor *actor, uint32_t place);

#endif
