// prover.h: runs the verifier on a checked program, with z3 and the C compiler at its service.
#ifndef WITHY_TOOLS_PROVER_H
#define WITHY_TOOLS_PROVER_H
#include "options.h"
#include "verify/verify.h"

VerifyOptions prover_options(const Options *command);
// Returns false, after a report, if there is no solver.
bool prover_run(Arena *arena, const Options *options, const Program *program, VerifyReport *report);

#endif
