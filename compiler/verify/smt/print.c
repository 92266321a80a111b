// print.c: terms as SMT-LIB, over the mathematical integers.
// A large term is written once and then used by name, so the text is as small as the terms are.
#include "base/invariant.h"
#include "verify/logic/theory.h"
#include "verify/smt/script.h"
#include "verify/smt/triggers.h"

enum { LARGEST_UNNAMED = 24, LARGEST_DEFINED = 200, LARGEST_SHIFT = 63 };

typedef enum { HELPER_DIVISION, HELPER_POWER, HELPER_BITS } Helper;

// The `let`s at the head of one quantifier's body.
typedef struct {
  Table names;
  Text bindings;
  uint32_t count;
} Scope;

static const char *print(Script *script, Scope *scope, Term *term);

static const char *print_number(Arena *arena, __int128 value) {
  const unsigned __int128 billions = 1000000000000000000;
  unsigned __int128 size = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
  const char *digits = "";
  for (; size >= billions; size /= billions)
    digits = arena_format(arena, "%018llu%s", (unsigned long long)(size % billions), digits);
  return arena_format(arena, value < 0 ? "(- %llu%s)" : "%llu%s", (unsigned long long)size, digits);
}

static const char *print_float(Arena *arena, const Term *term) {
  unsigned long long bits = (unsigned long long)term->integer;
  if (term->type->decl->scalar == SCALAR_F32)
    return arena_format(arena, "((_ to_fp 8 24) #x%08llx)", bits);
  return arena_format(arena, "((_ to_fp 11 53) #x%016llx)", bits);
}

static void define_power(Script *script) {
  text_add(&script->commands, "(define-fun power ((n Int)) Int");
  for (int shift = 0; shift < LARGEST_SHIFT; shift++)
    text_format(&script->commands, " (ite (= n %d) %llu", shift, 1ULL << shift);
  text_format(&script->commands, " %llu", 1ULL << LARGEST_SHIFT);
  for (int shift = 0; shift <= LARGEST_SHIFT; shift++) text_add(&script->commands, ")");
  text_add(&script->commands, "\n");
}

static void need_helper(Script *script, Helper helper) {
  static const char DIVISION[] =
      "(define-fun quotient ((a Int) (b Int)) Int (ite (>= a 0) (div a b) (- (div (- a) b))))\n"
      "(define-fun remainder ((a Int) (b Int)) Int (ite (>= a 0) (mod a b) (- (mod (- a) b))))\n";
  static const char BITS[] =
      "(declare-fun both (Int Int) Int)\n"
      "(assert (forall ((a Int) (b Int)) (! (and"
      " (=> (>= a 0) (and (<= 0 (both a b)) (<= (both a b) a)))"
      " (=> (>= b 0) (and (<= 0 (both a b)) (<= (both a b) b)))) :pattern ((both a b)))))\n"
      "(define-fun either ((a Int) (b Int)) Int (- (+ a b) (both a b)))\n"
      "(define-fun differ ((a Int) (b Int)) Int (- (+ a b) (* 2 (both a b))))\n";
  if (script->helpers >> helper & 1) return;
  script->helpers |= 1U << helper;
  if (helper == HELPER_POWER) {
    define_power(script);
  } else {
    text_add(&script->commands, helper == HELPER_DIVISION ? DIVISION : BITS);
  }
}

static const char *print_call(Script *script, Scope *scope, const char *head, Terms operands) {
  if (operands.count == 0) return head;
  Text text = {.arena = script->arena};
  text_format(&text, "(%s", head);
  VEC_EACH (i, operands) text_format(&text, " %s", print(script, scope, operands.items[i]));
  text_add(&text, ")");
  return text_string(&text);
}

static const char *print_shift(Script *script, Scope *scope, Term *term) {
  Term *count = term->operands.items[1];
  const char *factor = NULL;
  if (count->kind == TERM_INTEGER && count->integer >= 0 && count->integer <= LARGEST_SHIFT) {
    factor = print_number(script->arena, (__int128)1 << count->integer);
  } else {
    need_helper(script, HELPER_POWER);
    factor = print_call(script, scope, "power", TERMS(count));
  }
  const char *value = print(script, scope, term->operands.items[0]);
  return arena_format(script->arena, "(%s %s %s)", term->kind == TERM_SHIFT_LEFT ? "*" : "div",
                      value, factor);
}

static bool is_low_mask(const Term *term) {
  return term->kind == TERM_INTEGER && term->integer > 0 && term->integer <= UINT64_MAX &&
         (term->integer & (term->integer + 1)) == 0;
}

