#include "proofs.h"
#include "../prover.h"
#include "../report.h"
#include "../verdicts.h"
#include "diagnostics.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// In the child

// A program that promises nothing is not told of every sum that might overflow.
static bool states_contracts(const Analysis *analysis) {
  static const char *const WORDS[] = {"requires", "ensures", "invariant", "decreases", "lemma"};
  const Source *source = analysis->tree->source;
  TokenVec tokens = analysis_lex(analysis->arena, source);
  Table names = {0}; // the set of offsets at which one refers to something
  VEC_EACH (i, analysis->inquiry.uses) {
    Span span = analysis->inquiry.uses.items[i].span;
    if (span.source != source) continue;
    table_put(analysis->arena, &names, &span.start, sizeof span.start, &names);
  }
  VEC_EACH (i, tokens) {
    const Token *token = &tokens.items[i];
    if (token->kind != TOKEN_NAME || table_get(&names, &token->start, sizeof token->start))
      continue;
    for (size_t j = 0; j < sizeof WORDS / sizeof *WORDS; j++) {
      if (strcmp(token->name, WORDS[j]) == 0) return true;
    }
  }
  return false;
}

static Severity severity_of(const Obligation *obligation) {
  if (obligation->verdict == VERDICT_REFUTED) return SEVERITY_ERROR;
  return obligation->stays_at_run_time ? SEVERITY_INFORMATION : SEVERITY_WARNING;
}

static json_t *describe_failure(Arena *arena, const Workspace *workspace,
                                const Obligation *obligation) {
  Diags *diags = diag_list_new(arena);
  verdicts_add_error(arena, diags, obligation);
  bool is_here = obligation->span.source == obligation->owner.source;
  return diagnostics_from_view(arena, workspace, &diag_views(arena, diags).items[0],
                               is_here ? obligation->span : obligation->owner,
                               severity_of(obligation));
}

typedef struct {
  const Obligation *first;
  uint32_t count, proved;
} Tally;

static json_t *describe_success(Arena *arena, const Workspace *workspace, Tally tally) {
  const char *message = arena_format(arena, "proved: %u obligation%s of `%s`", tally.count,
                                     tally.count == 1 ? "" : "s", tally.first->function_name);
  return diagnostics_new(workspace, tally.first->owner, SEVERITY_HINT, message);
}

// The obligations of one owner come together.
static void add_verdicts(json_t *list, const Workspace *workspace, const Analysis *analysis,
                         const Obligations *obligations) {
  Arena *arena = analysis->arena;
  VEC(Tally) tallies = {0};
  VEC_EACH (i, *obligations) {
    const Obligation *obligation = obligations->items[i];
    if (obligation->owner.source != analysis->tree->source) continue;
    if (tallies.count == 0 || VEC_LAST(tallies).first->owner.start != obligation->owner.start) {
      VEC_PUSH(arena, &tallies, (Tally){.first = obligation});
    }
    VEC_LAST(tallies).count++;
    if (obligation->verdict == VERDICT_PROVED) {
      VEC_LAST(tallies).proved++;
    } else {
      json_array_append_new(list, describe_failure(arena, workspace, obligation));
    }
  }
  VEC_EACH (i, tallies) {
    if (tallies.items[i].proved < tallies.items[i].count) continue;
    json_array_append_new(list, describe_success(arena, workspace, tallies.items[i]));
  }
}

static json_t *find_verdicts(const Workspace *workspace, const char *path, bool uses_verifier) {
  Analysis *analysis = analysis_run(workspace, (AnalysisPlan){.path = path});
  if (!analysis->tree || diag_error_count(analysis->diags) > 0) return json_array();
  Arena *arena = analysis->arena;
  // The warnings so far have been shown already.
  analysis->diags = diag_list_new(arena);
  compile_to_ir(arena, analysis->diags, analysis->program,
                (CompileOptions){COMPILE_CHECK, .lowering.checks_contracts = true});
  json_t *list = diagnostics_list(workspace, analysis);
  if (!uses_verifier || diag_error_count(analysis->diags) > 0 || !states_contracts(analysis)) {
    return list;
  }
  VerifyReport report;
  if (prover_run(arena, &(Options){.command = "verify"}, analysis->program, &report)) {
    add_verdicts(list, workspace, analysis, &report.obligations);
  } else {
    json_array_append_new(
        list, diagnostics_new(workspace, (Span){.source = analysis->tree->source}, SEVERITY_WARNING,
                              "the contracts are not proved, since the solver z3 cannot be run"));
  }
  return list;
}

_Noreturn static void run_child(const Workspace *workspace, const char *path, bool uses_verifier,
                                int channel) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Nothing that it starts may hold or write to the editor's connection.
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  _exit(json_dumpfd(find_verdicts(workspace, path, uses_verifier), channel, JSON_COMPACT) != 0);
}

// In the server

void proofs_start(ProofJob *job, const Workspace *workspace, Document *document,
                  bool uses_verifier) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) {
    report_system_error("cannot start the verifier");
    return;
  }
  pid_t process = fork();
  if (process == 0) run_child(workspace, document->path, uses_verifier, ends[1]);
  if (process < 0) {
    report_system_error("cannot start the verifier");
    close(ends[0]);
  } else {
    // Both sides make the group, so that it is there whichever runs first.
    setpgid(process, process);
    *job = (ProofJob){document, process, ends[0], .report.arena = arena_new()};
  }
  close(ends[1]);
}

void proofs_collect(ProofJob *job) {
  char chunk[1 << 14];
  ssize_t length = read(job->channel, chunk, sizeof chunk);
  if (length > 0) text_append(&job->report, chunk, (size_t)length);
  if (length > 0 || (length < 0 && errno == EINTR)) return;
  Document *document = job->document;
  json_decref(document->verdicts);
  document->verdicts = json_loadb(text_string(&job->report), job->report.length, 0, NULL);
  document->is_stale = true;
  if (!document->verdicts) report_error("the verifier gave no report on `%s`", document->path);
  proofs_cancel(job);
}

void proofs_cancel(ProofJob *job) {
  if (!job->document) return;
  kill(-job->process, SIGKILL);
  while (waitpid(job->process, NULL, 0) < 0 && errno == EINTR) continue;
  close(job->channel);
  arena_free(job->report.arena);
  *job = (ProofJob){0};
}
