// task.h: one function in the verification language, with its calls and loops eliminated.
//
// It is a straight list of steps. An assignment has become a term, and a branch a condition on the
// facts and goals under it. A goal may use the facts before it, and no others.
#ifndef WITHY_VERIFY_TASK_H
#define WITHY_VERIFY_TASK_H
#include "base/text.h"
#include "verify/graph/graph.h"
#include "verify/logic/term.h"
#include "verify/obligation.h"

// A loop invariant or a measure that nobody wrote. The facts that rest on it count only while it
// holds, and in the end it holds only if all of its goals are proved.
typedef struct {
  bool holds;
} Guess;

typedef enum { STEP_HAVOC, STEP_ASSUME, STEP_ASSERT } ProofStepKind;

typedef struct {
  ProofStepKind kind;
  Term *term;
  Trust trust;            // assume
  Guess *guess;           // what an assume rests on, or what an assert is for; or null
  Obligation *obligation; // of an assert that is for no guess
  Term *claim;            // `term`, without the condition of its branch
  Span part, due_at;
  const char *situation;
  Terms watches; // the numbers and truths that `part` names, for a hint
  VEC(const char *) watch_names;
  bool is_proved;
  bool affords_floats; // so few roundings lead to it that they can be exact
  bool ran_out;        // the solver reached its limit
  const char *trouble; // the solver's, in a later attempt
} ProofStep;
typedef VEC(ProofStep *) ProofSteps;

typedef VEC(Trust) Trusts;

typedef struct Task Task;
struct Task {
  const Function *function;
  Vertex *vertex;
  const char *name;
  LogicTypes types;
  bool is_search;           // for counterexamples, and not for a proof
  bool is_unlimited;        // the second proof of a function in the logic; see encode_limits.c
  bool has_unlimited_terms; // an array that no run could hold may stand in its steps
  Terms inputs;             // the parameters
  Term *heaps[HEAP_COUNT];
  ProofSteps steps;
  Obligations obligations;
  const Obligation *keeps_items; // the one of those that an unlimited proof can do without
  VEC(Guess *) guesses;
  Trusts relied_on, withheld; // facts about other functions
  const char *untranslated;   // why nothing of it can be proved, or null
  const char *solver_trouble;
  Task *unlimited; // its second proof, or null
};
typedef VEC(Task *) Tasks;

#endif
