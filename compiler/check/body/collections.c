// Tuples, arrays and ranges that are written out.
#include "check/body/forms.h"

TypeVec collections_item_types(Body *body, uint32_t count, Type *wanted) {
  wanted = body_current(body, wanted);
  if (wanted && wanted->kind == TYPE_TUPLE && wanted->arguments.count == count) {
    return wanted->arguments;
  }
  TypeVec types = infer_fresh_list(&body->inference, count);
  if (wanted && wanted->kind == TYPE_ERROR) {
    VEC_EACH (i, types) infer_poison(&body->inference, types.items[i]);
  }
  return types;
}

Expr *collections_check_tuple(Body *body, const AstExpr *written, Type *wanted) {
  TypeVec types = collections_item_types(body, written->items.count, wanted);
  Expr *tuple = nodes_new(body, EXPR_TUPLE, written->span, types_tuple(body->arena, types));
  VEC_EACH (i, written->items) {
    VEC_PUSH(body->arena, &tuple->items,
             expression_check(body, written->items.items[i], types.items[i]));
  }
  return tuple;
}

Expr *collections_check_array(Body *body, const AstExpr *written, Type *wanted) {
  Type *type = body_instance_like(body, body->known->array, wanted);
  Expr *array = nodes_new(body, EXPR_ARRAY, written->span, type);
  VEC_EACH (i, written->items) {
    VEC_PUSH(body->arena, &array->items,
             expression_check(body, written->items.items[i], type->arguments.items[0]));
  }
  return array;
}

Expr *collections_check_range(Body *body, const AstExpr *written, Type *wanted) {
  const KnownDecls *known = body->known;
  const AstExpr *high = written->range.high;
  if (!written->range.low) {
    Diag *diag =
        diag_error(body->diags, DIAG_NOT_ITERABLE, written->span, "this range needs a start");
    diag_hint(diag, "only a slice or a pattern may leave it out; write `0..end`");
    expression_check_orphan(body, high);
    return nodes_error(body, written->span);
  }
  TypeDecl *decl = written->range.is_inclusive ? known->range_inclusive : known->range;
  Type *type = body_instance_like(body, high ? decl : known->range_from, wanted);
  Type *bound = type->arguments.items[0];
  ExprVec bounds = NODES_LIST(body, expression_check(body, written->range.low, bound));
  if (high) VEC_PUSH(body->arena, &bounds, expression_check(body, high, bound));
  return nodes_construct(body, written->span, type, 0, bounds);
}
