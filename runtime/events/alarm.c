// alarm.c: timers.
#include "events/events.h"
#include "events/loop.h"

typedef struct {
  wy_possession possession;
  wy_wait *wait;
} alarm_clock;

void wy_keep_at(int64_t deadline, wy_ref promise) {
  wy_message *wakeup = wy_wakeup_for_promise(promise);
  wy_loop_lock();
  wy_wait_arm(wy_wait_new(), wakeup, deadline);
  wy_loop_unlock();
}

static void release(wy_possession *possession) {
  alarm_clock *own = (alarm_clock *)possession;
  wy_loop_lock();
  wy_message *wakeup = wy_wait_free(own->wait);
  wy_loop_unlock();
  if (wakeup) wy_wakeup_drop(wakeup);
  wy_slab_give(own, sizeof *own);
}

int64_t wy_alarm_new(void) {
  alarm_clock *own = wy_slab_take(sizeof *own);
  wy_loop_lock();
  own->wait = wy_wait_new();
  wy_loop_unlock();
  wy_possession_adopt(&own->possession, release);
  return wy_handle_of(own);
}

void wy_alarm_set(int64_t alarm, int64_t deadline, wy_ref action) {
  const alarm_clock *own = wy_object_of(alarm);
  wy_message *wakeup = wy_wakeup_for_action(action);
  wy_loop_lock();
  wy_wait_arm(own->wait, wakeup, deadline);
  wy_loop_unlock();
}

void wy_alarm_free(int64_t alarm) { wy_possession_release(wy_object_of(alarm)); }
