// The ways to leave early: `return`, `?`, `break` and `continue`.
#include "check/body/forms.h"

static const char *describe_home(const Body *body) {
  if (body->targets.is_closure) return "this closure";
  return arena_format(body->arena, "`%s`", body->function->name);
}

// What the function returns. It is an error where there is no function, as in a constant.
static Type *find_result(Body *body, Span span, const char *word) {
  if (body->targets.result) return body_current(body, body->targets.result);
  diag_error(body->diags, DIAG_MISPLACED_JUMP, span, "`%s` has no function to leave here", word);
  return body->checker->error;
}

Expr *jumps_check_return(Body *body, const AstExpr *written) {
  Type *result = find_result(body, written->span, "return");
  Expr *value = written->operand ? expression_check(body, written->operand, result) : NULL;
  if (!value && !infer_unify(&body->inference, body->checker->unit, result)) {
    diag_error(body->diags, DIAG_MISSING_VALUE, written->span,
               "%s returns %s, so `return` needs a value", describe_home(body),
               types_describe(body->arena, result));
  }
  return nodes_around(body, EXPR_RETURN, written->span, body->checker->never, value);
}

Expr *jumps_check_loop_exit(Body *body, const AstExpr *written) {
  bool is_break = written->kind == AST_EXPR_BREAK;
  if (body->targets.loop_has_end) {
    *body->targets.loop_has_end |= is_break;
    ExprKind kind = is_break ? EXPR_BREAK : EXPR_CONTINUE;
    return nodes_new(body, kind, written->span, body->checker->never);
  }
  Diag *diag = diag_error(body->diags, DIAG_MISPLACED_JUMP, written->span,
                          "`%s` is not inside a loop", is_break ? "break" : "continue");
  if (body->targets.is_closure) {
    diag_hint(diag, "a closure cannot steer a loop around it; `return` leaves the closure");
  }
  return nodes_error(body, written->span);
}

// `?`

static void report_wrong_result(Body *body, Span mark, const Type *subject, Type *result) {
  const KnownDecls *known = body->known;
  bool is_option = types_is(subject, known->option);
  Diag *diag = diag_error(
      body->diags, DIAG_CANNOT_PROPAGATE, mark, "`?` would return %s, but %s returns %s",
      is_option ? "`None`" : "an `Err`", describe_home(body), types_describe(body->arena, result));
  if (types_is(result, known->result)) {
    diag_hint(diag, "say what the error is: `.ok_or(error)?`");
  } else if (types_is(result, known->option)) {
    diag_hint(diag, "drop the error first: `.ok()?`");
  } else {
    const char *shown = types_show(body->arena, result);
    diag_hint(diag, "return `%s[%s%s]`, or use `match` or `unwrap()`", subject->decl->name, shown,
              is_option ? "" : ", Error");
  }
}

// The `Option` or `Result` that `?` returns. Null after a mistake.
static Type *find_failure_type(Body *body, Span mark, const Type *subject) {
  Type *result = find_result(body, mark, "?");
  if (result->kind == TYPE_ERROR) return NULL;
  Type *failure = body_instance_like(body, subject->decl, result);
  if (infer_unify(&body->inference, failure, result)) return failure;
  report_wrong_result(body, mark, subject, result);
  return NULL;
}

static Expr *convert_error(Body *body, Expr *cause, Type *wanted) {
  const KnownDecls *known = body->known;
  Type *found = body_current(body, cause->type);
  wanted = body_current(body, wanted);
  if (types_is(wanted, known->error) && !types_is(found, known->error)) {
    body_require_trait(body, found, known->show, cause->span, "?");
    return nodes_call(body, cause->span, nodes_prelude_function(body, "error_from"),
                      TYPES_LIST(body->arena, found), NODES_LIST(body, cause));
  }
  if (types_is_a(wanted, DECL_TRAIT)) return coerce_to(body, cause, wanted);
  if (infer_unify(&body->inference, found, wanted)) return cause;
  Diag *diag = diag_error(body->diags, DIAG_CANNOT_PROPAGATE, cause->span,
                          "`?` cannot turn the error %s into %s",
                          types_describe(body->arena, found), types_describe(body->arena, wanted));
  diag_hint(diag, "convert it with `.map_err(...)`, or return `Error`, which takes any of them");
  return nodes_error(body, cause->span);
}

static Arm failure_arm(Body *body, Span mark, Type *subject, Type *failure) {
  uint32_t variant = VARIANT_NONE;
  Pattern *payload = NULL;
  ExprVec fields = {0};
  if (types_is(subject, body->known->result)) {
    Local *cause = nodes_local(body, "cause", mark, subject->arguments.items[1]);
    variant = VARIANT_ERR;
    payload = nodes_bind_pattern(body, cause);
    fields = NODES_LIST(
        body, convert_error(body, nodes_use(body, mark, cause), failure->arguments.items[1]));
  }
  Expr *value = nodes_construct(body, mark, failure, variant, fields);
  return (Arm){nodes_variant_pattern(body, mark, subject, variant, payload), NULL,
               nodes_around(body, EXPR_RETURN, mark, body->checker->never, value)};
}

static Arm success_arm(Body *body, Span mark, Type *subject) {
  uint32_t variant = types_is(subject, body->known->result) ? VARIANT_OK : VARIANT_SOME;
  Local *value = nodes_local(body, "value", mark, subject->arguments.items[0]);
  Pattern *payload = nodes_bind_pattern(body, value);
  return (Arm){nodes_variant_pattern(body, mark, subject, variant, payload), NULL,
               nodes_use(body, mark, value)};
}

static bool is_directly_in_test(const Body *body) {
  return !body->targets.is_closure && body->function && body->function->is_test;
}

static Expr *demand_success(Body *body, Span span, Expr *subject, const Type *type) {
  const char *name = types_is(type, body->known->option) ? "demand_some" : "demand_ok";
  return nodes_call(body, span, nodes_prelude_function(body, name), type->arguments,
                    NODES_LIST(body, subject));
}

Expr *jumps_check_try(Body *body, const AstExpr *written) {
  Span mark = {written->span.source, written->span.end - 1, written->span.end};
  Expr *subject = expression_check(body, written->operand, NULL);
  Type *type = body_known_type(body, subject);
  if (type->kind == TYPE_NEVER || type->kind == TYPE_ERROR) return subject;
  if (!types_is(type, body->known->option) && !types_is(type, body->known->result)) {
    Diag *diag = diag_error(body->diags, DIAG_CANNOT_PROPAGATE, mark,
                            "`?` needs an `Option` or a `Result`, not %s",
                            types_describe(body->arena, type));
    diag_hint(diag, "this cannot fail, so remove the `?`");
    return nodes_error(body, written->span);
  }
  if (is_directly_in_test(body)) return demand_success(body, written->span, subject, type);
  Type *failure = find_failure_type(body, mark, type);
  if (!failure) return nodes_error(body, written->span);
  Expr *match = nodes_new(body, EXPR_MATCH, written->span, type->arguments.items[0]);
  match->match.subject = subject;
  VEC_PUSH(body->arena, &match->match.arms, success_arm(body, mark, type));
  VEC_PUSH(body->arena, &match->match.arms, failure_arm(body, mark, type, failure));
  return match;
}
