#include "report.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char error_prefix[] = "withy: error: ";

static void report_line(const char *prefix, const char *cause, const char *format, va_list values) {
  fputs(prefix, stderr);
  vfprintf(stderr, format, values);
  if (cause) fprintf(stderr, ": %s", cause);
  fputc('\n', stderr);
}

void report_error(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line(error_prefix, NULL, format, values);
  va_end(values);
}

void report_system_error(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line(error_prefix, strerror(errno), format, values);
  va_end(values);
}

void report_usage(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line(error_prefix, NULL, format, values);
  va_end(values);
  report_hint("`withy --help` lists the commands and options");
}

void report_hint(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line("hint: ", NULL, format, values);
  va_end(values);
}
