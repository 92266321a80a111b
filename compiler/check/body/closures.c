// Closures. What a closure does not say of its parameters and result comes from its context.
#include "check/annotation.h"
#include "check/body/forms.h"

// The function type that the context wants, if this closure can be one. Null otherwise.
static Type *find_model(Body *body, const AstExpr *written, Type **wanted) {
  *wanted = body_current(body, *wanted);
  if (!*wanted || (*wanted)->kind != TYPE_FUNCTION) return NULL;
  uint32_t count = written->closure.parameters.count;
  uint32_t needed = (*wanted)->arguments.count;
  if (count == needed) return *wanted;
  Diag *diag = diag_error(body->diags, DIAG_TYPE_MISMATCH, written->span,
                          "this closure takes %u parameter%s, but `%s` is expected", count,
                          checker_plural(count), types_show(body->arena, *wanted));
  if (needed == 1 && body_current(body, (*wanted)->arguments.items[0])->kind == TYPE_TUPLE) {
    diag_hint(diag, "take the tuple apart with a pattern: `|(a, b)|`");
  }
  infer_poison(&body->inference, *wanted);
  *wanted = body->checker->error;
  return NULL;
}

// A written type, made one with `guide`, which may be null.
static Type *read_type(Body *body, const AstType *written, Type *guide, bool *is_inout) {
  if (!written) return guide ? guide : body_fresh(body);
  Type *type = is_inout
                   ? annotation_resolve_parameter(body->checker, &body->scope, written, is_inout)
                   : annotation_resolve(body->checker, &body->scope, written);
  body_require_needs(body, type, written->span);
  if (guide && !coerce_exactly(body, written->span, type, guide)) return body->checker->error;
  return type;
}

static Type *read_signature(Body *body, const AstExpr *written, Type *wanted, const Type *model) {
  Type *lost = wanted && wanted->kind == TYPE_ERROR ? wanted : NULL;
  Type shape = {.kind = TYPE_FUNCTION};
  VEC_EACH (i, written->closure.parameters) {
    const AstType *type = written->closure.parameters.items[i].type;
    bool is_inout = model && types_is_inout_at(model, i);
    VEC_PUSH(body->arena, &shape.arguments,
             read_type(body, type, model ? model->arguments.items[i] : lost, &is_inout));
    if (is_inout && i < CHECKER_MAX_INOUT_POSITION) shape.inouts |= UINT64_C(1) << i;
  }
  shape.result = read_type(body, written->closure.result, model ? model->result : lost, NULL);
  return types_new(body->arena, shape);
}

// A parameter that is more than a name is taken apart by a `let` in `prologue`.
static Local *bind_parameter(Body *body, const AstPattern *written, Type *type, bool is_inout,
                             ExprVec *prologue) {
  bool is_name = written->kind == AST_PATTERN_BIND && !written->bind.inner &&
                 (is_inout || !written->bind.is_var);
  Pattern *pattern = patterns_check(body, written, type, BINDS_AS_WRITTEN);
  Local *local = is_name ? pattern->local : nodes_local(body, "_argument", written->span, type);
  local->is_inout = is_inout;
  local->is_mutable = is_inout;
  if (!is_name && written->kind != AST_PATTERN_WILDCARD) {
    VEC_PUSH(body->arena, prologue,
             nodes_let(body, pattern, nodes_use(body, written->span, local)));
  }
  return local;
}

Expr *closures_check(Body *body, const AstExpr *written, Type *wanted) {
  const Type *model = find_model(body, written, &wanted);
  Type *type = read_signature(body, written, wanted, model);
  Expr *closure = nodes_new(body, EXPR_CLOSURE, written->span, type);
  uint32_t scope = body_open_scope(body);
  ExprVec prologue = {0};
  VEC_EACH (i, written->closure.parameters) {
    Local *local = bind_parameter(body, written->closure.parameters.items[i].pattern,
                                  type->arguments.items[i], types_is_inout_at(type, i), &prologue);
    VEC_PUSH(body->arena, &closure->closure.parameters, local);
  }
  Targets outer = body->targets;
  body->targets = (Targets){.result = type->result, .is_closure = true};
  bool gives_nothing = types_is_unit(body_current(body, type->result));
  Expr *value = expression_check(body, written->closure.body,
                                 gives_nothing ? body->checker->ignored : type->result);
  body->targets = outer;
  body_close_scope(body, scope);
  if (wanted && wanted->kind == TYPE_ERROR) return nodes_error(body, written->span);
  closure->closure.body =
      prologue.count > 0 ? nodes_block(body, value->span, prologue, value) : value;
  return closure;
}
