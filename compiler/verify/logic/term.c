#include "verify/logic/term.h"
#include "base/invariant.h"
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIZE = 1 << 20, KEY_HEAD_WORDS = 6 };

Terms term_copy_list(Logic *logic, Terms terms) {
  Terms copy = {ARENA_ARRAY(logic->arena, Term *, terms.count), terms.count, terms.count};
  VEC_EACH (i, terms) copy.items[i] = terms.items[i];
  return copy;
}

bool term_is_nonlinear(const Term *term) {
  if (term->kind < TERM_MULTIPLY || term->kind > TERM_REMAINDER) return false;
  if (term->operands.items[1]->kind == TERM_INTEGER) return false;
  return term->kind != TERM_MULTIPLY || term->operands.items[0]->kind != TERM_INTEGER;
}

static void summarise(Term *term) {
  term->size = 1;
  if (term->kind >= TERM_BIT_AND) term->traits |= TERM_USES_BITS;
  if (term->symbol && term->symbol->rounds) term->traits |= TERM_ROUNDS;
  if (term->symbol && term->symbol->may_pass_limits) term->traits |= TERM_MAY_PASS_LIMITS;
  if (term_is_nonlinear(term)) term->traits |= TERM_IS_NONLINEAR;
  if (term->kind == TERM_VARIABLE) term->free_variables = (uint64_t)1 << term->index;
  VEC_EACH (i, term->operands) {
    const Term *operand = term->operands.items[i];
    term->free_variables |= operand->free_variables;
    term->traits |= operand->traits;
    if (term->size < LARGEST_SIZE) term->size += operand->size;
  }
  if (term->kind != TERM_FORALL) return;
  for (uint32_t i = 0; i + 1 < term->operands.count; i++)
    term->free_variables &= ~term->operands.items[i]->free_variables;
}

static Term *intern(Logic *logic, Term shape) {
  shape.type = shape.type->erased;
  size_t words = KEY_HEAD_WORDS + (size_t)shape.operands.count + shape.trigger.count;
  uint64_t *key = malloc(words * sizeof *key);
  ASSERT(key, "there is memory for a term's key");
  key[0] = shape.kind | (uint64_t)shape.trigger.count << 32;
  key[1] = (uintptr_t)shape.type;
  key[2] = (uintptr_t)shape.symbol;
  key[3] = shape.variant | (uint64_t)shape.index << 32;
  memcpy(&key[4], &shape.integer, sizeof shape.integer);
  uint64_t *next = &key[KEY_HEAD_WORDS];
  VEC_EACH (i, shape.operands) *next++ = (uintptr_t)shape.operands.items[i];
  VEC_EACH (i, shape.trigger) *next++ = (uintptr_t)shape.trigger.items[i];
  Term *term = table_get(&logic->terms, key, words * sizeof *key);
  if (!term) {
    shape.operands = term_copy_list(logic, shape.operands);
    shape.trigger = term_copy_list(logic, shape.trigger);
    summarise(&shape);
    term = arena_copy(logic->arena, &shape, sizeof shape);
    table_put(logic->arena, &logic->terms, key, words * sizeof *key, term);
  }
  free(key);
  return term;
}

static Term *operation(Logic *logic, TermKind kind, LogicType *type, Terms operands) {
  return intern(logic, (Term){.kind = kind, .type = type, .operands = operands});
}

Term *term_integer(Logic *logic, __int128 value) {
  return intern(logic, (Term){.kind = TERM_INTEGER, .type = logic->integer, .integer = value});
}

Term *term_bool(Logic *logic, bool truth) {
  return intern(logic, (Term){.kind = TERM_BOOL, .type = logic->boolean, .integer = truth});
}

Term *term_float(Logic *logic, LogicType *type, double value) {
  uint64_t wide = 0;
  uint32_t narrow = 0;
  float rounded = (float)value;
  memcpy(&wide, &value, sizeof wide);
  memcpy(&narrow, &rounded, sizeof narrow);
  uint64_t bits = type->decl->scalar == SCALAR_F32 ? narrow : wide;
  return intern(logic, (Term){.kind = TERM_FLOAT, .type = type, .integer = bits});
}

