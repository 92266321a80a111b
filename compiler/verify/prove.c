// prove.c: puts the goals to the solver, in more costly ways as long as some are left.
//
// All tasks go ahead at once, each trusting what the others set out to prove. When one fails, those
// that leant on it start again without it.
#include "verify/session.h"
#include <string.h>

static bool is_open(const ProofStep *goal, void *context) {
  (void)context;
  return goal->obligation && !goal->is_proved;
}

static bool is_of_standing_guess(const ProofStep *goal, void *context) {
  (void)context;
  return goal->guess && goal->guess->holds;
}

static bool has_open_goal(const Task *task) {
  VEC_EACH (i, task->steps) {
    if (task->steps.items[i]->kind == STEP_ASSERT && is_open(task->steps.items[i], NULL))
      return true;
  }
  return false;
}

static bool is_open_and_rounds(const ProofStep *goal, void *context) {
  return is_open(goal, context) && (goal->term->traits & TERM_ROUNDS) && goal->affords_floats;
}

// Roughly, in adders.
static uint32_t circuit_size(const LogicSymbol *symbol) {
  if (!symbol || !symbol->rounds) return 0;
  if (strstr(symbol->name, "div") || strstr(symbol->name, "sqrt")) return 5;
  return strstr(symbol->name, "mul") ? 2 : 1;
}

static uint32_t weigh_roundings(Arena *arena, Table *seen, Term *term) {
  if (!(term->traits & TERM_ROUNDS) || table_get_pointer(seen, term)) return 0;
  table_put_pointer(arena, seen, term, term);
  uint32_t count = circuit_size(term->symbol);
  VEC_EACH (i, term->operands) count += weigh_roundings(arena, seen, term->operands.items[i]);
  return count;
}

// The solver builds a circuit for each rounding before it counts any effort, and with more than a
// few it then only runs out.
void prove_weigh_floats(Task *task) {
  enum { LARGEST_CIRCUIT = 9 };
  Arena *scratch = arena_new();
  Table seen = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < task->steps.count && count <= LARGEST_CIRCUIT; i++) {
    count += weigh_roundings(scratch, &seen, task->steps.items[i]->term);
    task->steps.items[i]->affords_floats = count <= LARGEST_CIRCUIT;
  }
  arena_free(scratch);
}

// Trouble in the first attempt costs the task all its proofs, and later only what was still open.
static void take_answers(const Query *query, bool is_first) {
  const char *trouble = query_trouble(query);
  if (is_first) query->task->solver_trouble = trouble;
  VEC_EACH (i, query->goals) {
    ProofStep *goal = query->goals.items[i];
    if (trouble) {
      goal->trouble = trouble;
    } else {
      goal->is_proved = query->answers.list.items[i].is_unsat;
      goal->ran_out |= query->answers.list.items[i].ran_out;
    }
  }
}

static void attempt(Session *session, Tasks tasks, QueryPlan plan, bool is_first) {
  Queries queries = {0};
  VEC_EACH (i, tasks) query_add(session, &queries, tasks.items[i], plan);
  query_solve(session, queries, "proving");
  VEC_EACH (i, queries) take_answers(queries.items[i], is_first);
}

static void set_guesses(Task *task, bool holds) {
  VEC_EACH (i, task->guesses) task->guesses.items[i]->holds = holds;
}

// Houdini: assume all, drop those that fail, and go on until the rest support each other.
static void weed_guesses(Session *session, Tasks tasks) {
  VEC_EACH (i, tasks) set_guesses(tasks.items[i], true);
  while (tasks.count > 0) {
    Queries queries = {0};
    QueryPlan plan = {DIALECT_INTEGERS, EFFORT_GUESS, .asks = is_of_standing_guess};
    VEC_EACH (i, tasks) query_add(session, &queries, tasks.items[i], plan);
    query_solve(session, queries, "inferring invariants");
    tasks = (Tasks){0};
    VEC_EACH (i, queries) {
      const Query *query = queries.items[i];
      query->task->solver_trouble = query_trouble(query);
      if (query->task->solver_trouble) continue;
      bool has_dropped = false;
      VEC_EACH (k, query->goals) {
        if (query->answers.list.items[k].is_unsat) continue;
        query->goals.items[k]->guess->holds = false;
        has_dropped = true;
      }
      if (has_dropped) VEC_PUSH(session->arena, &tasks, query->task);
    }
  }
}

typedef bool TaskTest(const Task *task);

static Tasks open_tasks(Session *session, Tasks tasks, TaskTest *is_suited) {
  Tasks open = {0};
  VEC_EACH (i, tasks) {
    Task *task = tasks.items[i];
    if (has_open_goal(task) && is_suited(task)) VEC_PUSH(session->arena, &open, task);
  }
  return open;
}

