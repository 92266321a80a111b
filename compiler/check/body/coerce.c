// Fits a value to the type that its context wants, and explains it when it does not fit.
#include "check/body/forms.h"
#include "check/traits.h"

// Mismatches

static bool is_number(const Body *body, const Type *type) {
  return infer_is_integer(&body->inference, type) || infer_is_float(&body->inference, type) ||
         types_is(type, body->known->big_int);
}

static bool wraps(Body *body, const Type *outer, const TypeDecl *decl, const Type *inner) {
  if (!types_is(outer, decl)) return false;
  const Type *held = infer_resolve(&body->inference, outer->arguments.items[0]);
  if (held->kind == TYPE_VARIABLE || inner->kind == TYPE_VARIABLE) {
    return infer_is_open(held, VARIABLE_ANY) || (is_number(body, held) && is_number(body, inner));
  }
  return held->kind == inner->kind && held->decl == inner->decl;
}

static const char *suggest_fix(Body *body, Type *found, Type *wanted) {
  const KnownDecls *known = body->known;
  bool is_text = types_is(found, known->string);
  if (infer_is_open(wanted, VARIABLE_INTEGER) && infer_is_float(&body->inference, found)) {
    return "an earlier literal made it an integer; for a float, write `1.0` in place of `1`";
  }
  if (is_number(body, found) && is_number(body, wanted)) {
    return arena_format(body->arena, "no number changes its type by itself: write `%s(...)`",
                        types_show(body->arena, wanted));
  }
  if (wraps(body, wanted, known->option, found)) return "wrap it: `Some(...)`";
  if (wraps(body, wanted, known->result, found)) {
    return types_is_unit(found) ? "end with `Ok(())`" : "wrap it: `Ok(...)`";
  }
  if (types_is_scalar(wanted, SCALAR_BOOL) && (is_text || types_is(found, known->array))) {
    return "say what is tested, as in `!value.is_empty()`";
  }
  if (wraps(body, found, known->option, wanted) || wraps(body, found, known->result, wanted)) {
    return "take the value out with `?`, `match`, `unwrap_or(...)` or `unwrap()`";
  }
  if (types_is_scalar(wanted, SCALAR_BOOL) && is_number(body, found)) {
    return "compare it, as in `n != 0`";
  }
  if (types_is_scalar(wanted, SCALAR_BOOL) && types_is(found, known->option)) {
    return "test it with `.is_some()`, or take the value out with `if let Some(x) = value`";
  }
  if (is_text && types_is_scalar(wanted, SCALAR_CHAR)) return "a `Char` is written as `'a'`";
  if (is_text && types_is(wanted, known->error)) return "make an error of it: `Error(...)`";
  if (found->kind == TYPE_FUNCTION && wanted->kind != TYPE_FUNCTION) {
    return "this is a function; call it with `(...)`";
  }
  if (types_is(wanted, known->error) && found->kind == TYPE_NAMED) {
    return "convert it with `Error.from(...)`";
  }
  if (types_is(wanted, known->array) && found->kind == TYPE_NAMED &&
      traits_find_impl(found->decl, known->iterator)) {
    return "gather the items with `.collect()`";
  }
  bool is_scalar = is_number(body, found) || types_is_a(found, DECL_SCALAR);
  return is_scalar && types_is(wanted, known->string) ? "convert it with `.to_string()`" : NULL;
}

static void report_mismatch(Body *body, Span span, Type *found, Type *wanted) {
  Inference *inference = &body->inference;
  found = infer_resolve(inference, found);
  wanted = infer_resolve(inference, wanted);
  if (inference->is_exhausted) {
    infer_report_huge_type(inference, span);
  } else if (infer_is_open(found, VARIABLE_ANY) || infer_is_open(wanted, VARIABLE_ANY)) {
    diag_hint(diag_error(body->diags, DIAG_INFINITE_TYPE, span,
                         "the type of this value would have to contain itself"),
              "a recursive type needs a `struct` or an `enum`");
  } else {
    Diag *diag =
        diag_error(body->diags, DIAG_TYPE_MISMATCH, span, "expected %s, found %s",
                   types_describe(body->arena, wanted), types_describe(body->arena, found));
    const char *fix = suggest_fix(body, found, wanted);
    if (fix) diag_hint(diag, "%s", fix);
  }
  infer_poison(inference, found);
  infer_poison(inference, wanted);
}

