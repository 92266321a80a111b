#include "solver.h"
#include "cache.h"
#include "files.h"
#include "programs.h"
#include "report.h"
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORKERS = 64, LARGEST_OUTPUT = 64 << 20, OPTIONAL_MILLISECONDS = 4000 };

// The solver prints this line when it has finished a script.
#define END_MARK "withy-end-of-script"

typedef struct {
  Child child;
  SolverJob *job; // null while it is idle
  const char *entry;
  const char *unsent;
  size_t unsent_length;
  Text output;
  int64_t deadline;
} Worker;

struct Solver {
  Arena *arena;
  const char *path;
  Text identity;
  uint32_t seconds;
  Cache cache;
  Worker workers[MOST_WORKERS];
  uint32_t worker_count;
  bool shows_progress;
};

Solver *solver_open(Arena *arena, uint32_t seconds) {
  Solver *solver = ARENA_NEW(arena, Solver);
  *solver = (Solver){arena,   programs_find(arena, "z3"), {.arena = arena},
                     seconds, .worker_count = 1,          .shows_progress = isatty(STDERR_FILENO)};
  if (!solver->path) {
    report_error("proofs need the solver `z3`, which is not on the PATH");
    report_hint("on Debian or Ubuntu, install it with `sudo apt-get install z3`");
    return NULL;
  }
  programs_describe(arena, solver->path, &solver->identity);
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0)
    solver->worker_count = CPU_COUNT(&cores) < MOST_WORKERS ? CPU_COUNT(&cores) : MOST_WORKERS;
  return cache_open(arena, CACHE_PROOFS, &solver->cache) ? solver : NULL;
}

// Takes the mark off, if `output` ends with it.
static bool solver_take_end(Text *output) {
  size_t mark = strlen(END_MARK "\n");
  if (output->length < mark ||
      memcmp(output->bytes + output->length - mark, END_MARK "\n", mark) != 0)
    return false;
  output->length -= mark;
  return true;
}

static const char *solver_output(const Solver *solver, const Text *output) {
  return arena_format(solver->arena, "%.*s", (int)output->length,
                      output->length ? output->bytes : "");
}

static const char *solver_entry(Solver *solver, const SolverJob *job) {
  Arena *scratch = arena_new();
  Text inputs = {.arena = scratch};
  text_format(&inputs, "%s%s", text_string(&solver->identity), job->script);
  const char *entry = cache_entry_path(solver->arena, &solver->cache, &inputs);
  arena_free(scratch);
  return entry;
}

static bool solver_recall(Solver *solver, SolverJob *job, const char *entry) {
  Text output = {.arena = solver->arena};
  int file = cache_find(entry);
  if (file < 0 || !files_read_and_close(file, &output) || !solver_take_end(&output)) return false;
  job->output = solver_output(solver, &output);
  return true;
}

static int64_t solver_deadline(const Solver *solver, const SolverJob *job) {
  int64_t patience = solver->seconds * 1000LL;
  if (job->is_optional && patience > OPTIONAL_MILLISECONDS) patience = OPTIONAL_MILLISECONDS;
  return programs_now() + patience;
}

// The worker stays idle if the job is over at once.
static void solver_assign(Solver *solver, Worker *worker, SolverJob *job) {
  const char *entry = solver_entry(solver, job);
  if (solver_recall(solver, job, entry)) return;
  bool is_used = worker->child.process;
  char *arguments[] = {(char *)solver->path, "-in", "-memory:4096", NULL};
  if (!is_used && !programs_start(&worker->child, arguments, environ, false)) {
    job->trouble =
        arena_format(solver->arena, "the solver could not be started: %s", strerror(errno));
    return;
  }
  const char *input = arena_format(solver->arena, "%s%s(echo \"" END_MARK "\")\n",
                                   is_used ? "(reset)\n" : "", job->script);
  *worker = (Worker){worker->child,
                     job,
                     entry,
                     input,
                     strlen(input),
                     {.arena = solver->arena},
                     solver_deadline(solver, job)};
}

static void solver_give_up(Worker *worker, const char *trouble) {
  if (worker->child.process) programs_stop(&worker->child);
  worker->job->trouble = trouble;
  worker->job = NULL;
}

