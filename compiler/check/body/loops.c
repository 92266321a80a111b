// `while`, `loop` and `for`. A `for` over an iterator becomes a `while let` that calls `next`.
#include "check/body/forms.h"
#include "check/body/meaning.h"

static void check_clauses(Body *body, const AstExpr *written, Expr *loop) {
  LoopClauses *clauses = &loop->loop.clauses;
  VEC_EACH (i, written->loop.clauses) {
    const AstClause *clause = &written->loop.clauses.items[i];
    ExprVec *list =
        clause->kind == AST_CLAUSE_DECREASES ? &clauses->decreases : &clauses->invariants;
    VEC_PUSH(body->arena, list, contracts_check_clause(body, clause));
  }
}

// Says whether a `break` leads out of it.
static bool check_turn(Body *body, const AstExpr *written, Expr *loop) {
  bool has_end = false;
  bool *outer = body->targets.loop_has_end;
  body->targets.loop_has_end = &has_end;
  loop->loop.body = expression_check_statement(body, written->loop.body);
  body->targets.loop_has_end = outer;
  return has_end;
}

Expr *loops_check_while(Body *body, const AstExpr *written) {
  const AstExpr *subject = written->loop.subject;
  const AstPattern *pattern = written->loop.pattern;
  Expr *loop = nodes_new(body, EXPR_WHILE, written->span, body->checker->unit);
  uint32_t scope = body_open_scope(body);
  check_clauses(body, written, loop);
  if (pattern) {
    loop->loop.subject = expression_infer(body, subject);
    loop->loop.pattern = patterns_check(body, pattern, loop->loop.subject->type, BINDS_AS_WRITTEN);
  } else if (subject) {
    loop->loop.subject = expression_check_bool(body, subject);
  }
  bool is_endless = !subject || (!pattern && subject->kind == AST_EXPR_BOOL && subject->boolean);
  if (!check_turn(body, written, loop) && is_endless) loop->type = body->checker->never;
  body_close_scope(body, scope);
  return loop;
}

// What is walked over

// Null if there is no such method.
static Expr *call_method(Body *body, Expr *receiver, const char *name) {
  AstName word = {checker_name(body->checker, name), receiver->span};
  Meaning method;
  if (!selection_find_method(body, receiver, word, &method)) return NULL;
  return calls_apply(body, &method, &(AstArgumentVec){0}, receiver->span, NULL);
}

static void report_not_iterable(Body *body, const Expr *source) {
  Type *type = body_current(body, source->type);
  if (type->has_error || (type->kind == TYPE_NAMED && type->decl->info->has_unknown_trait)) return;
  Diag *diag = diag_error(body->diags, DIAG_NOT_ITERABLE, source->span, "cannot loop over %s",
                          types_describe(body->arena, type));
  if (types_is(type, body->known->string)) {
    diag_hint(diag, "choose `.chars()`, `.bytes()` or `.lines()`");
  } else if (infer_is_integer(&body->inference, type)) {
    diag_hint(diag, "count with a range: `0..n`");
  } else if (type->kind == TYPE_PARAMETER) {
    diag_hint(diag, "add the bound `%s: Iterator[Item]`", type->name);
  } else {
    diag_hint(diag,
              "it needs `iter()`, or else a method `next(inout self)` that gives an `Option`");
  }
}

static Binder iterate(Body *body, Expr *collection, Type **item) {
  Span span = collection->span;
  Expr *iterator = call_method(body, collection, "iter");
  Binder binder = {.start = iterator ? iterator : collection};
  binder.iterator = nodes_local(body, "_iterator", span, binder.start->type);
  binder.iterator->is_mutable = true;
  binder.next = call_method(body, nodes_use(body, span, binder.iterator), "next");
  Type *step = binder.next ? body_current(body, binder.next->type) : NULL;
  if (step && types_is(step, body->known->option)) {
    *item = step->arguments.items[0];
    return binder;
  }
  if (!step || step->kind != TYPE_ERROR) report_not_iterable(body, binder.start);
  binder.next = nodes_error(body, span);
  *item = body->checker->error;
  return binder;
}

