// layout.h: text with gaps where a line may end, and the choice of which do.
//
// A group that fits on its line stays there. Otherwise its own gaps break, and each group inside it
// chooses again. A gap indents from the line on which its group began. Every choice reads widths
// that were summed when the groups were closed, so rendering takes linear time.
#ifndef WITHY_TOOLS_FMT_LAYOUT_H
#define WITHY_TOOLS_FMT_LAYOUT_H
#include "base/text.h"
#include "words.h"

typedef enum {
  BREAK_NEVER,
  BREAK_IF_NEEDED, // if what follows, up to the group's next gap, does not fit
  BREAK_WITH_GROUP,
  BREAK_ALWAYS,
} BreakRule;

// Whether a group that does not fit may leave its own gaps whole, and break inside a part instead,
// as in `map(|x| {` and `let xs = [`.
typedef enum {
  HUG_NEVER,
  HUG_IF_NEEDED, // unless its only part fits on a line of its own
  HUG_GLADLY,
} HugRule;

typedef struct {
  BreakRule rule;
  const char *unbroken; // its text if the line goes on
  uint8_t depth;        // levels of indentation, if it does not
  bool ends_in_comma;   // likewise
  bool ends_in_semicolon;
  bool keeps_blank_line;
} Gap;

typedef struct Layout Layout;
struct Layout {
  enum { LAYOUT_TEXT, LAYOUT_GAP, LAYOUT_GROUP } kind;
  bool can_break, must_break;
  uint32_t width; // on one line
  uint32_t head;  // up to the first place where it can break
  uint32_t lead;  // up to the place where it would rather break
  // Set in rendering: what follows it, up to a place that can break, and up to its group's next
  // gap.
  uint32_t tail, run;
  Layout *previous, *next;
  union {
    struct {
      const char *bytes;
      uint32_t length;
    } text;
    struct {
      Gap style;
      const Word *before; // its comments are written here
    } gap;
    struct {
      Layout *parent, *first, *last;
      HugRule hug;
    } group;
  };
};

void layout_add_text(Arena *arena, Layout *group, const char *bytes, uint32_t length);
void layout_add_gap(Arena *arena, Layout *group, Gap style, const Word *before);
// `parent` is null for the outermost group.
Layout *layout_open(Arena *arena, Layout *parent);
// Whether something that has been added to the group must break.
bool layout_holds_break(const Layout *group);
// Makes the group's own gaps break one by one, and not together.
void layout_loosen(Layout *group);
// Gives the parent.
Layout *layout_close(Layout *group);
void layout_render(Layout *root, Text *out);

#endif
