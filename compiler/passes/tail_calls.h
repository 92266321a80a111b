// tail_calls.h: turns tail calls, and tail calls modulo constructors, into jumps.
//
// Functions that reach one another by such calls form a group, which becomes one function. A result
// that some call does not simply pass on travels by destination instead: the address of a hole in a
// cell that was built before the call, or of a local for the outermost one.
//
// This runs before ownership is inferred. Whatever the jump still reads is then plainly live, so no
// constructor can take over its cell, and nothing that it borrows can have been given up.
#ifndef WITHY_PASSES_TAIL_CALLS_H
#define WITHY_PASSES_TAIL_CALLS_H
#include "ir/ir.h"

void tail_calls_eliminate(IrProgram *program);

#endif
