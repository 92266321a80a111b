// promise.h: a value that is packed once, and unpacked by each reader.
// A waiter is a message that is posted to its actor when the promise settles, or dies unsettled.
// Or it is a link to a reply that follows this promise. The link is then turned round, and serves
// as the reply's value, so a chain of replies settles at once and copies nothing.
#ifndef WITHY_RUNTIME_PROMISE_H
#define WITHY_RUNTIME_PROMISE_H
#include "actors/actor.h"
#include "actors/spin_lock.h"

// The prelude knows these numbers.
typedef enum {
  WY_PROMISE_PENDING,
  WY_PROMISE_KEPT,
  WY_PROMISE_BROKEN,
  WY_PROMISE_KEPT_WITH_CAUSE, // a watch's
} wy_promise_outcome;

struct wy_promise {
  wy_node node;
  wy_spin_lock lock;
  _Atomic uint8_t outcome;
  bool is_awaited, has_woken_main; // `main`'s own
  wy_message *value;               // or the cause, as a string; set before `outcome`
  wy_message *waiters;             // newest first; the one slot of each is who waits
  const wy_actor *_Atomic debtor;  // the actor that alone can keep it, if there is one
  char resolver;                   // a `Resolver` points here, and a `Promise` at the start
};

// The running actor holds the new promise.
wy_promise *wy_promise_make(void);
// False if it was settled already.
bool wy_promise_settle_with_text(wy_promise *promise, wy_promise_outcome outcome, const char *text,
                                 size_t length);
// Has a message with this number and action posted to the running actor.
void wy_promise_add_waiter(wy_promise *promise, uint32_t number, uint32_t action);

// Once its resolver has been sent away, a promise does not break with the actor that made it.
static inline void wy_promise_note_sent(wy_node *node, wy_ref reference) {
  if (node->sort != WY_SORT_PROMISE || reference != &((wy_promise *)node)->resolver) return;
  atomic_store_explicit(&((wy_promise *)node)->debtor, NULL, memory_order_relaxed);
}

// Visits its edges, and marks it untouched.
void wy_promise_survey(wy_promise *promise, wy_edge_visitor *visit, void *context);
// Lets go of the value and the waiters of a promise that nobody can reach.
void wy_promise_abandon(wy_promise *promise);
void wy_promise_destroy(wy_promise *promise);

#endif
