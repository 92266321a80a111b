#include "report.h"
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const Palette *report_palette(FILE *stream) {
  const char *refusal = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  bool has_colours = isatty(fileno(stream)) && terminal && strcmp(terminal, "dumb") != 0;
  return has_colours && !(refusal && *refusal) ? &palette_terminal : &palette_none;
}

void report_diags(const Diags *diags) {
  if (diag_count(diags) == 0) return;
  Text messages = {.arena = arena_new()};
  diag_render(diags, report_palette(stderr), &messages);
  DiagViews views = diag_views(messages.arena, diags);
  VEC_EACH (i, views) {
    if (!views.items[i].is_error) continue;
    text_format(&messages, "For more, run `withy explain %s`.\n",
                diag_code_name(views.items[i].code));
    break;
  }
  fwrite(messages.bytes, 1, messages.length, stderr);
  arena_free(messages.arena);
}

static void report_line(const char *cause, const char *format, va_list values) {
  const Palette *palette = report_palette(stderr);
  fprintf(stderr, "withy: %serror:%s ", palette->error, palette->plain);
  vfprintf(stderr, format, values);
  if (cause) fprintf(stderr, ": %s", cause);
  fputc('\n', stderr);
}

void report_error(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line(NULL, format, values);
  va_end(values);
}

void report_system_error(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line(strerror(errno), format, values);
  va_end(values);
}

void report_usage(const char *format, ...) {
  va_list values;
  va_start(values, format);
  report_line(NULL, format, values);
  va_end(values);
  report_hint("`withy --help` lists the commands and options");
}

void report_hint(const char *format, ...) {
  va_list values;
  va_start(values, format);
  const Palette *palette = report_palette(stderr);
  fprintf(stderr, "%shint:%s ", palette->aside, palette->plain);
  vfprintf(stderr, format, values);
  fputc('\n', stderr);
  va_end(values);
}
