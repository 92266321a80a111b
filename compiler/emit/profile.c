// profile.c: what a build for the profiler adds.
//
// Before each call and allocation, the program's own code notes its line in `wy_profile_line`. So
// whatever the library and the runtime do is charged to that line. The library may call the program
// back, and then restores the line that it was entered with.
#include "emit/emitter.h"

static bool is_own(const IrSite *site) { return site && !site->span.source->is_std; }

uint32_t emit_profile_number(Emitter *emitter, const IrSite *site) {
  if (!emitter->is_profiled || !is_own(site)) return 0;
  const Source *source = site->span.source;
  uintptr_t key[] = {(uintptr_t)source, source_position(source, site->span.start).line};
  uintptr_t number = (uintptr_t)table_get(&emitter->profile_numbers, key, sizeof key);
  if (number) return (uint32_t)number;
  VEC_PUSH(emitter->arena, &emitter->profile_lines, site);
  number = emitter->profile_lines.count;
  table_put(emitter->arena, &emitter->profile_numbers, key, sizeof key, (void *)number);
  return (uint32_t)number;
}

void emit_profile_begin(Emitter *emitter) {
  if (emitter->is_profiled) emit_line(emitter, "uint32_t entered_at = wy_profile_line;");
}

void emit_profile_before(Emitter *emitter, const IrSite *site) {
  if (emitter->is_profiled && is_own(site))
    emit_line(emitter, "wy_profile_line = %u;", emit_profile_number(emitter, site));
}

void emit_profile_after(Emitter *emitter, const IrSite *site) {
  if (!emitter->is_profiled) return;
  if (!is_own(site) || !is_own(emitter->source_function->site))
    emit_line(emitter, "wy_profile_line = entered_at;");
}

static const char *line_text(Emitter *emitter, const Source *source, uint32_t line) {
  const char *start = source->text + source->line_starts[line - 1];
  while (*start == ' ' || *start == '\t') start++;
  int length = 0;
  while (start[length] && start[length] != '\n') length++;
  return arena_format(emitter->arena, "%.*s", length, start);
}

void emit_profile_table(Emitter *emitter) {
  emit_open(emitter, "static const wy_line wy_the_lines[] =");
  emit_line(emitter, "{0},");
  VEC_EACH (i, emitter->profile_lines) {
    Span span = emitter->profile_lines.items[i]->span;
    uint32_t line = source_position(span.source, span.start).line;
    emit_line(emitter, "{%s, %s, %u},", emit_string(emitter, span.source->path),
              emit_string(emitter, line_text(emitter, span.source, line)), line);
  }
  emitter->indent--;
  emit_line(emitter, "};\n");
}
