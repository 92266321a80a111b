// session.h: what the stages of one verification share.
#ifndef WITHY_VERIFY_SESSION_H
#define WITHY_VERIFY_SESSION_H
#include "verify/encode/encode.h"
#include "verify/smt/answers.h"
#include "verify/smt/script.h"
#include "verify/verify.h"

// The solver's `rlimit` for one question. It counts steps and not time, so verdicts repeat.
enum {
  EFFORT_PROOF = 2000000,
  EFFORT_GUESS = 60000,
  EFFORT_NONLINEAR = 300000,
  EFFORT_BITS = 8000000,
  EFFORT_EXAMPLE = 250000
};

typedef struct {
  Arena *arena;
  Logic *logic;
  Graph *graph;
  Encoding *encoding;
  VerifyOptions options;
  VerifyHost host;
  Tasks tasks;
} Session;

// Whether it is unproved, and worth the search for why.
bool session_wants_cause(const Session *session, const Obligation *obligation);
bool session_wants_causes(const Session *session, const Task *task);

// Some goals of one task, as one script.
typedef struct {
  Session *session;
  Task *task;
  ProofSteps goals;
  SolverJob job;
  Answers answers;
} Query;
typedef VEC(Query *) Queries;

typedef struct {
  Dialect dialect;
  uint32_t effort;
  bool (*asks)(const ProofStep *goal, void *context);
  Terms (*probes)(const ProofStep *goal, void *context); // may be null
  Term *extra;                                           // one more fact, or null
  void *context;
} QueryPlan;

// query.c
// Adds the query, unless it asks nothing.
void query_add(Session *session, Queries *queries, Task *task, QueryPlan plan);
void query_solve(Session *session, Queries queries, const char *purpose);
// Why the answers cannot be relied on, or null.
const char *query_trouble(const Query *query);
// Whether a fact is allowed in the task's proof, as things stand.
bool query_allows(Session *session, const Task *task, Trust trust);

// prove.c: gives every obligation the verdict `proved` or `unproved`.
void prove_all(Session *session);
// Sets `affords_floats` in its steps.
void prove_weigh_floats(Task *task);
// Whether any of the task's terms has one of these traits.
bool prove_has_trait(const Task *task, uint32_t traits);
// explain.c: says what each proof that failed is missing.
void explain_failures(Session *session);
// refute.c: looks for inputs that fail an unproved check, and runs the real function on them.
void refute_failures(Session *session);

#endif
