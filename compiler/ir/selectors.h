// selectors.h: numbers the messages. Selectors that no actor shares may have the same number, so
// each actor's table of entries stays dense.
#ifndef WITHY_IR_SELECTORS_H
#define WITHY_IR_SELECTORS_H
#include "base/text.h"
#include "ir/ir.h"

// Runs before any pass, to which the numbers are then plain constants.
void selectors_paint(IrProgram *program);
// Each actor's entries, in the order of their numbers.
void selectors_print(Text *out, const IrProgram *program);

#endif
