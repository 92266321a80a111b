#include "programs.h"
#include "files.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool programs_can_run(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

const char *programs_find(Arena *arena, const char *name) {
  if (strchr(name, '/')) return programs_can_run(name) ? name : NULL;
  const char *folders = getenv("PATH");
  if (!folders) folders = "/usr/bin:/bin";
  for (;;) {
    int length = (int)strcspn(folders, ":");
    const char *path = length > 0 ? arena_format(arena, "%.*s/%s", length, folders, name)
                                  : arena_format(arena, "./%s", name);
    if (programs_can_run(path)) return path;
    if (!folders[length]) return NULL;
    folders += length + 1;
  }
}

// A program is too large to read each time, so its size and date stand for it.
void programs_describe(Arena *arena, const char *name, Text *out) {
  const char *path = programs_find(arena, name);
  if (path) files_describe(path, out);
}

bool programs_start(Child *child, char *const *arguments, char *const *environment,
                    bool is_silent) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (is_silent && stream != STDERR_FILENO) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
    }
  }
  int failure = posix_spawn(&child->process, arguments[0], &actions, NULL, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  child->channel = ends[0];
  if (!failure) return true;
  close(ends[0]);
  *child = (Child){0};
  errno = failure;
  return false;
}

int programs_stop(Child *child) {
  kill(child->process, SIGKILL);
  int status = 0;
  while (waitpid(child->process, &status, 0) < 0 && errno == EINTR) continue;
  close(child->channel);
  *child = (Child){0};
  return status;
}

int64_t programs_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
