// loop.h: the program's one libuv loop, which starts when it is first used.
//
// Any thread may call libuv while it holds the lock. Nobody blocks with it: the attendant waits on
// the loop's descriptor, outside libuv. A callback only lists wakeups, and they are sent after the
// lock is let go, since a send may destroy an actor and so release its possessions.
#ifndef WITHY_RUNTIME_EVENTS_LOOP_H
#define WITHY_RUNTIME_EVENTS_LOOP_H
#include "actors/wakeup.h"
#include <uv.h>

#define WY_NEVER INT64_MAX

uv_loop_t *wy_loop_lock(void);
void wy_loop_unlock(void);

// The rest need the lock.

// A handle was started, changed or closed, which takes effect only when the loop next runs.
void wy_loop_note_change(void);

// One wakeup, and the time at which it is sent if nothing has sent it before. It is a pending call
// from when it is armed until it is sent or disarmed.
typedef struct wy_wait wy_wait;

wy_wait *wy_wait_new(void);
// Disarms it, which gives any wakeup that it had. Drop that without the lock.
wy_message *wy_wait_free(wy_wait *wait);
// A wait that keeps a promise has no owner, and frees itself at the deadline.
void wy_wait_arm(wy_wait *wait, wy_message *wakeup, int64_t deadline);
// For a callback. False if it was not armed.
bool wy_wait_end(wy_wait *wait);

// For a callback: has the wakeup sent, and a pending call counted off if `was_pending`.
void wy_loop_list(wy_message *wakeup, bool was_pending);

// An object's address, as the library holds it.
static inline int64_t wy_handle_of(const void *object) { return (int64_t)(intptr_t)object; }
static inline void *wy_object_of(int64_t handle) { return (void *)(intptr_t)handle; }

#endif
