// withy_debug.h: what the C of a debug build uses, and includes before anything else.
#ifndef WITHY_DEBUG_H
#define WITHY_DEBUG_H

// Real calls, since the lines of inlined code would come between the program's own.
#define WY_INLINE static __attribute__((unused))
#include "withy_runtime.h"

// Gives a statement an instruction of its own to stop at.
#define WY_STEP() __asm__ volatile("nop")

// An overflow is a panic that an actor can survive only if the fault comes in emitted code, and so
// before one of the calls above.
#define WY_PROBE_STACK() __asm__ volatile("testb $0, -1024(%%rsp)" : : : "cc")

// What a debugger finds in place of a reference. It is neither an immediate nor an address.
#define WY_GIVEN_AWAY ((wy_ref)WY_IMMEDIATE_LIMIT)

// `value` may be about to change in place, if it has one owner. Any variable that still shows it
// would then show what it never held.
WY_INLINE void wy_give_away(wy_ref *const *shown, uint32_t count, wy_ref value) {
  if (wy_is_immediate(value) || wy_is_shared(value) || !wy_is_unique(value)) return;
  for (uint32_t i = 0; i < count; i++) {
    if (shown[i] && *shown[i] == value) *shown[i] = WY_GIVEN_AWAY;
  }
}

#endif
