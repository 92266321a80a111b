// trial.h: runs the real function on some inputs, and sees which check fails.
#ifndef WITHY_VERIFY_TRIAL_H
#define WITHY_VERIFY_TRIAL_H
#include "verify/session.h"

typedef struct {
  const Task *task; // whose obligations it may refute
  LogicTypes types;
  ExprVec arguments;
  NamedValues literals;
} Trial;
typedef VEC(Trial) Trials;

// Builds them all as one program. An obligation gets the first that fails it.
void trial_run_all(Session *session, Trials trials);

#endif
