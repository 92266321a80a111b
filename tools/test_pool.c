#include "test_pool.h"
#include "base/vec.h"
#include "files.h"
#include "programs.h"
#include "report.h"
#include "withy_runtime.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

// Of a long output, so much is kept of the start, and up to twice as much of the end.
enum { KEPT_BYTES = 32 << 10, OUTPUT_ROOM = 3 * KEPT_BYTES, MOST_LAST_READS = 64 };

static const char gap_notice[] = "\n[some output is left out here]\n";

typedef struct {
  pid_t process; // 0 if the slot is free
  TestRun run;
  int record, pipe; // the pipe is negative once it has ended
  int64_t deadline;
  char *output;
  size_t length;
} Slot;

struct TestPool {
  TestSetup setup;
  char *program;
  char **seeded_environment;
  char seed_setting[32];
  Slot *slots;
  struct pollfd *watched; // one for each slot, and last the signals
  uint32_t running;
  int signals;
  sigset_t outer_mask;
};

// One thread replays a seed exactly, and without stress a short test would never collect.
static char **test_pool_seeded_environment(Arena *arena, char *seed_setting) {
  VEC(char *) settings = {0};
  VEC_PUSH(arena, &settings, seed_setting);
  if (!*(getenv("WITHY_THREADS") ?: "")) VEC_PUSH(arena, &settings, "WITHY_THREADS=1");
  if (!*(getenv("WITHY_GC_STRESS") ?: "")) VEC_PUSH(arena, &settings, "WITHY_GC_STRESS=64K");
  // Where a name comes twice, the first counts.
  for (char **setting = environ; *setting; setting++) VEC_PUSH(arena, &settings, *setting);
  VEC_PUSH(arena, &settings, NULL);
  return settings.items;
}

static int test_pool_catch_signals(sigset_t *outer_mask) {
  static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
  sigset_t caught;
  sigemptyset(&caught);
  for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
    struct sigaction action;
    sigaction(fatal[i], NULL, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&caught, fatal[i]);
  }
  signal(SIGCHLD, SIG_DFL);
  sigaddset(&caught, SIGCHLD);
  sigprocmask(SIG_BLOCK, &caught, outer_mask);
  return signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
}

TestPool *test_pool_open(Arena *arena, TestSetup setup) {
  TestPool *pool = ARENA_NEW(arena, TestPool);
  pool->setup = setup;
  pool->program = arena_format(arena, "/proc/self/fd/%d", setup.executable);
  pool->seeded_environment = test_pool_seeded_environment(arena, pool->seed_setting);
  pool->slots = ARENA_ARRAY(arena, Slot, setup.jobs);
  for (uint32_t i = 0; i < setup.jobs; i++) pool->slots[i].output = arena_alloc(arena, OUTPUT_ROOM);
  pool->watched = ARENA_ARRAY(arena, struct pollfd, setup.jobs + 1);
  pool->signals = test_pool_catch_signals(&pool->outer_mask);
  if (pool->signals >= 0) return pool;
  report_system_error("cannot watch the tests' processes");
  return NULL;
}

uint32_t test_pool_running(const TestPool *pool) { return pool->running; }

