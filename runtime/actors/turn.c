#include "actors/turn.h"
#include "actors/finalizers.h"
#include "actors/home.h"
#include "actors/housekeeping.h"
#include "actors/promise.h"
#include "landing.h"
#include "pool.h"
#include "process.h"
#include "services.h"
#include <string.h>

enum { SEEDED_MESSAGES_PER_TURN = 3 };

typedef struct {
  uint32_t budget;
  wy_message *at_hand;
} turn;

// Read by the prelude before any safepoint.
static _Thread_local wy_ref due_action, due_promise;

wy_ref wy_due_action(void) { return due_action; }

wy_ref wy_due_promise(void) { return due_promise; }

void wy_set_invariants(uint32_t number) { wy_actor_extras(wy_now.actor)->invariants = number + 1; }

void wy_check_invariants(void) {
  wy_actor *actor = wy_now.actor;
  uint32_t invariants = actor->extras->invariants;
  if (invariants) actor->type->entries[invariants - 1].run(wy_actor_reference(actor), NULL);
}

// An action does not keep the promise that it is given, so the message's count is enough.
static bool make_action_due(wy_message *message) {
  if (message->number >= WY_MESSAGE_FINALIZE) {
    due_action = wy_finalizers_receive(message);
    due_promise = NULL;
    return due_action;
  }
  if (message->reply) wy_actor_collect_if_due();
  due_action = wy_actor_take_action(wy_now.actor, message->action);
  due_promise = (wy_ref)message->reply;
  return due_action && (due_promise || message->number == WY_MESSAGE_EVENT);
}

bool wy_turn_prepare_action(wy_message *message) {
  bool is_due = make_action_due(message);
  if (message->reply) wy_actor_hold(&message->reply->node, false);
  message->reply = NULL;
  wy_message_free(message);
  return is_due;
}

static void settle_with_cause(wy_promise *promise, wy_promise_outcome outcome,
                              const wy_actor *actor) {
  const char *cause = wy_actor_cause(actor);
  wy_promise_settle_with_text(promise, outcome, cause, strlen(cause));
}

static void turn_away(const wy_actor *actor, wy_message *message) {
  if (message->reply && message->number != WY_MESSAGE_ACTION) {
    settle_with_cause(message->reply,
                      message->number == WY_MESSAGE_WATCH ? WY_PROMISE_KEPT_WITH_CAUSE
                                                          : WY_PROMISE_BROKEN,
                      actor);
  }
  wy_message_discard(message);
}

static void break_if_owed(wy_node *node, uint64_t weight, void *actor) {
  (void)weight;
  wy_promise *promise = (wy_promise *)node;
  if (node->sort != WY_SORT_PROMISE ||
      atomic_load_explicit(&promise->debtor, memory_order_relaxed) != actor)
    return;
  settle_with_cause(promise, WY_PROMISE_BROKEN, actor);
}

// Its next message is then the `spawn` again. An actor that fails in that stays failed.
static void prepare_restart(wy_actor *actor) {
  wy_actor_forget(actor);
  free(actor->extras->cause);
  actor->extras->cause = NULL;
  wy_message *restart = wy_message_of(wy_message_new(WY_HEADER_SIZE, 0));
  restart->number = WY_MESSAGE_RESTART;
  wy_mailbox_put_first(&actor->mailbox, restart);
}

// The panic may have left any of the actor's objects half made, so its heap is not looked at again.
static void fail(wy_actor *actor, wy_message *message, char *cause) {
  wy_actor_extras(actor)->cause = cause;
  if (message->reply) settle_with_cause(message->reply, WY_PROMISE_BROKEN, actor);
  if (actor->holdings) wy_holdings_visit(actor->holdings, break_if_owed, actor);
  WY_EACH (i, actor->extras->watches)
    settle_with_cause(actor->extras->watches.items[i], WY_PROMISE_KEPT_WITH_CAUSE, actor);
  wy_context own = wy_actor_switch((wy_context){0});
  if (actor->extras->is_supervised && actor->extras->start &&
      message->number != WY_MESSAGE_RESTART) {
    prepare_restart(actor);
  } else {
    wy_actor_empty(actor);
  }
  wy_actor_switch(own);
  wy_message_free(message);
}

