// header.h: declares a library's exports for C and C++.
#ifndef WITHY_EMIT_HEADER_H
#define WITHY_EMIT_HEADER_H
#include "base/diag.h"
#include "check/checked.h"

// Adds an error if two of the types would have one name.
void header_write(const Program *program, Diags *diags, Text *out);

#endif