// Gives an `errno` value, or 0.
static int test_pool_spawn(TestPool *pool, Slot *slot, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, slot->record, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (*pool->setup.folder) posix_spawn_file_actions_addchdir_np(&actions, pool->setup.folder);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &pool->outer_mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  snprintf(pool->seed_setting, sizeof pool->seed_setting, "WITHY_SEED=%u", slot->run.seed);
  char *arguments[] = {(char *)pool->setup.name, NULL};
  int failure = posix_spawn(&slot->process, pool->program, &actions, &attributes, arguments,
                            slot->run.seed ? pool->seeded_environment : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

bool test_pool_start(TestPool *pool, TestRun run) {
  Slot *slot = pool->slots;
  while (slot->process) slot++;
  *slot = (Slot){.run = run,
                 .record = memfd_create("test", MFD_CLOEXEC),
                 .deadline = programs_now() + 1000 * (int64_t)pool->setup.seconds,
                 .output = slot->output};
  wy_test_record record = {.number = run.test, .runner = getpid()};
  int ends[2];
  if (slot->record >= 0 && files_write(slot->record, (const char *)&record, sizeof record) &&
      pipe2(ends, O_CLOEXEC) == 0) {
    slot->pipe = ends[0];
    fcntl(slot->pipe, F_SETFL, O_NONBLOCK);
    int failure = test_pool_spawn(pool, slot, ends[1]);
    close(ends[1]);
    pool->running += !failure;
    if (!failure) return true;
    errno = failure;
  }
  report_system_error("cannot start a test");
  slot->process = 0;
  return false;
}

// False if there was nothing to read.
static bool test_pool_read(Slot *slot) {
  if (slot->pipe < 0) return false;
  if (slot->length == OUTPUT_ROOM) {
    slot->length -= KEPT_BYTES;
    memcpy(slot->output + KEPT_BYTES, slot->output + slot->length, KEPT_BYTES);
    memcpy(slot->output + KEPT_BYTES, gap_notice, sizeof gap_notice - 1);
  }
  ssize_t count = read(slot->pipe, slot->output + slot->length, OUTPUT_ROOM - slot->length);
  if (count > 0) slot->length += (size_t)count;
  if (count == 0) {
    close(slot->pipe);
    slot->pipe = -1;
  }
  return count > 0;
}

// The process is left unreaped, so that its group's number cannot be given to another.
static bool test_pool_has_ended(const Slot *slot) {
  siginfo_t ended = {0};
  waitid(P_PID, (id_t)slot->process, &ended, WEXITED | WNOHANG | WNOWAIT);
  return ended.si_pid != 0;
}

static TestOutcome test_pool_end(TestPool *pool, Slot *slot) {
  TestOutcome outcome = {slot->run, .has_timed_out = !test_pool_has_ended(slot)};
  kill(-slot->process, SIGKILL);
  while (waitpid(slot->process, &outcome.status, 0) < 0 && errno == EINTR) continue;
  // A process that has left the group might write for ever.
  for (int i = 0; i < MOST_LAST_READS && test_pool_read(slot); i++) continue;
  outcome.output = slot->output;
  outcome.output_length = slot->length;
  wy_test_record record;
  outcome.has_finished =
      pread(slot->record, &record, sizeof record, 0) == sizeof record && record.has_finished;
  if (slot->pipe >= 0) close(slot->pipe);
  close(slot->record);
  slot->process = 0;
  pool->running--;
  return outcome;
}

void test_pool_close(TestPool *pool) {
  for (uint32_t i = 0; i < pool->setup.jobs; i++) {
    if (pool->slots[i].process) test_pool_end(pool, &pool->slots[i]);
  }
  close(pool->signals);
  sigprocmask(SIG_SETMASK, &pool->outer_mask, NULL);
}

static void test_pool_take_signals(TestPool *pool) {
  struct signalfd_siginfo caught;
  while (read(pool->signals, &caught, sizeof caught) == sizeof caught) {
    if (caught.ssi_signo == SIGCHLD) continue;
    test_pool_close(pool);
    raise((int)caught.ssi_signo);
    _exit(128 + (int)caught.ssi_signo); // it was blocked from the start
  }
}

TestOutcome test_pool_wait(TestPool *pool) {
  uint32_t jobs = pool->setup.jobs;
  pool->watched[jobs] = (struct pollfd){pool->signals, .events = POLLIN};
  for (;;) {
    test_pool_take_signals(pool);
    int64_t now = programs_now();
    int64_t soonest = INT64_MAX;
    for (uint32_t i = 0; i < jobs; i++) {
      Slot *slot = &pool->slots[i];
      pool->watched[i] = (struct pollfd){-1, .events = POLLIN};
      if (!slot->process) continue;
      if (test_pool_has_ended(slot) || now >= slot->deadline) return test_pool_end(pool, slot);
      test_pool_read(slot);
      pool->watched[i].fd = slot->pipe;
      if (slot->deadline < soonest) soonest = slot->deadline;
    }
    poll(pool->watched, jobs + 1, (int)(soonest - now));
  }
}
