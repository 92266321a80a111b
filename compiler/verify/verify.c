// verify.c: the order of the stages, the names of obligations, and the list of what is trusted.
#include "check/walk.h"
#include "verify/session.h"
#include "verify/steps_print.h"
#include <stdlib.h>
#include <string.h>

// A module is called what its file is.
static const char *module_prefix(const Session *session, const Source *source) {
  if (source == session->logic->program->main_source || source->is_std) return "";
  const char *file = basename(source->path);
  return arena_format(session->arena, "%.*s.", (int)strcspn(file, "."), file);
}

static const char *name_of(const Session *session, const Function *function) {
  Arena *arena = session->arena;
  if (function->parent)
    return arena_format(arena, "%s.%s", name_of(session, function->parent), function->name);
  const char *prefix = module_prefix(session, function->span.source);
  if (!function->owner) return arena_format(arena, "%s%s", prefix, function->name);
  const char *owner =
      function->owner == session->logic->index->decl ? "Int" : function->owner->name;
  return arena_format(arena, "%s%s.%s", prefix, owner, function->name);
}

static void add_task(Session *session, Table *ordinals, Task *task, const char *name, Span owner) {
  Arena *arena = session->arena;
  task->name = name;
  VEC_EACH (i, task->obligations) {
    Obligation *obligation = task->obligations.items[i];
    const char *stem = arena_format(arena, "%s/%s", name, obligation_kind_name(obligation->kind));
    uint32_t *ordinal = table_get(ordinals, stem, strlen(stem));
    if (!ordinal) {
      ordinal = ARENA_NEW(arena, uint32_t);
      table_put(arena, ordinals, stem, strlen(stem), ordinal);
    }
    obligation->function_name = name;
    obligation->owner = owner;
    obligation->label = arena_format(arena, "%s#%u", stem, ++*ordinal);
  }
  VEC_PUSH(arena, &session->tasks, task);
}

static int compare_functions(const void *left, const void *right) {
  Span first = (*(const Function *const *)left)->span;
  Span second = (*(const Function *const *)right)->span;
  int order = strcmp(first.source->path, second.source->path);
  return order != 0 ? order : (first.start > second.start) - (first.start < second.start);
}

// A test is there to be run, and is no part of any build that rests on proofs.
static bool is_in_test(const Function *function) {
  while (function->parent) function = function->parent;
  return function->is_test;
}

static FunctionVec own_functions(Arena *arena, const Program *program) {
  FunctionVec functions = {0};
  VEC_EACH (i, program->functions) {
    Function *function = program->functions.items[i];
    if (!target_is_library(function) && !is_in_test(function))
      VEC_PUSH(arena, &functions, function);
  }
  if (functions.items)
    qsort(functions.items, functions.count, sizeof *functions.items, compare_functions);
  return functions;
}

static Session start_session(Arena *arena, const Program *program, VerifyOptions options) {
  Session session = {.arena = arena, .logic = logic_new(arena, program), .options = options};
  session.graph = graph_build(session.logic);
  session.encoding = encode_start(session.graph, options.stale_places);
  Table ordinals = {0};
  FunctionVec functions = own_functions(arena, program);
  VEC_EACH (i, functions) {
    add_task(&session, &ordinals, encode_function(session.encoding, functions.items[i]),
             name_of(&session, functions.items[i]), functions.items[i]->span);
  }
  VEC_EACH (i, program->decls) {
    TypeDecl *decl = program->decls.items[i];
    Task *task = encode_borrowed_methods(session.encoding, decl);
    if (task) add_task(&session, &ordinals, task, decl->name, decl->span);
  }
  return session;
}

typedef struct {
  Arena *arena;
  VerifyReport *report;
} Listing;

static void list_assumptions(void *context, Expr *expr) {
  const Listing *listing = context;
  if (expr->kind == EXPR_ASSUME) {
    Span claim = expr->operand->span;
    const char *text = arena_format(listing->arena, "%.*s", (int)(claim.end - claim.start),
                                    claim.source->text + claim.start);
    VEC_PUSH(listing->arena, &listing->report->trusted, (Trusted){"assume", text, expr->span});
  }
  walk_children(expr, list_assumptions, context);
}

