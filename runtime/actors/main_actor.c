#include "actors/main_actor.h"
#include "actors/cycles.h"
#include "actors/finalizers.h"
#include "actors/promise.h"
#include "actors/turn.h"
#include "pool.h"
#include "process.h"
#include "services.h"
#include "stats.h"

enum { MESSAGES_PER_TURN = 64 };

static wy_message *next_message_for_guest(void) {
  wy_context own = wy_actor_switch((wy_context){0});
  wy_pool_wait_for_mail(wy_own_worker);
  wy_actor_switch(own);
  return wy_mailbox_pop(&own.actor->mailbox);
}

// Works for others meanwhile, and now and then even if there is mail. Null if the whole program has
// gone quiet.
static wy_message *next_message(void) {
  if (wy_process.is_library) return next_message_for_guest();
  static uint32_t received;
  wy_mailbox *mailbox = &wy_process.main->mailbox;
  wy_pool_glance_at_events(wy_own_worker);
  wy_actor *waiting =
      ++received % MESSAGES_PER_TURN ? NULL : wy_run_queue_take_oldest(&wy_own_worker->runnable, 0);
  if (waiting) wy_turn_run(waiting);
  if (wy_mailbox_is_empty(mailbox)) {
    wy_context own = wy_actor_switch((wy_context){0});
    while (wy_mailbox_is_empty(mailbox) && wy_pool_work_once(wy_own_worker)) continue;
    wy_actor_switch(own);
  }
  return wy_mailbox_pop(mailbox);
}

// True if the message was an action that the prelude is now to run.
static bool receive(wy_message *message) {
  if (wy_message_is_action(message)) return wy_turn_prepare_action(message);
  if (message->reply) message->reply->has_woken_main = true;
  wy_message_free(message);
  return false;
}

// The promise wakes `main` through its mailbox, so the actions that were due first run first.
bool wy_await(wy_ref reference) {
  wy_promise *promise = (wy_promise *)reference;
  if (wy_now.actor != wy_process.main && wy_now.actor != wy_own_worker->guest)
    wy_panic(0, "an actor cannot `await`; use `then`");
  if (!promise->is_awaited) {
    bool has_actions = wy_now.actor->extras;
    if (!has_actions && wy_promise_state(reference) != WY_PROMISE_PENDING) return false;
    promise->is_awaited = true;
    wy_promise_add_waiter(promise, WY_MESSAGE_AWAITED, 0);
  }
  while (!promise->has_woken_main) {
    wy_message *message = next_message();
    if (!message)
      wy_panic(0, "this `await` can never end: nothing is left that could keep its promise");
    if (receive(message)) return true;
  }
  return false;
}

static void run_until_quiet(void) {
  for (wy_message *message = next_message(); message; message = next_message()) {
    if (receive(message)) wy_process.program->run_action();
  }
}

static void (*_Atomic quiet_hook)(void);

void wy_main_actor_when_quiet(void (*hook)(void)) { atomic_store(&quiet_hook, hook); }

void wy_main_actor_finish(void) {
  wy_pool_ignore_signals();
  run_until_quiet();
  void (*hook)(void) = atomic_load(&quiet_hook);
  if (!hook) return;
  hook();
  run_until_quiet();
}

// What these actions bring about waits, or a fast timer would keep the call from ending.
void wy_main_actor_run_due(void) {
  wy_mailbox *mailbox = &wy_now.actor->mailbox;
  do {
    wy_message *message = wy_mailbox_pop(mailbox);
    if (message && receive(message)) wy_process.program->run_action();
  } while (mailbox->taken);
}

static void hold_for_good(wy_ref constant) {
  wy_node *node = wy_node_at(constant);
  if (node) wy_node_retain(node);
}

// No actor may read another's heap, and so the constants leave `main`'s.
void wy_share_constants(void) {
  const wy_program *program = wy_process.program;
  if (program->root_count == 0) return;
  wy_slots roots = {0};
  for (uint32_t i = 0; i < program->root_count; i++) WY_PUSH(&roots, &program->roots[i]);
  wy_region *region = wy_parcel_seal_apart(roots.items, roots.count, WY_REGION_CONSTANTS);
  free((void *)roots.items);
  wgc_remove_roots(wy_process.heap, (void *)program->roots);
  for (uint32_t i = 0; i < program->root_count; i++) hold_for_good(program->roots[i]);
  wy_actor_hold(&region->node, true);
}

static void add_count(void *slot, void *sum) {
  if (slot != wy_process.main) *(unsigned long *)sum += wy_node_count(slot);
}

static void discard_mail(void) {
  wy_mailbox *mailbox = &wy_process.main->mailbox;
  do {
    for (wy_message *message = wy_mailbox_pop(mailbox); message; message = wy_mailbox_pop(mailbox))
      wy_message_discard(message);
  } while (wy_pool_work_once(wy_own_worker) || !wy_mailbox_is_empty(mailbox));
}

unsigned long wy_main_actor_tear_down(void) {
  wy_finalizers_stop();
  wy_actor_switch((wy_context){0});
  wy_actor_empty(wy_process.main);
  for (uint32_t i = 0; i < wy_process.program->root_count; i++) {
    wy_node *node = wy_node_at(wy_process.program->roots[i]);
    if (node) wy_node_release(node, 1);
  }
  discard_mail();
  for (bool found = true; found; discard_mail()) found = wy_cycles_collect() > 0;
  unsigned long outstanding = wy_node_count(&wy_process.main->node) - 1 + wy_stats_parcels();
  wy_slab_visit_nodes(add_count, &outstanding);
  return outstanding;
}