Term *term_unit(Logic *logic) { return term_construct(logic, logic->unit, 0, NO_TERMS); }

Term *term_variable(Logic *logic, LogicType *type, uint32_t index) {
  ASSERT(index < TERM_MAX_VARIABLES, "a variable has a bit of its own");
  return intern(logic, (Term){.kind = TERM_VARIABLE, .type = type, .index = index});
}

Term *term_apply(Logic *logic, LogicSymbol *symbol, Terms arguments) {
  return intern(
      logic,
      (Term){.kind = TERM_APPLY, .type = symbol->result, .symbol = symbol, .operands = arguments});
}

Term *term_arbitrary(Logic *logic, LogicType *type) {
  if (type->sort == logic->unit) return term_unit(logic);
  LogicSymbol shape = {.name = "arbitrary", .result = type};
  return term_apply(logic, logic_symbol(logic, shape.name, LOGIC_TYPES(type->erased), shape, NULL),
                    NO_TERMS);
}

bool term_is_literal(const Term *term) {
  if (term->kind != TERM_CONSTRUCT) return term->kind <= TERM_FLOAT;
  if (term->size >= LARGEST_SIZE) return false;
  VEC_EACH (i, term->operands) {
    if (!term_is_literal(term->operands.items[i])) return false;
  }
  return true;
}

// Data

Term *term_construct(Logic *logic, LogicType *type, uint32_t variant, Terms fields) {
  return intern(
      logic, (Term){.kind = TERM_CONSTRUCT, .type = type, .variant = variant, .operands = fields});
}

// Going into a choice pays where one side folds, and then only the other can recurse.
static bool is_choice_of_constructor(const Term *value) {
  return value->kind == TERM_IF && (value->operands.items[1]->kind == TERM_CONSTRUCT ||
                                    value->operands.items[2]->kind == TERM_CONSTRUCT);
}

Term *term_select(Logic *logic, Term *value, uint32_t variant, uint32_t field) {
  if (value->kind == TERM_CONSTRUCT && value->variant == variant)
    return value->operands.items[field];
  if (is_choice_of_constructor(value)) {
    Term **parts = value->operands.items;
    return term_if(logic, parts[0], term_select(logic, parts[1], variant, field),
                   term_select(logic, parts[2], variant, field));
  }
  return intern(logic, (Term){.kind = TERM_SELECT,
                              .type = logic_type_fields(logic, value->type, variant).items[field],
                              .variant = variant,
                              .index = field,
                              .operands = TERMS(value)});
}

Term *term_test(Logic *logic, Term *value, uint32_t variant) {
  if (logic_type_variant_count(value->type) == 1) return term_bool(logic, true);
  if (value->kind == TERM_CONSTRUCT) return term_bool(logic, value->variant == variant);
  if (is_choice_of_constructor(value)) {
    Term **parts = value->operands.items;
    return term_if(logic, parts[0], term_test(logic, parts[1], variant),
                   term_test(logic, parts[2], variant));
  }
  return intern(logic, (Term){.kind = TERM_TEST,
                              .type = logic->boolean,
                              .variant = variant,
                              .operands = TERMS(value)});
}

Term *term_with_field(Logic *logic, Term *value, uint32_t field, Term *changed) {
  Terms fields = {0};
  uint32_t count = logic_type_fields(logic, value->type, 0).count;
  for (uint32_t i = 0; i < count; i++)
    VEC_PUSH(logic->arena, &fields, i == field ? changed : term_select(logic, value, 0, i));
  return term_construct(logic, value->type, 0, fields);
}

// Truth

Term *term_not(Logic *logic, Term *operand) {
  if (operand->kind == TERM_BOOL) return term_bool(logic, !operand->integer);
  if (operand->kind == TERM_NOT) return operand->operands.items[0];
  return operation(logic, TERM_NOT, logic->boolean, TERMS(operand));
}

