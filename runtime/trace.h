// trace.h: the Withy calls that are open on this thread.
//
// libbacktrace gives each C frame's function and `#line`. The program's table of calls turns those
// into a site, and the site's chain names the calls that the Withy compiler inlined. So a program
// pays nothing for traces until it panics.
#ifndef WITHY_RUNTIME_TRACE_H
#define WITHY_RUNTIME_TRACE_H
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { WY_TRACE_MAX_FRAMES = 48 };

typedef struct {
  const char *file, *function;
  uint32_t line, column; // zero if not known
  uint32_t repeats;      // further frames just like it, below it
} wy_frame;

// Innermost first, without the standard library's frames.
typedef struct {
  wy_frame frames[WY_TRACE_MAX_FRAMES];
  uint32_t count;
  bool is_cut_short;
} wy_trace;

// Unless it is 0, `site` stands for the innermost frame of emitted code.
void wy_trace_capture(wy_trace *trace, uint32_t site);
void wy_trace_print(const wy_trace *trace, FILE *out);
// Prints `file:line:column`, or as much of it as is known.
void wy_trace_print_place(const wy_frame *frame, FILE *out);

bool wy_trace_is_emitted_code(uintptr_t address);
// Visits the line of an instruction, and then those of the calls that the C compiler inlined around
// it, until `visit` returns true.
typedef bool wy_line_visitor(void *context, const char *file, uint32_t line);
void wy_trace_visit_lines(uintptr_t address, wy_line_visitor *visit, void *context);

#endif
