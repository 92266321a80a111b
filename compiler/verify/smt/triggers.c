#include "verify/smt/triggers.h"

enum { MOST_TRIGGERS = 6 };

// Each is tried only if those before it do not cover all the variables.
typedef enum {
  GRADE_CALL,
  GRADE_CONSTRUCTOR,
  GRADE_ARITHMETIC,
  GRADE_LAST_RESORT,
  GRADE_UNFIT
} Grade;

typedef struct {
  Logic *logic;
  uint64_t own, visible; // the quantifier's variables, and those with the ones around it
  Table seen;
  Terms calls; // all that mention one of its variables, inner ones first
} Choice;

static Grade worse(Grade first, Grade second) { return first > second ? first : second; }

static Grade grade_inside(const Choice *choice, const Term *term) {
  enum { LARGEST_TRIGGER = 4096 };
  if (!term->free_variables || term->kind == TERM_VARIABLE) return GRADE_CALL;
  bool is_linear =
      term->kind == TERM_ADD || term->kind == TERM_SUBTRACT || term->kind == TERM_MULTIPLY;
  bool is_matched = term->kind == TERM_CONSTRUCT || term->kind == TERM_SELECT ||
                    (term->kind == TERM_APPLY && !term->symbol->is_built_in);
  if (!is_linear && !is_matched) return GRADE_UNFIT;
  Grade grade = is_linear && (term->free_variables & choice->own) ? GRADE_ARITHMETIC : GRADE_CALL;
  VEC_EACH (i, term->operands) {
    const Term *operand = term->operands.items[i];
    if (operand->free_variables && operand->size > LARGEST_TRIGGER) return GRADE_UNFIT;
    grade = worse(grade, grade_inside(choice, operand));
  }
  return grade;
}

static Grade grade_of(const Choice *choice, const Term *call) {
  if (call->free_variables & ~choice->visible) return GRADE_UNFIT;
  Grade own = GRADE_CONSTRUCTOR;
  if (call->kind == TERM_APPLY) own = call->symbol->is_last_resort ? GRADE_LAST_RESORT : GRADE_CALL;
  return worse(own, grade_inside(choice, call));
}

static void gather(Choice *choice, Term *term) {
  if (!(term->free_variables & choice->own) || table_get_pointer(&choice->seen, term)) return;
  table_put_pointer(choice->logic->arena, &choice->seen, term, term);
  VEC_EACH (i, term->operands) gather(choice, term->operands.items[i]);
  if (term->kind == TERM_APPLY || term->kind == TERM_CONSTRUCT)
    VEC_PUSH(choice->logic->arena, &choice->calls, term);
}

static bool holds_within(const Term *outer, const Term *inner) {
  VEC_EACH (i, outer->operands) {
    const Term *operand = outer->operands.items[i];
    if (operand == inner || (operand->free_variables && holds_within(operand, inner))) return true;
  }
  return false;
}

// A call with another inside it that has the same variables would match less, and no better.
static Terms candidates(const Choice *choice, Grade worst) {
  Terms found = {0};
  VEC_EACH (i, choice->calls) {
    Term *call = choice->calls.items[i];
    bool is_wanted = grade_of(choice, call) <= worst;
    for (uint32_t k = 0; k < found.count && is_wanted; k++) {
      uint64_t extra = call->free_variables & ~found.items[k]->free_variables & choice->own;
      is_wanted = extra || !holds_within(call, found.items[k]);
    }
    if (is_wanted) VEC_PUSH(choice->logic->arena, &found, call);
  }
  return found;
}

// As `xs[i]` does beside `xs[i + 1]`: each use of the fact would make a term that calls for
// another.
static bool feeds_itself(const Choice *choice, const Term *trigger) {
  VEC_EACH (i, choice->calls) {
    const Term *other = choice->calls.items[i];
    if (other == trigger || other->kind != TERM_APPLY || other->symbol != trigger->symbol) continue;
    bool matches = true;
    bool is_larger = false;
    VEC_EACH (k, trigger->operands) {
      const Term *pattern = trigger->operands.items[k];
      const Term *operand = other->operands.items[k];
      matches &= pattern == operand || pattern->kind == TERM_VARIABLE;
      is_larger |= pattern != operand && operand->kind != TERM_VARIABLE && operand->free_variables;
    }
    if (matches && is_larger) return true;
  }
  return false;
}

// Every call of a recursive function leads to one with no fuel, so that is the one to look for.
static Term *without_fuel(Logic *logic, Term *term) {
  if (term->kind != TERM_APPLY || !term->free_variables) return term;
  LogicSymbol *symbol = term->symbol;
  while (symbol->unfolded) symbol = symbol->unfolded;
  Terms operands = term_copy_list(logic, term->operands);
  VEC_EACH (i, operands) operands.items[i] = without_fuel(logic, operands.items[i]);
  return term_apply(logic, symbol, operands);
}

static Triggers single_triggers(const Choice *choice, Terms found, bool allows_loops) {
  Logic *logic = choice->logic;
  Triggers triggers = {0};
  for (uint32_t i = 0; i < found.count && triggers.count < MOST_TRIGGERS; i++) {
    Term *call = found.items[i];
    if ((call->free_variables & choice->own) != choice->own) continue;
    if (allows_loops || !feeds_itself(choice, call))
      VEC_PUSH(logic->arena, &triggers, term_copy_list(logic, TERMS(without_fuel(logic, call))));
  }
  return triggers;
}

static Terms joint_trigger(const Choice *choice, Terms found, bool is_backward) {
  Terms trigger = {0};
  uint64_t covered = 0;
  VEC_EACH (i, found) {
    Term *call = found.items[is_backward ? found.count - 1 - i : i];
    if (!(call->free_variables & choice->own & ~covered)) continue;
    covered |= call->free_variables & choice->own;
    VEC_PUSH(choice->logic->arena, &trigger, without_fuel(choice->logic, call));
  }
  return covered == choice->own ? trigger : NO_TERMS;
}

static Triggers triggers_of_grade(const Choice *choice, Grade worst) {
  Terms found = candidates(choice, worst);
  Triggers triggers = single_triggers(choice, found, false);
  if (triggers.count == 0) triggers = single_triggers(choice, found, true);
  if (triggers.count > 0) return triggers;
  Terms forward = joint_trigger(choice, found, false);
  if (forward.count == 0) return triggers;
  VEC_PUSH(choice->logic->arena, &triggers, forward);
  if (found.count > forward.count)
    VEC_PUSH(choice->logic->arena, &triggers, joint_trigger(choice, found, true));
  return triggers;
}

Triggers triggers_choose(Logic *logic, Term *quantifier) {
  Triggers triggers = {0};
  if (quantifier->trigger.count > 0) {
    VEC_PUSH(logic->arena, &triggers, quantifier->trigger);
    return triggers;
  }
  Choice choice = {.logic = logic};
  for (uint32_t i = 0; i + 1 < quantifier->operands.count; i++)
    choice.own |= quantifier->operands.items[i]->free_variables;
  choice.visible = choice.own | quantifier->free_variables;
  gather(&choice, VEC_LAST(quantifier->operands));
  for (Grade worst = GRADE_CALL; worst < GRADE_UNFIT && triggers.count == 0; worst++)
    triggers = triggers_of_grade(&choice, worst);
  return triggers;
}
