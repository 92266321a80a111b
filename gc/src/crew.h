// crew.h: lets the threads that stopped for a collection share its tracing.
//
// A thread works in shifts. It starts one by taking the slots that another has offered, and ends it
// when it has none left. Only the shift that has claimed a block may mark or move the objects in
// it; others mail it the slots that point there. So an object costs no atomic read-modify-write.
// Claims lapse with their shift, and so nobody ever waits for a thread that has no work.
#ifndef WGC_CREW_H
#define WGC_CREW_H
#include "support.h"
#include <pthread.h>

enum { CREW_SEATS = WGC_MAX_COLLECTOR_THREADS, LEADER_SEAT = 0, NO_SEAT = CREW_SEATS };

// Names a shift's claims. It is never zero and never used again, and its remainder is the seat.
typedef uint64_t Ticket;

typedef struct {
  unsigned seat;
  Ticket ticket;
  Vector slots;                // to visit
  Vector outgoing[CREW_SEATS]; // mail that has not been sent yet
} Shift;

typedef struct {
  // Guards all that follows. While tracing goes on, it also guards the taking of blocks.
  pthread_mutex_t lock;
  pthread_cond_t changed;
  uint64_t change_count; // atomic, so that a waiter can spin on it
  size_t idle_count;     // the threads that would take an offer
  unsigned seat_count;   // that may be filled
  bool is_on_call;       // a leader is stopping the threads, or has stopped them

  void (*work)(void *context, unsigned seat); // calls gc_crew_end_shift until that succeeds
  void *context;
  Shift *shifts[CREW_SEATS];

  Ticket tickets[CREW_SEATS]; // atomic; zero for an empty seat
  uint64_t ticket_count;
  Vector mail[CREW_SEATS];
  Vector offered;
} Crew;

void gc_crew_create(Crew *crew);
void gc_crew_destroy(Crew *crew);

// In the child of a fork(), where the threads that stood by are gone, perhaps with the lock.
void gc_crew_forget_helpers(Crew *crew);

// ---- Stopping ----

void gc_crew_call(Crew *crew);
void gc_crew_dismiss(Crew *crew);

// Takes what work is offered, and returns once the crew has been dismissed.
void gc_crew_stand_by(Crew *crew);

// ---- Tracing ----

// Runs `work` in the leader's seat, and returns when every shift is over and nothing is on offer.
void gc_crew_lead(Crew *crew, Shift *const *shifts, void (*work)(void *, unsigned), void *context);

// `claim` is a block's. Returns the seat that holds it now: the shift's own, if it was free.
unsigned gc_crew_claim(Crew *crew, const Shift *shift, Ticket *claim);

// Gives up every claim, and goes on under a new ticket.
void gc_crew_drop_claims(Crew *crew, Shift *shift);

// Sends the shift's mail and adds what it has received to its slots. Says whether an offer would
// be welcome.
bool gc_crew_exchange(Crew *crew, Shift *shift);

// Empties `slots`.
void gc_crew_offer(Crew *crew, Vector *slots);

// For a shift with no slots. Returns false if it was given more instead.
bool gc_crew_end_shift(Crew *crew, Shift *shift);

#endif
