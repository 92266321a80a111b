// diag.h: errors and warnings. They are collected while work goes on, and printed together.
#ifndef WITHY_BASE_DIAG_H
#define WITHY_BASE_DIAG_H
#include "base/diag_codes.h"
#include "base/excerpt.h"
#include "base/source.h"
#include "base/text.h"
#include "base/vec.h"

typedef struct Diags Diags;
typedef struct Diag Diag;

// So many errors are printed, and as many warnings. The rest are only counted.
enum { DIAG_MAX_SHOWN = 50 };

#define DIAG_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

Diags *diag_list_new(Arena *arena);
// A span with no source gives a message with no place.
Diag *diag_error(Diags *diags, DiagCode code, Span span, const char *format, ...) DIAG_FORMAT(4);
Diag *diag_warning(Diags *diags, DiagCode code, Span span, const char *format, ...) DIAG_FORMAT(4);
void diag_label(Diag *diag, Span span, const char *format, ...) DIAG_FORMAT(3);
void diag_hint(Diag *diag, const char *format, ...) DIAG_FORMAT(2);
uint32_t diag_error_count(const Diags *diags);
// In source order, with exact repeats left out.
void diag_render(const Diags *diags, const Palette *palette, Text *out);

// A diagnostic as data, for an editor.
typedef struct {
  bool is_error;
  DiagCode code;
  Span span;
  const char *message;
  uint32_t sequence;        // how many were reported before it
  const ExcerptMark *marks; // `span` is the first, if it has a source
  uint32_t mark_count;
  const char *const *hints;
  uint32_t hint_count;
} DiagView;
typedef VEC(DiagView) DiagViews;

// Errors and warnings together.
uint32_t diag_count(const Diags *diags);
// In the order of `diag_render`, and with no limit.
DiagViews diag_views(Arena *arena, const Diags *diags);

#endif
