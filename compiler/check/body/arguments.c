#include "check/body/arguments.h"
#include "base/suggest.h"
#include "check/body/forms.h"

enum { MOST_LISTED = 8 };

typedef struct {
  Body *body;
  const ArgumentShape *shape;
  const AstArgumentVec *written;
  const AstArgument **fillers; // by slot
  uint32_t next;               // no slot before this one is free
} Pairing;

Expr *arguments_abandon(Body *body, const AstArgumentVec *written, Span call) {
  VEC_EACH (i, *written) expression_check_orphan(body, written->items[i].value);
  return nodes_error(body, call);
}

// Pairing

static void label_declaration(const Pairing *pairing, Diag *diag, Span error) {
  Span declared = pairing->shape->declared_at;
  if (declared.source == error.source) diag_label(diag, declared, "declared here");
}

static void report_count(const Pairing *pairing, Span span) {
  uint32_t most = 0;
  bool has_default = false;
  VEC_EACH (i, pairing->shape->slots) {
    const ArgumentSlot *slot = &pairing->shape->slots.items[i];
    most += !slot->is_closed;
    has_default |= slot->has_default && !slot->is_closed;
  }
  Diag *diag =
      diag_error(pairing->body->diags, DIAG_ARGUMENTS, span, "%s takes %s%u argument%s, not %u",
                 pairing->shape->title, has_default ? "at most " : "", most, checker_plural(most),
                 pairing->written->count);
  label_declaration(pairing, diag, span);
  const AstArgumentVec *written = pairing->written;
  if (most == 1 && written->count > 1 && written->items[0].value->kind == AST_EXPR_STRING) {
    diag_hint(diag, "values go into text through holes, as in `\"total: ${total}\"`");
  }
}

static void report_unknown_name(const Pairing *pairing, AstName name) {
  const ArgumentShape *shape = pairing->shape;
  Diag *diag = diag_error(pairing->body->diags, DIAG_ARGUMENTS, name.span, "%s has no %s `%s`",
                          shape->title, shape->noun, name.text);
  label_declaration(pairing, diag, name.span);
  if (!suggest_is_worthwhile(pairing->body->diags)) return;
  Suggestion suggestion = suggest_start(name.text);
  VEC_EACH (i, shape->slots) {
    if (!shape->slots.items[i].is_closed) suggest_consider(&suggestion, shape->slots.items[i].name);
  }
  suggest_hint(&suggestion, diag);
}

static bool find_named(const Pairing *pairing, AstName name, uint32_t *position) {
  uint32_t count = pairing->shape->slots.count;
  // Names mostly come in order, so the search starts at the first free slot.
  for (uint32_t step = 0; step < count; step++) {
    *position = (pairing->next + step) % count;
    const ArgumentSlot *slot = &pairing->shape->slots.items[*position];
    if (slot->name != name.text || slot->is_closed) continue;
    const AstArgument *first = pairing->fillers[*position];
    if (!first) return true;
    Diag *diag = diag_error(pairing->body->diags, DIAG_ARGUMENTS, name.span, "`%s` is given twice",
                            name.text);
    diag_label(diag, first->value->span, "first given here");
    return false;
  }
  report_unknown_name(pairing, name);
  return false;
}

static bool place_argument(Pairing *pairing, const AstArgument *argument, uint32_t *position) {
  const ArgumentShape *shape = pairing->shape;
  while (pairing->next < shape->slots.count &&
         (pairing->fillers[pairing->next] || shape->slots.items[pairing->next].is_closed)) {
    pairing->next++;
  }
  *position = pairing->next;
  if (argument->name.text) {
    if (!find_named(pairing, argument->name, position)) return false;
  } else if (*position == shape->slots.count) {
    report_count(pairing, argument->value->span);
    return false;
  }
  pairing->fillers[*position] = argument;
  return true;
}

