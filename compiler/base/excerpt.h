// excerpt.h: draws the source lines of a diagnostic, with marks under the parts that matter.
#ifndef WITHY_BASE_EXCERPT_H
#define WITHY_BASE_EXCERPT_H
#include "base/palette.h"
#include "base/source.h"
#include "base/text.h"

typedef struct {
  Span span;
  const char *label; // may be null
  bool is_primary;   // drawn with carets, not dashes
} ExcerptMark;

typedef struct {
  const char *primary; // the colour of the carets
  const Palette *palette;
} ExcerptStyle;

// Sorts `marks` in place. Lines of `home` come first, and each other file is introduced by name.
void excerpt_render(Text *out, ExcerptStyle style, const Source *home, ExcerptMark *marks,
                    uint32_t count);

#endif
