// A string with holes becomes a block that appends each part to one new string.
#include "check/body/forms.h"
#include <string.h>

enum { ARGUMENT_VALUE = 1, ARGUMENT_FORMAT = 2, FIELD_STYLE = 7 };

static Expr *letter_or_space(Body *body, Span span, char letter) {
  return nodes_integer(body, span, SCALAR_CHAR, letter ? letter : ' ');
}

static Expr *build_format(Body *body, const AstFormat *format) {
  Span span = format->span;
  ExprVec fields = NODES_LIST(body, nodes_integer(body, span, SCALAR_CHAR, format->fill),
                              letter_or_space(body, span, format->align),
                              nodes_integer(body, span, SCALAR_BOOL, format->has_plus),
                              nodes_integer(body, span, SCALAR_BOOL, format->is_alternate),
                              nodes_integer(body, span, SCALAR_BOOL, format->pads_with_zeros),
                              nodes_integer(body, span, SCALAR_I64, format->width),
                              nodes_integer(body, span, SCALAR_I64, format->precision),
                              letter_or_space(body, span, format->style));
  return nodes_construct(body, span, body->known->format->info->self, 0, fields);
}

static void check_style(Body *body, const Expr *format, Type *type) {
  char style = (char)format->construct.arguments.items[FIELD_STYLE].value->integer;
  bool is_whole = infer_is_integer(&body->inference, type) || types_is(type, body->known->big_int);
  const char *needed = NULL;
  if (strchr("xXob", style) && !is_whole) needed = "an integer";
  if (strchr("eE", style) && !is_whole && !infer_is_float(&body->inference, type))
    needed = "a number";
  if (!needed || type->has_error) return;
  diag_error(body->diags, DIAG_BAD_FORMAT, format->span, "the format `%c` needs %s, not `%s`",
             style, needed, types_show(body->arena, type));
}

static void choose_formatter(Body *body, void *node) {
  Expr *call = node;
  Callee *callee = &call->call.callee;
  const Argument *arguments = call->call.arguments.items;
  Type *type = infer_resolve(&body->inference, arguments[ARGUMENT_VALUE].value->type);
  check_style(body, arguments[ARGUMENT_FORMAT].value, type);
  if (infer_is_integer(&body->inference, type)) {
    callee->function = nodes_prelude_function(body, "format_integer");
  } else if (infer_is_float(&body->inference, type)) {
    callee->function = nodes_prelude_function(body, "format_float");
  } else if (types_is(type, body->known->big_int)) {
    *callee = (Callee){.function = nodes_prelude_function(body, "format_big")};
  }
}

static Expr *append_part(Body *body, Local *text, const AstStringPart *part) {
  Span span = part->span;
  Expr *out = nodes_use(body, span, text);
  if (!part->value) {
    return nodes_call(body, span, nodes_prelude_function(body, "string_append"), (TypeVec){0},
                      NODES_LIST(body, out, nodes_string(body, span, part->text)));
  }
  Expr *value = expression_infer(body, part->value);
  body_require_trait(body, value->type, body->known->show, value->span, NULL);
  TypeVec shown = TYPES_LIST(body->arena, value->type);
  if (!part->format.span.source) {
    return nodes_call(body, span, nodes_prelude_function(body, "append_shown"), shown,
                      NODES_LIST(body, out, value));
  }
  Expr *call = nodes_call(body, span, nodes_prelude_function(body, "format_value"), shown,
                          NODES_LIST(body, out, value, build_format(body, &part->format)));
  body_complete_later(body, choose_formatter, call);
  return call;
}

Expr *interpolation_check(Body *body, const AstExpr *written) {
  Span span = written->span;
  ExprVec statements = {0};
  Local *text = nodes_hold(body, &statements, "text", nodes_string(body, span, (AstString){"", 0}));
  VEC_EACH (i, written->parts) {
    VEC_PUSH(body->arena, &statements, append_part(body, text, &written->parts.items[i]));
  }
  return nodes_block(body, span, statements, nodes_use(body, span, text));
}
