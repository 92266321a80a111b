// The types of sends, `spawn`, `consume`, `recover` and `await`. What may cross between actors is
// judged later, by the rules.
#include "check/body/arguments.h"
#include "check/body/forms.h"
#include "check/body/meaning.h"
#include "check/signature.h"
#include "check/traits.h"
#include "check/walk.h"

static Type *promise_of(Body *body, Type *value) {
  return types_named(body->arena, body->known->promise, TYPES_LIST(body->arena, value));
}

void actors_make_send(Body *body, Expr *call) {
  call->kind = EXPR_SEND;
  if (signature_reply(body->checker, call->call.callee.function) == REPLY_VALUE) {
    call->type = promise_of(body, call->type);
  }
}

static void complete_spawn(Body *body, void *node) {
  Expr *spawn = node;
  VEC_EACH (i, spawn->construct.arguments) {
    Argument *argument = &spawn->construct.arguments.items[i];
    const Expr *value = argument->value;
    argument->is_iso =
        value->kind == EXPR_CONSUME || value->kind == EXPR_RECOVER ||
        traits_find_unsendable(body->checker, body->inference.assumptions, value->type);
  }
}

void actors_make_spawn(Body *body, Expr *construction) {
  construction->kind = EXPR_SPAWN;
  body_complete_later(body, complete_spawn, construction);
}

// Type arguments that are left out are inferred, as for any constructor.
static Meaning find_spawned(Body *body, const AstType *written) {
  const AstPath *path = &written->named.path;
  if (written->named.arguments.count > 0) {
    return (Meaning){MEANING_TYPE, written->span, VEC_LAST(*path),
                     .type = body_read_type(body, written)};
  }
  Usage usage = {.is_base = true};
  Meaning meaning = lookup_name(body, path->items[0], usage);
  for (uint32_t i = 1; i < path->count; i++) {
    meaning = selection_find(body, &meaning, path->items[i], usage);
  }
  return meaning;
}

static void report_not_spawnable(Body *body, const Meaning *meaning, const AstType *written) {
  if (meaning->kind == MEANING_VALUE && meaning->value->kind == EXPR_ERROR) return;
  if (meaning->kind == MEANING_TYPE && meaning->type->kind == TYPE_ERROR) return;
  const char *name = VEC_LAST(written->named.path).text;
  Diag *diag = diag_error(body->diags, DIAG_NOT_AN_ACTOR, written->span,
                          "`spawn` needs an actor, and `%s` is not one", name);
  if (meaning->kind != MEANING_TYPE) return;
  if (types_is_a(meaning->type, DECL_TRAIT)) {
    diag_hint(diag, "it is a trait; spawn an actor that implements it");
  } else {
    diag_hint(diag, "remove `spawn`, or declare it as `actor %s`", name);
  }
}

Expr *actors_check_spawn(Body *body, const AstExpr *written, Type *wanted) {
  const AstArgumentVec *arguments = &written->spawn.arguments;
  Meaning actor = find_spawned(body, written->spawn.actor);
  bool is_spawnable = actor.kind == MEANING_TYPE && types_is_actor(actor.type) &&
                      types_is_a(actor.type, DECL_CLASS);
  if (!is_spawnable) {
    report_not_spawnable(body, &actor, written->spawn.actor);
    return arguments_abandon(body, arguments, written->span);
  }
  coerce_anticipate(body, actor.type, wanted);
  return construction_check_fields(body, &actor, actor.type, arguments, written->span);
}

Expr *actors_check_consume(Body *body, const AstExpr *written) {
  Expr *operand = expression_check(body, written->unary.operand, NULL);
  if (walk_is_actor_self(operand)) {
    diag_hint(diag_error(body->diags, DIAG_CANNOT_CONSUME, written->span,
                         "an actor cannot consume `self`"),
              "remove `consume`: a reference to an actor is sendable");
    return operand;
  }
  if (operand->kind == EXPR_LOCAL) {
    return nodes_around(body, EXPR_CONSUME, written->span, operand->type, operand);
  }
  if (operand->type->kind == TYPE_ERROR) return operand;
  Diag *diag = diag_error(body->diags, DIAG_CANNOT_CONSUME, written->span,
                          "only a whole variable can be consumed");
  diag_hint(diag, walk_place_base(operand)
                      ? "put this part in a variable of its own, and consume that"
                      : "remove `consume`: no variable holds this value");
  return nodes_error(body, written->span);
}

Expr *actors_check_recover(Body *body, const AstExpr *written, Type *wanted) {
  Expr *block = expression_check(body, written->operand, wanted);
  return nodes_around(body, EXPR_RECOVER, written->span, block->type, block);
}

static void report_not_promise(Body *body, const Expr *operand, Type *type) {
  Diag *diag = diag_error(body->diags, DIAG_TYPE_MISMATCH, operand->span,
                          "`await` needs a `Promise`, not %s", types_describe(body->arena, type));
  if (operand->kind == EXPR_SEND) {
    diag_hint(diag, "`%s` does not reply; give it a result, or remove `await`",
              operand->call.callee.function->name);
  } else {
    diag_hint(diag, "this value is there already, so remove `await`");
  }
}

Expr *actors_check_await(Body *body, const AstExpr *written) {
  Expr *operand = expression_infer(body, written->unary.operand);
  Type *type = body_current(body, operand->type);
  if (type->kind == TYPE_ERROR) return nodes_error(body, written->span);
  Type *value = body_fresh(body);
  if (!infer_unify(&body->inference, type, promise_of(body, value))) {
    report_not_promise(body, operand, type);
    return nodes_error(body, written->span);
  }
  return nodes_around(body, EXPR_AWAIT, written->span, body_current(body, value), operand);
}
