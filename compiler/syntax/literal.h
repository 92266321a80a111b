// literal.h: what the text of a literal means. Each function reports at most one error.
#ifndef WITHY_SYNTAX_LITERAL_H
#define WITHY_SYNTAX_LITERAL_H
#include "base/diag.h"
#include "syntax/ast.h"

// Makes `expr` an integer, a float or an error, by the text of its span.
void literal_number(Arena *arena, Diags *diags, AstExpr *expr);
// The span takes in the quotes.
uint32_t literal_char(Diags *diags, Span span);
// A stretch of a string between its quotes and holes.
AstString literal_text(Arena *arena, Diags *diags, Span span);
// The span runs from the `r` to the last `#`.
AstString literal_raw_string(Arena *arena, Span span, bool is_in_example);
// The span starts at the colon. One with no source gives the plain format.
AstFormat literal_format(Diags *diags, Span span);

#endif
