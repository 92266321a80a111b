// replay.h: builds and runs the program that tries the verifier's counterexamples.
#ifndef WITHY_TOOLS_REPLAY_H
#define WITHY_TOOLS_REPLAY_H
#include "verify/verify.h"

// A descriptor of the executable. Negative if the program cannot be built.
int replay_build(Arena *arena, const Program *program, const Proofs *replayed_uses);
// A run has little time and memory, and its output is dropped.
ReplayOutcome replay_run(Arena *arena, int executable, uint32_t length, bool has_second);

#endif
