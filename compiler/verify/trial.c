#include "verify/trial.h"
#include "verify/sample.h"
#include <string.h>

static Expr *ask_runtime(const Session *session, const char *name, ExprVec arguments, Span span) {
  const Function *native =
      table_get(&session->logic->program->prelude_functions, name, strlen(name));
  return sample_call(session->arena, native, NO_LOGIC_TYPES, arguments, span);
}

static Arm arm_for(Arena *arena, Type *number, uint32_t value, Expr *body) {
  Pattern *pattern = ARENA_NEW(arena, Pattern);
  *pattern = (Pattern){value > 0 ? PATTERN_RANGE : PATTERN_WILDCARD, body->span, number,
                       .low = value, .high = value};
  return (Arm){.pattern = pattern, .body = body};
}

// The arms run for 1, 2 and so on.
static Expr *switch_on(const Session *session, Expr *number, ExprVec bodies) {
  Arena *arena = session->arena;
  Type *unit = sample_type(arena, session->logic->unit);
  Expr *match = sample_node(arena, EXPR_MATCH, unit, number->span);
  match->match.subject = number;
  VEC_EACH (i, bodies)
    VEC_PUSH(arena, &match->match.arms, arm_for(arena, number->type, i + 1, bodies.items[i]));
  VEC_PUSH(arena, &match->match.arms,
           arm_for(arena, number->type, 0, sample_node(arena, EXPR_TUPLE, unit, number->span)));
  return match;
}

static Expr *call_of(const Session *session, const Trial *trial, ExprVec inputs) {
  Arena *arena = session->arena;
  const Function *function = trial->task->function;
  Expr *call = sample_call(arena, function, trial->types, inputs, function->span);
  if (!function->is_behaviour) return call;
  call->kind = EXPR_SEND;
  const TypeDecl *promise = logic_type_prelude_decl(session->logic, "Promise");
  if (!types_is_unit(function->result) && !types_is(function->result, promise))
    call->type = types_named(arena, (TypeDecl *)promise, TYPES_LIST(arena, call->type));
  return call;
}

// It builds the inputs, and makes the call only if the program has a second argument.
static Expr *trial_body(const Session *session, const Trial *trial) {
  Arena *arena = session->arena;
  Span span = trial->task->function->span;
  Expr *block = sample_node(arena, EXPR_BLOCK, sample_type(arena, session->logic->unit), span);
  ExprVec inputs = {0};
  VEC_EACH (i, trial->arguments)
    VEC_PUSH(arena, &inputs, sample_hold(arena, block, trial->arguments.items[i]));
  Expr *cases[] = {sample_node(arena, EXPR_TUPLE, block->type, span),
                   call_of(session, trial, inputs)};
  VEC_PUSH(arena, &block->block.statements,
           switch_on(session, ask_runtime(session, "native_argument_count", (ExprVec){0}, span),
                     (ExprVec){cases, 2, 0}));
  return block;
}

// The length of its first argument chooses the trial.
static const Program *replay_program(const Session *session, Trials trials) {
  Arena *arena = session->arena;
  Span span = trials.items[0].task->function->span;
  ExprVec bodies = {0};
  VEC_EACH (i, trials) VEC_PUSH(arena, &bodies, trial_body(session, &trials.items[i]));
  Expr *first = sample_node(arena, EXPR_INTEGER, sample_type(arena, session->logic->index), span);
  Expr *length = ask_runtime(session, "native_argument_length", (ExprVec){&first, 1, 0}, span);
  Function *main = ARENA_NEW(arena, Function);
  *main = (Function){.name = "replay", .span = span, .body = switch_on(session, length, bodies)};
  main->result = main->body->type;
  Program *program = arena_copy(arena, session->logic->program, sizeof *program);
  program->main = main;
  return program;
}

// No other build checks a struct's invariant when one of its methods hands the value on.
static const Proofs *due_invariants(const Session *session) {
  Proofs *due = ARENA_NEW(session->arena, Proofs);
  VEC_EACH (i, session->tasks) {
    VEC_EACH (k, session->tasks.items[i]->steps) {
      const ProofStep *goal = session->tasks.items[i]->steps.items[k];
      if (goal->obligation && goal->obligation->kind == CHECK_INVARIANT && !goal->is_proved)
        proofs_note(session->arena, due, CHECK_INVARIANT, goal->due_at, true);
    }
  }
  return due;
}

