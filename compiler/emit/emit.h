// emit.h: prints a finished program as one C file, which includes only the runtime's header.
#ifndef WITHY_EMIT_EMIT_H
#define WITHY_EMIT_EMIT_H
#include "base/text.h"
#include "ir/ir.h"

void emit_program(const IrProgram *program, bool is_profiled, Text *out);

#endif
