// refute.c: searches for small inputs that fail a check. What it finds counts only after a trial.
#include "verify/sample.h"
#include "verify/trial.h"
#include <string.h>

enum { GOALS_PER_OBLIGATION = 6, TRIALS_PER_OBLIGATION = 2 };

typedef struct {
  uint32_t turns, longest;
  bool wants_small_numbers;
  Dialect dialect;
} Bounds;

// The most readable inputs come first, and the later searches are only for what the first few
// leave. With no turns, the loops keep their invariants.
static const Bounds SEARCHES[] = {
    {3, 3, true, DIALECT_INTEGERS},   {2, 3, false, DIALECT_INTEGERS},
    {2, 3, false, DIALECT_BITS},      {1, 3, false, DIALECT_NONLINEAR},
    {1, 3, false, DIALECT_FLOATS},    {0, 3, false, DIALECT_INTEGERS},
    {1, 40, false, DIALECT_INTEGERS},
};
enum { FIRST_SEARCHES = 2, ALL_SEARCHES = sizeof SEARCHES / sizeof *SEARCHES };

typedef struct {
  const Session *session;
  const Task *proof;
  Sampler sampler;
  Samples inputs;
  Table wanted; // the set of the bounded task's goals to ask about
} Search;

static bool int_meets(const Bound *bound) {
  static const char *const TRAITS[] = {"Eq",      "Ord",      "Hash",    "Show", "Render",
                                       "Send",    "Add",      "Sub",     "Rem",  "Neg",
                                       "Integer", "Discrete", "FromBig", "Mul",  "Div"};
  const TypeDecl *trait = bound->trait->decl;
  VEC_EACH (i, bound->trait->arguments) {
    if (bound->trait->arguments.items[i]->kind != TYPE_PARAMETER) return false;
  }
  for (size_t i = 0; i < sizeof TRAITS / sizeof *TRAITS && trait->span.source->is_std; i++) {
    if (strcmp(trait->name, TRAITS[i]) == 0) return bound->subject->kind == TYPE_PARAMETER;
  }
  return false;
}

static bool can_be_evaluated(Session *session, Target contract) {
  VEC_EACH (i, contract.function->requires) {
    Deeds deeds =
        graph_expr_deeds(session->graph, contract.function->requires.items[i], contract.types);
    if (deeds & DOES_QUANTIFY_TYPE) return false;
  }
  return true;
}

// A generic function is tried at `Int`. A run must be able to show that its `requires` holds.
static bool can_be_tried(Session *session, const Task *task) {
  const Function *function = task->function;
  if (!function || function->kind != FUNCTION_PLAIN || !function->body || task->untranslated)
    return false;
  // C may do anything with inputs that nobody chose.
  if (task->vertex->deeds & DOES_CALL_C) return false;
  bool is_actor_method = function->has_self && function->owner->is_actor;
  if (is_actor_method && (!function->is_behaviour || function == function->owner->init))
    return false;
  if (function->owner && function->owner->kind == DECL_TRAIT) return false;
  VEC_EACH (i, function->bounds) {
    if (!int_meets(&function->bounds.items[i])) return false;
  }
  Targets contracts =
      target_contracts(session->logic, (Target){TARGET_FUNCTION, function, task->types});
  VEC_EACH (i, contracts) {
    if (!can_be_evaluated(session, contracts.items[i])) return false;
  }
  return true;
}

static bool is_unproved_in(const Session *session, const Task *proof, const Obligation *twin) {
  VEC_EACH (i, proof->obligations) {
    const Obligation *obligation = proof->obligations.items[i];
    if (obligation->kind == twin->kind && obligation->span.source == twin->span.source &&
        obligation->span.start == twin->span.start && obligation->span.end == twin->span.end) {
      return session_wants_cause(session, obligation);
    }
  }
  return false;
}

static uint32_t count_one_more(Arena *arena, Table *counts, const void *key) {
  uint32_t *count = table_get_pointer(counts, key);
  if (!count) {
    count = ARENA_NEW(arena, uint32_t);
    table_put_pointer(arena, counts, key, count);
  }
  return ++*count;
}

static void choose_goals(Search *search, Task *bounded, Dialect dialect) {
  prove_weigh_floats(bounded);
  Table counts = {0};
  VEC_EACH (i, bounded->steps) {
    ProofStep *goal = bounded->steps.items[i];
    if (dialect == DIALECT_FLOATS && !goal->affords_floats) return;
    if (!goal->obligation || term_is_true(goal->term) ||
        !is_unproved_in(search->session, search->proof, goal->obligation))
      continue;
    if (count_one_more(search->session->arena, &counts, goal->obligation) <= GOALS_PER_OBLIGATION)
      table_put_pointer(search->session->arena, &search->wanted, goal, goal);
  }
}

static bool is_wanted(const ProofStep *goal, void *context) {
  const Search *search = context;
  return table_get_pointer(&search->wanted, goal);
}

static Terms probes_of(const ProofStep *goal, void *context) {
  (void)goal;
  const Search *search = context;
  return search->sampler.probes;
}

