// `base[key]` and `base[low..high]`, on arrays, strings, maps and types that implement `Index`.
#include "check/body/forms.h"

static Expr *give_up(Body *body, const AstExpr *written) {
  expression_check_orphan(body, written->bracket.index);
  expression_check_orphan(body, written->bracket.default_value);
  return nodes_error(body, written->span);
}

static Expr *new_index(Body *body, Span span, Expr *base, Expr *key, Type *type) {
  Expr *expr = nodes_new(body, EXPR_INDEX, span, type);
  expr->index.base = base;
  expr->index.key = key;
  return expr;
}

// A position may have any integer type, and one that is still open becomes `Int`.
static Expr *as_position(Body *body, Expr *value) {
  Type *type = body_current(body, value->type);
  Type *position = body_scalar(body, SCALAR_I64);
  if (type->kind == TYPE_VARIABLE || !infer_is_integer(&body->inference, type)) {
    return coerce_to(body, value, position);
  }
  if (types_is_scalar(type, SCALAR_I64)) return value;
  return nodes_around(body, EXPR_CONVERT, value->span, position, value);
}

// Slices

typedef struct {
  Expr *low, *high; // either may be null
  bool is_inclusive;
} Bounds;

static Expr *slice_string(Body *body, Span span, Expr *base, Bounds bounds) {
  Expr *low = bounds.low ? bounds.low : nodes_integer(body, span, SCALAR_I64, 0);
  ExprVec values = NODES_LIST(body, base, low);
  const char *name = "string_slice_from";
  if (bounds.high) {
    name = bounds.is_inclusive ? "string_slice_inclusive" : "string_slice";
    VEC_PUSH(body->arena, &values, bounds.high);
  }
  return nodes_call(body, span, nodes_prelude_function(body, name), (TypeVec){0}, values);
}

static Expr *slice(Body *body, Span span, Expr *base, Bounds bounds) {
  if (types_is(base->type, body->known->string)) return slice_string(body, span, base, bounds);
  Expr *expr = nodes_new(body, EXPR_SLICE, span, base->type);
  expr->slice.base = base;
  expr->slice.low = bounds.low;
  expr->slice.high = bounds.high;
  expr->slice.is_inclusive = bounds.is_inclusive;
  return expr;
}

static Expr *check_bound(Body *body, const AstExpr *written) {
  return written ? as_position(body, expression_check(body, written, NULL)) : NULL;
}

static Expr *read_bound(Body *body, Span span, Local *range, uint32_t field) {
  Expr *whole = nodes_use(body, span, range);
  return as_position(body, nodes_field(body, span, whole, field, range->type->arguments.items[0]));
}

static Expr *slice_by_value(Body *body, Span span, Expr *base, Expr *range) {
  const TypeDecl *decl = body_known_type(body, range)->decl;
  ExprVec statements = {0};
  Local *whole = nodes_hold(body, &statements, "whole", base);
  Local *held = nodes_hold(body, &statements, "range", range);
  Bounds bounds = {.low = read_bound(body, range->span, held, 0),
                   .is_inclusive = decl == body->known->range_inclusive};
  if (decl != body->known->range_from) bounds.high = read_bound(body, range->span, held, 1);
  Expr *part = slice(body, span, nodes_use(body, span, whole), bounds);
  return nodes_block(body, span, statements, part);
}

static bool is_range(const KnownDecls *known, const Type *type) {
  return types_is(type, known->range) || types_is(type, known->range_inclusive) ||
         types_is(type, known->range_from);
}

// Indexes

static Expr *index_sequence(Body *body, const AstExpr *written, Expr *base) {
  const AstExpr *index = written->bracket.index;
  if (index->kind == AST_EXPR_RANGE) {
    Bounds bounds = {.low = check_bound(body, index->range.low),
                     .is_inclusive = index->range.is_inclusive};
    bounds.high = check_bound(body, index->range.high);
    return slice(body, written->span, base, bounds);
  }
  Expr *key = expression_check(body, index, NULL);
  Type *key_type = body_current(body, key->type);
  if (key_type->kind == TYPE_ERROR) return nodes_error(body, written->span);
  if (is_range(body->known, key_type)) return slice_by_value(body, written->span, base, key);
  if (types_is(base->type, body->known->array)) {
    return new_index(body, written->span, base, as_position(body, key),
                     base->type->arguments.items[0]);
  }
  Diag *diag = diag_error(body->diags, DIAG_NOT_INDEXABLE, written->span,
                          "a `String` can be sliced, but not indexed");
  diag_hint(diag, "use `text.chars().nth(i)`, `text.as_bytes()[i]` or `text[start..end]`");
  return nodes_error(body, written->span);
}

