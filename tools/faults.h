// faults.h: faults that witness tests plant, to show that a mechanism is needed.
#ifndef WITHY_TOOLS_FAULTS_H
#define WITHY_TOOLS_FAULTS_H
#include <stdbool.h>

// Always false in `withy`. In `withy_witness`, whether WITHY_FAULT has this name.
bool faults_has(const char *name);

#endif
