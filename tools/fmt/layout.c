#include "layout.h"
#include <string.h>

// With no deepest indentation, the output could grow as the square of the input.
enum { LINE_WIDTH = 100, INDENT_WIDTH = 2, DEEPEST_INDENT = 80 };

// Building

static uint32_t count_characters(const char *bytes, size_t length) {
  uint32_t count = 0;
  for (size_t i = 0; i < length; i++) count += ((uint8_t)bytes[i] & 0xC0) != 0x80;
  return count;
}

static Layout *append(Arena *arena, Layout *group, Layout part) {
  Layout *added = arena_copy(arena, &part, sizeof part);
  if (!group) return added;
  added->previous = group->group.last;
  *(added->previous ? &added->previous->next : &group->group.first) = added;
  group->group.last = added;
  return added;
}

// Of a raw string with several lines, only the first takes room on the line where it starts.
void layout_add_text(Arena *arena, Layout *group, const char *bytes, uint32_t length) {
  const char *newline = memchr(bytes, '\n', length);
  uint32_t width = count_characters(bytes, newline ? (size_t)(newline - bytes) : length);
  append(
      arena, group,
      (Layout){LAYOUT_TEXT, .width = width, .head = width, .lead = width, .text = {bytes, length}});
}

void layout_add_gap(Arena *arena, Layout *group, Gap style, const Word *before) {
  uint32_t width = (uint32_t)strlen(style.unbroken);
  if (style.rule == BREAK_NEVER) {
    if (width > 0) layout_add_text(arena, group, style.unbroken, width);
    return;
  }
  append(arena, group,
         (Layout){LAYOUT_GAP, .can_break = true, .must_break = style.rule == BREAK_ALWAYS,
                  .width = width, .head = style.ends_in_comma, .lead = style.ends_in_comma,
                  .gap = {style, before}});
}

Layout *layout_open(Arena *arena, Layout *parent) {
  return append(arena, parent, (Layout){LAYOUT_GROUP, .group = {.parent = parent}});
}

bool layout_holds_break(const Layout *group) {
  for (const Layout *part = group->group.first; part; part = part->next) {
    if (part->must_break) return true;
  }
  return false;
}

void layout_loosen(Layout *group) {
  for (Layout *part = group->group.first; part; part = part->next) {
    if (part->kind == LAYOUT_GAP && !part->must_break) part->gap.style.rule = BREAK_IF_NEEDED;
  }
}

// A group would rather break at a gap of its own, then where it must, and then as late as it can.
static uint32_t measure_lead(const Layout *group, bool is_hugging) {
  uint32_t width = 0;
  uint32_t lead = group->width;
  for (const Layout *part = group->group.first; part; part = part->next) {
    bool is_gap = part->kind == LAYOUT_GAP;
    if (part->must_break || (is_gap && !is_hugging)) return width + part->lead;
    if (part->can_break && !is_gap) lead = width + part->lead;
    width += part->width;
  }
  return lead;
}

Layout *layout_close(Layout *group) {
  for (const Layout *part = group->group.first; part; part = part->next) {
    if (!group->can_break) group->head += part->head;
    group->width += part->width;
    group->can_break |= part->can_break;
    group->must_break |= part->must_break;
    if (part->kind == LAYOUT_GAP && part->must_break) group->group.hug = HUG_NEVER;
  }
  group->lead = measure_lead(group, false);
  return group->group.parent;
}

// Choosing

typedef struct {
  Text *out;
  uint32_t column;
  uint32_t indent; // of the current line
} Page;

typedef enum { MODE_FLAT, MODE_HUGGING, MODE_BROKEN } Mode;

static bool fits(uint32_t column, uint32_t width) { return column + width <= LINE_WIDTH; }

static void measure_ahead(Layout *group, Mode mode) {
  uint32_t tail = group->tail;
  uint32_t run = tail;
  for (Layout *part = group->group.last; part; part = part->previous) {
    part->tail = tail;
    part->run = run;
    bool is_gap = part->kind == LAYOUT_GAP;
    bool ends_tail = is_gap ? mode == MODE_BROKEN : part->can_break;
    tail = ends_tail ? part->head : part->width + tail;
    run = is_gap || part->must_break ? part->lead : part->width + run;
  }
}

