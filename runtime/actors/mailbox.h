// mailbox.h: a lock-free stack of messages, which its one reader takes whole and turns round.
//
// A push takes effect at one instant, so whatever it causes arrives after it. The same word says
// whether anyone has claimed the actor, and how much is waiting.
#ifndef WITHY_RUNTIME_MAILBOX_H
#define WITHY_RUNTIME_MAILBOX_H
#include "actors/message.h"

// All zero is an empty mailbox that is claimed.
typedef struct {
  _Atomic uint64_t top;
  wy_message *taken; // the claimant's, oldest first
} wy_mailbox;

enum {
  WY_MAILBOX_IDLE = 1,
  WY_LOAD_SHIFT = 48,
  WY_MAX_LOAD = 0xffff,
  WY_LOAD_BYTES = 1024, // a message weighs one, and one more for each of these
};

static inline size_t wy_load_of(size_t bytes) { return 1 + bytes / WY_LOAD_BYTES; }

static inline wy_message *wy_newest_message(uint64_t top) {
  return top == WY_MAILBOX_IDLE ? NULL : (wy_message *)(top & ((UINT64_C(1) << WY_LOAD_SHIFT) - 1));
}

static inline uint32_t wy_mailbox_load(const wy_mailbox *mailbox) {
  return atomic_load_explicit(&mailbox->top, memory_order_relaxed) >> WY_LOAD_SHIFT;
}

// True if the actor was idle: the caller has then claimed it.
static inline bool wy_mailbox_push(wy_mailbox *mailbox, wy_message *message, size_t bytes) {
  uint64_t top = atomic_load_explicit(&mailbox->top, memory_order_relaxed);
  uint64_t load = 0;
  do {
    message->next = wy_newest_message(top);
    load = (top >> WY_LOAD_SHIFT) + wy_load_of(bytes);
    if (load > WY_MAX_LOAD) load = WY_MAX_LOAD;
  } while (!atomic_compare_exchange_weak(&mailbox->top, &top,
                                         load << WY_LOAD_SHIFT | (uintptr_t)message));
  return top == WY_MAILBOX_IDLE;
}

static inline bool wy_mailbox_is_idle(const wy_mailbox *mailbox) {
  return atomic_load(&mailbox->top) == WY_MAILBOX_IDLE;
}

// Succeeds only on an idle actor. The claimant sees all that the one before it wrote.
static inline bool wy_mailbox_claim(wy_mailbox *mailbox) {
  uint64_t idle = WY_MAILBOX_IDLE;
  return atomic_compare_exchange_strong(&mailbox->top, &idle, 0);
}

// The rest are for the claimant.

static inline bool wy_mailbox_is_empty(const wy_mailbox *mailbox) {
  return !mailbox->taken && atomic_load(&mailbox->top) == 0;
}

// Gives up the claim, unless a message is waiting.
static inline bool wy_mailbox_park(wy_mailbox *mailbox) {
  uint64_t empty = 0;
  return !mailbox->taken && atomic_compare_exchange_strong(&mailbox->top, &empty, WY_MAILBOX_IDLE);
}

static inline void wy_mailbox_put_first(wy_mailbox *mailbox, wy_message *message) {
  message->next = mailbox->taken;
  mailbox->taken = message;
}

static inline wy_message *wy_mailbox_pop(wy_mailbox *mailbox) {
  if (wy_mailbox_is_empty(mailbox)) return NULL;
  wy_message *newest = mailbox->taken ? NULL : wy_newest_message(atomic_exchange(&mailbox->top, 0));
  while (newest) {
    wy_message *earlier = newest->next;
    wy_mailbox_put_first(mailbox, newest);
    newest = earlier;
  }
  wy_message *oldest = mailbox->taken;
  if (oldest) mailbox->taken = oldest->next;
  return oldest;
}

#endif
