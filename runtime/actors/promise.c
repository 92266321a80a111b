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

typedef struct {
  wy_message *oldest, *newest;
} link_queue;

static void add_link(link_queue *links, wy_message *link) {
  link->next = NULL;
  *(links->oldest ? &links->newest->next : &links->oldest) = link;
  links->newest = link;
}

static wy_message *take_link(link_queue *links) {
  wy_message *link = links->oldest;
  if (link) links->oldest = link->next;
  return link;
}

// Leaves the links to the caller.
static void post_waiters(wy_promise *promise, wy_promise *settled, link_queue *links) {
  wy_message *oldest = NULL;
  while (promise->waiters) {
    wy_message *waiter = promise->waiters;
    promise->waiters = waiter->next;
    waiter->next = oldest;
    oldest = waiter;
  }
  while (oldest) {
    wy_message *later = oldest->next;
    if (oldest->number == WY_MESSAGE_LINK) {
      add_link(links, oldest);
    } else {
      post_waiter(oldest, settled);
    }
    oldest = later;
  }
}

static wy_promise_outcome outcome_of(const wy_promise *promise) {
  return atomic_load_explicit(&promise->outcome, memory_order_acquire);
}

// The waiters are posted under the lock, so that one that comes later cannot pass them.
static bool settle_alone(wy_promise *promise, wy_promise_outcome outcome, wy_message *value,
                         link_queue *links) {
  lock_to_change(promise);
  bool is_first = outcome_of(promise) == WY_PROMISE_PENDING;
  if (is_first) {
    promise->value = value;
    atomic_store_explicit(&promise->node.has_edges, value->reference_count > 0,
                          memory_order_relaxed);
    atomic_store_explicit(&promise->outcome, outcome, memory_order_release);
    post_waiters(promise, promise, links);
  }
  wy_unlock(&promise->lock);
  if (!is_first) wy_message_discard(value);
  return is_first;
}

// The promise that really has the value of a settled one.
static wy_promise *source_of(wy_promise *promise) {
  const wy_message *value = promise->value;
  return value->number == WY_MESSAGE_LINK ? promise_of(value->slots[0]) : promise;
}

// Their own followers join the queue, so a chain of any length needs no recursion.
static void settle_followers(wy_promise *source, link_queue *links) {
  for (wy_message *link = take_link(links); link; link = take_link(links)) {
    wy_promise *follower = promise_of(link->slots[0]);
    wy_node_retain(&source->node);
    link->slots[0] = (wy_ref)source;
    settle_alone(follower, outcome_of(source), link, links);
    wy_node_release(&follower->node, 1);
  }
}

static bool settle(wy_promise *promise, wy_promise_outcome outcome, wy_message *value) {
  link_queue links = {0};
  bool is_first = settle_alone(promise, outcome, value, &links);
  settle_followers(promise, &links);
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

static wy_message *new_waiter(uint32_t number, wy_ref who) {
  wy_message *waiter = wy_message_of(wy_message_new(WY_MIN_OBJECT_SIZE, 1));
  waiter->number = number;
  waiter->slots[0] = who;
  return waiter;
}

// False if the promise has settled.
static bool join_waiters(wy_promise *promise, wy_message *waiter) {
  lock_to_change(promise);
  bool is_pending = outcome_of(promise) == WY_PROMISE_PENDING;
  if (is_pending) {
    waiter->next = promise->waiters;
    promise->waiters = waiter;
    atomic_store_explicit(&promise->node.has_edges, true, memory_order_relaxed);
  }
  wy_unlock(&promise->lock);
  return is_pending;
}

void wy_promise_add_waiter(wy_promise *promise, uint32_t number, uint32_t action) {
  wy_message *waiter = new_waiter(number, wy_actor_reference(wy_now.actor));
  waiter->action = action;
  wy_node_retain(&wy_now.actor->node);
  if (!join_waiters(promise, waiter)) post_waiter(waiter, promise);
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
  link_queue links = {0};
  post_waiters(promise, NULL, &links);
  for (wy_message *link = take_link(&links); link; link = take_link(&links))
    wy_message_discard(link);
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

void wy_promise_let_go(wy_ref promise) {
  wy_holdings_remove(wy_now.actor->holdings, &promise_of(promise)->node);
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

int64_t wy_promise_state(wy_ref promise) { return outcome_of(promise_of(promise)); }

wy_ref wy_promise_read(wy_ref promise) {
  const wy_message *value = source_of(promise_of(promise))->value;
  wy_ref payload = wy_message_payload(wy_message_open_copy(value, WY_TRACE_IMMUTABLE));
  WY_KEEP_ALIVE(promise);
  return payload;
}

// The closure is only lent, so it gains an owner.
void wy_promise_notify(wy_ref promise, wy_ref closure) {
  wy_share(closure);
  wy_promise_add_waiter(promise_of(promise), WY_MESSAGE_ACTION, wy_actor_add_action(closure));
}

wy_ref wy_reply(void) { return (wy_ref)wy_now.reply; }

wy_ref wy_hold_reply(void) {
  wy_actor_collect_if_due();
  wy_node_retain(&wy_now.reply->node);
  wy_actor_hold(&wy_now.reply->node, false);
  return wy_reply();
}

void wy_reply_later(wy_ref promise) {
  if (promise == wy_reply()) return;
  wy_message *link = new_waiter(WY_MESSAGE_LINK, wy_reply());
  wy_node_retain(&wy_now.reply->node);
  if (join_waiters(promise_of(promise), link)) return;
  link_queue links = {0};
  add_link(&links, link);
  settle_followers(source_of(promise_of(promise)), &links);
}