static bool holds_breakable_part(const Layout *group) {
  for (const Layout *part = group->group.first; part; part = part->next) {
    if (part->kind == LAYOUT_GROUP && part->can_break) return true;
  }
  return false;
}

static bool should_hug(const Page *page, Layout *group) {
  HugRule rule = group->group.hug;
  if (rule == HUG_NEVER) return false;
  uint32_t lead = measure_lead(group, true) + (holds_breakable_part(group) ? 0 : group->tail);
  if (rule == HUG_GLADLY) return fits(page->column, lead);
  measure_ahead(group, MODE_BROKEN);
  if (fits(page->indent + INDENT_WIDTH, group->group.first->run)) {
    return group->must_break && fits(page->column, lead);
  }
  // If a new line is too short as well, it would only add a level of indentation.
  return fits(page->column, lead) || !fits(page->indent + INDENT_WIDTH, lead);
}

static Mode choose_mode(const Page *page, Layout *group) {
  if (!group->must_break && fits(page->column, group->width + group->tail)) return MODE_FLAT;
  return should_hug(page, group) ? MODE_HUGGING : MODE_BROKEN;
}

static bool should_break(const Page *page, const Layout *gap, Mode mode) {
  if (mode != MODE_BROKEN) return false;
  return gap->gap.style.rule != BREAK_IF_NEEDED || !fits(page->column, gap->width + gap->run);
}

// Writing

static void write_text(Page *page, const char *bytes, size_t length) {
  text_append(page->out, bytes, length);
  const char *newline = memrchr(bytes, '\n', length);
  const char *line = newline ? newline + 1 : bytes;
  if (newline) page->column = 0;
  page->column += count_characters(line, length - (size_t)(line - bytes));
}

static void start_line(Page *page, uint32_t indent, bool leaves_blank_line) {
  if (page->out->length == 0) return;
  if (indent > DEEPEST_INDENT) indent = DEEPEST_INDENT;
  text_format(page->out, "%s%*s", leaves_blank_line ? "\n\n" : "\n", (int)indent, "");
  page->column = page->indent = indent;
}

static void write_break(Page *page, const Layout *gap, uint32_t group_indent) {
  const Word *word = gap->gap.before;
  uint32_t indent = group_indent + gap->gap.style.depth * INDENT_WIDTH;
  bool is_closer = token_is_closer(word->kind);
  bool keeps_blank_line = gap->gap.style.keeps_blank_line;
  if (gap->gap.style.ends_in_comma) write_text(page, ",", 1);
  if (gap->gap.style.ends_in_semicolon) write_text(page, ";", 1);
  for (uint32_t i = 0; i < word->comment_count; i++) {
    const Comment *comment = &word->comments[i];
    if (comment->is_trailing) {
      write_text(page, " ", 1);
    } else {
      start_line(page, indent + (is_closer ? INDENT_WIDTH : 0),
                 keeps_blank_line && comment->follows_blank_line);
      keeps_blank_line = true;
    }
    write_text(page, comment->text, comment->length);
  }
  bool is_last = is_closer || word->kind == TOKEN_END;
  start_line(page, indent, keeps_blank_line && word->follows_blank_line && !is_last);
}

static void write_group(Page *page, Layout *group, Mode outer) {
  uint32_t indent = page->indent;
  Mode mode = outer == MODE_FLAT ? MODE_FLAT : choose_mode(page, group);
  if (mode != MODE_FLAT) measure_ahead(group, mode);
  for (Layout *part = group->group.first; part; part = part->next) {
    if (part->kind == LAYOUT_TEXT) {
      write_text(page, part->text.bytes, part->text.length);
    } else if (part->kind == LAYOUT_GROUP) {
      write_group(page, part, mode);
    } else if (should_break(page, part, mode)) {
      write_break(page, part, indent);
    } else {
      write_text(page, part->gap.style.unbroken, part->width);
    }
  }
}

void layout_render(Layout *root, Text *out) { write_group(&(Page){.out = out}, root, MODE_BROKEN); }
