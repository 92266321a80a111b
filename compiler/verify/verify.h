// verify.h: proves a checked program's contracts and run-time checks, one function at a time.
// It starts no process itself: the host runs the solver, and the programs that replay a failure.
#ifndef WITHY_VERIFY_VERIFY_H
#define WITHY_VERIFY_VERIFY_H
#include "base/text.h"
#include "verify/obligation.h"

typedef struct {
  const char *script;
  bool is_optional;    // no proof rests on it, so the host may stop early and give what it has
  const char *output;  // all that the solver printed for it
  const char *trouble; // instead: how the solver died or hung
} SolverJob;
typedef VEC(SolverJob *) SolverJobs;

typedef struct {
  bool has_returned, is_cut_short;
  // After a panic, its standard error. The program's own lines come first, and then
  // `PATH:START:END: panic: MESSAGE`, with bytes counted from 1.
  const char *report;
} ReplayOutcome;

typedef struct {
  void *context;
  // Each script starts from nothing, so they may run in any order. `purpose` is for a progress
  // line.
  void (*solve)(void *context, SolverJobs jobs, const char *purpose);
  // Builds with every check on, and with `replayed_uses` as in lower.h. False if it cannot.
  bool (*build_replay)(void *context, const Program *program, const Proofs *replayed_uses);
  // Runs that with a first argument of `length` bytes, and with a second one if `has_second`.
  ReplayOutcome (*replay)(void *context, uint32_t length, bool has_second);
} VerifyHost;

typedef struct {
  bool is_for_build;     // no cause is sought for a check that simply stays
  uint32_t stale_places; // for a witness test; see encode.h
} VerifyOptions;

typedef struct {
  const char *kind; // "assume" or "extern"
  const char *text;
  Span span;
} Trusted;

typedef struct {
  Obligations obligations;
  VEC(Trusted) trusted;
  uint32_t function_count;
} VerifyReport;

VerifyReport verify_program(Arena *arena, const Program *program, VerifyOptions options,
                            VerifyHost host);
// The checks that a verified build may leave out. It may do so only if every obligation that is not
// proved `stays_at_run_time`.
Proofs *verify_proofs(Arena *arena, const VerifyReport *report);

typedef enum { VERIFY_STAGE_STEPS, VERIFY_STAGE_SMT } VerifyStage;
// Prints each function as it is after call and loop elimination, or as its first script.
void verify_print(Arena *arena, const Program *program, VerifyOptions options, VerifyStage stage,
                  Text *out);

#endif
