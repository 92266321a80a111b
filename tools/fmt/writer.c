#include "writer.h"
#include <string.h>

// Words and gaps

static bool is_pinned(const Word *word) { return word->is_on_commented_line && !word->starts_line; }

void writer_gap(Writer *writer, Gap gap) {
  const Word *word = writer_next(writer);
  bool starts_commented_line = word->is_on_commented_line && word->starts_line;
  if (is_pinned(word)) {
    gap.rule = BREAK_NEVER;
  } else if (word->comment_count > 0 || (starts_commented_line && gap.rule != BREAK_NEVER)) {
    gap.rule = BREAK_ALWAYS;
  }
  layout_add_gap(writer->arena, writer->group, gap, word);
  writer->has_gap = true;
}

// For where only a comment ends the line.
static void fixed_gap(Writer *writer, const char *text, bool ends_in_comma) {
  TokenKind kind = writer_next(writer)->kind;
  bool lines_up = kind == TOKEN_ELSE || kind == TOKEN_OPEN_BRACE || token_is_closer(kind);
  writer_gap(writer, (Gap){BREAK_NEVER, text, .depth = !lines_up, .ends_in_comma = ends_in_comma});
}

// Without a space, `1 .0` would be a float. `pair.1.0` needs none.
static bool would_make_float(const Writer *writer) {
  const Word *dot = writer_next(writer);
  return dot->kind == TOKEN_DOT && dot[-1].kind == TOKEN_NUMBER && dot[1].kind == TOKEN_NUMBER &&
         dot[-2].kind != TOKEN_DOT;
}

// As `&` and `&` would.
static bool would_merge(const Writer *writer) {
  if (writer->at == 0) return false;
  if (would_make_float(writer)) return true;
  const Word *word = writer_next(writer);
  const Word *previous = word - 1;
  if (previous->end == word->start || previous->kind < TOKEN_IMPLIES) return false;
  const char *joined = arena_format(writer->arena, "%s%c", token_spelling(previous->kind),
                                    writer->source->text[word->start]);
  return token_for_punctuation(joined) != previous->kind;
}

static void ensure_gap(Writer *writer) {
  if (!writer->has_gap) fixed_gap(writer, would_merge(writer) ? " " : "", false);
}

static void outline_text(Writer *writer, char sort, const char *bytes, uint32_t length) {
  text_append(&writer->outline, &sort, 1);
  text_append(&writer->outline, bytes, length);
  text_append(&writer->outline, "", 1);
}

void writer_word(Writer *writer) {
  ensure_gap(writer);
  const Word *word = writer_next(writer);
  for (uint32_t i = 0; i < word->comment_count; i++) {
    const Comment *comment = &word->comments[i];
    char sort = comment->is_doc ? 'D' : 'C';
    if (comment->is_trailing) sort = 'T';
    outline_text(writer, sort, comment->text, comment->length);
  }
  const char *text = writer->source->text + word->start;
  outline_text(writer, 'W', text, word->end - word->start);
  layout_add_text(writer->arena, writer->group, text, word->end - word->start);
  writer->has_gap = false;
  if (word->kind != TOKEN_END) writer->at++;
}

void writer_space(Writer *writer) { fixed_gap(writer, " ", false); }

void writer_comma(Writer *writer) { fixed_gap(writer, ", ", true); }

void writer_word_and_space(Writer *writer) {
  writer_word(writer);
  writer_space(writer);
}

void writer_spaced_word(Writer *writer) {
  writer_space(writer);
  writer_word_and_space(writer);
}

BreakRule writer_kept_break(const Writer *writer, BreakRule otherwise) {
  return writer_next(writer)->starts_line ? BREAK_ALWAYS : otherwise;
}

// Groups

static void open_around_gap(Writer *writer) {
  writer->group = layout_open(writer->arena, writer->group);
}

void writer_open(Writer *writer) {
  ensure_gap(writer);
  open_around_gap(writer);
}

void writer_close(Writer *writer) { writer->group = layout_close(writer->group); }

void writer_close_run(Writer *writer, uint32_t gap_count) {
  if (gap_count < 2 || layout_holds_break(writer->group)) layout_loosen(writer->group);
  writer_close(writer);
}

void writer_open_hanging(Writer *writer) {
  open_around_gap(writer);
  writer_gap(writer, (Gap){BREAK_WITH_GROUP, " ", .depth = 1});
}

