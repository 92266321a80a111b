// folders.c: listing a folder, and removing one with all that it holds.
#include "actors/list.h"
#include "system/answer.h"
#include "system/open.h"
#include "system/system.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_folder(int parent, const char *path, int flags, DIR **folder) {
  int number = wy_open_at(parent, path, O_RDONLY | O_DIRECTORY | flags, 0);
  if (number < 0) return number;
  *folder = fdopendir(number);
  if (*folder) return 0;
  close(number);
  return -ENOMEM;
}

// Null at the end, with `errno` at zero unless that was a failure.
static const struct dirent *next_entry(DIR *folder) {
  for (;;) {
    errno = 0;
    const struct dirent *entry = readdir(folder);
    if (!entry || (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0))
      return entry;
  }
}

static bool is_folder(DIR *parent, const struct dirent *entry) {
  if (entry->d_type != DT_UNKNOWN) return entry->d_type == DT_DIR;
  struct stat status;
  return fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
         S_ISDIR(status.st_mode);
}

int64_t wy_folder_list(WY_PATH(path)) {
  DIR *folder = NULL;
  int outcome = open_folder(AT_FDCWD, path, 0, &folder);
  if (outcome < 0) return outcome;
  FILE *answer = wy_answer_begin();
  for (const struct dirent *entry = next_entry(folder); entry; entry = next_entry(folder))
    fprintf(answer, "%s%s%c", entry->d_name, is_folder(folder, entry) ? "/" : "", '\0');
  outcome = -errno;
  closedir(folder);
  int64_t length = wy_answer_end(answer);
  return outcome < 0 ? outcome : length;
}

// ---- Removing ----
// Every step names one entry of a folder that is already open, and follows no link. So a link that
// another process puts in the tree meanwhile cannot lead out of it, and no path is too long.

typedef struct {
  DIR *folder; // null until it is open
  char *name;
} level;

typedef WY_LIST(level) descent;

static void push_level(descent *levels, const char *name) {
  size_t size = strlen(name) + 1;
  WY_PUSH(levels, (level){.name = memcpy(wy_reallocate(NULL, size), name, size)});
}

static void pop_level(descent *levels) {
  level last = levels->items[--levels->count];
  if (last.folder) closedir(last.folder);
  free(last.name);
}

// Opens the innermost level, goes into its next entry, or removes it.
static int take_step(descent *levels) {
  level *last = &levels->items[levels->count - 1];
  int parent = levels->count > 1 ? dirfd(last[-1].folder) : AT_FDCWD;
  if (last->folder) {
    const struct dirent *entry = next_entry(last->folder);
    if (entry) {
      push_level(levels, entry->d_name);
      return 0;
    }
    if (errno != 0 || unlinkat(parent, last->name, AT_REMOVEDIR) != 0) return -errno;
  } else if (unlinkat(parent, last->name, 0) != 0) {
    int cause = errno;
    if (cause == ENOENT) return -cause;
    int outcome = open_folder(parent, last->name, O_NOFOLLOW, &last->folder);
    return outcome == -ENOTDIR || outcome == -ELOOP ? -cause : outcome;
  }
  pop_level(levels);
  return 0;
}

int64_t wy_folder_remove_all(WY_PATH(path), int64_t *failure, int64_t room) {
  (void)room;
  descent levels = {0};
  push_level(&levels, path);
  int outcome = 0;
  while (outcome == 0 && levels.count > 0) {
    outcome = take_step(&levels);
    if (outcome != -ENOENT || levels.count == 1) continue;
    pop_level(&levels); // someone else has removed it
    outcome = 0;
  }
  FILE *answer = wy_answer_begin();
  WY_EACH (i, levels) fprintf(answer, "%s%s", i > 0 ? "/" : "", levels.items[i].name);
  while (levels.count > 0) pop_level(&levels);
  free(levels.items);
  *failure = outcome;
  return wy_answer_end(answer);
}