static const char *print_bitwise(Script *script, Scope *scope, Term *term) {
  static const char *const NAMES[] = {"both", "either", "differ"};
  Term *mask = term->operands.items[1];
  if (term->kind == TERM_BIT_AND && is_low_mask(mask)) {
    return print_call(script, scope, "mod",
                      TERMS(term->operands.items[0], term_offset(script->logic, mask, 1)));
  }
  need_helper(script, HELPER_BITS);
  return print_call(script, scope, NAMES[term->kind - TERM_BIT_AND], term->operands);
}

// The common case comes first, where the solver needs no `mod`.
static const char *print_wrap(Script *script, Scope *scope, Term *term) {
  Arena *arena = script->arena;
  ScalarLimits limits = types_limits(term->type->decl->scalar);
  const char *low = print_number(arena, limits.low);
  const char *value = print(script, scope, term->operands.items[0]);
  return arena_format(arena, "(let ((w %s)) (ite (<= %s w %s) w (+ (mod (- w %s) %s) %s)))", value,
                      low, print_number(arena, limits.high), low,
                      print_number(arena, limits.high - limits.low + 1), low);
}

static const char *constant_for(Script *script, Term *term, const char *text) {
  const char *name = script_new_name(script, "value");
  table_put_pointer(script->arena, &script->constants, term, (void *)name);
  text_format(&script->commands, "(declare-const %s %s)\n(assert (= %s %s))\n", name,
              script_sort(script, term->type), name, text);
  return name;
}

static const char *head_of(Script *script, Term *term);

// A trigger cannot hold a choice or a `let`, so each closed part of it becomes a constant.
static const char *print_trigger(Script *script, Term *term) {
  if (term->operands.count == 0) return print(script, NULL, term);
  if (!term->free_variables) {
    const char *text = print(script, NULL, term);
    const char *name = table_get_pointer(&script->constants, term);
    return name ? name : constant_for(script, term, text);
  }
  Text text = {.arena = script->arena};
  text_format(&text, "(%s", head_of(script, term));
  VEC_EACH (i, term->operands)
    text_format(&text, " %s", print_trigger(script, term->operands.items[i]));
  text_add(&text, ")");
  return text_string(&text);
}

// The solver sees no term that stands only under a quantifier, and so would not try it as a
// witness.
static void mention_closed_parts(Script *script, Table *seen, Term *term) {
  if (term->operands.count == 0 || table_get_pointer(seen, term)) return;
  table_put_pointer(script->arena, seen, term, term);
  if (term->free_variables) {
    VEC_EACH (i, term->operands) mention_closed_parts(script, seen, term->operands.items[i]);
    return;
  }
  if (term->type->sort_kind == SORT_BOOL ||
      (term->kind != TERM_APPLY && term->kind != TERM_CONSTRUCT))
    return;
  Term *mention =
      theory_uninterpreted(script->logic, "is_seen", script->logic->boolean, TERMS(term));
  if (table_get_pointer(&script->constants, mention)) return;
  table_put_pointer(script->arena, &script->constants, mention, "true");
  const char *text = print(script, NULL, mention);
  text_format(&script->commands, "(assert %s)\n", text);
}

static const char *print_quantifier(Script *script, Term *term) {
  mention_closed_parts(script, &(Table){0}, VEC_LAST(term->operands));
  Scope scope = {.bindings.arena = script->arena};
  const char *body = print(script, &scope, VEC_LAST(term->operands));
  Triggers triggers = triggers_choose(script->logic, term);
  Text text = {.arena = script->arena};
  text_add(&text, "(forall (");
  for (uint32_t i = 0; i + 1 < term->operands.count; i++) {
    const Term *variable = term->operands.items[i];
    text_format(&text, "(?%u %s)", variable->index, script_sort(script, variable->type));
  }
  text_format(&text, ") %s%s%s", triggers.count > 0 ? "(! " : "", text_string(&scope.bindings),
              body);
  for (uint32_t i = 0; i < scope.count; i++) text_add(&text, ")");
  VEC_EACH (i, triggers) {
    text_add(&text, " :pattern (");
    VEC_EACH (k, triggers.items[i])
      text_format(&text, "%s%s", k ? " " : "", print_trigger(script, triggers.items[i].items[k]));
    text_add(&text, ")");
  }
  text_add(&text, triggers.count > 0 ? "))" : ")");
  return text_string(&text);
}

