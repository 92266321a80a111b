// clone.h: copies code, for inlining, specialising and ownership variants.
#ifndef WITHY_IR_CLONE_H
#define WITHY_IR_CLONE_H
#include "ir/build.h"

// Copies the body of `source` to where the builder stands, with `arguments` for its parameters.
// With an `exit`, it is being inlined at the builder's site, and its returns become jumps to
// `exit`.
void ir_clone_body(IrBuilder *builder, const IrFunction *source, IrValues arguments, IrBlock *exit);

// A function with the name, results and attributes of `source`, but no parameters and no body yet.
IrFunction *ir_clone_header(IrProgram *program, const IrFunction *source);

// A whole copy, which is still to be refreshed.
IrFunction *ir_clone_function(IrProgram *program, const IrFunction *source);

// Appends a copy with new results and these operands.
IrInstruction *ir_clone_instruction(IrBuilder *builder, const IrInstruction *source,
                                    IrValues operands);

#endif