static bool negates(const Term *negation, const Term *operand) {
  return negation->kind == TERM_NOT && negation->operands.items[0] == operand;
}

// `decisive` is the operand's value that settles the result.
static Term *connect(Logic *logic, TermKind kind, bool decisive, Term *left, Term *right) {
  if (left->kind == TERM_BOOL) return left->integer == decisive ? left : right;
  if (right->kind == TERM_BOOL) return right->integer == decisive ? right : left;
  if (left == right) return left;
  if (negates(left, right) || negates(right, left)) return term_bool(logic, decisive);
  return operation(logic, kind, logic->boolean, TERMS(left, right));
}

Term *term_and(Logic *logic, Term *left, Term *right) {
  return connect(logic, TERM_AND, false, left, right);
}

Term *term_or(Logic *logic, Term *left, Term *right) {
  return connect(logic, TERM_OR, true, left, right);
}

Term *term_implies(Logic *logic, Term *left, Term *right) {
  return term_or(logic, term_not(logic, left), right);
}

// A quantifier under a connective has one polarity, where under a choice it would have both.
static Term *choose_truth(Logic *logic, Term *condition, Term *then, Term *otherwise) {
  Term *negated = term_not(logic, condition);
  if (term_is_true(then)) return term_or(logic, condition, otherwise);
  if (term_is_false(then)) return term_and(logic, negated, otherwise);
  if (term_is_true(otherwise)) return term_or(logic, negated, then);
  if (term_is_false(otherwise)) return term_and(logic, condition, then);
  return operation(logic, TERM_IF, logic->boolean, TERMS(condition, then, otherwise));
}

Term *term_if(Logic *logic, Term *condition, Term *then, Term *otherwise) {
  if (condition->kind == TERM_BOOL) return condition->integer ? then : otherwise;
  if (then == otherwise) return then;
  if (condition->kind == TERM_NOT)
    return term_if(logic, condition->operands.items[0], otherwise, then);
  if (then->type == logic->boolean) return choose_truth(logic, condition, then, otherwise);
  return operation(logic, TERM_IF, then->type->sort, TERMS(condition, then, otherwise));
}

Term *term_forall(Logic *logic, Terms variables, Term *body, Terms trigger) {
  uint64_t wanted = body->free_variables;
  VEC_EACH (i, trigger) wanted |= trigger.items[i]->free_variables;
  Terms operands = {0};
  VEC_EACH (i, variables) {
    if (variables.items[i]->free_variables & wanted)
      VEC_PUSH(logic->arena, &operands, variables.items[i]);
  }
  if (operands.count == 0 || body->kind == TERM_BOOL) return body;
  VEC_PUSH(logic->arena, &operands, body);
  return intern(logic, (Term){.kind = TERM_FORALL,
                              .type = logic->boolean,
                              .operands = operands,
                              .trigger = trigger});
}

Term *term_exists(Logic *logic, Terms variables, Term *body) {
  return term_not(logic, term_forall(logic, variables, term_not(logic, body), NO_TERMS));
}

Term *term_equal(Logic *logic, Term *left, Term *right) {
  if (left == right) return term_bool(logic, true);
  if (left->kind == TERM_INTEGER && right->kind == TERM_INTEGER) return term_bool(logic, false);
  if (left->kind == TERM_BOOL) return left->integer ? right : term_not(logic, right);
  if (right->kind == TERM_BOOL) return right->integer ? left : term_not(logic, left);
  if (left->kind == TERM_CONSTRUCT && right->kind == TERM_CONSTRUCT) {
    if (left->variant != right->variant) return term_bool(logic, false);
  }
  return operation(logic, TERM_EQUAL, logic->boolean, TERMS(left, right));
}

// Integers

