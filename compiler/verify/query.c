// query.c: turns a task's steps into a script, and reads the answers.
#include "verify/session.h"

bool query_allows(Session *session, const Task *task, Trust trust) {
  const Vertex *code = trust.code;
  if (trust.level == TRUST_ALWAYS) return true;
  if (trust.level == TRUST_IF_FITS &&
      (!code->is_in_logic || target_is_library(code->target.function)))
    return true;
  if (!code->is_in_logic) return false;
  if (!trust.is_induction && !graph_may_rely_on(session->graph, task->vertex, code)) return false;
  if (trust.is_unlimited && code->needs_limits) return false;
  if (trust.level == TRUST_IF_KEEPS_ITEMS && code->may_make_up_items) return false;
  return !code->may_not_end && (trust.level == TRUST_IF_ENDS || !code->may_fail);
}

static bool trusts(void *context, Trust trust) {
  Query *query = context;
  Task *task = query->task;
  if (trust.level == TRUST_ALWAYS) return true;
  bool is_allowed = query_allows(query->session, task, trust);
  VEC_PUSH(query->session->arena, is_allowed ? &task->relied_on : &task->withheld, trust);
  return is_allowed;
}

static uint32_t steps_needed(const Task *task, QueryPlan plan) {
  uint32_t count = task->steps.count;
  while (count > 0 && !(task->steps.items[count - 1]->kind == STEP_ASSERT &&
                        plan.asks(task->steps.items[count - 1], plan.context))) {
    count--;
  }
  return count;
}

void query_add(Session *session, Queries *queries, Task *task, QueryPlan plan) {
  uint32_t count = steps_needed(task, plan);
  if (count == 0 || task->untranslated || task->solver_trouble) return;
  Logic *logic = session->logic;
  Query *query = ARENA_NEW(session->arena, Query);
  *query = (Query){.session = session, .task = task};
  Arena *scratch = arena_new();
  ScriptOptions options = {plan.dialect, plan.effort, trusts, query, task->has_unlimited_terms};
  Script *script = script_new(logic, scratch, options);
  if (plan.extra) script_assume(script, plan.extra);
  for (uint32_t i = 0; i < count; i++) {
    ProofStep *step = task->steps.items[i];
    if (step->kind == STEP_ASSUME) {
      if ((!step->guess || step->guess->holds) && trusts(query, step->trust))
        script_assume(script, step->term);
    } else if (step->kind == STEP_ASSERT && plan.asks(step, plan.context)) {
      script_ask(script, term_not(logic, step->term),
                 plan.probes ? plan.probes(step, plan.context) : NO_TERMS);
      VEC_PUSH(session->arena, &query->goals, step);
    }
  }
  query->job.script = arena_format(session->arena, "%s", script_text(script));
  query->job.is_optional = plan.probes;
  arena_free(scratch);
  VEC_PUSH(session->arena, queries, query);
}

void query_solve(Session *session, Queries queries, const char *purpose) {
  if (queries.count == 0) return;
  SolverJobs jobs = {0};
  VEC_EACH (i, queries) VEC_PUSH(session->arena, &jobs, &queries.items[i]->job);
  session->host.solve(session->host.context, jobs, purpose);
  VEC_EACH (i, queries) {
    Query *query = queries.items[i];
    if (query->job.output) query->answers = answers_read(session->arena, query->job.output);
  }
}

const char *query_trouble(const Query *query) {
  if (query->job.trouble) return query->job.trouble;
  if (query->answers.error)
    return arena_format(query->session->arena, "the solver printed `%s`", query->answers.error);
  if (query->answers.list.count == query->goals.count) return NULL;
  return arena_format(query->session->arena, "the solver gave %u answers to %u questions",
                      query->answers.list.count, query->goals.count);
}
