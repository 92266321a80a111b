#include "project.h"
#include "report.h"
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *project_folder_of(Arena *arena, const char *path) {
  return arena_format(arena, "%.*s", (int)(basename(path) - path), path);
}

static bool project_is_root(Arena *arena, const char *folder) {
  return access(arena_format(arena, "%s" PROJECT_MARKER, folder), F_OK) == 0;
}

// Goes by the path's own words as far as it can, so that the result reads as the user's did.
// Null at the top.
static const char *project_parent(Arena *arena, const char *folder) {
  size_t length = strlen(folder);
  while (length > 0 && folder[length - 1] == '/') length--;
  const char *bare = arena_format(arena, "%.*s", (int)length, folder);
  const char *name = basename(bare);
  if (*name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
    return project_folder_of(arena, bare);

  const char *parent = arena_format(arena, "%s../", folder);
  struct stat here;
  struct stat above;
  if (stat(*folder ? folder : ".", &here) != 0 || stat(parent, &above) != 0) return NULL;
  return here.st_dev == above.st_dev && here.st_ino == above.st_ino ? NULL : parent;
}

const char *project_find(Arena *arena, const char *path) {
  const char *folder = project_folder_of(arena, path);
  while (folder && !project_is_root(arena, folder)) folder = project_parent(arena, folder);
  return folder;
}

const char *project_import_folder(Arena *arena, const char *file) {
  return project_find(arena, file) ?: project_folder_of(arena, file);
}

const char *project_name(Arena *arena, const char *root) {
  char whole[PATH_MAX];
  bool has_name = realpath(*root ? root : ".", whole) && *basename(whole);
  return arena_format(arena, "%s", has_name ? basename(whole) : "main");
}

static int project_is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static bool project_list_entry(Arena *arena, const char *path, Paths *files) {
  struct stat status;
  if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
    const char *folder = arena_format(arena, "%s/", path);
    return project_is_root(arena, folder) || project_list_files(arena, folder, files);
  }
  const char *suffix = strrchr(path, '.');
  if (suffix && strcmp(suffix, ".wy") == 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode))
    VEC_PUSH(arena, files, path);
  return true;
}

bool project_list_files(Arena *arena, const char *folder, Paths *files) {
  struct dirent **entries = NULL;
  int count = scandir(*folder ? folder : ".", &entries, project_is_visible, alphasort);
  if (count < 0) {
    report_system_error("cannot read the folder `%s`", *folder ? folder : ".");
    return false;
  }
  bool is_listed = true;
  for (int i = 0; i < count; i++) {
    const char *path = arena_format(arena, "%s%s", folder, entries[i]->d_name);
    is_listed = is_listed && project_list_entry(arena, path, files);
    free(entries[i]);
  }
  free((void *)entries);
  return is_listed;
}
