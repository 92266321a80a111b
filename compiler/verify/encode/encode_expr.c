// encode_expr.c: chooses how each kind of expression is encoded, and does the simple ones.
#include "verify/encode/encoder.h"

static Term *encode_number(Encoder *encoder, const Expr *expr, LogicType *type) {
  Logic *logic = encoder->logic;
  if (type->sort_kind == SORT_BOOL) return term_bool(logic, expr->integer);
  if (type->sort_kind == SORT_INTEGER) return term_integer(logic, expr->integer);
  if (type->sort_kind != SORT_FLOAT) return encode_unknown(encoder, type, "number", NULL);
  if (expr->kind == EXPR_INTEGER) return term_float(logic, type, (double)expr->integer);
  return term_float(logic, type,
                    type->decl->scalar == SCALAR_F32 ? expr->real.narrow : expr->real.wide);
}

static Term *encode_items(Encoder *encoder, const Expr *expr, LogicType *type) {
  bool is_tuple = expr->kind == EXPR_TUPLE;
  Terms items = {0};
  VEC_EACH (i, expr->items) {
    const Expr *item = expr->items.items[i];
    LogicType *wanted =
        expr->type->kind == TYPE_NEVER ? type : type->arguments.items[is_tuple ? i : 0];
    VEC_PUSH(encoder->arena, &items, encode_as(encoder, item, wanted));
  }
  if (!encode_is_live(encoder)) return NULL;
  return is_tuple ? term_construct(encoder->logic, type, 0, items)
                  : theory_literal(encoder->logic, type, items);
}

Term *encode_default(Encoder *encoder, const Expr *value, LogicTypes types, Span span) {
  ASSERT(value, "a position with no argument has a default");
  Frame *outer = encoder->frame;
  Mode mode = encoder->mode;
  encoder->frame = encode_frame(encoder, NULL, types);
  encoder->mode.is_in_contract = false;
  if (value->span.source->is_std && !mode.blame.source) encoder->mode.blame = span;
  enum { DEEPEST_DEFAULT = 64 };
  Term *result = NULL;
  if (++encoder->mode.depth > DEEPEST_DEFAULT) {
    encode_give_up(encoder, "a default value leads back to itself");
    result = encode_unknown(encoder, encode_type(encoder, value->type), "default", NULL);
  } else {
    result = encode_expr(encoder, value);
  }
  encoder->mode = mode;
  encoder->frame = outer;
  return result;
}

Terms encode_fields(Encoder *encoder, const Expr *expr, LogicType *type) {
  const Variant *variant = &type->decl->variants.items[expr->construct.variant];
  LogicTypes types = logic_type_fields(encoder->logic, type, expr->construct.variant);
  Terms fields = {ARENA_ARRAY(encoder->arena, Term *, types.count), types.count, 0};
  VEC_EACH (i, expr->construct.arguments) {
    const Argument *argument = &expr->construct.arguments.items[i];
    fields.items[argument->position] =
        encode_as(encoder, argument->value, types.items[argument->position]);
  }
  VEC_EACH (i, fields) {
    if (fields.items[i]) continue;
    fields.items[i] = encode_default(encoder, variant->fields.items[i].default_value,
                                     type->arguments, expr->span);
  }
  return fields;
}

// A step runs at most once, so a number of its own keeps this object apart from the other new ones.
static void assume_new(Encoder *encoder, Term *object) {
  Logic *logic = encoder->logic;
  if (encoder->bound.count > 0) return;
  Term *birth = theory_uninterpreted(logic, "birth", logic->integer, TERMS(object));
  encode_assume(encoder, term_equal(logic, birth, term_integer(logic, ++encoder->new_objects)));
  VEC_EACH (i, encoder->task->inputs) {
    Term *input = encoder->task->inputs.items[i];
    if (input->type->sort_kind != SORT_REFERENCE) continue;
    encode_assume(encoder, term_not(logic, term_equal(logic, object, input)));
  }
}

// No code has read a new object's fields, so the heap may as well have held them all along.
static Term *new_object(Encoder *encoder, LogicType *type, Terms fields) {
  Logic *logic = encoder->logic;
  Term *object = encode_unknown(encoder, type, type->decl->name, NULL);
  assume_new(encoder, object);
  Term *heap = encoder->state.slots.items[HEAP_OBJECTS];
  VEC_EACH (i, fields) {
    Term *field = theory_read(logic, heap, (HeapField){type, i}, object);
    encode_assume(encoder, term_equal(logic, field, fields.items[i]));
  }
  LogicType *record = logic_type_tuple(logic, logic_type_fields(logic, type, 0));
  encode_assume_like(encoder, type, object, record, term_construct(logic, record, 0, fields));
  return object;
}

static Term *encode_construct(Encoder *encoder, const Expr *expr, LogicType *type) {
  if (!type->decl) {
    VEC_EACH (i, expr->construct.arguments)
      encode_expr(encoder, expr->construct.arguments.items[i].value);
    return NULL;
  }
  Terms fields = encode_fields(encoder, expr, type);
  if (!encode_is_live(encoder)) return NULL;
  if (type->sort_kind == SORT_INTEGER) return encode_unknown(encoder, type, "big", NULL);
  Term *value = type->sort_kind == SORT_REFERENCE
                    ? new_object(encoder, type, fields)
                    : term_construct(encoder->logic, type, expr->construct.variant, fields);
  encode_claim_invariants(encoder, type, value, expr->span, "when the value is made");
  return value;
}

static Term *encode_to_object(Encoder *encoder, const Expr *expr, LogicType *type) {
  Term *held = encode_expr(encoder, expr->operand);
  if (type->sort_kind == SORT_REFERENCE) return held;
  Term *object = encode_unknown(encoder, type, "object",
                                "a value of a trait type is known only by the trait's contracts");
  encode_assume_like(encoder, type, object, encode_type(encoder, expr->operand->type), held);
  return object;
}