static bool fits_kind(const char *message, CheckKind kind) {
  static const char *const WORDS[][3] = {
      [CHECK_REQUIRES] = {"`requires "},
      [CHECK_ENSURES] = {"`ensures "},
      [CHECK_INVARIANT] = {"`invariant "},
      [CHECK_DECREASES] = {"`decreases "},
      [CHECK_ASSERT] = {"`assert"},
      [CHECK_OVERFLOW] = {"integer overflow", "shift count"},
      [CHECK_DIVISION] = {"division by zero"},
      [CHECK_INDEX] = {"index ", "slice ", "the map has no such key"},
      [CHECK_CONVERSION] = {"the value ", "the BigInt does not fit"},
      [CHECK_UNWRAP] = {"called `unwrap"},
      [CHECK_PANIC] = {"two `inout` arguments overlap", "the length of an `inout` slice"},
  };
  for (size_t i = 0; i < sizeof *WORDS / sizeof **WORDS && WORDS[kind][i]; i++) {
    if (strncmp(message, WORDS[kind][i], strlen(WORDS[kind][i])) == 0) return true;
  }
  return false;
}

// The library has messages of its own. Running out of memory or of stack fails no check.
static bool is_library_failure(const Obligation *obligation, const char *message) {
  bool takes_any = obligation->kind == CHECK_REQUIRES || obligation->kind >= CHECK_UNWRAP;
  return obligation->is_in_library && takes_any && !strstr(message, "WITHY_HEAP_MAX") &&
         !strstr(message, "stack overflow") && !strstr(message, "out of memory");
}

// The message of the panic, if it blames this span. A path may hold any text, so it is not parsed.
static const char *message_at(Arena *arena, const char *report, Span span) {
  const char *head =
      arena_format(arena, "%s:%u:%u: panic: ", span.source->path, span.start + 1, span.end + 1);
  for (const char *found = strstr(report, head); found; found = strstr(found + 1, head)) {
    if (found != report && found[-1] != '\n') continue;
    const char *message = found + strlen(head);
    return arena_format(arena, "%.*s", (int)strcspn(message, "\n"), message);
  }
  return NULL;
}

static Obligation *failed_by(Arena *arena, const Task *task, const char *report) {
  Obligation *in_library = NULL;
  for (uint32_t i = 0; i < task->obligations.count && report; i++) {
    Obligation *obligation = task->obligations.items[i];
    const char *message = message_at(arena, report, obligation->span);
    if (!message) continue;
    if (fits_kind(message, obligation->kind)) return obligation;
    if (is_library_failure(obligation, message) && obligation->verdict != VERDICT_PROVED)
      in_library = obligation;
  }
  return in_library;
}

void trial_run_all(Session *session, Trials trials) {
  const VerifyHost *host = &session->host;
  if (trials.count == 0) return;
  if (!host->build_replay(host->context, replay_program(session, trials), due_invariants(session)))
    return;
  Table slow = {0}; // the set of tasks that have used up their time
  VEC_EACH (i, trials) {
    const Trial *trial = &trials.items[i];
    if (!session_wants_causes(session, trial->task) || table_get_pointer(&slow, trial->task))
      continue;
    ReplayOutcome outcome = host->replay(host->context, i + 1, true);
    if (outcome.is_cut_short) table_put_pointer(session->arena, &slow, trial->task, session);
    Obligation *obligation = failed_by(session->arena, trial->task, outcome.report);
    if (!obligation || obligation->verdict != VERDICT_UNPROVED) continue;
    // An input that breaks its own type's invariant fails the same clause, and shows nothing.
    if (!host->replay(host->context, i + 1, false).has_returned) continue;
    obligation->verdict = VERDICT_REFUTED;
    obligation->counterexample = trial->literals;
    obligation->failure = message_at(session->arena, outcome.report, obligation->span);
  }
}
