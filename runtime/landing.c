#include "landing.h"
#include "actors/actor.h"
#include <setjmp.h>
#include <string.h>

struct wy_landing {
  sigjmp_buf place;
  char *volatile cause;
};

char *wy_landing_guard(void (*body)(void *), void *argument) {
  wy_landing landing = {.cause = NULL};
  wy_landing *outer = wy_now.landing;
  wy_now.landing = &landing;
  if (!sigsetjmp(landing.place, false)) body(argument);
  wy_now.landing = outer;
  return landing.cause;
}

bool wy_landing_is_open(void) {
  return wy_now.landing && atomic_load(&wy_now.actor->node.is_watched);
}

void wy_landing_throw(char *cause) {
  wy_now.landing->cause = cause;
  siglongjmp(wy_now.landing->place, 1);
}

char *wy_copy_cause(const char *bytes, size_t length) {
  char *cause = memcpy(wy_reallocate(NULL, length + 1), bytes, length);
  cause[length] = '\0';
  return cause;
}