void writer_close_hanging(Writer *writer, HugRule hug) {
  Layout *group = writer->group;
  const Layout *first = group->group.first;
  if (hug == HUG_NEVER && layout_holds_break(group)) hug = HUG_IF_NEEDED;
  bool was_on_next_line = first->kind == LAYOUT_GAP && first->gap.before->starts_line;
  group->group.hug = was_on_next_line && hug != HUG_GLADLY ? HUG_NEVER : hug;
  writer_close(writer);
}

// The outline

void writer_enter(Writer *writer, char family, unsigned kind) {
  text_append(&writer->outline, (char[]){'(', family, (char)kind}, 3);
}

void writer_leave(Writer *writer) { text_add(&writer->outline, ")"); }

void writer_expect_start(Writer *writer, Span span) {
  writer->is_lost |= writer_next(writer)->start != span.start;
}

// Lists

void writer_open_list(Writer *writer, List *list) {
  writer->is_lost |= !token_is_opener(writer_next(writer)->kind);
  const Word *closer = &writer->words.items[writer_next(writer)->closer];
  writer_word(writer);
  list->has_rows = writer_next(writer)->starts_line;
  list->starts_beside_bracket = is_pinned(writer_next(writer));
  list->is_rigid &= !list->has_rows && closer->comment_count == 0;
  open_around_gap(writer);
}

void writer_item(Writer *writer, List *list) {
  bool is_first = list->count++ == 0;
  BreakRule rule = list->is_packed && !is_first ? BREAK_IF_NEEDED : BREAK_WITH_GROUP;
  if (list->has_rows) rule = writer_kept_break(writer, BREAK_IF_NEEDED);
  if (list->is_rigid) rule = BREAK_NEVER;
  writer_gap(writer, (Gap){rule, is_first ? "" : ", ", .depth = 1, .ends_in_comma = !is_first,
                           .keeps_blank_line = !is_first});
}

void writer_close_list(Writer *writer, const List *list) {
  HugRule hug = list->hug;
  if (hug == HUG_NEVER && layout_holds_break(writer->group)) hug = HUG_GLADLY;
  writer->group->group.hug = hug;
  bool stays = list->count == 0 || list->is_rigid ||
               (list->starts_beside_bracket && !writer_next(writer)->starts_line);
  writer_gap(writer, (Gap){stays ? BREAK_NEVER : BREAK_WITH_GROUP,
                           list->is_tuple && list->count == 1 ? "," : "",
                           .ends_in_comma = list->count > 0 && !list->has_no_last_comma,
                           .keeps_blank_line = list->count > 0});
  writer_close(writer);
  writer_word(writer);
}

// Entries

static bool is_spelled(const Writer *writer, const Word *word, const char *name) {
  size_t length = word->end - word->start;
  return length == strlen(name) && memcmp(writer->source->text + word->start, name, length) == 0;
}

static bool starts_clause(const Writer *writer, const Word *word) {
  bool is_keyword = is_spelled(writer, word, "requires") || is_spelled(writer, word, "ensures") ||
                    is_spelled(writer, word, "invariant") || is_spelled(writer, word, "decreases");
  return is_keyword && word[1].kind != TOKEN_COLON;
}

bool writer_needs_semicolon(const Writer *writer) {
  if (writer->at == 0) return false;
  const Word *word = writer_next(writer);
  bool follows_signature = writer->at == writer->signature_end;
  if (word->kind == TOKEN_OPEN_BRACE) {
    return follows_signature || is_spelled(writer, word - 1, "loop") ||
           is_spelled(writer, word - 1, "recover");
  }
  if (word->kind == TOKEN_FN) return is_spelled(writer, word - 1, "pure");
  return follows_signature && starts_clause(writer, word);
}

void writer_entry(Writer *writer, uint32_t index, const char *separator) {
  if (index == 0) writer_word(writer);
  writer_gap(writer, (Gap){writer_kept_break(writer, BREAK_WITH_GROUP), index > 0 ? separator : " ",
                           .depth = 1, .ends_in_semicolon = writer_needs_semicolon(writer),
                           .keeps_blank_line = index > 0});
}

void writer_end_entries(Writer *writer, uint32_t count) {
  if (count == 0) writer_word(writer);
  if (count > 0) writer_gap(writer, (Gap){BREAK_WITH_GROUP, " ", .keeps_blank_line = true});
  writer_word(writer);
}