static void start_from_copy(wy_actor *actor) {
  const wy_message *start = actor->extras->start;
  const wy_entry *entry = &actor->type->entries[start->number];
  wy_ref payload = wy_message_payload(wy_message_open_copy(start, entry->traces));
  entry->run(wy_actor_reference(actor), payload);
}

// The message's references go to the copy that is kept.
static void keep_start(wy_actor *actor, wy_message *message) {
  wy_message *start = wy_message_of(wy_message_new(message->size, message->reference_count));
  wy_actor_extras(actor)->start =
      memcpy(start, message, offsetof(wy_message, size) + message->size);
  atomic_store_explicit(&actor->node.has_edges, true, memory_order_relaxed);
}

static WY_NOINLINE void run_message(wy_message *message) {
  if (wy_message_is_action(message)) {
    if (make_action_due(message)) wy_process.program->run_action();
    return;
  }
  if (WY_UNLIKELY(message->is_kept) && wy_message_can_be_copied(message)) {
    keep_start(wy_now.actor, message);
    start_from_copy(wy_now.actor);
    return;
  }
  const wy_entry *entry = &wy_now.actor->type->entries[message->number];
  wy_message_open(message, entry->traces);
  wy_now.reply = message->reply;
  entry->run(wy_actor_reference(wy_now.actor), wy_message_payload(message));
}

static void deliver(wy_actor *actor, wy_message *message) {
  if (wy_actor_cause(actor)) {
    turn_away(actor, message);
    return;
  }
  if (message->number == WY_MESSAGE_WATCH) {
    wy_extras *extras = wy_actor_extras(actor);
    WY_PUSH(&extras->watches, message->reply);
    atomic_store_explicit(&actor->node.has_edges, true, memory_order_relaxed);
    message->reply = NULL;
  } else if (message->number == WY_MESSAGE_SUPERVISE) {
    wy_actor_extras(actor)->is_supervised = true;
    atomic_store(&actor->node.is_watched, true);
  } else if (message->number == WY_MESSAGE_RESTART) {
    start_from_copy(actor);
  } else {
    run_message(message);
  }
  wy_message_free(message);
}

static void deliver_some(void *argument) {
  turn *own = argument;
  wy_actor *actor = wy_now.actor;
  for (; own->budget > 0; own->budget--) {
    own->at_hand = wy_mailbox_pop(&actor->mailbox);
    if (!own->at_hand) return;
    wy_home_between_messages();
    deliver(actor, own->at_hand);
  }
}

// Every turn is guarded, since the actor may come to be watched in the middle of one.
static WY_NOINLINE void take_turn(wy_actor *actor, wy_worker *worker) {
  turn own = {.budget = WY_MESSAGES_PER_TURN};
  if (wy_process.settings.seed) own.budget = 1 + wy_pool_random(worker, SEEDED_MESSAGES_PER_TURN);
  wy_home_wake();
  char *cause = wy_landing_guard(deliver_some, &own);
  if (cause) fail(actor, own.at_hand, cause);
}

void wy_turn_run(wy_actor *actor) {
  wy_worker *worker = wy_own_worker;
  atomic_store_explicit(&actor->node.is_untouched, false, memory_order_relaxed);
  atomic_store_explicit(&actor->runner, worker, memory_order_relaxed);
  wy_context outer = wy_actor_switch((wy_context){
      .actor = actor, .stack_top = __builtin_frame_address(0), .depth = wy_now.depth + 1});
  take_turn(actor, worker);
  wy_home_rest();
  bool has_heap = actor->home;
  wy_actor_switch(outer);
  atomic_store_explicit(&actor->runner, NULL, memory_order_relaxed);
  wy_actor_park(actor);
  if (has_heap) wy_housekeeping_check();
}
