// message.h: a message, from when it is filled in until it is read or dropped.
// Once packed, it has one of the count of each node that a slot points into.
#ifndef WITHY_RUNTIME_MESSAGE_H
#define WITHY_RUNTIME_MESSAGE_H
#include "actors/parcel.h"

// The runtime's own messages. The program's are numbered from zero.
enum {
  WY_MESSAGE_ACTION = INT32_MAX - 8, // `reply` has settled; or is null, and never will
  WY_MESSAGE_AWAITED,                // the same, for `main`
  WY_MESSAGE_WATCH,                  // `reply` is to be settled if the actor fails
  WY_MESSAGE_SUPERVISE,              // the actor is to start afresh if it fails
  WY_MESSAGE_RESTART,                // and now it has
  WY_MESSAGE_LINK,                   // is never posted: its one slot is a promise
  WY_MESSAGE_EVENT,                  // an action that waited for the event loop
  WY_MESSAGE_FINALIZE,               // finalizers have come due
  WY_MESSAGE_FINALIZE_ALL,           // nothing can reach the actor, so all its objects are dead
};

typedef struct wy_promise wy_promise;

typedef struct wy_message {
  struct wy_message *next;
  wy_parcel *parcels;
  wy_promise *reply; // held; may be null
  uint32_t number;
  union {
    uint32_t action;  // its place among the receiver's
    uint32_t is_kept; // of the program's own: it is a `spawn` that may be opened again
  };
  // To emitted code the message is an object, and these two are its header.
  uint32_t size, reference_count;
  wy_ref slots[];
} wy_message;

// Whether the prelude's `run_due_action` is what handles it.
static inline bool wy_message_is_action(const wy_message *message) {
  return message->number == WY_MESSAGE_ACTION || message->number >= WY_MESSAGE_EVENT;
}

static inline wy_ref wy_message_payload(wy_message *message) { return (wy_ref)&message->size; }

static inline wy_message *wy_message_of(wy_ref payload) {
  return (wy_message *)(payload - offsetof(wy_message, size));
}

// `traces` gives each slot's kind; null makes them all immutable. Returns the bytes that the
// message keeps alive.
size_t wy_message_pack(wy_message *message, const uint8_t *traces);

// A safepoint. Gives the running actor the slots, of whose kinds `traces` is the union.
void wy_message_open(wy_message *message, uint32_t traces);
// The same, on a copy. It is the thread's own until the next call.
wy_message *wy_message_open_copy(const wy_message *message, uint32_t traces);
// False if it has a large graph, which its receiver adopts.
bool wy_message_can_be_copied(const wy_message *message);

void wy_message_visit(const wy_message *message, wy_edge_visitor *visit, void *context);
// For one that was opened, or has no references.
void wy_message_free(wy_message *message);
// For one that is packed.
void wy_message_discard(wy_message *message);

// Before a thread ends.
void wy_message_leave_thread(void);

#endif
