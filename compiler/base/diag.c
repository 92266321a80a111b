#include "base/diag.h"
#include "base/table.h"
#include <stdlib.h>
#include <string.h>

struct Diag {
  Arena *arena;
  bool is_error;
  DiagCode code;
  Span span;
  const char *message;
  VEC(ExcerptMark) marks;
  VEC(const char *) hints;
  uint32_t sequence;      // its place in the order of reporting
  uint32_t file_sequence; // that of the first diagnostic in its file
};

struct Diags {
  Arena *arena;
  VEC(Diag *) all;
  Table first_in_file; // Source -> Diag
  uint32_t error_count;
};

const char *diag_code_name(DiagCode code) {
#define DIAG_CODE_NAME(enumerator, name) name,
  static const char *const names[] = {DIAG_CODES(DIAG_CODE_NAME)};
#undef DIAG_CODE_NAME
  return names[code];
}

Diags *diag_list_new(Arena *arena) {
  Diags *diags = ARENA_NEW(arena, Diags);
  diags->arena = arena;
  return diags;
}

static Diag *add(Diags *diags, bool is_error, DiagCode code, Span span, const char *format,
                 va_list arguments) {
  Arena *arena = diags->arena;
  Diag *diag = ARENA_NEW(arena, Diag);
  diag->arena = arena;
  diag->is_error = is_error;
  diag->code = code;
  diag->span = span;
  diag->message = arena_format_list(arena, format, arguments);
  diag->sequence = diags->all.count;
  if (span.source) VEC_PUSH(arena, &diag->marks, (ExcerptMark){.span = span, .is_primary = true});

  const Diag *first = table_get_pointer(&diags->first_in_file, span.source);
  if (!first) table_put_pointer(arena, &diags->first_in_file, span.source, diag);
  diag->file_sequence = first ? first->sequence : diag->sequence;
  VEC_PUSH(arena, &diags->all, diag);
  diags->error_count += is_error;
  return diag;
}

Diag *diag_error(Diags *diags, DiagCode code, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diag *diag = add(diags, true, code, span, format, arguments);
  va_end(arguments);
  return diag;
}

Diag *diag_warning(Diags *diags, DiagCode code, Span span, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Diag *diag = add(diags, false, code, span, format, arguments);
  va_end(arguments);
  return diag;
}

static bool is_same_span(Span first, Span second) {
  return first.source == second.source && first.start == second.start && first.end == second.end;
}

void diag_label(Diag *diag, Span span, const char *format, ...) {
  if (!span.source) return;
  va_list arguments;
  va_start(arguments, format);
  const char *label = arena_format_list(diag->arena, format, arguments);
  va_end(arguments);
  if (is_same_span(span, diag->span) && !diag->marks.items[0].label) {
    diag->marks.items[0].label = label;
  } else {
    VEC_PUSH(diag->arena, &diag->marks, (ExcerptMark){.span = span, .label = label});
  }
}

void diag_hint(Diag *diag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  VEC_PUSH(diag->arena, &diag->hints, arena_format_list(diag->arena, format, arguments));
  va_end(arguments);
}

uint32_t diag_error_count(const Diags *diags) { return diags->error_count; }

uint32_t diag_count(const Diags *diags) { return diags->all.count; }

static int compare_numbers(uint32_t left, uint32_t right) {
  return (left > right) - (left < right);
}

static int compare_diags(const void *left_item, const void *right_item) {
  const Diag *left = *(const Diag *const *)left_item;
  const Diag *right = *(const Diag *const *)right_item;
  int order = compare_numbers(left->file_sequence, right->file_sequence);
  if (order == 0) order = compare_numbers(left->span.start, right->span.start);
  return order != 0 ? order : compare_numbers(left->sequence, right->sequence);
}

// Notes the diagnostic in `seen`, and says whether one with its place and message was there.
static bool is_repeat(Arena *arena, Table *seen, Diag *diag) {
  const char *key =
      arena_format(arena, "%u %u %s", diag->file_sequence, diag->span.start, diag->message);
  if (table_get(seen, key, strlen(key))) return true;
  table_put(arena, seen, key, strlen(key), diag);
  return false;
}

DiagViews diag_views(Arena *arena, const Diags *diags) {
  Diag **sorted = arena_copy(arena, diags->all.items, diags->all.count * sizeof(Diag *));
  qsort(sorted, diags->all.count, sizeof(Diag *), compare_diags);
  Table seen = {0};
  DiagViews views = {0};
  VEC_EACH (index, diags->all) {
    Diag *diag = sorted[index];
    if (is_repeat(arena, &seen, diag)) continue;
    VEC_PUSH(arena, &views,
             (DiagView){diag->is_error, diag->code, diag->span, diag->message, diag->sequence,
                        diag->marks.items, diag->marks.count, diag->hints.items,
                        diag->hints.count});
  }
  return views;
}

static void render_one(const DiagView *diag, const Palette *palette, Text *out) {
  const Source *source = diag->span.source;
  if (source) {
    Position position = source_position(source, diag->span.start);
    text_format(out, "%s%s:%u:%u:%s ", palette->bold, source->path, position.line, position.column,
                palette->plain);
  }
  const char *colour = diag->is_error ? palette->error : palette->warning;
  text_format(out, "%s%s:%s ", colour, diag->is_error ? "error" : "warning", palette->plain);
  text_format(out, "%s%s%s [%s]\n", palette->bold, diag->message, palette->plain,
              diag_code_name(diag->code));
  ExcerptMark *marks = arena_copy(out->arena, diag->marks, diag->mark_count * sizeof(ExcerptMark));
  excerpt_render(out, (ExcerptStyle){colour, palette}, source, marks, diag->mark_count);
  for (uint32_t index = 0; index < diag->hint_count; index++) {
    text_format(out, "%shint:%s %s\n", palette->aside, palette->plain, diag->hints[index]);
  }
}

static void render_overflow(Text *out, uint32_t count, const char *noun) {
  if (count <= DIAG_MAX_SHOWN) return;
  uint32_t hidden = count - DIAG_MAX_SHOWN;
  text_format(out, "... and %u more %s%s\n", hidden, noun, hidden == 1 ? "" : "s");
}

void diag_render(const Diags *diags, const Palette *palette, Text *out) {
  Arena *scratch = arena_new();
  DiagViews views = diag_views(scratch, diags);
  uint32_t errors = 0;
  uint32_t warnings = 0;
  VEC_EACH (index, views) {
    uint32_t ordinal = views.items[index].is_error ? ++errors : ++warnings;
    if (ordinal <= DIAG_MAX_SHOWN) render_one(&views.items[index], palette, out);
  }
  render_overflow(out, errors, "error");
  render_overflow(out, warnings, "warning");
  arena_free(scratch);
}
