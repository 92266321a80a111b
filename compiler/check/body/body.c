#include "check/body/body.h"
#include "check/annotation.h"
#include "check/traits.h"

Body *body_start(Checker *checker, TypeScope scope, BoundVec assumptions, Function *function) {
  Body *body = ARENA_NEW(checker->arena, Body);
  *body = (Body){
      .checker = checker,
      .arena = checker->arena,
      .diags = checker->diags,
      .known = &checker->known,
      .inference = infer_start(checker, assumptions),
      .scope = scope,
      .function = function,
      .earlier_errors = diag_error_count(checker->diags),
  };
  body->scope.inference = &body->inference;
  return body;
}

static bool has_errors(const Body *body) {
  return body->inference.has_errors || diag_error_count(body->diags) > body->earlier_errors;
}

bool body_finish(Body *body, Span span) {
  Inference *inference = &body->inference;
  inference->has_errors = has_errors(body);
  infer_finish(inference, span);
  VEC_EACH (i, body->exprs) {
    infer_settle(inference, body->exprs.items[i]->type, body->exprs.items[i]->span);
  }
  VEC_EACH (i, body->others) infer_settle(inference, body->others.items[i], span);
  VEC_EACH (i, body->completions) {
    body->completions.items[i].complete(body, body->completions.items[i].node);
  }
  return !has_errors(body);
}

void body_complete_later(Body *body, Completer *complete, void *node) {
  VEC_PUSH(body->arena, &body->completions, (Completion){complete, node});
}

// Scopes

static void bind(Body *body, NameBinding binding) {
  binding.hidden = table_get_pointer(&body->bindings, binding.name);
  NameBinding *kept = arena_copy(body->arena, &binding, sizeof binding);
  table_put_pointer(body->arena, &body->bindings, binding.name, kept);
  VEC_PUSH(body->arena, &body->in_scope, kept);
}

void body_bind_local(Body *body, Local *local) {
  bind(body, (NameBinding){.name = local->name, .local = local});
}

void body_bind_item(Body *body, Function *item) {
  bind(body, (NameBinding){.name = item->name, .item = item});
}

void body_close_scope(Body *body, uint32_t mark) {
  while (body->in_scope.count > mark) {
    const NameBinding *binding = body->in_scope.items[--body->in_scope.count];
    table_put_pointer(body->arena, &body->bindings, binding->name, binding->hidden);
  }
}

// Types

Type *body_fresh(Body *body) { return infer_fresh(&body->inference, VARIABLE_ANY); }

Type *body_scalar(const Body *body, ScalarKind scalar) {
  return checker_scalar(body->checker, scalar);
}

Type *body_string(const Body *body) { return body->known->string->info->self; }

Type *body_current(Body *body, Type *type) {
  return type ? infer_current(&body->inference, type) : NULL;
}

Type *body_known_type(Body *body, Expr *expr) {
  Type *type = infer_force(&body->inference, expr->type);
  if (type->kind != TYPE_VARIABLE) {
    expr->type = type;
    return type;
  }
  Diag *diag = diag_error(body->diags, DIAG_TYPE_UNKNOWN, expr->span,
                          "the type of this value must be known here");
  if (expr->kind == EXPR_LOCAL) {
    diag_label(diag, expr->local->span, "declared with no type");
    diag_hint(diag, "write its type where it is declared: `%s: Type`", expr->local->name);
  } else {
    diag_hint(diag, "write the type of the variable that it comes from");
  }
  infer_poison(&body->inference, type);
  return body->checker->error;
}

Type *body_instance_like(Body *body, TypeDecl *decl, Type *wanted) {
  wanted = body_current(body, wanted);
  if (wanted && types_is(wanted, decl)) return wanted;
  Type *instance = infer_fresh_instance(&body->inference, decl);
  if (wanted && wanted->kind == TYPE_ERROR) infer_poison(&body->inference, instance);
  return instance;
}

void body_require_needs(Body *body, Type *type, Span span) {
  BoundVec needs = {0};
  annotation_add_needs(body->checker, type, span, &needs);
  VEC_EACH (i, needs) traits_require(&body->inference, needs.items[i], NULL, false);
}

Type *body_read_type(Body *body, const AstType *written) {
  Type *type = annotation_resolve(body->checker, &body->scope, written);
  body_require_needs(body, type, written->span);
  return type;
}

void body_require(Body *body, Type *subject, Type *trait, Span span, const char *needed_by) {
  traits_require(&body->inference, (Bound){subject, trait, span}, needed_by, body->is_in_contract);
}

Type *body_require_trait(Body *body, Type *subject, TypeDecl *trait, Span span,
                         const char *needed_by) {
  Type *instance = infer_fresh_instance(&body->inference, trait);
  body_require(body, subject, instance, span, needed_by);
  return instance;
}

void body_require_all(Body *body, BoundVec bounds, TypeVec arguments, Span span,
                      const char *needed_by) {
  VEC_EACH (i, bounds) {
    Bound bound = types_substitute_bound(body->arena, bounds.items[i], arguments);
    body_require(body, bound.subject, bound.trait, span, needed_by);
  }
}
