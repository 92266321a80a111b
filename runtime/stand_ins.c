#include "stand_ins.h"
#include "panic.h"
#include "pool.h"
#include "process.h"

static struct {
  pthread_mutex_t lock; // over all that follows, though the atomic ones may be read without it
  pthread_cond_t is_recalled;
  _Atomic uint32_t waiting;
  atomic_bool keeps_one;
  uint32_t started, hired, recalls;
} staff = {.lock = PTHREAD_MUTEX_INITIALIZER, .is_recalled = PTHREAD_COND_INITIALIZER};

bool wy_stand_ins_are_allowed(void) {
  return !wy_process.settings.seed || wy_process.settings.thread_count > 1;
}

static uint32_t needed(void) { return staff.waiting + staff.keeps_one; }

static bool hire(void) {
  if (staff.hired < staff.started) {
    staff.recalls++;
    pthread_cond_signal(&staff.is_recalled);
  } else if (staff.started < WY_MOST_STAND_INS && wy_pool_start_stand_in()) {
    staff.started++;
  } else {
    return false;
  }
  staff.hired++;
  return true;
}

// A program that has never had work for a second thread has none now.
static void hire_as_needed(void) {
  if (!wy_own_worker || !wy_pool_is_started() || !wy_stand_ins_are_allowed()) return;
  while (staff.hired < needed() && hire()) continue;
}

void wy_blocking_begin(void) {
  pthread_mutex_lock(&staff.lock);
  staff.waiting++;
  hire_as_needed();
  pthread_mutex_unlock(&staff.lock);
}

void wy_blocking_end(void) {
  pthread_mutex_lock(&staff.lock);
  staff.waiting--;
  pthread_mutex_unlock(&staff.lock);
}

bool wy_blocking_is_under_way(void) { return staff.waiting > 0; }

void wy_stand_ins_keep_one(void) {
  if (staff.keeps_one) return;
  pthread_mutex_lock(&staff.lock);
  staff.keeps_one = true;
  hire_as_needed();
  bool has_one = staff.hired > 0;
  pthread_mutex_unlock(&staff.lock);
  if (!has_one) wy_panic_at_once("cannot start a thread for an actor that reads standard input");
}

bool wy_stand_in_resign(void) {
  pthread_mutex_lock(&staff.lock);
  bool is_spare = staff.hired > needed();
  staff.hired -= is_spare;
  pthread_mutex_unlock(&staff.lock);
  return is_spare;
}

void wy_stand_in_rest(void) {
  pthread_mutex_lock(&staff.lock);
  while (staff.recalls == 0) pthread_cond_wait(&staff.is_recalled, &staff.lock);
  staff.recalls--;
  pthread_mutex_unlock(&staff.lock);
}
