// lower_lending.c: lends the parts of a place to a pattern's names, and puts them back.
#include "check/walk.h"
#include "ir/lower_place.h"

// What a pattern leaves of a value. It is read at once, so that the whole can end there, and each
// name can be the only owner of its part.
struct Remains {
  const Pattern *pattern;
  IrValues leaves;         // if the pattern has no name
  VEC(Remains *) children; // or else, unless it is one
};

static Remains *find_remains(Lowerer *lowerer, const Pattern *pattern, IrValues value) {
  Remains *remains = ARENA_NEW(lowerer->arena, Remains);
  *remains = (Remains){.pattern = pattern, .leaves = value};
  if (pattern->kind == PATTERN_BIND || !walk_pattern_binds(pattern)) return remains;
  MonoType *type = lower_type(lowerer, pattern->type);
  if (mono_is(type, DECL_CLASS) || mono_is(type, DECL_ARRAY) || pattern->kind == PATTERN_OR ||
      lowerer->mono->too_large)
    return remains;
  IrValues leaves = lower_unpack(lowerer, type, pattern->variant, value);
  const Payload *payload = mono_payload(lowerer->mono, type, pattern->variant);
  VEC_EACH (i, pattern->children) {
    IrValues field = lower_payload_field(payload, leaves, i);
    VEC_PUSH(lowerer->arena, &remains->children,
             find_remains(lowerer, pattern->children.items[i], field));
  }
  return remains;
}

static IrValues rebuild(Lowerer *lowerer, const Remains *remains) {
  const Pattern *pattern = remains->pattern;
  if (pattern->kind == PATTERN_BIND)
    return lower_binding_leaves(lowerer, lower_binding(lowerer, pattern->local));
  if (remains->children.count == 0) return remains->leaves;
  IrValues fields = {0};
  VEC_EACH (i, remains->children)
    ir_values_append(lowerer->arena, &fields, rebuild(lowerer, remains->children.items[i]));
  return lower_pack(lowerer, lower_type(lowerer, pattern->type), pattern->variant, fields);
}

void lower_lend_parts(Lowerer *lowerer, Path *place, const Pattern *pattern, bool may_fail) {
  Loan *loan = lower_open_loans(lowerer, place, 1)[0];
  if (may_fail) {
    Join failed = lower_join(lowerer);
    lower_pattern(lowerer, pattern, place->type, loan->value, &failed);
    Join matched = lower_join(lowerer);
    lower_arrive(lowerer, &matched, IR_NO_VALUES);
    lower_finish_join(lowerer, &failed);
    lower_check(lowerer, lower_bool(lowerer, false),
                "a guard has changed the place that is matched");
    ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
    lower_finish_join(lowerer, &matched);
  } else {
    lower_pattern(lowerer, pattern, place->type, loan->value, NULL);
  }
  Cleanup cleanup = {.outer = lowerer->cleanups,
                     .loan = loan,
                     .remains = find_remains(lowerer, pattern, loan->value)};
  lowerer->cleanups = arena_copy(lowerer->arena, &cleanup, sizeof cleanup);
}

void lower_return_parts(Lowerer *lowerer, const Cleanup *cleanup) {
  lower_close_loan(lowerer, cleanup->loan, rebuild(lowerer, cleanup->remains));
}
