// encode_extern.c: calls of C, and what their arguments lend.
#include "check/foreign.h"
#include "verify/encode/encoder.h"
#include <string.h>

// What an extern call borrows lies at some address that is not null.
static Term *lent_pointer(Encoder *encoder, const Expr *argument, const LentArgument *lent) {
  Logic *logic = encoder->logic;
  const Expr *lender = lent->lender;
  bool is_clean_text =
      lender->kind == EXPR_STRING && strlen(lender->string.bytes) == lender->string.length;
  if (lent->lending != LENDING_PLACE && !is_clean_text) encode_expr(encoder, lent->call);
  for (uint32_t i = 0; i < lent->offsets.count && encode_is_live(encoder); i++)
    encode_expr(encoder, VEC_LAST(lent->offsets.items[i]->call.arguments).value);
  if (!encode_is_live(encoder)) return NULL;
  Term *pointer = encode_havoc(encoder, encode_type(encoder, argument->type), "pointer", NULL);
  if (lent->offsets.count == 0) {
    encode_assume(encoder,
                  term_at_most(logic, term_integer(logic, 1), term_select(logic, pointer, 0, 0)));
  }
  return pointer;
}

static Term *overwritten(Encoder *encoder, Term *array) {
  Logic *logic = encoder->logic;
  Term *after = encode_havoc(encoder, array->type, "lent", NULL);
  encode_assume(encoder,
                term_equal(logic, theory_length(logic, after), theory_length(logic, array)));
  return after;
}

// C writes through `xs.as_mut_ptr()` after all the arguments are evaluated, as to an `inout` one.
Term *encode_extern_call(Encoder *encoder, const Expr *expr, LogicTypes types) {
  const Function *function = expr->call.callee.function;
  uint32_t count = function->parameters.count;
  Terms values = {ARENA_ARRAY(encoder->arena, Term *, count), count, 0};
  Terms pointers = {ARENA_ARRAY(encoder->arena, Term *, count), count, 0};
  Place *places = ARENA_ARRAY(encoder->arena, Place, count);
  Expr lending = *expr;
  lending.call.arguments = (ArgumentVec){0};
  for (uint32_t i = 0; i < expr->call.arguments.count && encode_is_live(encoder); i++) {
    Argument argument = expr->call.arguments.items[i];
    const Expr *written = argument.value;
    LentArgument lent = foreign_lent_argument(encoder->arena, argument.value);
    if (lent.lending == LENDING_PLACE)
      argument = (Argument){lent.lender, argument.position, .is_inout = true};
    VEC_PUSH(encoder->arena, &lending.call.arguments, argument);
    if (argument.is_inout) places[argument.position] = encode_place(encoder, argument.value);
    if (!encode_is_live(encoder)) break;
    if (lent.lending != LENDING_NONE && lent.lending != LENDING_OWNER) {
      pointers.items[argument.position] = lent_pointer(encoder, written, &lent);
    } else if (!argument.is_inout) {
      values.items[argument.position] = encode_expr(encoder, written);
    }
  }
  for (uint32_t i = 0; i < count && encode_is_live(encoder); i++) {
    if (values.items[i] || pointers.items[i] || places[i].span.source) continue;
    values.items[i] =
        encode_default(encoder, function->parameters.items[i].default_value, types, expr->span);
  }
  encode_open_places(encoder, lending.call.arguments, places, values, &(Places){0});
  if (!encode_is_live(encoder)) return NULL;
  VEC_EACH (i, values) values.items[i] = pointers.items[i] ?: values.items[i];

  Call call = {target_resolve(encoder->logic, function, types), values, expr->span};
  Term *result = encode_invoke(encoder, &call);
  for (uint32_t i = 0; i < count && encode_is_live(encoder); i++) {
    if (pointers.items[i] && places[i].span.source)
      call.arguments.items[i] = overwritten(encoder, VEC_LAST(places[i].opened));
  }
  encode_return_arguments(encoder, &lending, places, call.arguments,
                          encode_deeds(encoder, call.target));
  return result;
}
