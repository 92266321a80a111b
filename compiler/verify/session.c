#include "verify/session.h"

bool session_wants_cause(const Session *session, const Obligation *obligation) {
  if (session->options.is_for_build && obligation->stays_at_run_time) return false;
  return obligation->verdict == VERDICT_UNPROVED;
}

bool session_wants_causes(const Session *session, const Task *task) {
  VEC_EACH (i, task->obligations) {
    if (session_wants_cause(session, task->obligations.items[i])) return !task->solver_trouble;
  }
  return false;
}
