// verdicts.h: the verifier's report, for people and as JSON.
#ifndef WITHY_TOOLS_VERDICTS_H
#define WITHY_TOOLS_VERDICTS_H
#include "base/diag.h"
#include "verify/verify.h"

// Adds an error for an obligation that is not proved.
void verdicts_add_error(Arena *arena, Diags *diags, const Obligation *obligation);
// What was trusted, and the count of each verdict.
void verdicts_summarise(const VerifyReport *report, Text *out);
// Returns false if a path is not UTF-8.
bool verdicts_write_json(const VerifyReport *report, Text *out);

#endif
