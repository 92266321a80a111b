// paths.c: what is done to a file by its name.
#include "system/answer.h"
#include "system/system.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_TO_ALL = 0777, PERMISSION_BITS = 07777 };

// As in std/fs/metadata.wy.
enum { SORT_OTHER, SORT_FILE, SORT_FOLDER, SORT_LINK };

static int64_t outcome_of(int status) { return status == 0 ? 0 : -errno; }

static int64_t sort_of(mode_t mode) {
  if (S_ISREG(mode)) return SORT_FILE;
  if (S_ISDIR(mode)) return SORT_FOLDER;
  return S_ISLNK(mode) ? SORT_LINK : SORT_OTHER;
}

int64_t wy_path_inspect(WY_PATH(path), bool follows_links, int64_t *out, int64_t room) {
  struct stat status;
  if ((follows_links ? stat(path, &status) : lstat(path, &status)) != 0) return -errno;
  const int64_t facts[] = {
      sort_of(status.st_mode),
      status.st_size,
      status.st_mtim.tv_sec,
      status.st_mtim.tv_nsec,
      status.st_mode & PERMISSION_BITS,
      (int64_t)status.st_dev,
      (int64_t)status.st_ino,
  };
  for (int64_t i = 0; i < room; i++) out[i] = facts[i];
  return 0;
}

int64_t wy_path_set_permissions(WY_PATH(path), int64_t permissions) {
  return outcome_of(chmod(path, (mode_t)permissions));
}

int64_t wy_path_rename(WY_PATH(from), WY_PATH(to)) { return outcome_of(rename(from, to)); }

int64_t wy_path_remove_file(WY_PATH(path)) { return outcome_of(unlink(path)); }

int64_t wy_path_link(WY_PATH(target), WY_PATH(link)) { return outcome_of(symlink(target, link)); }

int64_t wy_path_read_link(WY_PATH(path)) {
  char target[PATH_MAX + 1] = {0};
  return readlink(path, target, PATH_MAX) < 0 ? -errno : wy_answer_with(target);
}

int64_t wy_path_resolve(WY_PATH(path)) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? wy_answer_with(resolved) : -errno;
}

int64_t wy_folder_create(WY_PATH(path)) { return outcome_of(mkdir(path, OPEN_TO_ALL)); }

int64_t wy_folder_create_unique(char *pattern, int64_t length) {
  (void)length;
  return mkdtemp(pattern) ? 0 : -errno;
}

int64_t wy_folder_remove(WY_PATH(path)) { return outcome_of(rmdir(path)); }