Binder loops_check_source(Body *body, const AstExpr *collection, Type **item) {
  Expr *value = expression_check(body, collection, NULL);
  if (collection->kind != AST_EXPR_RANGE || value->kind != EXPR_CONSTRUCT) {
    return iterate(body, value, item);
  }
  Type *bound = body_current(body, value->type->arguments.items[0]);
  if (bound->kind != TYPE_VARIABLE && !infer_is_integer(&body->inference, bound)) {
    return iterate(body, value, item);
  }
  body_require_trait(body, bound, body->known->integer, value->span, "for");
  const ArgumentVec *bounds = &value->construct.arguments;
  *item = bound;
  return (Binder){.low = bounds->items[0].value,
                  .high = bounds->count > 1 ? bounds->items[1].value : NULL,
                  .is_inclusive = collection->range.is_inclusive};
}

// `for`

static Expr *check_for_inout(Body *body, const AstExpr *written) {
  Expr *loop = nodes_new(body, EXPR_FOR_INOUT, written->span, body->checker->unit);
  Expr *array = expression_check(body, written->loop.subject->unary.operand, NULL);
  Type *type = body_known_type(body, array);
  bool is_array = types_is(type, body->known->array);
  if (!is_array && type->kind != TYPE_ERROR) {
    Diag *diag =
        diag_error(body->diags, DIAG_NOT_ITERABLE, array->span,
                   "`for ... in &` needs an array, not %s", types_describe(body->arena, type));
    diag_hint(diag, "remove the `&` if the loop only reads");
  }
  loop->loop.subject = is_array ? array : nodes_error(body, array->span);
  check_clauses(body, written, loop);
  Type *element = is_array ? type->arguments.items[0] : body->checker->error;
  loop->loop.pattern = patterns_check(body, written->loop.pattern, element, BINDS_MUTABLY);
  check_turn(body, written, loop);
  return loop;
}

static Expr *check_for_range(Body *body, const AstExpr *written, Binder range, Type *item) {
  Expr *loop = nodes_new(body, EXPR_FOR_RANGE, written->span, body->checker->unit);
  loop->loop.low = range.low;
  loop->loop.high = range.high;
  loop->loop.is_inclusive = range.is_inclusive;
  loop->loop.pattern = patterns_check(body, written->loop.pattern, item, BINDS_AS_WRITTEN);
  check_clauses(body, written, loop);
  check_turn(body, written, loop);
  return loop;
}

// A pattern that could fail would end the loop in silence, so it goes in a `let`, which refuses it.
static Pattern *move_into_turn(Body *body, Pattern *pattern, Expr *loop) {
  bool is_name = pattern->kind == PATTERN_BIND && pattern->children.count == 0;
  if (is_name || pattern->kind == PATTERN_WILDCARD) return pattern;
  Local *item = nodes_local(body, "_item", pattern->span, pattern->type);
  Expr *let = nodes_let(body, pattern, nodes_use(body, pattern->span, item));
  loop->loop.body =
      nodes_block(body, loop->loop.body->span, NODES_LIST(body, let), loop->loop.body);
  return nodes_bind_pattern(body, item);
}

static Expr *check_for_items(Body *body, const AstExpr *written, Binder source, Type *item) {
  Expr *loop = nodes_new(body, EXPR_WHILE, written->span, body->checker->unit);
  loop->loop.subject = source.next;
  check_clauses(body, written, loop);
  Pattern *pattern = patterns_check(body, written->loop.pattern, item, BINDS_AS_WRITTEN);
  check_turn(body, written, loop);
  loop->loop.pattern = nodes_variant_pattern(body, pattern->span, source.next->type, VARIANT_SOME,
                                             move_into_turn(body, pattern, loop));
  Expr *start = nodes_let(body, nodes_bind_pattern(body, source.iterator), source.start);
  return nodes_block(body, written->span, NODES_LIST(body, start), loop);
}

static Expr *check_any_for(Body *body, const AstExpr *written) {
  const AstExpr *subject = written->loop.subject;
  if (subject->kind == AST_EXPR_UNARY && subject->unary.op == AST_UNARY_LEND) {
    return check_for_inout(body, written);
  }
  Type *item = NULL;
  Binder source = loops_check_source(body, subject, &item);
  if (source.iterator) return check_for_items(body, written, source, item);
  return check_for_range(body, written, source, item);
}

Expr *loops_check_for(Body *body, const AstExpr *written) {
  uint32_t scope = body_open_scope(body);
  Expr *loop = check_any_for(body, written);
  body_close_scope(body, scope);
  return loop;
}