Term *term_less(Logic *logic, Term *left, Term *right) {
  if (left == right) return term_bool(logic, false);
  if (left->kind == TERM_INTEGER && right->kind == TERM_INTEGER)
    return term_bool(logic, left->integer < right->integer);
  return operation(logic, TERM_LESS, logic->boolean, TERMS(left, right));
}

Term *term_at_most(Logic *logic, Term *left, Term *right) {
  return term_not(logic, term_less(logic, right, left));
}

Term *term_within(Logic *logic, Term *low, Term *value, Term *end) {
  return term_and(logic, term_at_most(logic, low, value), term_less(logic, value, end));
}

enum { LARGEST_SHIFT = 63 };

static bool is_shift_count(__int128 count) { return count >= 0 && count <= LARGEST_SHIFT; }

// False if there is no result, or if it does not fit.
static bool fold(TermKind kind, __int128 left, __int128 right, __int128 *result) {
  if (kind == TERM_ADD) return !__builtin_add_overflow(left, right, result);
  if (kind == TERM_SUBTRACT) return !__builtin_sub_overflow(left, right, result);
  if (kind == TERM_MULTIPLY) return !__builtin_mul_overflow(left, right, result);
  if (kind == TERM_QUOTIENT || kind == TERM_REMAINDER) {
    if (right == -1) return !__builtin_mul_overflow(left, kind == TERM_QUOTIENT ? -1 : 0, result);
    if (right != 0) *result = kind == TERM_QUOTIENT ? left / right : left % right;
    return right != 0;
  }
  if (kind == TERM_SHIFT_LEFT)
    return is_shift_count(right) && !__builtin_mul_overflow(left, (__int128)1 << right, result);
  if (kind == TERM_SHIFT_RIGHT) {
    if (is_shift_count(right)) *result = left >> right;
    return is_shift_count(right);
  }
  if (kind == TERM_BIT_AND) *result = left & right;
  if (kind == TERM_BIT_OR) *result = left | right;
  if (kind == TERM_BIT_XOR) *result = left ^ right;
  return true;
}

Term *term_arithmetic(Logic *logic, TermKind kind, Term *left, Term *right) {
  __int128 folded = 0;
  bool has_known_right = right->kind == TERM_INTEGER;
  if (left->kind == TERM_INTEGER && has_known_right &&
      fold(kind, left->integer, right->integer, &folded)) {
    return term_integer(logic, folded);
  }
  bool is_additive = kind == TERM_ADD || kind == TERM_SUBTRACT;
  if (is_additive && has_known_right && right->integer == 0) return left;
  if (kind == TERM_ADD && left->kind == TERM_INTEGER && left->integer == 0) return right;
  if (kind == TERM_ADD && has_known_right && left->kind == TERM_ADD) {
    Term *offset = left->operands.items[1];
    if (offset->kind == TERM_INTEGER && fold(kind, offset->integer, right->integer, &folded))
      return term_offset(logic, left->operands.items[0], folded);
  }
  if (kind == TERM_SUBTRACT && left == right) return term_integer(logic, 0);
  return operation(logic, kind, logic->integer, TERMS(left, right));
}

Term *term_add(Logic *logic, Term *left, Term *right) {
  return term_arithmetic(logic, TERM_ADD, left, right);
}

Term *term_subtract(Logic *logic, Term *left, Term *right) {
  return term_arithmetic(logic, TERM_SUBTRACT, left, right);
}

Term *term_offset(Logic *logic, Term *value, __int128 offset) {
  return term_add(logic, value, term_integer(logic, offset));
}

Term *term_wrap(Logic *logic, LogicType *type, Term *value) {
  if (type->decl->scalar == SCALAR_CHAR) type = logic_type_scalar(logic, SCALAR_U32);
  if (value->kind != TERM_INTEGER) return operation(logic, TERM_WRAP, type, TERMS(value));
  __int128 modulus = (__int128)1 << logic_type_width(type);
  __int128 bits = value->integer & (modulus - 1);
  return term_integer(logic, bits > types_limits(type->decl->scalar).high ? bits - modulus : bits);
}
