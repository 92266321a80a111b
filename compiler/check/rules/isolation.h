// isolation.h: which values nothing else can reach, so that they may be given to another actor.
//
// A sendable value needs no isolation. For any other, `Capabilities` mark the positions that each
// hold a graph of objects with no reference into it from outside. Only `recover` and constructors
// make such a graph, `consume` hands it on, and any other use of a variable may leave an alias.
#ifndef WITHY_CHECK_RULES_ISOLATION_H
#define WITHY_CHECK_RULES_ISOLATION_H
#include "check/rules/context.h"

// What is known of a variable at one point, over all the paths that lead there.
typedef struct {
  const Expr *consumed;   // a `consume` that may have happened, or null
  Capabilities *isolated; // null if it may have aliases
  Span lost_at;           // where it stopped being isolated; may have no source
  const char *lost_how;   // a label for that place
  const Expr *home;       // the closure that declares it, among those that may run twice
  bool is_opaque;         // it is `iso`, so only `consume` may touch it
} Holding;

// The state of checking one unit.
typedef struct {
  Rules *rules;
  Arena *arena;
  BoundVec bounds;
  Table handovers; // a `consume` -> the Holding that it finds
  Table reported;  // the set of locals whose misuse has an error
} Isolation;

// consumption.c: follows every path, reports uses of what is gone or opaque, and fills `handovers`.
void consumption_check(Isolation *isolation, const Unit *unit);

// isolation.c
bool isolation_is_sendable(const Isolation *isolation, Type *type);
// Whether a value of `type` that is isolated as `found` will do where `wanted` is asked for.
bool isolation_suffices(const Isolation *isolation, Type *type, Capabilities *found,
                        Capabilities *wanted);
// What a variable gets from this value.
Capabilities *isolation_of(const Isolation *isolation, Expr *value);
// The part of `value` that the giver would keep hold of. Null if it fits `wanted`.
Expr *isolation_find_kept(const Isolation *isolation, Expr *value, Capabilities *wanted);
// Whether the local has had no error so far. From now on it counts as having one.
bool isolation_is_first_report(Isolation *isolation, const Local *local);

#endif
