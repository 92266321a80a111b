#include "events/loop.h"
#include "attendance.h"
#include "system/system.h"
#include <poll.h>
#include <stdio.h>

enum { MILLISECOND_NS = 1000 * 1000 };

struct wy_wait {
  uv_timer_t timer;
  wy_message *wakeup;
  int64_t deadline;
  bool is_ownerless;
  wy_wait *next_free;
};

typedef struct {
  wy_message *wakeup;
  int64_t deadline; // zero unless it was that which ended the wait
  size_t place;
} due_wakeup;

static struct {
  pthread_mutex_t lock;
  uv_loop_t uv;
  uv_async_t bell;
  bool is_started, has_changed;
  uint64_t blocked_until; // in the loop's milliseconds; zero unless the attendant is blocked
  wy_wait *free_waits;    // closing a timer would take a pass of the loop, so none is closed

  // The attendant's own.
  WY_LIST(due_wakeup) due;
  int64_t answered;
  bool has_due_timers;
} loop = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

// libuv knows only the millisecond.
static int compare_deadlines(const void *left, const void *right) {
  const due_wakeup *a = left;
  const due_wakeup *b = right;
  if (a->deadline != b->deadline) return a->deadline < b->deadline ? -1 : 1;
  return a->place < b->place ? -1 : 1;
}

// A callback may itself change a handle, so `has_changed` is cleared first.
static void deliver(void) {
  pthread_mutex_lock(&loop.lock);
  loop.blocked_until = 0;
  loop.has_changed = false;
  uv_run(&loop.uv, UV_RUN_NOWAIT);
  pthread_mutex_unlock(&loop.lock);
  if (loop.has_due_timers)
    qsort(loop.due.items, loop.due.count, sizeof *loop.due.items, compare_deadlines);
  WY_EACH (i, loop.due) wy_wakeup_send(loop.due.items[i].wakeup);
  WY_CLEAR(&loop.due);
  if (loop.answered) wy_pool_count_calls(-loop.answered);
  loop.answered = 0;
  loop.has_due_timers = false;
}

static void wait_for_events(void) {
  pthread_mutex_lock(&loop.lock);
  uv_update_time(&loop.uv);
  int timeout = loop.has_changed ? 0 : uv_backend_timeout(&loop.uv);
  loop.blocked_until = timeout < 0 ? UINT64_MAX : uv_now(&loop.uv) + (uint64_t)timeout;
  pthread_mutex_unlock(&loop.lock);
  poll(&(struct pollfd){.fd = uv_backend_fd(&loop.uv), .events = POLLIN}, 1, timeout);
}

static void interrupt(void) { uv_async_send(&loop.bell); }

static void start(void) {
  static const wy_event_source source = {deliver, wait_for_events, interrupt};
  int failure = uv_loop_init(&loop.uv) ?: uv_async_init(&loop.uv, &loop.bell, NULL);
  if (failure) {
    char message[128];
    snprintf(message, sizeof message, "cannot start the event loop: %s", uv_strerror(failure));
    wy_panic_at_once(message);
  }
  loop.is_started = loop.has_changed = true;
  wy_attendance_begin(&source);
}

uv_loop_t *wy_loop_lock(void) {
  pthread_mutex_lock(&loop.lock);
  if (WY_UNLIKELY(!loop.is_started)) start();
  return &loop.uv;
}

void wy_loop_unlock(void) { pthread_mutex_unlock(&loop.lock); }

static void end_block_by(uint64_t time) {
  if (loop.blocked_until <= time) return;
  loop.blocked_until = 0;
  interrupt();
}

void wy_loop_note_change(void) {
  loop.has_changed = true;
  end_block_by(0);
}

void wy_loop_list(wy_message *wakeup, bool was_pending) {
  due_wakeup due = {.wakeup = wakeup, .place = loop.due.count};
  WY_PUSH(&loop.due, due);
  loop.answered += was_pending;
}

// ---- Waits ----

wy_wait *wy_wait_new(void) {
  wy_wait *wait = loop.free_waits;
  if (wait) {
    loop.free_waits = wait->next_free;
    return wait;
  }
  wait = wy_reallocate(NULL, sizeof *wait);
  *wait = (wy_wait){0};
  uv_timer_init(&loop.uv, &wait->timer);
  return wait;
}

static wy_message *disarm(wy_wait *wait) {
  wy_message *wakeup = wait->wakeup;
  wait->wakeup = NULL;
  if (wakeup && wait->deadline != WY_NEVER) uv_timer_stop(&wait->timer);
  return wakeup;
}

wy_message *wy_wait_free(wy_wait *wait) {
  wy_message *wakeup = disarm(wait);
  if (wakeup) wy_pool_count_calls(-1);
  wait->next_free = loop.free_waits;
  loop.free_waits = wait;
  return wakeup;
}

bool wy_wait_end(wy_wait *wait) {
  wy_message *wakeup = disarm(wait);
  if (wakeup) wy_loop_list(wakeup, true);
  return wakeup;
}

static void on_deadline(uv_timer_t *timer) {
  wy_wait *wait = (wy_wait *)timer;
  wy_wait_end(wait);
  loop.due.items[loop.due.count - 1].deadline = wait->deadline;
  loop.has_due_timers = true;
  if (wait->is_ownerless) wy_wait_free(wait);
}

// The loop's clock is rounded down, so the deadline is rounded up. A promise whose time has come
// need not keep its place in the order.
void wy_wait_arm(wy_wait *wait, wy_message *wakeup, int64_t deadline) {
  wait->wakeup = wakeup;
  wait->deadline = deadline;
  wait->is_ownerless = wakeup->reply;
  wy_pool_count_calls(1);
  if (deadline == WY_NEVER) return;
  uint64_t now = uv_now(&loop.uv);
  uint64_t time = (uint64_t)deadline / MILLISECOND_NS + 1;
  if (time <= now || (wakeup->reply && deadline <= wy_clock_monotonic())) time = now;
  uv_timer_start(&wait->timer, on_deadline, time - now, 0);
  end_block_by(time);
}
