// send.c: spawning and sending, and the backpressure on both.
//
// A sender to an overloaded mailbox runs the receiver itself. If another thread is doing that, it
// waits for a bounded time, unless that thread is in turn waiting for this one. A flood may
// also be spread over many mailboxes, so a sender that has sent much gives way to all that wait.
#include "actors/promise.h"
#include "actors/turn.h"
#include "pool.h"
#include "process.h"
#include "services.h"
#include "stats.h"
#include <time.h>

enum {
  LOAD_LIMIT = 2048,
  LONG_QUEUE = 256, // of actors that wait for a turn on this thread
  TURNS_PER_SPAWN = 2,
  MAX_TURNS_PER_SEND = 64,
  FLOOD_LOAD = 8 * LOAD_LIMIT,
  // How deep turns may nest. The most is kept for relief, without which a mailbox has no bound.
  MAX_FLOOD_DEPTH = 8,
  MAX_SPAWN_DEPTH = 32,
  MAX_RELIEF_DEPTH = 1024,
  SPINS_PER_WAIT = 400,
  NAP_NS = 50 * 1000,
  NAPS_AT_LIMIT = 20, // more, by the square of how far past the limit the mailbox is
  SEEDED_ONE_SEND_IN = 8,
};

static bool is_overloaded(const wy_actor *actor) {
  return wy_mailbox_load(&actor->mailbox) > LOAD_LIMIT;
}

static bool try_to_run(wy_actor *actor) {
  if (wy_now.depth >= MAX_RELIEF_DEPTH || wy_pool_keeps_apart(actor)) return false;
  if (!wy_run_queue_take(actor)) return false;
  wy_turn_run(actor);
  return true;
}

// An actor's slot stays an actor's, so the chain is safe to follow though it may be changing.
static bool waits_for_caller(const wy_actor *actor) {
  for (uint32_t hops = 0; actor && hops < wy_process.settings.thread_count; hops++) {
    const wy_worker *runner = atomic_load_explicit(&actor->runner, memory_order_relaxed);
    if (!runner) return wy_process.settings.thread_count == 1 && !wy_pool_keeps_apart(actor);
    if (runner == wy_own_worker) return true;
    actor = atomic_load_explicit(&runner->awaited_receiver, memory_order_relaxed);
  }
  return false;
}

static void wait_a_little(uint32_t waits) {
  if (waits < SPINS_PER_WAIT) {
    for (int i = 0; i < 16; i++) wy_platform_pause();
  } else {
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
  }
}

static WY_NOINLINE void relieve(wy_actor *receiver) {
  _Atomic(const wy_actor *) *awaited = &wy_own_worker->awaited_receiver;
  uint32_t excess = wy_mailbox_load(&receiver->mailbox) / LOAD_LIMIT;
  uint32_t patience = SPINS_PER_WAIT + NAPS_AT_LIMIT * excess * excess;
  uint32_t turns = 0;
  for (uint32_t waits = 0;
       is_overloaded(receiver) && turns < MAX_TURNS_PER_SEND && waits < patience;) {
    if (try_to_run(receiver)) {
      turns++;
      continue;
    }
    if (waits_for_caller(receiver)) return;
    atomic_store_explicit(awaited, receiver, memory_order_relaxed);
    wait_a_little(waits++);
    atomic_store_explicit(awaited, NULL, memory_order_relaxed);
  }
}

// The newest go first, so that a tree of actors is worked through depth first and stays small.
static void shorten_own_queue(void) {
  wy_run_queue *queue = &wy_own_worker->runnable;
  for (int turns = 0; turns < TURNS_PER_SPAWN && wy_now.depth < MAX_SPAWN_DEPTH; turns++) {
    wy_actor *actor =
        wy_run_queue_length(queue) > LONG_QUEUE ? wy_run_queue_take_newest(queue) : NULL;
    if (!actor) return;
    wy_turn_run(actor);
  }
}

// Goes through the queue often enough for each stage of a pipeline to pass the whole flood on. It
// stops early if one of those turns has given way itself, and so done the job.
static WY_NOINLINE void give_way(void) {
  wy_worker *worker = wy_own_worker;
  wy_now.sent_load = 0;
  if (wy_now.depth >= MAX_FLOOD_DEPTH) return;
  uint32_t flood = ++worker->floods;
  for (int pass = 0; pass < FLOOD_LOAD / WY_MESSAGES_PER_TURN; pass++) {
    for (size_t left = wy_run_queue_length(&worker->runnable); left > 0; left--) {
      wy_actor *actor = wy_run_queue_take_oldest(&worker->runnable, 0);
      if (actor) wy_turn_run(actor);
      if (!actor || worker->floods != flood) return;
    }
  }
}

// The sender's own holding keeps the receiver alive until the sender next collects.
static void dispatch(wy_actor *receiver, wy_message *message, size_t bytes) {
  wy_actor_post(receiver, message, bytes);
  if (WY_UNLIKELY(is_overloaded(receiver))) relieve(receiver);
  wy_now.sent_load += wy_load_of(bytes);
  if (WY_UNLIKELY(wy_now.sent_load > FLOOD_LOAD)) give_way();
  if (wy_process.settings.seed && wy_pool_random(wy_own_worker, SEEDED_ONE_SEND_IN) == 0)
    try_to_run(receiver);
}

static size_t pack(wy_message *message, uint32_t number, wy_ref traces) {
  message->number = number;
  return wy_message_pack(message, (const uint8_t *)traces + WY_BUFFER_DATA);
}

void wy_send(wy_ref actor, uint32_t number, wy_ref payload, wy_ref traces) {
  wy_message *message = wy_message_of(payload);
  size_t bytes = pack(message, number, traces);
  dispatch(wy_actor_of(actor), message, bytes);
  if (bytes > WGC_MAX_SMALL_SIZE) wy_actor_collect_if_due();
}

void wy_send_to_keep(wy_ref actor, uint32_t number, wy_ref payload, wy_ref traces) {
  wy_message_of(payload)->is_kept = true;
  wy_send(actor, number, payload, traces);
}

static wy_ref ask(wy_ref actor, wy_message *message, size_t bytes) {
  wy_promise *promise = message->reply = wy_promise_make();
  wy_node_retain(&promise->node);
  dispatch(wy_actor_of(actor), message, bytes);
  wy_actor_collect_if_due();
  return (wy_ref)promise;
}

wy_ref wy_request(wy_ref actor, uint32_t number, wy_ref payload, wy_ref traces) {
  wy_message *message = wy_message_of(payload);
  return ask(actor, message, pack(message, number, traces));
}

// If the actor fails before it reads the message, the promise is kept as that is turned away.
wy_ref wy_watch(wy_ref actor) {
  atomic_store(&wy_actor_of(actor)->node.is_watched, true);
  wy_message *message = wy_message_of(wy_message_new(WY_HEADER_SIZE, 0));
  message->number = WY_MESSAGE_WATCH;
  return ask(actor, message, 0);
}

// It counts as watched only from when it reads this, so a panic in `init` ends the program.
void wy_supervise(wy_ref actor) {
  wy_message *message = wy_message_of(wy_message_new(WY_HEADER_SIZE, 0));
  message->number = WY_MESSAGE_SUPERVISE;
  dispatch(wy_actor_of(actor), message, 0);
}

wy_ref wy_spawn(uint32_t type) {
  shorten_own_queue();
  wy_actor_collect_if_due();
  wy_actor *actor = wy_actor_new(&wy_process.program->actor_types[type]);
  wy_stats_count_spawned_actor();
  wy_actor_hold(&actor->node, false);
  wy_actor_park(actor);
  return wy_actor_reference(actor);
}
