#include "trace.h"
#include "process.h"
#include <backtrace.h>
#include <pthread.h>
#include <string.h>

enum {
  MAX_C_FRAMES = 2000, // an overflowed stack has tens of millions
  MAX_CHAIN = 32,
};

// The frames that one site stands for, innermost first.
typedef struct {
  wy_frame frames[MAX_CHAIN];
  uint32_t count;
} chain;

typedef struct {
  wy_trace *trace;
  uint32_t c_frames;
  uint32_t skipped_site; // frames are passed over up to the one that holds it, unless it is 0
} walk;

static struct backtrace_state *debug_data;

// With no debug data, a trace is just the panic's own site.
static void ignore_error(void *data, const char *message, int number) {
  (void)data;
  (void)message;
  (void)number;
}

static void create_debug_data(void) {
  debug_data = backtrace_create_state("/proc/self/exe", true, ignore_error, NULL);
}

static bool find_debug_data(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_debug_data);
  return debug_data != NULL;
}

static void chain_of_site(chain *out, uint32_t index) {
  out->count = 0;
  while (index != 0 && out->count < MAX_CHAIN) {
    const wy_site *site = &wy_process.program->sites[index];
    if (!site->is_std) {
      out->frames[out->count++] = (wy_frame){.file = site->file,
                                             .function = site->function,
                                             .line = site->line,
                                             .column = site->column};
    }
    index = site->inlined_at;
  }
}

static bool same_function(const wy_frame *a, const wy_frame *b) {
  return strcmp(a->function, b->function) == 0 && strcmp(a->file, b->file) == 0;
}

static bool same_line(const wy_frame *a, const wy_frame *b) {
  return a->line == b->line && same_function(a, b);
}

static wy_frame common_frame(const wy_frame *a, const wy_frame *b) {
  wy_frame frame = *a;
  if (a->line != b->line) frame.line = 0;
  if (a->line != b->line || a->column != b->column) frame.column = 0;
  return frame;
}

// Keeps what is true of both: the frames that they start with, and those that they end with.
static void chain_intersect(chain *kept, const chain *other) {
  uint32_t shorter = kept->count < other->count ? kept->count : other->count;
  uint32_t inner = 0;
  while (inner < shorter && same_line(&kept->frames[inner], &other->frames[inner])) inner++;
  uint32_t outer = 0;
  while (inner + outer < shorter && same_function(&kept->frames[kept->count - 1 - outer],
                                                  &other->frames[other->count - 1 - outer])) {
    outer++;
  }
  for (uint32_t i = 0; i < inner; i++) {
    kept->frames[i] = common_frame(&kept->frames[i], &other->frames[i]);
  }
  for (uint32_t i = 0; i < outer; i++) {
    kept->frames[inner + i] = common_frame(&kept->frames[kept->count - outer + i],
                                           &other->frames[other->count - outer + i]);
  }
  kept->count = inner + outer;
}

// The C compiler names its clones of `f` like `f.part.0`.
static bool names_function(const char *debug_name, const char *c_function) {
  size_t length = strlen(c_function);
  return strncmp(debug_name, c_function, length) == 0 &&
         (debug_name[length] == '\0' || debug_name[length] == '.');
}

// Debug data spells folders in its own way, so files are compared by their last names.
static void chain_of_c_frame(chain *out, const char *function, const char *file, uint32_t line) {
  const wy_program *program = wy_process.program;
  bool is_first = true;
  out->count = 0;
  for (uint32_t i = 0; i < program->call_count; i++) {
    const wy_call *call = &program->calls[i];
    const wy_site *site = &program->sites[call->site];
    if (site->line != line || !names_function(function, call->c_function)) continue;
    if (strcmp(basename(site->file), basename(file)) != 0) continue;
    chain match;
    chain_of_site(is_first ? out : &match, call->site);
    if (!is_first) chain_intersect(out, &match);
    is_first = false;
  }
}

static void append_frame(wy_trace *trace, const wy_frame *frame) {
  wy_frame *last = trace->count > 0 ? &trace->frames[trace->count - 1] : NULL;
  if (last && same_line(last, frame) && last->column == frame->column) {
    last->repeats++;
  } else if (trace->count < WY_TRACE_MAX_FRAMES) {
    trace->frames[trace->count++] = *frame;
  } else {
    trace->is_cut_short = true;
  }
}

