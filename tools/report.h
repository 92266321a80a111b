// report.h: errors of the command itself, which have no place in a source file.
#ifndef WITHY_TOOLS_REPORT_H
#define WITHY_TOOLS_REPORT_H

void report_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, followed by what `errno` says.
void report_system_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same, followed by a pointer to the help.
void report_usage(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_hint(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
