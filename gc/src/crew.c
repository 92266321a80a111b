#include "crew.h"
#include "platform.h"
#include <string.h>

void gc_crew_forget_helpers(Crew *crew) {
  crew->idle_count = 0;
  gc_spinning_mutex_create(&crew->lock);
  pthread_cond_init(&crew->changed, NULL);
}

void gc_crew_create(Crew *crew) {
  *crew = (Crew){.seat_count = CREW_SEATS};
  gc_crew_forget_helpers(crew);
}

void gc_crew_destroy(Crew *crew) {
  for (unsigned seat = 0; seat < CREW_SEATS; seat++) gc_vector_free(&crew->mail[seat]);
  gc_vector_free(&crew->offered);
  pthread_cond_destroy(&crew->changed);
  pthread_mutex_destroy(&crew->lock);
}

// ---- Waiting, with the lock held ----

static void count_change(Crew *crew) {
  __atomic_store_n(&crew->change_count, crew->change_count + 1, __ATOMIC_RELAXED);
}

static bool has_changed(const Crew *crew, uint64_t seen) {
  return __atomic_load_n(&crew->change_count, __ATOMIC_RELAXED) != seen;
}

static void await_change(Crew *crew) {
  uint64_t seen = crew->change_count;
  crew->idle_count++;
  pthread_mutex_unlock(&crew->lock);
  uint64_t deadline = gc_clock_nanoseconds() + GC_SPIN_NANOSECONDS;
  while (!has_changed(crew, seen) && gc_clock_nanoseconds() < deadline) gc_processor_relax();
  pthread_mutex_lock(&crew->lock);
  if (!has_changed(crew, seen)) pthread_cond_wait(&crew->changed, &crew->lock);
  crew->idle_count--;
}

// ---- Seats, with the lock held ----

// Release: whoever sees that the seat's last ticket has lapsed sees all that was done under it.
static void set_ticket(Crew *crew, Shift *shift, Ticket ticket) {
  shift->ticket = ticket;
  __atomic_store_n(&crew->tickets[shift->seat], ticket, __ATOMIC_RELEASE);
}

static void issue_ticket(Crew *crew, Shift *shift) {
  set_ticket(crew, shift, ++crew->ticket_count * CREW_SEATS + shift->seat);
}

static unsigned find_helper_seat(const Crew *crew) {
  for (unsigned seat = LEADER_SEAT + 1; seat < crew->seat_count; seat++) {
    if (!crew->tickets[seat]) return seat;
  }
  return NO_SEAT;
}

static bool all_seats_are_empty(const Crew *crew) {
  for (unsigned seat = 0; seat < CREW_SEATS; seat++) {
    if (crew->tickets[seat]) return false;
  }
  return true;
}

static void work_shift(Crew *crew, unsigned seat) {
  Shift *shift = crew->shifts[seat];
  void (*work)(void *, unsigned) = crew->work;
  void *context = crew->context;
  issue_ticket(crew, shift);
  gc_vector_take_all(&shift->slots, &crew->offered);
  pthread_mutex_unlock(&crew->lock);
  work(context, seat);
  pthread_mutex_lock(&crew->lock);
}

// Mail for a shift that has ended goes back to its sender, who can now claim the blocks.
static void exchange_mail(Crew *crew, Shift *shift) {
  for (unsigned seat = 0; seat < CREW_SEATS; seat++) {
    Vector *recipient = crew->tickets[seat] ? &crew->mail[seat] : &shift->slots;
    gc_vector_take_all(recipient, &shift->outgoing[seat]);
  }
  gc_vector_take_all(&shift->slots, &crew->mail[shift->seat]);
}

// ---- Stopping ----

void gc_crew_call(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->is_on_call = true;
  pthread_mutex_unlock(&crew->lock);
}

void gc_crew_dismiss(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->is_on_call = false;
  count_change(crew);
  pthread_cond_broadcast(&crew->changed);
  pthread_mutex_unlock(&crew->lock);
}

void gc_crew_stand_by(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  while (crew->is_on_call) {
    unsigned seat = crew->offered.count > 0 ? find_helper_seat(crew) : NO_SEAT;
    if (seat == NO_SEAT) {
      await_change(crew);
    } else {
      work_shift(crew, seat);
    }
  }
  pthread_mutex_unlock(&crew->lock);
}

// ---- Tracing ----

void gc_crew_lead(Crew *crew, Shift *const *shifts, void (*work)(void *, unsigned), void *context) {
  pthread_mutex_lock(&crew->lock);
  memcpy(crew->shifts, shifts, sizeof crew->shifts);
  crew->work = work;
  crew->context = context;
  work_shift(crew, LEADER_SEAT);
  while (crew->offered.count > 0 || !all_seats_are_empty(crew)) {
    if (crew->offered.count > 0) {
      work_shift(crew, LEADER_SEAT);
    } else {
      await_change(crew);
    }
  }
  pthread_mutex_unlock(&crew->lock);
}

// A claim is stored with release and read with acquire, so its ticket is never seen too early and
// taken for one that has lapsed.
unsigned gc_crew_claim(Crew *crew, const Shift *shift, Ticket *claim) {
  Ticket holder = __atomic_load_n(claim, __ATOMIC_ACQUIRE);
  do {
    unsigned seat = holder % CREW_SEATS;
    if (holder && __atomic_load_n(&crew->tickets[seat], __ATOMIC_ACQUIRE) == holder) return seat;
  } while (!__atomic_compare_exchange_n(claim, &holder, shift->ticket, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE));
  return shift->seat;
}

void gc_crew_drop_claims(Crew *crew, Shift *shift) {
  pthread_mutex_lock(&crew->lock);
  issue_ticket(crew, shift);
  pthread_mutex_unlock(&crew->lock);
}

bool gc_crew_exchange(Crew *crew, Shift *shift) {
  pthread_mutex_lock(&crew->lock);
  exchange_mail(crew, shift);
  bool wants_offer = crew->idle_count > 0 && crew->offered.count == 0;
  pthread_mutex_unlock(&crew->lock);
  return wants_offer;
}

void gc_crew_offer(Crew *crew, Vector *slots) {
  pthread_mutex_lock(&crew->lock);
  gc_vector_take_all(&crew->offered, slots);
  count_change(crew);
  pthread_cond_signal(&crew->changed);
  pthread_mutex_unlock(&crew->lock);
}

bool gc_crew_end_shift(Crew *crew, Shift *shift) {
  pthread_mutex_lock(&crew->lock);
  exchange_mail(crew, shift);
  if (shift->slots.count == 0) gc_vector_take_all(&shift->slots, &crew->offered);
  bool is_over = shift->slots.count == 0;
  if (is_over) set_ticket(crew, shift, 0);
  if (shift->seat != LEADER_SEAT && all_seats_are_empty(crew)) {
    count_change(crew);
    pthread_cond_broadcast(&crew->changed);
  }
  pthread_mutex_unlock(&crew->lock);
  return is_over;
}