static Expr *index_map(Body *body, const AstExpr *written, Expr *base) {
  Type *value_type = base->type->arguments.items[1];
  Expr *key = expression_check(body, written->bracket.index, base->type->arguments.items[0]);
  Expr *expr = new_index(body, written->span, base, key, value_type);
  const AstExpr *fallback = written->bracket.default_value;
  if (fallback) expr->index.default_value = expression_check(body, fallback, value_type);
  return expr;
}

// The value is a field of the entry, so it is updated in place like any other.
static Expr *index_weak_map(Body *body, const AstExpr *written, Expr *base) {
  TypeVec types = body_known_type(body, base)->arguments;
  Expr *key = expression_check(body, written->bracket.index, types.items[0]);
  Expr *entry = nodes_call(body, written->span, nodes_prelude_function(body, "weak_entry"), types,
                           NODES_LIST(body, base, key));
  return nodes_field(body, written->span, entry, 0, types.items[1]);
}

Expr *indexing_insert_weakly(Body *body, Span span, const Expr *place, Expr *value) {
  const Expr *entry = place->kind == EXPR_FIELD ? place->field.base : NULL;
  if (!entry || entry->kind != EXPR_CALL ||
      entry->call.callee.function != nodes_prelude_function(body, "weak_entry")) {
    return NULL;
  }
  const Argument *given = entry->call.arguments.items;
  return nodes_call(body, span, nodes_prelude_function(body, "weak_store"),
                    entry->call.callee.type_arguments,
                    NODES_LIST(body, given[0].value, given[1].value, value));
}

static Expr *index_by_trait(Body *body, const AstExpr *written, Expr *base) {
  Type *trait = body_require_trait(body, base->type, body->known->index, written->span, "[...]");
  if (body_current(body, trait->arguments.items[1])->kind == TYPE_ERROR) {
    return give_up(body, written);
  }
  Expr *key = expression_check(body, written->bracket.index, trait->arguments.items[0]);
  return new_index(body, written->span, base, key, trait->arguments.items[1]);
}

Expr *indexing_check(Body *body, const AstExpr *written, Expr *base) {
  const KnownDecls *known = body->known;
  Type *type = body_known_type(body, base);
  if (type->kind == TYPE_ERROR) return give_up(body, written);
  if (!written->bracket.index) {
    Diag *diag =
        diag_error(body->diags, DIAG_NOT_INDEXABLE, written->span, "an index is one expression");
    diag_hint(diag, "write `grid[row][column]`, or `table[(a, b)]` for a key that is a tuple");
    return nodes_error(body, written->span);
  }
  if (type->kind == TYPE_NAMED && types_names_trait(type->decl, known->keyed)) {
    return index_map(body, written, base);
  }
  if (written->bracket.default_value) {
    diag_error(body->diags, DIAG_NOT_INDEXABLE, written->bracket.default_value->span,
               "`default:` is for a `Map` or a `SortedMap`, and this is %s",
               types_describe(body->arena, type));
    return give_up(body, written);
  }
  if (types_is(type, known->array) || types_is(type, known->string)) {
    return index_sequence(body, written, base);
  }
  if (types_is(type, known->weak_map)) return index_weak_map(body, written, base);
  if (type->kind != TYPE_TUPLE) return index_by_trait(body, written, base);
  diag_hint(diag_error(body->diags, DIAG_NOT_INDEXABLE, written->span, "a tuple cannot be indexed"),
            types_is_unit(type) ? "`{}` is an empty block, and an empty map is `Map[Key, Value]()`"
                                : "its parts are `.0`, `.1` and so on");
  return give_up(body, written);
}