static LogicTypes all_int(Logic *logic, const Function *function) {
  LogicTypes types = {0};
  while (types.count < function->type_parameter_count) VEC_PUSH(logic->arena, &types, logic->index);
  return types;
}

// Null if there is nothing to ask.
static Search *start_search(Session *session, const Task *proof, Bounds bounds, Queries *queries) {
  Logic *logic = session->logic;
  const Function *function = proof->function;
  Task *bounded =
      encode_bounded(session->encoding, function, all_int(logic, function), bounds.turns);
  Search *search = ARENA_NEW(session->arena, Search);
  *search = (Search){session, proof,
                     .sampler = {logic, session->encoding, bounded, bounds.longest,
                                 bounds.wants_small_numbers, .limits = term_bool(logic, true)}};
  VEC_EACH (i, bounded->inputs) {
    LogicType *type =
        logic_type_of(logic, function->parameters.items[i].local->type, bounded->types);
    Sample *sample = sample_plan(&search->sampler, type, bounded->inputs.items[i]);
    if (!sample) return NULL;
    VEC_PUSH(session->arena, &search->inputs, sample);
  }
  choose_goals(search, bounded, bounds.dialect);
  uint32_t before = queries->count;
  query_add(session, queries, bounded,
            (QueryPlan){bounds.dialect, EFFORT_EXAMPLE, is_wanted, probes_of,
                        search->sampler.limits, search});
  return queries->count > before ? search : NULL;
}

typedef struct {
  Trials trials;
  Table seen; // the set of functions with their literals
} Findings;

static void add_trial(Session *session, Findings *findings, const Search *search,
                      ModelValues values) {
  const Function *function = search->proof->function;
  Trial trial = {search->proof, .types = all_int(session->logic, function)};
  Text key = {.arena = session->arena};
  text_format(&key, "%p", (void *)function);
  VEC_EACH (i, search->inputs) {
    SampleValue value =
        sample_build(session->logic, search->inputs.items[i], values, function->span);
    VEC_PUSH(session->arena, &trial.arguments, value.expr);
    VEC_PUSH(session->arena, &trial.literals,
             (NamedValue){function->parameters.items[i].local->name, value.literal});
    text_format(&key, " %s", value.literal);
  }
  if (table_get(&findings->seen, key.bytes, key.length)) return;
  table_put(session->arena, &findings->seen, key.bytes, key.length, findings);
  VEC_PUSH(session->arena, &findings->trials, trial);
}

static void read_models(Session *session, Findings *findings, const Search *search,
                        const Query *query) {
  Table counts = {0};
  for (uint32_t i = 0; i < query->goals.count && i < query->answers.list.count; i++) {
    const Answer *answer = &query->answers.list.items[i];
    if (answer->is_unsat || answer->values.count != search->sampler.probes.count) continue;
    if (count_one_more(session->arena, &counts, query->goals.items[i]->obligation) <=
        TRIALS_PER_OBLIGATION)
      add_trial(session, findings, search, answer->values);
  }
}

static bool takes_array(const Session *session, const Task *task) {
  VEC_EACH (i, task->inputs) {
    if (logic_type_holds_array(session->logic, task->inputs.items[i]->type)) return true;
  }
  return false;
}

static bool has_open_rounding(const Task *task) {
  VEC_EACH (i, task->steps) {
    const ProofStep *goal = task->steps.items[i];
    if (goal->obligation && !goal->is_proved && (goal->term->traits & TERM_ROUNDS)) return true;
  }
  return false;
}

static bool suits(const Session *session, const Task *task, Bounds bounds) {
  if (bounds.dialect == DIALECT_BITS) return prove_has_trait(task, TERM_USES_BITS);
  if (bounds.dialect == DIALECT_NONLINEAR) return prove_has_trait(task, TERM_IS_NONLINEAR);
  if (bounds.dialect == DIALECT_FLOATS) return has_open_rounding(task);
  if (bounds.longest > SEARCHES[0].longest) return takes_array(session, task);
  return bounds.turns > 0 || task->vertex->has_loop;
}

static void search_and_try(Session *session, Findings *findings, uint32_t first, uint32_t end) {
  Queries queries = {0};
  VEC(Search *) searches = {0};
  findings->trials = (Trials){0};
  VEC_EACH (i, session->tasks) {
    const Task *task = session->tasks.items[i];
    if (!session_wants_causes(session, task) || !can_be_tried(session, task)) continue;
    if (task->inputs.count == 0)
      add_trial(session, findings, &(Search){.proof = task}, (ModelValues){0});
    for (uint32_t k = first; k < end && task->inputs.count > 0; k++) {
      Search *search = suits(session, task, SEARCHES[k])
                           ? start_search(session, task, SEARCHES[k], &queries)
                           : NULL;
      if (search) VEC_PUSH(session->arena, &searches, search);
    }
  }
  query_solve(session, queries, "searching for counterexamples");
  VEC_EACH (i, searches) read_models(session, findings, searches.items[i], queries.items[i]);
  trial_run_all(session, findings->trials);
}

void refute_failures(Session *session) {
  Findings findings = {0};
  search_and_try(session, &findings, 0, FIRST_SEARCHES);
  search_and_try(session, &findings, FIRST_SEARCHES, ALL_SEARCHES);
}
