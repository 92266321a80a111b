// print.h: the IR as text, for `--emit=ir` and for reports of our own faults.
#ifndef WITHY_IR_PRINT_H
#define WITHY_IR_PRINT_H
#include "base/text.h"
#include "ir/ir.h"

void ir_print_instruction(Text *out, const IrInstruction *instruction);
void ir_print_function(Text *out, const IrFunction *function);
void ir_print_program(Text *out, const IrProgram *program);

void ir_print_integer(Text *out, __int128 integer);
// In quotes, as a C compiler reads it back byte for byte.
void ir_print_string(Text *out, const char *bytes, size_t length);

#endif
