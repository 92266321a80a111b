// signals.c: promises of a signal.
//
// A second interrupt ends a program that is slow to act on the first. A hang-up asks for a reload,
// so one that comes while nobody is waiting is dropped.
#include "actors/main_actor.h"
#include "events/events.h"
#include "events/loop.h"
#include "pool.h"

typedef WY_LIST(wy_message *) wakeup_list;

typedef struct {
  uv_signal_t handle;
  wakeup_list wakeups;
} signal_watch;

// Under the loop's lock.
static signal_watch watches[SIGTERM + 1];

static wakeup_list take_wakeups(int number) {
  signal_watch *watch = &watches[number];
  wakeup_list taken = watch->wakeups;
  if (taken.count == 0) return taken;
  watch->wakeups = (wakeup_list){0};
  if (number != SIGHUP) uv_signal_stop(&watch->handle);
  wy_pool_count_signals(-1);
  return taken;
}

static void on_signal(uv_signal_t *handle, int number) {
  (void)handle;
  wakeup_list taken = take_wakeups(number);
  WY_EACH (i, taken) wy_loop_list(taken.items[i], false);
  free((void *)taken.items);
}

static void stop_watching(void) {
  for (int number = 1; number <= SIGTERM; number++) {
    wy_loop_lock();
    wakeup_list taken = take_wakeups(number);
    wy_loop_unlock();
    WY_EACH (i, taken) wy_wakeup_drop(taken.items[i]);
    free((void *)taken.items);
  }
}

void wy_keep_at_signal(int64_t number, wy_ref promise) {
  signal_watch *watch = &watches[number];
  wy_message *wakeup = wy_wakeup_for_promise(promise);
  uv_loop_t *loop = wy_loop_lock();
  if (!watch->handle.loop) uv_signal_init(loop, &watch->handle);
  if (watch->wakeups.count == 0) {
    uv_signal_start(&watch->handle, on_signal, (int)number);
    wy_main_actor_when_quiet(stop_watching);
    wy_pool_count_signals(1);
  }
  WY_PUSH(&watch->wakeups, wakeup);
  wy_loop_unlock();
}