static const char *head_of(Script *script, Term *term) {
  static const char *const OPERATORS[] = {[TERM_NOT] = "not",
                                          [TERM_AND] = "and",
                                          [TERM_OR] = "or",
                                          [TERM_IF] = "ite",
                                          [TERM_EQUAL] = "=",
                                          [TERM_LESS] = "<",
                                          [TERM_ADD] = "+",
                                          [TERM_SUBTRACT] = "-",
                                          [TERM_MULTIPLY] = "*",
                                          [TERM_QUOTIENT] = "quotient",
                                          [TERM_REMAINDER] = "remainder"};
  Arena *arena = script->arena;
  if (term->kind == TERM_APPLY) return script_symbol(script, term->symbol);
  if (term->kind == TERM_CONSTRUCT)
    return arena_format(arena, "%s.%u", script_sort(script, term->type), term->variant);
  if (term->kind == TERM_SELECT || term->kind == TERM_TEST) {
    const char *sort = script_sort(script, term->operands.items[0]->type);
    if (term->kind == TERM_TEST) return arena_format(arena, "(_ is %s.%u)", sort, term->variant);
    return arena_format(arena, "%s.%u.%u", sort, term->variant, term->index);
  }
  if (term->kind == TERM_QUOTIENT || term->kind == TERM_REMAINDER)
    need_helper(script, HELPER_DIVISION);
  return OPERATORS[term->kind];
}

static const char *spell(Script *script, Scope *scope, Term *term) {
  switch (term->kind) {
  case TERM_INTEGER: return print_number(script->arena, term->integer);
  case TERM_BOOL: return term->integer ? "true" : "false";
  case TERM_FLOAT: return print_float(script->arena, term);
  case TERM_VARIABLE: return arena_format(script->arena, "?%u", term->index);
  case TERM_FORALL: return print_quantifier(script, term);
  case TERM_BIT_AND:
  case TERM_BIT_OR:
  case TERM_BIT_XOR: return print_bitwise(script, scope, term);
  case TERM_SHIFT_LEFT:
  case TERM_SHIFT_RIGHT: return print_shift(script, scope, term);
  case TERM_WRAP: return print_wrap(script, scope, term);
  case TERM_APPLY:
  case TERM_CONSTRUCT:
  case TERM_SELECT:
  case TERM_TEST:
  case TERM_NOT:
  case TERM_AND:
  case TERM_OR:
  case TERM_IF:
  case TERM_EQUAL:
  case TERM_LESS:
  case TERM_ADD:
  case TERM_SUBTRACT:
  case TERM_MULTIPLY:
  case TERM_QUOTIENT:
  case TERM_REMAINDER: return print_call(script, scope, head_of(script, term), term->operands);
  }
  UNREACHABLE("corrupt term kind");
}

// The solver expands a definition at each use, and would multiply a long chain of products out.
static const char *name_closed(Script *script, Term *term, const char *text) {
  bool is_long_product = term->type->sort_kind == SORT_INTEGER && term->size > LARGEST_DEFINED &&
                         (term->traits & TERM_IS_NONLINEAR);
  if (is_long_product || (term->kind == TERM_IF && term->type->sort_kind != SORT_BOOL))
    return constant_for(script, term, text);
  const char *name = script_new_name(script, "term");
  text_format(&script->commands, "(define-fun %s () %s %s)\n", name,
              script_sort(script, term->type), text);
  return name;
}

static const char *print(Script *script, Scope *scope, Term *term) {
  bool is_closed = !term->free_variables;
  if (term->kind == TERM_NOT && term->operands.items[0]->kind == TERM_LESS &&
      term->size <= LARGEST_UNNAMED)
    return print_call(script, scope, ">=", term->operands.items[0]->operands);
  if ((term->size <= LARGEST_UNNAMED || term->kind == TERM_NOT) &&
      !(is_closed && term->kind == TERM_IF))
    return spell(script, scope, term);
  ASSERT(is_closed || scope, "a variable stands under its quantifier");
  Table *names = is_closed ? &script->names : &scope->names;
  const char *name = table_get_pointer(names, term);
  if (name) return name;
  const char *text = spell(script, scope, term);
  if (is_closed) {
    name = name_closed(script, term, text);
  } else {
    name = script_new_name(script, "part");
    text_format(&scope->bindings, "(let ((%s %s)) ", name, text);
    scope->count++;
  }
  table_put_pointer(script->arena, names, term, (void *)name);
  return name;
}

const char *script_print(Script *script, Term *term) { return print(script, NULL, term); }