static bool check_complete(const Pairing *pairing, Span call) {
  const ArgumentShape *shape = pairing->shape;
  Text names = {.arena = pairing->body->arena};
  uint32_t missing = 0;
  VEC_EACH (i, shape->slots) {
    const ArgumentSlot *slot = &shape->slots.items[i];
    if (pairing->fillers[i] || slot->has_default || slot->is_closed) continue;
    if (!slot->name) {
      report_count(pairing, call);
      return false;
    }
    if (missing < MOST_LISTED) text_format(&names, "%s`%s`", missing > 0 ? ", " : "", slot->name);
    if (missing++ == MOST_LISTED) text_add(&names, ", ...");
  }
  if (missing == 0) return true;
  Diag *diag =
      diag_error(pairing->body->diags, DIAG_ARGUMENTS, call, "%s needs a value for the %s%s %s",
                 shape->title, shape->noun, checker_plural(missing), text_string(&names));
  label_declaration(pairing, diag, call);
  return false;
}

// Checking

static bool is_lent(const AstExpr *written) {
  return written->kind == AST_EXPR_UNARY && written->unary.op == AST_UNARY_LEND;
}

static const char *describe(Body *body, const ArgumentShape *shape, const ArgumentSlot *slot) {
  if (!slot->name) return arena_format(body->arena, "this %s of %s", shape->noun, shape->title);
  return arena_format(body->arena, "the %s `%s` of %s", shape->noun, slot->name, shape->title);
}

// Where anything with `iter()` would do, an array that is written out gets the wanted items.
static void anticipate_items(Body *body, const AstExpr *written, Type *wanted) {
  Type *open = body_current(body, wanted);
  if (written->kind != AST_EXPR_ARRAY || open->kind != TYPE_VARIABLE) return;
  const Type *iterable = infer_find_waiting(open, body->known->iterable);
  if (!iterable) return;
  TypeVec item = TYPES_LIST(body->arena, iterable->arguments.items[0]);
  infer_unify(&body->inference, open, types_named(body->arena, body->known->array, item));
}

static Expr *check_one(Body *body, const ArgumentShape *shape, const ArgumentSlot *slot,
                       const AstExpr *written) {
  if (is_lent(written) != slot->is_inout) {
    Diag *diag = diag_error(body->diags, DIAG_LENDING_MISMATCH, written->span, "%s is %s`inout`",
                            describe(body, shape, slot), slot->is_inout ? "" : "not ");
    diag_hint(diag, slot->is_inout ? "lend a variable with `&`, to show that the call may change it"
                                   : "remove the `&`");
    expression_check(body, is_lent(written) ? written->unary.operand : written, slot->type);
    return nodes_error(body, written->span);
  }
  anticipate_items(body, written, slot->type);
  if (!slot->is_inout) return expression_check(body, written, slot->type);
  Expr *place = expression_infer(body, written->unary.operand);
  bool fits = coerce_exactly(body, written->span, place->type, slot->type);
  return fits ? place : nodes_error(body, written->span);
}

// The other arguments come first, since they may give a closure the types of its parameters.
static void check_values(const Pairing *pairing, Argument *arguments, bool of_closures) {
  VEC_EACH (i, *pairing->written) {
    const AstExpr *value = pairing->written->items[i].value;
    if ((value->kind == AST_EXPR_CLOSURE) != of_closures) continue;
    const ArgumentSlot *slot = &pairing->shape->slots.items[arguments[i].position];
    arguments[i].is_inout = slot->is_inout;
    arguments[i].value = check_one(pairing->body, pairing->shape, slot, value);
  }
}

bool arguments_check(Body *body, const ArgumentShape *shape, const AstArgumentVec *written,
                     Span call, ArgumentVec *out) {
  Pairing pairing = {body, shape, written,
                     ARENA_ARRAY(body->arena, const AstArgument *, shape->slots.count), 0};
  Argument *arguments = ARENA_ARRAY(body->arena, Argument, written->count);
  bool is_paired = true;
  for (uint32_t i = 0; is_paired && i < written->count; i++) {
    is_paired = place_argument(&pairing, &written->items[i], &arguments[i].position);
  }
  if (!is_paired || !check_complete(&pairing, call)) {
    arguments_abandon(body, written, call);
    VEC_EACH (i, shape->slots) infer_poison(&body->inference, shape->slots.items[i].type);
    return false;
  }
  check_values(&pairing, arguments, false);
  check_values(&pairing, arguments, true);
  VEC_EACH (i, *written) VEC_PUSH(body->arena, out, arguments[i]);
  return true;
}
