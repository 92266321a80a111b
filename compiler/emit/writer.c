// writer.c: writes indented lines of C, and numbers the places in the source that they stand for.
#include "emit/emitter.h"

static void write_place(Emitter *emitter, const IrSite *site) {
  const Source *source = site->span.source;
  text_format(emitter->out, "#line %u %s\n", source_position(source, site->span.start).line,
              emit_string(emitter, source->path));
}

// In a plain build, only the lines that a stack trace may stop at have a place.
static void write_default_place(Emitter *emitter) {
  if (!emitter->source_function) return;
  if (emitter->program->is_debug && emitter->last_marked) {
    write_place(emitter, emitter->last_marked);
  } else if (emitter->program->is_debug) {
    text_add(emitter->out, "#line 0\n");
  } else if (emitter->is_profiled && emitter->site) {
    emit_profile_number(emitter, emitter->site);
    write_place(emitter, emitter->site);
  }
}

static void write_line(Emitter *emitter, const char *ending, const char *format,
                       va_list arguments) {
  write_default_place(emitter);
  text_format(emitter->out, "%*s%s%s\n", (int)(2 * emitter->indent), "",
              arena_format_list(emitter->arena, format, arguments), ending);
}

void emit_line(Emitter *emitter, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(emitter, "", format, arguments);
  va_end(arguments);
}

void emit_open(Emitter *emitter, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_line(emitter, " {", format, arguments);
  va_end(arguments);
  emitter->indent++;
}

void emit_else(Emitter *emitter) {
  emitter->indent--;
  emit_open(emitter, "} else");
}

void emit_close(Emitter *emitter) {
  emitter->indent--;
  emit_line(emitter, "}");
}

uint32_t emit_site_number(Emitter *emitter, const IrSite *site) {
  if (!site) return 0;
  const uint32_t *known = table_get_pointer(&emitter->site_numbers, site);
  if (known) return *known;
  VEC_PUSH(emitter->arena, &emitter->sites, site);
  uint32_t number = emitter->sites.count;
  table_put_pointer(emitter->arena, &emitter->site_numbers, site,
                    arena_copy(emitter->arena, &number, sizeof number));
  return number;
}

static void mark_site(Emitter *emitter, const IrSite *site) {
  const Source *source = site->span.source;
  write_place(emitter, site);
  const void *key[] = {emitter->function, site};
  if (source->is_std || table_get(&emitter->seen_calls, (const void *)key, sizeof key)) return;
  table_put(emitter->arena, &emitter->seen_calls, (const void *)key, sizeof key, emitter);
  VEC_PUSH(emitter->arena, &emitter->calls,
           (EmittedCall){emitter->function, emit_site_number(emitter, site)});
}

static void write_marked(Emitter *emitter, const IrSite *site, const char *line) {
  if (site) {
    mark_site(emitter, site);
    emitter->last_marked = site;
  } else {
    write_default_place(emitter);
  }
  text_format(emitter->out, "%*s%s\n", (int)(2 * emitter->indent), "", line);
}

void emit_allocation(Emitter *emitter, const IrSite *site, uint32_t size, const char *statement) {
  emit_profile_before(emitter, site);
  if (emitter->is_profiled && size) emit_line(emitter, "wy_profile_allocation(%u);", size);
  write_marked(emitter, site, statement);
  emit_profile_after(emitter, site);
}

void emit_line_at(Emitter *emitter, const IrSite *site, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  emit_allocation(emitter, site, 0, arena_format_list(emitter->arena, format, arguments));
  va_end(arguments);
}

void emit_stop(Emitter *emitter, const IrInstruction *instruction, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (instruction->site) emitter->last_marked = instruction->site;
  write_line(emitter, "", format, arguments);
  va_end(arguments);
}

// Code that stands for no source would otherwise pass for the lines after the last that did.
void emit_head(Emitter *emitter, const IrSite *site, const char *head) {
  if (site) {
    emit_profile_number(emitter, site);
    mark_site(emitter, site);
  } else if (emitter->program->is_debug || emitter->is_profiled) {
    text_add(emitter->out, "#line 1 \"<withy>\"\n");
  }
  text_format(emitter->out, "%s {\n", head);
  emitter->indent++;
}

void emit_list_item(Text *list, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_format(list, "%s%s", list->length ? ", " : "",
              arena_format_list(list->arena, format, arguments));
  va_end(arguments);
}
