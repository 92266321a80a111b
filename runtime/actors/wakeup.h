// wakeup.h: how an event reaches an actor, and the things outside the heap that an actor owns.
//
// A wakeup is a message made ahead. It holds the actor whose action it is to run, or the promise
// that it is to keep, so any thread may send it.
#ifndef WITHY_RUNTIME_WAKEUP_H
#define WITHY_RUNTIME_WAKEUP_H
#include "actors/actor.h"

// Has the running actor call `closure`, as a turn.
wy_message *wy_wakeup_for_action(wy_ref closure);
// Keeps a `Promise[()]`.
wy_message *wy_wakeup_for_promise(wy_ref promise);

// Each takes the wakeup over. Only the claimant of an action's actor may drop it.
void wy_wakeup_send(wy_message *wakeup);
void wy_wakeup_drop(wy_message *wakeup);

// The first member of a timer, a descriptor or a child process.
struct wy_possession {
  wy_possession *next, **link;
  void (*release)(wy_possession *); // when its owner is collected, or fails
};

void wy_possession_adopt(wy_possession *possession, void (*release)(wy_possession *));
// For the claimant of its owner.
void wy_possession_release(wy_possession *possession);

#endif
