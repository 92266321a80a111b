// attendance.h: which thread of the pool looks after the event loop.
//
// The loop has no thread of its own. A worker that runs out of work becomes its *attendant*, sleeps
// in it, and then itself runs the actors that the events have woken.
//
// A worker that had to wait for those events is keeping up, and help would only add wake-ups and
// cache misses. It is then the *server*: the others leave the loop and its actors to it. One of
// them is the *standby*, and ends that arrangement once the server has stopped finding time to
// wait, because it is saturated or in one long turn.
#ifndef WITHY_RUNTIME_ATTENDANCE_H
#define WITHY_RUNTIME_ATTENDANCE_H
#include "pool.h"

// The core reaches the loop only through this, so a program that has none links no libuv.
typedef struct {
  // For the attendant. One delivers what has happened, and the other blocks until there is more.
  void (*deliver)(void);
  void (*wait)(void);
  // For any thread. Ends the attendant's wait, or its next one.
  void (*interrupt)(void);
} wy_event_source;

typedef enum { WY_DUTY_NONE, WY_DUTY_ATTEND, WY_DUTY_STAND_BY } wy_duty;

// Once, before the first call is pending.
void wy_attendance_begin(const wy_event_source *source);

// Null if there is none.
const wy_worker *wy_attendance_server(void);
// Whether a sleeper should be woken to take a duty.
bool wy_attendance_is_short_handed(bool has_calls);

// These two make an idle or a busy worker the attendant, if that is called for.
bool wy_attendance_take(wy_worker *worker);
bool wy_attendance_take_if_neglected(wy_worker *worker);
// Puts the actors that events have woken in the attendant's queue, and ends its duty.
void wy_attendance_deliver(wy_worker *worker, bool has_waited);

// For a worker that is about to sleep.
wy_duty wy_attendance_choose_duty(wy_worker *worker, bool has_calls);
// Does the duty. True if that ended with the worker taking its alarm.
bool wy_attendance_sleep(wy_worker *worker, wy_duty duty);
// After another thread has posted the worker's alarm.
void wy_attendance_rouse(const wy_worker *worker);

#endif
