// handles.c: the values that C holds, through `c.Handle`.
//
// A value lies in one of its actor's places for actions, which are roots wherever the actor's
// objects are. A handle is that place, under a serial number that tells it from every handle that
// had the place before, in this actor or another.
#include "actors/actor.h"
#include "services.h"

enum { PLACE_BITS = 28, NO_SUCH_HANDLE = -1 };

static uint32_t place_of(uint64_t raw) { return raw & ((1U << PLACE_BITS) - 1); }

// Odd, so that no handle is null.
static uint64_t next_serial(void) {
  static _Atomic uint64_t serial = 1;
  return atomic_fetch_add_explicit(&serial, 2, memory_order_relaxed);
}

uint64_t wy_handle_new(wy_ref held, int64_t type) {
  uint32_t place = wy_actor_add_action(held);
  if (place != place_of(place)) wy_panic(0, "an actor can have at most 2^28 handles");
  wy_extras *extras = wy_now.actor->extras;
  while (extras->handles.count <= place) WY_PUSH(&extras->handles, (wy_handle){0});
  extras->handles.items[place] = (wy_handle){next_serial() << PLACE_BITS | place, type};
  extras->handle_count++;
  return extras->handles.items[place].raw;
}

int64_t wy_handle_type(uint64_t raw) {
  const wy_extras *extras = wy_now.actor->extras;
  if (!raw || !extras || place_of(raw) >= extras->handles.count) return NO_SUCH_HANDLE;
  const wy_handle *handle = &extras->handles.items[place_of(raw)];
  return handle->raw == raw ? handle->type : NO_SUCH_HANDLE;
}

wy_ref wy_handle_get(uint64_t raw) { return wy_now.actor->extras->actions.items[place_of(raw)]; }

void wy_handle_release(uint64_t raw) {
  wy_extras *extras = wy_now.actor->extras;
  wy_actor_take_action(wy_now.actor, place_of(raw));
  extras->handles.items[place_of(raw)].raw = 0;
  extras->handle_count--;
}

int64_t wy_handle_count(void) {
  return wy_now.actor->extras ? wy_now.actor->extras->handle_count : 0;
}
