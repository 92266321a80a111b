// report.h: prints diagnostics, and the command's own errors, which have no place in a source file.
#ifndef WITHY_TOOLS_REPORT_H
#define WITHY_TOOLS_REPORT_H
#include "base/diag.h"
#include <stdio.h>

// Colours if `stream` is a terminal that has them, and `NO_COLOR` does not refuse them.
const Palette *report_palette(FILE *stream);
// Ends by saying how to learn more about the first error.
void report_diags(const Diags *diags);

void report_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, followed by what `errno` says.
void report_system_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, followed by a pointer to the help.
void report_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_hint(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