static void append_chain(wy_trace *trace, const chain *frames) {
  for (uint32_t i = 0; i < frames->count && !trace->is_cut_short; i++) {
    append_frame(trace, &frames->frames[i]);
  }
}

// Code that the C compiler merged may have lost its `#line`, and is then known by its function.
static bool is_emitted(const char *function, const char *file) {
  const char *suffix = file ? strrchr(file, '.') : NULL;
  if (suffix && strcmp(suffix, ".wy") == 0) return true;
  const wy_program *program = wy_process.program;
  for (uint32_t i = 0; function && i < program->call_count; i++) {
    if (names_function(function, program->calls[i].c_function)) return true;
  }
  return false;
}

static bool lies_in_library(uint32_t index) {
  const wy_site *sites = wy_process.program->sites;
  while (sites[index].inlined_at) index = sites[index].inlined_at;
  return sites[index].is_std;
}

// A library function blames its caller, so the site may be some frames above the panic.
static bool holds_site(const char *function, const char *file, uint32_t site) {
  if (lies_in_library(site)) return is_emitted(function, file);
  const wy_program *program = wy_process.program;
  for (uint32_t i = 0; function && i < program->call_count; i++) {
    const wy_call *call = &program->calls[i];
    if (names_function(function, call->c_function) && !lies_in_library(call->site)) return true;
  }
  return false;
}

static int visit_c_frame(void *data, uintptr_t address, const char *file, int line,
                         const char *function) {
  (void)address;
  walk *state = data;
  // Whoever happens to be running an actor's turn is no part of its story.
  if (function && names_function(function, "wy_turn_run")) return true;
  if (state->skipped_site) {
    if (holds_site(function, file, state->skipped_site)) state->skipped_site = 0;
  } else if (function && file && line > 0) {
    chain frames;
    chain_of_c_frame(&frames, function, file, (uint32_t)line);
    append_chain(state->trace, &frames);
  }
  if (++state->c_frames == MAX_C_FRAMES) state->trace->is_cut_short = true;
  return state->trace->is_cut_short;
}

void wy_trace_capture(wy_trace *trace, uint32_t site) {
  *trace = (wy_trace){0};
  chain top;
  chain_of_site(&top, site);
  append_chain(trace, &top);
  walk state = {.trace = trace, .skipped_site = site};
  if (find_debug_data()) backtrace_full(debug_data, 0, visit_c_frame, ignore_error, &state);
}

static int stop_at_emitted(void *data, uintptr_t address, const char *file, int line,
                           const char *function) {
  (void)data;
  (void)address;
  (void)line;
  return is_emitted(function, file);
}

bool wy_trace_is_emitted_code(uintptr_t address) {
  return find_debug_data() &&
         backtrace_pcinfo(debug_data, address, stop_at_emitted, ignore_error, NULL) != 0;
}

typedef struct {
  wy_line_visitor *visit;
  void *context;
} line_search;

static int visit_line(void *data, uintptr_t address, const char *file, int line,
                      const char *function) {
  (void)address;
  (void)function;
  const line_search *search = data;
  return file && line > 0 && search->visit(search->context, file, (uint32_t)line);
}

void wy_trace_visit_lines(uintptr_t address, wy_line_visitor *visit, void *context) {
  if (find_debug_data())
    backtrace_pcinfo(debug_data, address, visit_line, ignore_error, &(line_search){visit, context});
}

void wy_trace_print_place(const wy_frame *frame, FILE *out) {
  fputs(frame->file, out);
  if (frame->line) fprintf(out, ":%u", frame->line);
  if (frame->column) fprintf(out, ":%u", frame->column);
}

void wy_trace_print(const wy_trace *trace, FILE *out) {
  for (uint32_t i = 0; i < trace->count; i++) {
    const wy_frame *frame = &trace->frames[i];
    fprintf(out, "  in %s at ", frame->function);
    wy_trace_print_place(frame, out);
    if (frame->repeats > 0) {
      bool may_go_on = trace->is_cut_short && i + 1 == trace->count;
      fprintf(out, " (%s%u times)", may_go_on ? "at least " : "", frame->repeats + 1);
    }
    fputc('\n', out);
  }
  if (trace->is_cut_short) fputs("  ...\n", out);
}
