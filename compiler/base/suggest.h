// suggest.h: finds the name that a misspelt one was probably meant to be.
#ifndef WITHY_BASE_SUGGEST_H
#define WITHY_BASE_SUGGEST_H
#include "base/diag.h"

typedef struct {
  const char *written, *best;
  uint32_t distance; // what a candidate must beat
} Suggestion;

Suggestion suggest_start(const char *written);
// False once there are so many errors that searching for each would make checking slow.
bool suggest_is_worthwhile(const Diags *diags);
void suggest_consider(Suggestion *suggestion, const char *candidate);
// Adds a "did you mean" hint if a candidate came close enough, and says whether one did.
bool suggest_hint(const Suggestion *suggestion, Diag *diag);

#endif