bool coerce_exactly(Body *body, Span span, Type *found, Type *wanted) {
  if (infer_unify(&body->inference, found, wanted)) return true;
  report_mismatch(body, span, found, wanted);
  return false;
}

// Conversions

static Expr *to_object(Body *body, Expr *expr, Type *found, Type *wanted) {
  if (types_is_a(found, DECL_TRAIT)) {
    Type *inherited = traits_of_object(body->checker, found, wanted->decl);
    if (!coerce_exactly(body, expr->span, inherited ? inherited : found, wanted)) {
      return nodes_error(body, expr->span);
    }
  } else {
    body_require(body, found, wanted, expr->span, NULL);
  }
  return nodes_around(body, EXPR_TO_OBJECT, expr->span, wanted, expr);
}

static Expr *to_tag(Body *body, Expr *object, Type *wanted) {
  if (!coerce_exactly(body, object->span, object->type, wanted->arguments.items[0])) {
    return nodes_error(body, object->span);
  }
  return nodes_call(body, object->span, nodes_prelude_function(body, "tag_of"), wanted->arguments,
                    NODES_LIST(body, object));
}

bool coerce_is_plain_function(const Body *body, const Expr *expr) {
  if (expr->kind == EXPR_LOCAL) return table_get_pointer(&body->plain_functions, expr->local);
  return expr->kind == EXPR_CLOSURE || expr->kind == EXPR_FUNCTION;
}

// The rules on the finished tree judge whether a plain function that is made pure here really is.
static Expr *change_purity(Body *body, Expr *expr, Type *found, Type *wanted) {
  Type shape = *found;
  shape.is_pure = wanted->is_pure;
  Type *changed = types_new(body->arena, shape);
  if (!coerce_exactly(body, expr->span, changed, wanted)) return nodes_error(body, expr->span);
  if (!wanted->is_pure) return expr;
  if (coerce_is_plain_function(body, expr)) {
    expr->type = changed;
    return expr;
  }
  Diag *diag =
      diag_error(body->diags, DIAG_IMPURE, expr->span,
                 "expected `%s`, found a `fn` that may be impure", types_show(body->arena, wanted));
  diag_hint(diag, "write `pure fn` in the type where this value is declared");
  return nodes_error(body, expr->span);
}

Expr *coerce_to(Body *body, Expr *expr, Type *wanted) {
  Type *found = body_current(body, expr->type);
  wanted = body_current(body, wanted);
  if (found->kind == TYPE_NEVER) return expr;
  bool is_known = found->kind != TYPE_ERROR && !infer_is_open(found, VARIABLE_ANY);
  if (is_known && types_is_a(wanted, DECL_TRAIT) && found->decl != wanted->decl) {
    return to_object(body, expr, found, wanted);
  }
  if (types_is_object(found) && types_is(wanted, body->known->tag))
    return to_tag(body, expr, wanted);
  if (found->kind == TYPE_FUNCTION && wanted->kind == TYPE_FUNCTION &&
      found->is_pure != wanted->is_pure) {
    return change_purity(body, expr, found, wanted);
  }
  return coerce_exactly(body, expr->span, found, wanted) ? expr : nodes_error(body, expr->span);
}

void coerce_anticipate(Body *body, Type *result, Type *wanted) {
  if (!wanted || !result->has_variables) return;
  wanted = body_current(body, wanted);
  // Any type that implements a trait would do for it, so that says nothing of the result.
  if (types_is_a(wanted, DECL_TRAIT) && !types_is(result, wanted->decl)) return;
  if (wanted->kind != TYPE_VARIABLE) infer_unify(&body->inference, result, wanted);
}
