#include "prover.h"
#include "faults.h"
#include "replay.h"
#include "solver.h"
#include "verify/encode/encode.h"
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SOLVER_SECONDS = 30 };

typedef struct {
  Arena *arena;
  Solver *solver;
  int replay;
} Prover;

static void prover_solve(void *context, SolverJobs jobs, const char *purpose) {
  const Prover *prover = context;
  solver_run(prover->solver, jobs, purpose);
}

static bool prover_build_replay(void *context, const Program *program,
                                const Proofs *replayed_uses) {
  Prover *prover = context;
  prover->replay = replay_build(prover->arena, program, replayed_uses);
  return prover->replay >= 0;
}

static ReplayOutcome prover_replay(void *context, uint32_t length, bool has_second) {
  const Prover *prover = context;
  return replay_run(prover->arena, prover->replay, length, has_second);
}

VerifyOptions prover_options(const Options *command) {
  static const char *const faults[] = {[FRESH_TEMPORARIES] = "stale-temporaries",
                                       [FRESH_OLD_VALUES] = "stale-old-values",
                                       [FRESH_REQUIRES] = "stale-requires",
                                       [FRESH_ENSURES] = "stale-ensures",
                                       [FRESH_BINDERS] = "stale-binders"};
  VerifyOptions options = {.is_for_build = strcmp(command->command, "verify") != 0};
  for (FreshPlace place = 0; place < FRESH_PLACE_COUNT; place++)
    options.stale_places |= (uint32_t)faults_has(faults[place]) << place;
  return options;
}

bool prover_run(Arena *arena, const Options *options, const Program *program,
                VerifyReport *report) {
  uint32_t seconds = options->timeout_seconds ?: DEFAULT_SOLVER_SECONDS;
  Prover prover = {arena, solver_open(arena, seconds), .replay = -1};
  if (!prover.solver) return false;
  VerifyHost host = {&prover, prover_solve, prover_build_replay, prover_replay};
  *report = verify_program(arena, program, prover_options(options), host);
  solver_close(prover.solver);
  if (prover.replay >= 0) close(prover.replay);
  return true;
}