static void list_in(Listing *listing, ExprVec exprs) {
  VEC_EACH (i, exprs) {
    if (exprs.items[i]) list_assumptions(listing, exprs.items[i]);
  }
}

static void add_clauses(Text *text, const char *keyword, ExprVec clauses) {
  VEC_EACH (i, clauses) {
    Span claim = clauses.items[i]->span;
    text_format(text, " %s %.*s", keyword, (int)(claim.end - claim.start),
                claim.source->text + claim.start);
  }
}

static void list_extern(const Listing *listing, const Function *function) {
  if (function->requires.count + function->ensures.count == 0) return;
  Text text = {.arena = listing->arena};
  text_add(&text, function->name);
  add_clauses(&text, "requires", function->requires);
  add_clauses(&text, "ensures", function->ensures);
  VEC_PUSH(listing->arena, &listing->report->trusted,
           (Trusted){"extern", text_string(&text), function->span});
}

static void list_trusted(const Session *session, VerifyReport *report) {
  Listing listing = {session->arena, report};
  const Program *program = session->logic->program;
  VEC_EACH (i, session->tasks) {
    Function *function = (Function *)session->tasks.items[i]->function;
    if (!function) continue;
    if (function->kind == FUNCTION_EXTERN) list_extern(&listing, function);
    list_in(&listing, function->requires);
    list_in(&listing, function->ensures);
    list_in(&listing, function->decreases);
    list_in(&listing, (ExprVec){&function->body, 1, 0});
    VEC_EACH (k, function->parameters)
      list_in(&listing, (ExprVec){&function->parameters.items[k].default_value, 1, 0});
  }
  VEC_EACH (i, program->decls) {
    VEC_EACH (v, program->decls.items[i]->variants) {
      const Variant *variant = &program->decls.items[i]->variants.items[v];
      VEC_EACH (k, variant->fields)
        list_in(&listing, (ExprVec){&variant->fields.items[k].default_value, 1, 0});
    }
  }
}

VerifyReport verify_program(Arena *arena, const Program *program, VerifyOptions options,
                            VerifyHost host) {
  Session session = start_session(arena, program, options);
  session.host = host;
  prove_all(&session);
  refute_failures(&session);
  explain_failures(&session);
  VerifyReport report = {0};
  VEC_EACH (i, session.tasks) {
    const Task *task = session.tasks.items[i];
    report.function_count += task->obligations.count > 0;
    VEC_EACH (k, task->obligations)
      VEC_PUSH(arena, &report.obligations, task->obligations.items[k]);
  }
  list_trusted(&session, &report);
  return report;
}

Proofs *verify_proofs(Arena *arena, const VerifyReport *report) {
  Proofs *proofs = ARENA_NEW(arena, Proofs);
  VEC_EACH (i, report->obligations) {
    const Obligation *obligation = report->obligations.items[i];
    proofs_note(arena, proofs, obligation->kind, obligation->span,
                obligation->verdict == VERDICT_PROVED);
  }
  return proofs;
}

static bool is_obligation(const ProofStep *goal, void *context) {
  (void)context;
  return goal->obligation;
}

void verify_print(Arena *arena, const Program *program, VerifyOptions options, VerifyStage stage,
                  Text *out) {
  Session session = start_session(arena, program, options);
  VEC_EACH (i, session.tasks) {
    Task *task = session.tasks.items[i];
    if (task->obligations.count == 0) continue;
    text_format(out, "; %.*s\n", (int)strcspn(task->name, "\r\n"), task->name);
    if (task->untranslated) text_format(out, "; not translated: %s\n", task->untranslated);
    Queries queries = {0};
    if (stage == VERIFY_STAGE_STEPS) {
      steps_print(session.logic, task, out);
    } else {
      query_add(&session, &queries, task,
                (QueryPlan){DIALECT_INTEGERS, EFFORT_PROOF, .asks = is_obligation});
    }
    VEC_EACH (k, queries) text_format(out, "%s(reset)\n", queries.items[k]->job.script);
    text_add(out, "\n");
  }
}
