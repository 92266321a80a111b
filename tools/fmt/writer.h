// writer.h: copies a file's words into a layout, in order, while the printer walks its tree.
//
// The printer only says what goes between words, so it cannot lose or change one. Comments are
// dealt with here: the gap that holds one always breaks, and no gap in a line that ends in one
// does.
#ifndef WITHY_TOOLS_FMT_WRITER_H
#define WITHY_TOOLS_FMT_WRITER_H
#include "layout.h"

typedef struct {
  Arena *arena;
  const Source *source;
  WordVec words;
  uint32_t at;   // the next word
  bool has_gap;  // before that word
  bool is_lost;  // the tree and the words have disagreed
  Layout *group; // the innermost that is open
  // The word after the last function that had no body.
  uint32_t signature_end;
  // The words and comments, nested as in the tree. Files with equal outlines mean the same.
  Text outline;
} Writer;

static inline const Word *writer_next(const Writer *writer) {
  return &writer->words.items[writer->at];
}
static inline bool writer_at(const Writer *writer, TokenKind kind) {
  return writer_next(writer)->kind == kind;
}

void writer_word(Writer *writer);
// At most one gap stands between two words, and by default it is empty.
void writer_gap(Writer *writer, Gap gap);
void writer_space(Writer *writer);
void writer_comma(Writer *writer);
void writer_word_and_space(Writer *writer);
void writer_spaced_word(Writer *writer);
// BREAK_ALWAYS if the author broke the line here, and else `otherwise`.
BreakRule writer_kept_break(const Writer *writer, BreakRule otherwise);

void writer_open(Writer *writer);
void writer_close(Writer *writer);
// Closes a run of operands or links. Its gaps break together only if it has several, and nothing in
// it is broken already.
void writer_close_run(Writer *writer, uint32_t gap_count);
// Opens a group for what follows `=`, `=>` or `:`, which may move to the next line.
void writer_open_hanging(Writer *writer);
void writer_close_hanging(Writer *writer, HugRule hug);

// A node of the tree starts and ends. `family` and `kind` tell one sort from another.
void writer_enter(Writer *writer, char family, unsigned kind);
void writer_leave(Writer *writer);
void writer_expect_start(Writer *writer, Span span);

// Lists in brackets: open one at its bracket, call `writer_item` before each item, and close it.

typedef struct {
  bool is_rigid;  // breaks only where its author broke it
  bool is_packed; // has many items to a line
  bool is_tuple;  // needs a comma after a lone item
  bool has_no_last_comma;
  HugRule hug;
  // The writer's own:
  uint32_t count;
  bool has_rows, starts_beside_bracket;
} List;
void writer_open_list(Writer *writer, List *list);
void writer_item(Writer *writer, List *list);
void writer_close_list(Writer *writer, const List *list);

// Entries in braces. Their gaps belong to the open group, which should start where their owner
// does.

// Whether a line break alone would let the next entry continue the last, as in `loop; { 1 }`.
bool writer_needs_semicolon(const Writer *writer);
// Writes the `{` as well if `index` is 0. `separator` is for entries that share a line.
void writer_entry(Writer *writer, uint32_t index, const char *separator);
void writer_end_entries(Writer *writer, uint32_t count);

#endif
