#include "check/infer.h"
#include "check/types.h"

Inference infer_start(Checker *checker, BoundVec assumptions) {
  return (Inference){.checker = checker, .arena = checker->arena, .assumptions = assumptions};
}

Type *infer_fresh(Inference *inference, VariableKind kind) {
  TypeVariable *variable = ARENA_NEW(inference->arena, TypeVariable);
  variable->kind = kind;
  Type shape = {TYPE_VARIABLE, .index = inference->variables.count, .variable = variable};
  Type *type = types_new(inference->arena, shape);
  VEC_PUSH(inference->arena, &inference->variables, type);
  return type;
}

TypeVec infer_fresh_list(Inference *inference, uint32_t count) {
  TypeVec list = {ARENA_ARRAY(inference->arena, Type *, count), count, count};
  VEC_EACH (i, list) list.items[i] = infer_fresh(inference, VARIABLE_ANY);
  return list;
}

Type *infer_fresh_instance(Inference *inference, TypeDecl *decl) {
  return types_named(inference->arena, decl, infer_fresh_list(inference, decl->parameter_count));
}

// Assumptions

Type *infer_find_assumption(const Inference *inference, const Type *subject,
                            const TypeDecl *trait) {
  if (subject->kind != TYPE_PARAMETER) return NULL;
  VEC_EACH (i, inference->assumptions) {
    const Bound *bound = &inference->assumptions.items[i];
    if (bound->trait->decl != trait || bound->subject->kind != TYPE_PARAMETER) continue;
    if (bound->subject->index == subject->index) return bound->trait;
  }
  return NULL;
}

Type *infer_resolve(const Inference *inference, Type *type) {
  type = types_follow(type);
  const Type *is = infer_find_assumption(inference, type, inference->checker->known.is);
  return is ? is->arguments.items[0] : type;
}

bool infer_is_integer(const Inference *inference, const Type *type) {
  return types_is_integer(type) || infer_is_open(type, VARIABLE_INTEGER) ||
         infer_find_assumption(inference, type, inference->checker->known.integer);
}

bool infer_is_float(const Inference *inference, const Type *type) {
  return types_is_float(type) || infer_is_open(type, VARIABLE_FLOAT) ||
         infer_find_assumption(inference, type, inference->checker->known.floating);
}

// Obligations

static Obligation *keep(Inference *inference, Obligation obligation) {
  return arena_copy(inference->arena, &obligation, sizeof obligation);
}

void infer_require(Inference *inference, Obligation obligation) {
  VEC_PUSH(inference->arena, &inference->ready, keep(inference, obligation));
}

void infer_postpone(Inference *inference, Type *variable, Obligation obligation) {
  VEC_PUSH(inference->arena, &variable->variable->waiting, keep(inference, obligation));
}

Type *infer_find_waiting(const Type *variable, const TypeDecl *trait) {
  const ObligationVec *waiting = &variable->variable->waiting;
  VEC_EACH (i, *waiting) {
    if (waiting->items[i]->target->decl == trait) return waiting->items[i]->target;
  }
  return NULL;
}

static void wake(Inference *inference, TypeVariable *variable) {
  VEC_EACH (i, variable->waiting) {
    VEC_PUSH(inference->arena, &inference->ready, variable->waiting.items[i]);
  }
  variable->waiting.count = 0;
}

static void check_ready(Inference *inference) {
  while (inference->ready_position < inference->ready.count) {
    const Obligation *obligation = inference->ready.items[inference->ready_position++];
    obligation->check(inference, obligation);
  }
  inference->ready.count = inference->ready_position = 0;
}

Type *infer_current(Inference *inference, Type *type) {
  check_ready(inference);
  return infer_resolve(inference, type);
}

// Unification. Variables can make a small type stand for a huge one, so every walk has fuel.

static bool spend(Inference *inference, uint32_t *fuel) {
  if (*fuel == 0) {
    inference->is_exhausted = true;
    return false;
  }
  --*fuel;
  return true;
}

static void solve(Inference *inference, Type *variable, Type *solution) {
  variable->variable->solution = solution;
  wake(inference, variable->variable);
}

static void poison(Inference *inference, Type *type, uint32_t *fuel) {
  type = types_follow(type);
  if (!type->has_variables || !spend(inference, fuel)) return;
  if (infer_is_open(type, VARIABLE_ANY)) {
    solve(inference, type, inference->checker->error);
  } else if (infer_is_open(type, VARIABLE_INTEGER)) {
    // It is still a number, so other misuses of it are mistakes of their own.
    type->variable->is_doubtful = true;
  }
  VEC_EACH (i, type->arguments) poison(inference, type->arguments.items[i], fuel);
  if (type->result) poison(inference, type->result, fuel);
}

void infer_poison(Inference *inference, Type *type) {
  uint32_t fuel = CHECKER_MAX_TYPE_SIZE;
  inference->has_errors = true;
  poison(inference, type, &fuel);
}

static bool is_free_of(Inference *inference, Type *type, const Type *variable, uint32_t *fuel) {
  type = types_follow(type);
  if (!type->has_variables) return true;
  if (type == variable || !spend(inference, fuel)) return false;
  VEC_EACH (i, type->arguments) {
    if (!is_free_of(inference, type->arguments.items[i], variable, fuel)) return false;
  }
  return !type->result || is_free_of(inference, type->result, variable, fuel);
}

