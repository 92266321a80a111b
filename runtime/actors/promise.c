#include "actors/promise.h"
#include "services.h"

_Static_assert(sizeof(wy_promise) <= WY_PROMISE_SLOT, "a promise fits its slot");

static wy_promise *promise_of(wy_ref reference) {
  return (wy_promise *)(reference - (uintptr_t)reference % WY_PROMISE_SLOT);
}

wy_promise *wy_promise_make(void) {
  wy_promise *promise = wy_slab_take_node(WY_SORT_PROMISE, sizeof *promise);
  atomic_store_explicit(&promise->outcome, WY_PROMISE_PENDING, memory_order_relaxed);
  atomic_store_explicit(&promise->debtor, NULL, memory_order_relaxed);
  promise->is_awaited = promise->has_woken_main = false;
  wy_node_start(&promise->node, WY_SORT_PROMISE);
  wy_actor_hold(&promise->node, false);
  return promise;
}

static void lock_to_change(wy_promise *promise) {
  wy_lock(&promise->lock);
  if (atomic_load_explicit(&promise->node.is_untouched, memory_order_relaxed))
    atomic_store(&promise->node.is_untouched, false);
}

// `settled` is null for a promise that never will be.
static void post_waiter(wy_message *waiter, wy_promise *settled) {
  wy_actor *actor = wy_actor_of(waiter->slots[0]);
  if (settled) wy_node_retain(&settled->node);
  waiter->reply = settled;
  waiter->reference_count = 0;
  wy_actor_post(actor, waiter, 0);
  wy_node_release(&actor->node, 1);
}

static void post_waiters(wy_promise *promise, wy_promise *settled) {
  wy_message *oldest = NULL;
  while (promise->waiters) {
    wy_message *waiter = promise->waiters;
    promise->waiters = waiter->next;
    waiter->next = oldest;
    oldest = waiter;
  }
  while (oldest) {
    wy_message *later = oldest->next;
    post_waiter(oldest, settled);
    oldest = later;
  }
}

static bool is_pending(const wy_promise *promise) {
  return atomic_load_explicit(&promise->outcome, memory_order_acquire) == WY_PROMISE_PENDING;
}

// The waiters are posted under the lock, so that one that comes later cannot pass them.
static bool settle(wy_promise *promise, wy_promise_outcome outcome, wy_message *value) {
  lock_to_change(promise);
  bool is_first = is_pending(promise);
  if (is_first) {
    promise->value = value;
    atomic_store_explicit(&promise->node.has_edges, value->reference_count > 0,
                          memory_order_relaxed);
    atomic_store_explicit(&promise->outcome, outcome, memory_order_release);
    post_waiters(promise, promise);
  }
  wy_unlock(&promise->lock);
  if (!is_first) wy_message_discard(value);
  return is_first;
}

// As the compiler lays out a `String`.
bool wy_promise_settle_with_text(wy_promise *promise, wy_promise_outcome outcome, const char *text,
                                 size_t length) {
  wy_message *value = wy_message_of(wy_message_new(WY_HEADER_SIZE + 3 * sizeof(int64_t), 1));
  value->parcels = wy_parcel_of_text(text, &length, &value->slots[0]);
  WY_AT(int64_t, value->slots, sizeof(int64_t)) = WY_BUFFER_DATA;
  WY_AT(int64_t, value->slots, 2 * sizeof(int64_t)) = (int64_t)length;
  return settle(promise, outcome, value);
}

void wy_promise_add_waiter(wy_promise *promise, uint32_t number, uint32_t action) {
  wy_message *waiter = wy_message_of(wy_message_new(WY_MIN_OBJECT_SIZE, 1));
  waiter->number = number;
  waiter->action = action;
  waiter->slots[0] = wy_actor_reference(wy_now.actor);
  wy_node_retain(&wy_now.actor->node);
  lock_to_change(promise);
  if (is_pending(promise)) {
    waiter->next = promise->waiters;
    promise->waiters = waiter;
    atomic_store_explicit(&promise->node.has_edges, true, memory_order_relaxed);
  } else {
    post_waiter(waiter, promise);
  }
  wy_unlock(&promise->lock);
}

void wy_promise_survey(wy_promise *promise, wy_edge_visitor *visit, void *context) {
  wy_lock(&promise->lock);
  if (promise->value) wy_message_visit(promise->value, visit, context);
  for (const wy_message *waiter = promise->waiters; waiter; waiter = waiter->next)
    wy_message_visit(waiter, visit, context);
  atomic_store(&promise->node.is_untouched, true);
  wy_unlock(&promise->lock);
}

void wy_promise_abandon(wy_promise *promise) {
  post_waiters(promise, NULL);
  if (promise->value) wy_message_discard(promise->value);
  promise->value = NULL;
}

void wy_promise_destroy(wy_promise *promise) {
  wy_promise_abandon(promise);
  wy_slab_give_node(promise, WY_SORT_PROMISE, sizeof *promise);
}

// ---- What emitted code and the prelude call ----

wy_ref wy_promise_new(void) {
  wy_actor_collect_if_due();
  return (wy_ref)wy_promise_make();
}

wy_ref wy_promise_resolver(wy_ref promise) {
  atomic_store_explicit(&promise_of(promise)->debtor, wy_now.actor, memory_order_relaxed);
  return &promise_of(promise)->resolver;
}

bool wy_promise_keep(wy_ref resolver, wy_ref payload) {
  wy_message *value = wy_message_of(payload);
  size_t bytes = wy_message_pack(value, NULL);
  bool is_first = settle(promise_of(resolver), WY_PROMISE_KEPT, value);
  if (bytes > WGC_MAX_SMALL_SIZE) wy_actor_collect_if_due();
  return is_first;
}

void wy_promise_break(wy_ref resolver, const char *cause, int64_t length) {
  wy_promise_settle_with_text(promise_of(resolver), WY_PROMISE_BROKEN, cause, (size_t)length);
}

int64_t wy_promise_state(wy_ref promise) {
  return atomic_load_explicit(&promise_of(promise)->outcome, memory_order_acquire);
}

wy_ref wy_promise_read(wy_ref promise) {
  wy_ref payload = wy_message_payload(wy_message_open_copy(promise_of(promise)->value));
  WY_KEEP_ALIVE(promise);
  return payload;
}

// The closure is only lent, so it gains an owner.
void wy_promise_notify(wy_ref promise, wy_ref closure) {
  wy_share(closure);
  wy_promise_add_waiter(promise_of(promise), WY_MESSAGE_ACTION, wy_actor_add_action(closure));
}

wy_ref wy_reply(void) { return (wy_ref)wy_now.reply; }

wy_ref wy_reply_later(void) {
  wy_node_retain(&wy_now.reply->node);
  wy_actor_hold(&wy_now.reply->node, false);
  return wy_promise_resolver(wy_reply());
}
