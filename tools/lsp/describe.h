// describe.h: shows what a name refers to, in Withy's own syntax.
#ifndef WITHY_TOOLS_LSP_DESCRIBE_H
#define WITHY_TOOLS_LSP_DESCRIBE_H
#include "check/inquiry/inquiry.h"

// On one line. `type` is a field's at this use, and may be null.
const char *describe_briefly(Arena *arena, const Referent *referent, Type *type);
// In Markdown: the declaration with its contracts, and its doc comment.
const char *describe_fully(Arena *arena, const Referent *referent, Type *type);
// Its doc comment, or else that of the trait's method that it implements. May be null.
const char *describe_doc(const Referent *referent);
// The text with each run of white space made one space.
const char *describe_span(Arena *arena, Span span);

#endif
