#include "attendance.h"
#include <time.h>

enum { STANDBY_NAP_NS = 1000 * 1000, SECOND_NS = 1000 * 1000 * 1000 };

// Sequentially consistent: a worker that leaves a duty either sees a sleeper, or is seen to be
// gone.
static struct {
  const wy_event_source *_Atomic source;
  wy_worker *_Atomic server;
  atomic_bool has_standby;
  _Alignas(WY_CACHE_LINE) wy_worker *_Atomic attendant;
  _Atomic uint64_t waits; // that a server has had time for
  _Alignas(WY_CACHE_LINE) _Atomic long last_tick;
} duties;

void wy_attendance_begin(const wy_event_source *source) { atomic_store(&duties.source, source); }

const wy_worker *wy_attendance_server(void) { return atomic_load(&duties.server); }

bool wy_attendance_is_short_handed(bool has_calls) {
  const wy_worker *server = atomic_load(&duties.server);
  const wy_worker *attendant = atomic_load(&duties.attendant);
  if (server) return attendant != server && !atomic_load(&duties.has_standby);
  return has_calls && !attendant;
}

static bool become_attendant(wy_worker *worker) {
  wy_worker *nobody = NULL;
  return !atomic_load(&duties.attendant) &&
         atomic_compare_exchange_strong(&duties.attendant, &nobody, worker);
}

bool wy_attendance_take(wy_worker *worker) {
  const wy_worker *server = atomic_load(&duties.server);
  return (!server || server == worker) && become_attendant(worker);
}

// Once in each of the kernel's ticks, whose clock costs a few nanoseconds to read.
bool wy_attendance_take_if_neglected(wy_worker *worker) {
  if (WY_LIKELY(!atomic_load_explicit(&duties.source, memory_order_relaxed))) return false;
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  if (now.tv_nsec == atomic_load_explicit(&duties.last_tick, memory_order_relaxed)) return false;
  atomic_store_explicit(&duties.last_tick, now.tv_nsec, memory_order_relaxed);
  return become_attendant(worker);
}

void wy_attendance_deliver(wy_worker *worker, bool has_waited) {
  atomic_load(&duties.source)->deliver();
  if (has_waited && wy_run_queue_length(&worker->runnable) > 0) {
    atomic_fetch_add(&duties.waits, 1);
    if (atomic_load(&duties.server) != worker) atomic_store(&duties.server, worker);
  }
  atomic_store(&duties.attendant, NULL);
}

wy_duty wy_attendance_choose_duty(wy_worker *worker, bool has_calls) {
  if (has_calls && wy_attendance_take(worker)) return WY_DUTY_ATTEND;
  const wy_worker *server = atomic_load(&duties.server);
  if (server == worker) atomic_store(&duties.server, NULL);
  bool stands_by = server && server != worker && !atomic_exchange(&duties.has_standby, true);
  return stands_by ? WY_DUTY_STAND_BY : WY_DUTY_NONE;
}

static bool nap_until_alarm(wy_worker *worker) {
  struct timespec deadline;
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += (deadline.tv_nsec + STANDBY_NAP_NS) / SECOND_NS;
  deadline.tv_nsec = (deadline.tv_nsec + STANDBY_NAP_NS) % SECOND_NS;
  return sem_clockwait(&worker->alarm, CLOCK_MONOTONIC, &deadline) == 0;
}

static bool stand_by(wy_worker *worker) {
  uint64_t waits = 0;
  bool is_woken = false;
  do {
    waits = atomic_load(&duties.waits);
    is_woken = nap_until_alarm(worker);
  } while (!is_woken && atomic_load(&duties.waits) != waits);
  if (!is_woken) atomic_store(&duties.server, NULL);
  atomic_store(&duties.has_standby, false);
  return is_woken;
}

bool wy_attendance_sleep(wy_worker *worker, wy_duty duty) {
  switch (duty) {
  case WY_DUTY_NONE: return sem_wait(&worker->alarm) == 0;
  case WY_DUTY_STAND_BY: return stand_by(worker);
  case WY_DUTY_ATTEND: break;
  }
  if (atomic_load(&worker->is_asleep)) atomic_load(&duties.source)->wait();
  return false;
}

void wy_attendance_rouse(const wy_worker *worker) {
  if (atomic_load(&duties.attendant) == worker) atomic_load(&duties.source)->interrupt();
}
