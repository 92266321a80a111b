// print.h: the style itself. Each function writes one rule of the grammar, from the next word on.
#ifndef WITHY_TOOLS_FMT_PRINT_H
#define WITHY_TOOLS_FMT_PRINT_H
#include "writer.h"

void print_module(Writer *writer, const AstModule *module);
void print_item(Writer *writer, const AstItem *item);

void print_path(Writer *writer, AstPath path);
void print_type(Writer *writer, const AstType *type);
void print_type_arguments(Writer *writer, AstTypeVec types);
// `: type`, if there is a type.
void print_annotation(Writer *writer, const AstType *type);
// `-> type`, likewise.
void print_result(Writer *writer, const AstType *type);
void print_pattern(Writer *writer, const AstPattern *pattern);

void print_expr(Writer *writer, const AstExpr *expr);
// An expression that a block follows.
void print_head(Writer *writer, const AstExpr *expr);
// The operator before a value, such as `=` or `=>`, and the value.
void print_assigned(Writer *writer, const AstExpr *value);
void print_hanging(Writer *writer, const AstExpr *value);
void print_arguments(Writer *writer, AstArgumentVec arguments);
HugRule print_hug_rule(const AstExpr *expr);
// With no regard to parentheses around `expr`.
void print_operators(Writer *writer, const AstExpr *expr, uint8_t depth);
void print_postfixes(Writer *writer, const AstExpr *expr);

// These write into the open group, which starts with the construct that they are part of.
void print_block(Writer *writer, const AstExpr *block);
void print_if(Writer *writer, const AstExpr *expr);
void print_match(Writer *writer, const AstExpr *expr);
void print_loop(Writer *writer, const AstExpr *expr);
void print_let(Writer *writer, const AstExpr *expr);
// Closes the group of a function's or a loop's header, after its clauses. `body` is optional.
void print_clauses_and_body(Writer *writer, AstClauseVec clauses, const AstExpr *body);

#endif
