// writer.c: writes indented lines of C, and numbers the places in the source that they stand for.
#include "emit/emitter.h"

static void write_line(Emitter *emitter, const char *ending, const char *format,
                       va_list arguments) {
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
  text_format(emitter->out, "#line %u %s\n", source_position(source, site->span.start).line,
              emit_string(emitter, source->path));
  const void *key[] = {emitter->function, site};
  if (source->is_std || table_get(&emitter->seen_calls, (const void *)key, sizeof key)) return;
  table_put(emitter->arena, &emitter->seen_calls, (const void *)key, sizeof key, emitter);
  VEC_PUSH(emitter->arena, &emitter->calls,
           (EmittedCall){emitter->function, emit_site_number(emitter, site)});
}

void emit_line_at(Emitter *emitter, const IrSite *site, const char *format, ...) {
  if (site) mark_site(emitter, site);
  va_list arguments;
  va_start(arguments, format);
  write_line(emitter, "", format, arguments);
  va_end(arguments);
}

void emit_list_item(Text *list, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_format(list, "%s%s", list->length ? ", " : "",
              arena_format_list(list->arena, format, arguments));
  va_end(arguments);
}
