#include "files.h"
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool files_write(int file, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t written = write(file, bytes, length);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    bytes += written;
    length -= (size_t)written;
  }
  return true;
}

bool files_write_and_close(int file, const char *bytes, size_t length) {
  bool is_written = files_write(file, bytes, length);
  return close(file) == 0 && is_written;
}

bool files_read_and_close(int file, Text *out) {
  char chunk[1 << 16];
  ssize_t length = 0;
  do {
    length = read(file, chunk, sizeof chunk);
    if (length > 0) text_append(out, chunk, (size_t)length);
  } while (length > 0 || (length < 0 && errno == EINTR));
  return close(file) == 0 && length == 0;
}

void files_describe(const char *path, Text *out) {
  struct stat status;
  if (stat(path, &status) != 0) return;
  text_format(out, "%ju %jd %jd.%ld\n", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
              (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool files_make_folders(Arena *arena, const char *path, mode_t mode) {
  char *prefix = arena_format(arena, "%s/", path);
  for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(prefix, mode) != 0 && errno != EEXIST) return false;
    *slash = '/';
  }
  return true;
}
