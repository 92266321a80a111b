#include "base/excerpt.h"
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { TAB_WIDTH = 4, WINDOW_BYTES = 160, LEAD_BYTES = 60 };

static const char ellipsis[] = "...";

// The part of one line that is shown.
typedef struct {
  const Source *source;
  uint32_t line, start, end;
  bool is_clipped_before, is_clipped_after;
} Window;

static uint32_t character_start(const Source *source, uint32_t offset, uint32_t floor) {
  while (offset > floor && ((uint8_t)source->text[offset] & 0xC0) == 0x80) offset--;
  return offset;
}

static Window window_around(Span span) {
  const Source *source = span.source;
  uint32_t line = source_position(source, span.start).line;
  uint32_t start = source->line_starts[line - 1];
  uint32_t end = line < source->line_count ? source->line_starts[line] - 1 : source->length;
  Window window = {.source = source, .line = line, .start = start, .end = end};
  if (end - start <= WINDOW_BYTES) return window;
  if (span.start - start > 2 * LEAD_BYTES) {
    window.start = character_start(source, span.start - LEAD_BYTES, start);
    window.is_clipped_before = true;
  }
  if (window.start + WINDOW_BYTES < end) {
    window.end = character_start(source, window.start + WINDOW_BYTES, window.start);
    window.is_clipped_after = true;
  }
  return window;
}

static void repeat(Text *out, char character, uint32_t count) {
  for (uint32_t index = 0; index < count; index++) text_append(out, &character, 1);
}

// Such a character could move the terminal's cursor, or reorder the line.
static bool is_unprintable(utf8proc_int32_t character) {
  bool sets_direction =
      (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
  return sets_direction || utf8proc_category(character) == UTF8PROC_CATEGORY_CC;
}

// Draws the window up to `end`, and gives the number of terminal columns that it took.
static uint32_t draw_source(Text *out, const Window *window, uint32_t end) {
  if (window->is_clipped_before) text_add(out, ellipsis);
  uint32_t columns = window->is_clipped_before ? sizeof ellipsis - 1 : 0;
  for (uint32_t offset = window->start; offset < end && offset < window->end;) {
    const char *bytes = window->source->text + offset;
    utf8proc_int32_t character;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)bytes, window->end - offset, &character);
    if (character == '\t') {
      uint32_t spaces = TAB_WIDTH - columns % TAB_WIDTH;
      repeat(out, ' ', spaces);
      columns += spaces;
    } else if (size < 0 || is_unprintable(character)) {
      text_add(out, "\uFFFD");
      columns++;
    } else {
      text_append(out, bytes, (size_t)size);
      columns += (uint32_t)utf8proc_charwidth(character);
    }
    offset += size < 0 ? 1 : (uint32_t)size;
  }
  return columns;
}

static void draw_line(Text *out, const Window *window, int gutter) {
  text_format(out, "%*u |%s", gutter, window->line, window->end > window->start ? " " : "");
  draw_source(out, window, window->end);
  if (window->is_clipped_after) text_add(out, ellipsis);
  text_add(out, "\n");
}

static void draw_mark(Text *out, ExcerptStyle style, const Window *window, int gutter,
                      const ExcerptMark *mark) {
  Text unseen = {.arena = out->arena};
  uint32_t start = draw_source(&unseen, window, mark->span.start);
  uint32_t end = draw_source(&unseen, window, mark->span.end);
  text_format(out, "%*s | ", gutter, "");
  repeat(out, ' ', start);
  text_add(out, mark->is_primary ? style.primary : style.palette->aside);
  repeat(out, mark->is_primary ? '^' : '-', end > start ? end - start : 1);
  if (mark->label) text_format(out, " %s", mark->label);
  text_format(out, "%s\n", style.palette->plain);
}

static bool comes_before(const Source *home, Span first, Span second) {
  if (first.source == second.source) return first.start < second.start;
  if (first.source == home || second.source == home) return first.source == home;
  return strcmp(first.source->path, second.source->path) < 0;
}

// An insertion sort: it is stable, and marks are few.
static void sort_marks(const Source *home, ExcerptMark *marks, uint32_t count) {
  for (uint32_t sorted = 1; sorted < count; sorted++) {
    ExcerptMark mark = marks[sorted];
    uint32_t index = sorted;
    for (; index > 0 && comes_before(home, mark.span, marks[index - 1].span); index--) {
      marks[index] = marks[index - 1];
    }
    marks[index] = mark;
  }
}

static int gutter_width(const ExcerptMark *marks, uint32_t count) {
  int widest = 1;
  for (uint32_t index = 0; index < count; index++) {
    Span span = marks[index].span;
    int digits = snprintf(NULL, 0, "%u", source_position(span.source, span.start).line);
    if (digits > widest) widest = digits;
  }
  return widest;
}

void excerpt_render(Text *out, ExcerptStyle style, const Source *home, ExcerptMark *marks,
                    uint32_t count) {
  sort_marks(home, marks, count);
  int gutter = gutter_width(marks, count);
  Window shown = {.source = home};
  for (uint32_t index = 0; index < count; index++) {
    Span span = marks[index].span;
    if (span.source->length == 0) continue;
    Window window = window_around(span);
    bool is_same_file = span.source == shown.source;
    if (!is_same_file) {
      text_format(out, "%*s in %s:\n", gutter, "", span.source->path);
    } else if (shown.line > 0 && window.line > shown.line + 1) {
      text_format(out, "%*s :\n", gutter, "");
    }
    bool is_past_window = shown.is_clipped_after && span.start >= shown.end;
    if (!is_same_file || window.line != shown.line || is_past_window) {
      shown = window;
      draw_line(out, &shown, gutter);
    }
    draw_mark(out, style, &shown, gutter, &marks[index]);
  }
}
