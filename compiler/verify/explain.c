// explain.c: for each obligation that is not proved, the goal that failed and what it may be
// missing.
#include "verify/sample.h"
#include "verify/session.h"
#include <string.h>

enum { MOST_HINTS = 2 };

static void add_hint(Arena *arena, Obligation *obligation, const char *hint) {
  VEC_EACH (i, obligation->hints) {
    if (strcmp(obligation->hints.items[i], hint) == 0) return;
  }
  if (obligation->hints.count < MOST_HINTS) VEC_PUSH(arena, &obligation->hints, hint);
}

typedef struct {
  Arena *arena;
  Obligation *obligation;
  const Task *task;
  Table seen;
} Inquiry;

static void explain_withheld(const Inquiry *inquiry, const Vertex *code) {
  const char *lack = code->may_not_end ? "to end" : "never to panic";
  add_hint(inquiry->arena, inquiry->obligation,
           arena_format(inquiry->arena, "facts about `%s` are left out, since it is not proved %s",
                        code->target.function->name, lack));
}

static bool is_withheld(const Task *task, const Vertex *code) {
  VEC_EACH (i, task->withheld) {
    if (task->withheld.items[i].code == code) return code->may_not_end || code->may_fail;
  }
  return false;
}

static void find_notes(Inquiry *inquiry, const Term *term) {
  if (table_get_pointer(&inquiry->seen, term)) return;
  table_put_pointer(inquiry->arena, &inquiry->seen, term, inquiry);
  const LogicSymbol *symbol = term->symbol;
  if (symbol && symbol->code && is_withheld(inquiry->task, symbol->code)) {
    explain_withheld(inquiry, symbol->code);
  } else if (symbol && symbol->note) {
    add_hint(inquiry->arena, inquiry->obligation, symbol->note);
  }
  VEC_EACH (i, term->operands) find_notes(inquiry, term->operands.items[i]);
}

static void explain_limits(const Inquiry *inquiry) {
  const Task *task = inquiry->task;
  VEC_EACH (i, task->withheld) {
    Trust trust = task->withheld.items[i];
    if (!trust.is_unlimited || !trust.code->needs_limits) continue;
    if (!((trust.code->deeds & DOES_GROW) || (task->vertex->deeds & DOES_GROW_IN_LOGIC))) continue;
    add_hint(inquiry->arena, inquiry->obligation,
             arena_format(inquiry->arena,
                          "the proof of `%s` needs the limits on lengths and on `Int`, which "
                          "an array that a contract or ghost code builds may pass",
                          trust.code->target.function->name));
    return;
  }
}

static void explain_goal(Arena *arena, const Task *task, const ProofStep *goal) {
  Obligation *obligation = goal->obligation;
  obligation->missing = goal->part;
  obligation->due_at = goal->due_at;
  obligation->situation = goal->situation;
  if (goal->ran_out) obligation->reason = "the solver reached its limit";
  if (goal->trouble) obligation->reason = goal->trouble;
  Inquiry inquiry = {arena, obligation, .task = task};
  find_notes(&inquiry, goal->claim);
  if (obligation->hints.count == 0) find_notes(&inquiry, goal->term);
  explain_limits(&inquiry);
}

static bool is_first_failure(const ProofStep *goal, void *context) {
  return goal->watches.count > 0 && table_get_pointer(context, goal->obligation) == goal &&
         !goal->ran_out && goal->obligation->verdict == VERDICT_UNPROVED;
}

static Terms watched(const ProofStep *goal, void *context) {
  (void)context;
  return goal->watches;
}

static void read_models(Arena *arena, const Query *query) {
  for (uint32_t i = 0; i < query->goals.count && i < query->answers.list.count; i++) {
    const ProofStep *goal = query->goals.items[i];
    ModelValues values = query->answers.list.items[i].values;
    for (uint32_t k = 0; k < values.count && values.count == goal->watches.count; k++) {
      __int128 value = values.items[k].integer;
      const char *literal = value ? "true" : "false";
      if (goal->watches.items[k]->type->sort_kind != SORT_BOOL)
        literal = sample_show_integer(arena, value);
      VEC_PUSH(arena, &goal->obligation->model, (NamedValue){goal->watch_names.items[k], literal});
    }
  }
}

void explain_failures(Session *session) {
  Arena *arena = session->arena;
  Table first_failures = {0}; // by Obligation
  Queries queries = {0};
  VEC_EACH (i, session->tasks) {
    Task *task = session->tasks.items[i];
    const char *trouble = task->untranslated ? task->untranslated : task->solver_trouble;
    VEC_EACH (k, task->obligations) task->obligations.items[k]->reason = trouble;
    for (uint32_t k = 0; k < task->steps.count && !trouble; k++) {
      ProofStep *goal = task->steps.items[k];
      if (!goal->obligation || goal->is_proved ||
          table_get_pointer(&first_failures, goal->obligation))
        continue;
      table_put_pointer(arena, &first_failures, goal->obligation, goal);
      explain_goal(arena, task, goal);
    }
    if (!session_wants_causes(session, task)) continue;
    query_add(session, &queries, task,
              (QueryPlan){DIALECT_INTEGERS, EFFORT_EXAMPLE, is_first_failure, watched,
                          .context = &first_failures});
  }
  query_solve(session, queries, "explaining");
  VEC_EACH (i, queries) read_models(arena, queries.items[i]);
}