static bool admits(Inference *inference, const Type *variable, Type *type) {
  uint32_t fuel = CHECKER_MAX_TYPE_SIZE;
  switch (variable->variable->kind) {
  case VARIABLE_ANY: return is_free_of(inference, type, variable, &fuel);
  case VARIABLE_INTEGER:
    return infer_is_integer(inference, type) || types_is(type, inference->checker->known.big_int);
  case VARIABLE_FLOAT: return infer_is_float(inference, type);
  }
  UNREACHABLE("corrupt variable kind");
}

static void merge(Inference *inference, Type *a, Type *b) {
  // The one with more waiting on it stays, so that no obligation is moved often.
  bool keeps_a = a->variable->waiting.count >= b->variable->waiting.count;
  Type *kept = keeps_a ? a : b;
  Type *lost = keeps_a ? b : a;
  if (kept->variable->kind == VARIABLE_ANY && lost->variable->kind != VARIABLE_ANY) {
    kept->variable->kind = lost->variable->kind;
    wake(inference, kept->variable);
  }
  kept->variable->is_doubtful |= lost->variable->is_doubtful;
  solve(inference, lost, kept);
}

static bool match_variable(Inference *inference, Type *variable, Type *type, bool commits) {
  if (type->kind != TYPE_VARIABLE) {
    if (!admits(inference, variable, type)) return false;
    if (commits) solve(inference, variable, type);
    return true;
  }
  VariableKind a = variable->variable->kind;
  VariableKind b = type->variable->kind;
  if (a != b && a != VARIABLE_ANY && b != VARIABLE_ANY) return false;
  if (commits) merge(inference, variable, type);
  return true;
}

static bool have_same_head(const Type *a, const Type *b) {
  return a->kind == b->kind && a->decl == b->decl && a->index == b->index &&
         a->arguments.count == b->arguments.count && a->inouts == b->inouts &&
         a->is_pure == b->is_pure;
}

static bool match(Inference *inference, Type *a, Type *b, bool commits) {
  a = infer_resolve(inference, a);
  b = infer_resolve(inference, b);
  if (a->kind == TYPE_ERROR || b->kind == TYPE_ERROR) {
    if (commits) infer_poison(inference, a->kind == TYPE_ERROR ? b : a);
    return true;
  }
  if (a == b) return true;
  if (!spend(inference, &inference->fuel)) return false;
  if (a->kind == TYPE_VARIABLE) return match_variable(inference, a, b, commits);
  if (b->kind == TYPE_VARIABLE) return match_variable(inference, b, a, commits);
  if (!have_same_head(a, b)) return false;
  VEC_EACH (i, a->arguments) {
    if (!match(inference, a->arguments.items[i], b->arguments.items[i], commits)) return false;
  }
  return !a->result || match(inference, a->result, b->result, commits);
}

bool infer_unify(Inference *inference, Type *a, Type *b) {
  // A dry run comes first, so that a plain mismatch leaves both types as the programmer made them.
  inference->is_exhausted = false;
  inference->fuel = CHECKER_MAX_TYPE_SIZE;
  if (!match(inference, a, b, false)) return false;
  inference->fuel = CHECKER_MAX_TYPE_SIZE;
  return match(inference, a, b, true);
}

void infer_report_huge_type(Inference *inference, Span span) {
  if (!inference->has_huge_type) checker_report_huge_type(inference->checker, span);
  inference->has_huge_type = inference->has_errors = true;
}

// Deciding

Type *infer_force(Inference *inference, Type *type) {
  type = infer_current(inference, type);
  if (type->kind != TYPE_VARIABLE || infer_is_open(type, VARIABLE_ANY)) return type;
  Checker *checker = inference->checker;
  ScalarKind usual = infer_is_open(type, VARIABLE_INTEGER) ? SCALAR_I64 : SCALAR_F64;
  solve(inference, type,
        type->variable->is_doubtful ? checker->error : checker_scalar(checker, usual));
  return infer_current(inference, type);
}

static void settle(Inference *inference, Type *type, Span span, uint32_t depth) {
  if (!type->has_variables) return;
  if (type->kind == TYPE_VARIABLE) {
    Type *solution = types_follow(type);
    settle(inference, solution, span, depth);
    *type = *solution;
    return;
  }
  if (depth < CHECKER_MAX_TYPE_SIZE) {
    VEC_EACH (i, type->arguments) settle(inference, type->arguments.items[i], span, depth + 1);
    if (type->result) settle(inference, type->result, span, depth + 1);
    types_summarise(type);
    if (type->size <= CHECKER_MAX_TYPE_SIZE) return;
  }
  if (!inference->has_errors) infer_report_huge_type(inference, span);
  *type = *inference->checker->error;
}

void infer_settle(Inference *inference, Type *type, Span span) { settle(inference, type, span, 0); }

void infer_finish(Inference *inference, Span span) {
  check_ready(inference);
  VEC_EACH (i, inference->variables) infer_force(inference, inference->variables.items[i]);
  // No value of a type that is still open is ever made, so any type that meets its bounds will do.
  inference->is_guessing = true;
  VEC_EACH (i, inference->variables) {
    Type *type = infer_force(inference, inference->variables.items[i]);
    if (type->kind != TYPE_VARIABLE) continue;
    Checker *checker = inference->checker;
    solve(inference, type, inference->has_errors ? checker->error : checker->unit);
    check_ready(inference);
  }
  VEC_EACH (i, inference->variables) settle(inference, inference->variables.items[i], span, 0);
}