static const char *solver_describe_end(Solver *solver, Worker *worker) {
  int status = programs_stop(&worker->child);
  if (WIFSIGNALED(status))
    return arena_format(solver->arena, "the solver crashed (%s)", strsignal(WTERMSIG(status)));
  return arena_format(solver->arena, "the solver ended early, with status %d", WEXITSTATUS(status));
}

// `answers` is the worker's output without the mark.
static void solver_finish(Solver *solver, Worker *worker, const Text *answers) {
  worker->job->output = solver_output(solver, answers);
  Text entry = {.arena = solver->arena};
  text_format(&entry, "%s" END_MARK "\n", worker->job->output);
  // An error may pass, as a lack of memory does. An optional script expects one for each `unsat`.
  if (worker->job->is_optional || !strstr(worker->job->output, "(error"))
    cache_store(solver->arena, &solver->cache, worker->entry, &entry);
  worker->job = NULL;
}

static void solver_lose_patience(Solver *solver, Worker *worker) {
  if (worker->job->is_optional) {
    programs_stop(&worker->child);
    solver_finish(solver, worker, &worker->output);
  } else {
    solver_give_up(
        worker, arena_format(solver->arena, "the solver gave no answer in %u s", solver->seconds));
  }
}

static void solver_read(Solver *solver, Worker *worker) {
  char chunk[1 << 14];
  ssize_t length = recv(worker->child.channel, chunk, sizeof chunk, MSG_DONTWAIT);
  if (length < 0 && (errno == EAGAIN || errno == EINTR)) return;
  if (length <= 0) {
    solver_give_up(worker, solver_describe_end(solver, worker));
    return;
  }
  text_append(&worker->output, chunk, (size_t)length);
  if (!worker->job->is_optional) worker->deadline = solver_deadline(solver, worker->job);
  Text answers = worker->output;
  if (memchr(chunk, '\0', (size_t)length) || answers.length > LARGEST_OUTPUT) {
    solver_give_up(worker, "the solver printed something that is no answer");
  } else if (solver_take_end(&answers)) {
    solver_finish(solver, worker, &answers);
  }
}

// A solver that has gone is found out by reading.
static void solver_write(Worker *worker) {
  ssize_t length = send(worker->child.channel, worker->unsent, worker->unsent_length,
                        MSG_DONTWAIT | MSG_NOSIGNAL);
  if (length < 0) return;
  worker->unsent += length;
  worker->unsent_length -= (size_t)length;
}

static void solver_wait(Solver *solver) {
  struct pollfd events[MOST_WORKERS];
  int64_t soonest = INT64_MAX;
  for (uint32_t i = 0; i < solver->worker_count; i++) {
    const Worker *worker = &solver->workers[i];
    events[i] = (struct pollfd){worker->job ? worker->child.channel : -1,
                                .events = worker->unsent_length > 0 ? POLLIN | POLLOUT : POLLIN};
    if (worker->job && worker->deadline < soonest) soonest = worker->deadline;
  }
  int64_t wait = soonest - programs_now();
  poll(events, solver->worker_count, wait > 0 ? (int)wait : 0);
  for (uint32_t i = 0; i < solver->worker_count; i++) {
    Worker *worker = &solver->workers[i];
    if (events[i].revents & POLLOUT) solver_write(worker);
    if (events[i].revents & ~POLLOUT) solver_read(solver, worker);
    if (worker->job && programs_now() >= worker->deadline) solver_lose_patience(solver, worker);
  }
}

void solver_run(Solver *solver, SolverJobs jobs, const char *purpose) {
  uint32_t next = 0;
  for (;;) {
    uint32_t busy = 0;
    for (uint32_t i = 0; i < solver->worker_count; i++) {
      Worker *worker = &solver->workers[i];
      while (!worker->job && next < jobs.count) solver_assign(solver, worker, jobs.items[next++]);
      busy += worker->job != NULL;
    }
    if (busy == 0) break;
    if (solver->shows_progress)
      fprintf(stderr, "\r%s: %u of %u\033[K", purpose, next - busy, jobs.count);
    solver_wait(solver);
  }
  if (solver->shows_progress) fputs("\r\033[K", stderr);
}

void solver_close(Solver *solver) {
  for (uint32_t i = 0; i < solver->worker_count; i++) {
    if (solver->workers[i].child.process) programs_stop(&solver->workers[i].child);
  }
  cache_close(solver->arena, &solver->cache);
}
