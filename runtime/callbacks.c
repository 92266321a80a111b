// callbacks.c: C calls Withy in the middle of an extern call.
//
// No thread ever waits for one that is in C. Externs are impure, so no branch of a fork makes such
// a call, and an actor's heap has no other thread in it while no fork is open.
#include "actors/actor.h"
#include "panic.h"
#include "services.h"
#include "thread.h"
#include <stdio.h>

int64_t wy_c_errno(void) { return wy_self.c_errno; }

static _Noreturn void refuse(const char *name, const char *circumstance) {
  char message[256];
  snprintf(message, sizeof message, "C called `%.100s` %s", name, circumstance);
  wy_panic_in_library(message);
}

// A panic ends the program even in a watched actor, since it cannot jump over C's frames.
void wy_call_back(const char *name, void (*run)(void *), void *frame) {
  if (!wy_self.is_in_c) refuse(name, "on a thread that is in no extern call");
  if (!wy_thread_is_on_own_stack()) refuse(name, "on another stack than the extern call's");
  wy_landing *landing = wy_now.landing;
  int c_errno = errno;
  wy_now.landing = NULL;
  wy_self.is_in_c = false;
  run(frame);
  wy_self.is_in_c = true;
  wy_now.landing = landing;
  errno = c_errno;
}
