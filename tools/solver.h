// solver.h: runs scripts on z3, one process for each core, and remembers the answers.
#ifndef WITHY_TOOLS_SOLVER_H
#define WITHY_TOOLS_SOLVER_H
#include "verify/verify.h"

typedef struct Solver Solver;

// Null, after a report, if there is no z3. It is given up when it prints nothing for `seconds`.
Solver *solver_open(Arena *arena, uint32_t seconds);
// On a terminal, shows `purpose` and a count while it works.
void solver_run(Solver *solver, SolverJobs jobs, const char *purpose);
void solver_close(Solver *solver);

#endif