static Term *encode_constant(Encoder *encoder, const Expr *expr) {
  LogicTypes types =
      logic_type_list(encoder->logic, expr->callee.type_arguments, encoder->frame->types);
  return encode_invoke_on(encoder, target_resolve(encoder->logic, expr->callee.function, types),
                          NO_TERMS, expr->span);
}

static void encode_return(Encoder *encoder, const Expr *expr) {
  Frame *frame = encoder->frame;
  Term *result = expr->operand ? encode_as(encoder, expr->operand, frame->result_type)
                               : term_arbitrary(encoder->logic, frame->result_type);
  encode_leave(encoder, frame->on_return, result);
}

static Term *encode_await(Encoder *encoder, const Expr *expr, LogicType *type) {
  encode_expr(encoder, expr->operand);
  encode_close_object(encoder, expr->span);
  encode_forget_heaps(encoder, DOES_WRITE, "actions may run during an `await`");
  encode_reopen_object(encoder);
  return encode_havoc(encoder, type, "reply", "nothing is known of a promise's value");
}

// Null stands for `()`, and for the value of what does not finish.
static Term *encode_by_kind(Encoder *encoder, const Expr *expr, LogicType *type) {
  Frame *frame = encoder->frame;
  switch (expr->kind) {
  case EXPR_INTEGER:
  case EXPR_FLOAT: return encode_number(encoder, expr, type);
  case EXPR_STRING: return theory_string(encoder->logic, expr->string.bytes, expr->string.length);
  case EXPR_LOCAL: return encode_read_local(encoder, expr);
  case EXPR_CONSTANT: return encode_constant(encoder, expr);
  case EXPR_TUPLE:
  case EXPR_ARRAY: return encode_items(encoder, expr, type);
  case EXPR_CONSTRUCT: return encode_construct(encoder, expr, type);
  case EXPR_FIELD:
  case EXPR_INDEX:
  case EXPR_SLICE: return encode_part(encoder, expr);
  case EXPR_UNARY:
  case EXPR_BINARY: return encode_operation(encoder, expr);
  case EXPR_CONVERT:
    return encode_convert(encoder, encode_exact(encoder, expr->operand), type, expr->span);
  case EXPR_TO_OBJECT: return encode_to_object(encoder, expr, type);
  case EXPR_CALL: return encode_call(encoder, expr);
  case EXPR_CALL_VALUE: return encode_call_value(encoder, expr);
  case EXPR_FUNCTION:
  case EXPR_CLOSURE: return encode_closure(encoder, expr, false);
  case EXPR_FORK: return encode_fork(encoder, expr);
  case EXPR_BLOCK: return encode_block(encoder, expr, encode_as);
  case EXPR_IF: return encode_if(encoder, expr, encode_as);
  case EXPR_MATCH: return encode_match(encoder, expr, encode_as);
  case EXPR_QUANTIFIER: return encode_quantifier(encoder, expr);
  case EXPR_OLD: return encode_old(encoder, expr);
  case EXPR_SEND: return encode_send(encoder, expr);
  case EXPR_SPAWN: return encode_spawn(encoder, expr);
  case EXPR_CONSUME:
  case EXPR_RECOVER: return encode_as(encoder, expr->operand, type);
  case EXPR_AWAIT: return encode_await(encoder, expr, type);
  case EXPR_ASSIGN: encode_assign(encoder, expr); break;
  case EXPR_WHILE:
  case EXPR_FOR_RANGE:
  case EXPR_FOR_INOUT: encode_loop(encoder, expr); break;
  case EXPR_RETURN: encode_return(encoder, expr); break;
  case EXPR_BREAK: encode_leave(encoder, frame->on_break, term_unit(encoder->logic)); break;
  case EXPR_CONTINUE: encode_leave(encoder, frame->on_continue, term_unit(encoder->logic)); break;
  case EXPR_ASSERT:
  case EXPR_ASSUME: encode_assertion(encoder, expr); break;
  case EXPR_LET:
  case EXPR_DEFER: UNREACHABLE("`let` and `defer` stand directly in a block");
  case EXPR_ERROR: UNREACHABLE("a checked program has no errors");
  }
  return NULL;
}

Term *encode_expr(Encoder *encoder, const Expr *expr) {
  LogicType *type = encode_type(encoder, expr->type);
  if (!encode_is_live(encoder)) return term_arbitrary(encoder->logic, type);
  bool was_ghost = encoder->mode.is_ghost;
  encoder->mode.is_ghost |= graph_is_ghost_statement(expr);
  Term *value = encode_by_kind(encoder, expr, type);
  encoder->mode.is_ghost = was_ghost;
  if (expr->type->kind == TYPE_NEVER) encoder->state.route = NULL;
  if (!value || !encode_is_live(encoder)) return term_arbitrary(encoder->logic, type);
  return encode_expect(encoder, type, value);
}

Term *encode_as(Encoder *encoder, const Expr *expr, LogicType *type) {
  Term *value = encode_expr(encoder, expr);
  if (!encode_is_live(encoder) || type == encoder->logic->unit)
    return term_arbitrary(encoder->logic, type);
  return encode_expect(encoder, type, value);
}

Term *encode_term(Encoder *encoder, const Expr *expr) {
  State before = encode_save(encoder);
  Mode mode = encoder->mode;
  encoder->mode.checks = CHECKS_IGNORE;
  encoder->mode.is_in_contract = encoder->mode.is_ghost = true;
  Term *value = encode_expr(encoder, expr);
  encoder->mode = mode;
  encoder->state = before;
  return value;
}
