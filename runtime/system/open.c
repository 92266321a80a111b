#include "system/open.h"
#include "actors/actor.h"
#include "actors/housekeeping.h"
#include "stand_ins.h"
#include "system/stream.h"
#include "system/system.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TRIES = 8, FIRST_NAP_NS = 100 * 1000 };

// If the program was started without a standard stream, `print` must not find a file in its place.
static int open_once(int folder, const char *path, int flags, mode_t permissions) {
  int number = (int)TEMP_FAILURE_RETRY(openat(folder, path, flags | O_CLOEXEC, permissions));
  if (number < 0) return -errno;
  if (number > STDERR_FILENO) return number;
  int higher = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (higher < 0) higher = -errno;
  close(number);
  return higher;
}

// The caller's own garbage first. Then a round has idle actors collected at once, and busy ones as
// their turns end, for which the naps leave time.
static void free_descriptors(int try) {
  wy_actor_heap();
  if (try == 0) {
    wgc_collect(&wy_self.mutator, WGC_MAJOR);
    return;
  }
  wy_housekeeping_start_round();
  if (try == 1) return;
  wy_blocking_begin();
  nanosleep(&(struct timespec){.tv_nsec = (long)FIRST_NAP_NS << try}, NULL);
  wy_blocking_end();
}

int wy_open_at(int folder, const char *path, int flags, mode_t permissions) {
  for (int try = 0;; try++) {
    bool may_be_freed = try < TRIES && wy_stream_any_are_open();
    int number = open_once(folder, path, flags, permissions);
    if ((number != -EMFILE && number != -ENFILE) || !may_be_freed) return number;
    free_descriptors(try);
  }
}

// By the numbers in std/fs/file.wy.
static const int FLAGS[] = {
    O_RDONLY,
    O_WRONLY | O_CREAT | O_TRUNC,
    O_RDWR | O_CREAT | O_EXCL,
    O_WRONLY | O_CREAT | O_APPEND,
};

// Opening a named pipe waits for its other end.
int64_t wy_file_open(WY_PATH(path), int64_t access, int64_t permissions) {
  wy_actor_collect_if_due();
  struct stat status;
  mode_t type = stat(path, &status) == 0 ? status.st_mode : 0;
  if (S_ISDIR(type) && FLAGS[access] == O_RDONLY) return -EISDIR;
  if (S_ISFIFO(type)) wy_blocking_begin();
  int number = wy_open_at(AT_FDCWD, path, FLAGS[access] | O_NOCTTY, (mode_t)permissions);
  if (S_ISFIFO(type)) wy_blocking_end();
  return number;
}
