// home.h: an actor's heap, which it has only while it is worth a block of memory.
//
// An actor gets a heap when it first allocates, and keeps it between turns. When too many have one,
// or the program has grown, the oldest are tidied: a small graph is packed into a parcel until the
// next turn, and a large one is collected. Crowding may come after every turn, so it costs a large
// heap only its nursery, and the rest waits for the next round.
#ifndef WITHY_RUNTIME_HOME_H
#define WITHY_RUNTIME_HOME_H
#include "actors/actor.h"

// What may have become garbage in a heap since it was last compacted. Each has a list.
typedef enum { WY_LITTER_ANY, WY_LITTER_OLD, WY_LITTER_NONE } wy_litter;

struct wy_home {
  wgc_heap *heap;
  wgc_seat *seat; // while no thread is in it
  wy_actor *actor;
  uint32_t round; // of housekeeping, as of its last major collection
  uint32_t rests;
  uint64_t allocated_when_swept;
  bool is_at_rest; // so that whatever the stack holds is stale
  wy_litter litter;
  wy_home *previous, *next; // under the lock of the lists
};

// Puts the calling thread in the first heap, as `main`.
void wy_home_start_main(void *stack_top);
// The hooks of the collector.
void wy_home_attach(wgc_mutator *mutator);
void wy_home_report_foreign(void *context, const wgc_foreign *found);

// For the running actor, with nothing of its own on the stack: before a turn, before each message,
// and after the turn.
void wy_home_wake(void);
void wy_home_between_messages(void);
void wy_home_rest(void);

// Frees a claimed actor's heap or sleeping objects.
void wy_home_leave(wy_actor *actor);

// These two tidy the heaps of idle actors: a few if there are too many, or all that have litter.
void wy_home_ease_crowding(void);
void wy_home_tidy_all(void);

// The memory of all heaps, regions and sleeping actors.
size_t wy_home_all_bytes(void);

#endif