static bool has_guesses(const Task *task) { return task->guesses.count > 0; }

bool prove_has_trait(const Task *task, uint32_t traits) {
  VEC_EACH (i, task->steps) {
    if (task->steps.items[i]->term->traits & traits) return true;
  }
  return false;
}

static bool uses_bits(const Task *task) { return prove_has_trait(task, TERM_USES_BITS); }

static bool is_nonlinear(const Task *task) { return prove_has_trait(task, TERM_IS_NONLINEAR); }

static void prove_tasks(Session *session, Tasks tasks) {
  VEC_EACH (i, tasks) {
    Task *task = tasks.items[i];
    task->relied_on.count = task->withheld.count = 0;
    set_guesses(task, false);
    prove_weigh_floats(task);
    VEC_EACH (k, task->steps) task->steps.items[k]->is_proved = false;
  }
  const QueryPlan plain = {DIALECT_INTEGERS, EFFORT_PROOF, .asks = is_open};
  attempt(session, tasks, plain, true);
  Tasks guessing = open_tasks(session, tasks, has_guesses);
  weed_guesses(session, guessing);
  attempt(session, guessing, plain, false);
  attempt(session, open_tasks(session, tasks, is_nonlinear),
          (QueryPlan){DIALECT_NONLINEAR, EFFORT_NONLINEAR, .asks = is_open}, false);
  attempt(session, open_tasks(session, tasks, uses_bits),
          (QueryPlan){DIALECT_BITS, EFFORT_BITS, .asks = is_open}, false);
  attempt(session, tasks, (QueryPlan){DIALECT_FLOATS, EFFORT_PROOF, .asks = is_open_and_rounds},
          false);
}

static void give_verdicts(Task *task) {
  bool is_lost = task->untranslated || task->solver_trouble;
  VEC_EACH (i, task->obligations)
    task->obligations.items[i]->verdict = is_lost ? VERDICT_UNPROVED : VERDICT_PROVED;
  VEC_EACH (i, task->steps) {
    const ProofStep *step = task->steps.items[i];
    if (step->kind == STEP_ASSERT && is_open(step, NULL))
      step->obligation->verdict = VERDICT_UNPROVED;
  }
}

static void judge(Task *task) {
  give_verdicts(task);
  if (task->is_unlimited) return;
  task->vertex->may_not_end |= task->untranslated != NULL;
  VEC_EACH (i, task->obligations) {
    const Obligation *obligation = task->obligations.items[i];
    if (obligation->verdict == VERDICT_PROVED) continue;
    task->vertex->may_not_end |= obligation->kind == CHECK_DECREASES;
    task->vertex->may_fail |= obligation->kind != CHECK_ENSURES;
  }
}

static bool is_reported(const Task *task, const Obligation *failed) {
  VEC_EACH (i, task->obligations) {
    const Obligation *own = task->obligations.items[i];
    if (own->verdict != VERDICT_PROVED && own->kind == failed->kind &&
        own->span.source == failed->span.source && own->span.start == failed->span.start &&
        own->span.end == failed->span.end)
      return true;
  }
  return false;
}

// What fails with the limits too is an error already, and need not cause others in its callers.
static void judge_unlimited(const Task *task) {
  const Task *unlimited = task->unlimited;
  task->vertex->needs_limits |= unlimited->untranslated != NULL;
  VEC_EACH (i, unlimited->obligations) {
    const Obligation *obligation = unlimited->obligations.items[i];
    if (obligation->verdict == VERDICT_PROVED) continue;
    if (obligation == unlimited->keeps_items) {
      task->vertex->may_make_up_items = true;
    } else {
      task->vertex->needs_limits |= !is_reported(task, obligation);
    }
  }
}

static bool has_lost_support(Session *session, const Task *task) {
  VEC_EACH (i, task->relied_on) {
    if (!query_allows(session, task, task->relied_on.items[i])) return true;
  }
  return false;
}

void prove_all(Session *session) {
  Tasks all = {0};
  VEC_EACH (i, session->tasks) {
    Task *task = session->tasks.items[i];
    VEC_PUSH(session->arena, &all, task);
    if (task->unlimited) VEC_PUSH(session->arena, &all, task->unlimited);
  }
  for (Tasks tasks = all; tasks.count > 0;) {
    prove_tasks(session, tasks);
    VEC_EACH (i, tasks) judge(tasks.items[i]);
    VEC_EACH (i, all) {
      if (all.items[i]->unlimited) judge_unlimited(all.items[i]);
    }
    graph_spread_doubt(session->graph);
    tasks = (Tasks){0};
    VEC_EACH (i, all) {
      Task *task = all.items[i];
      if (task->is_unlimited && task->vertex->needs_limits) continue;
      if (has_lost_support(session, task)) VEC_PUSH(session->arena, &tasks, task);
    }
  }
}
