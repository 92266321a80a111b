#include "importers.h"
#include "../project.h"
#include "analysis.h"
#include "uri.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef struct File File;
typedef VEC(File *) Files;
struct File {
  const char *path;
  Paths imports;      // each from the folder where imports start
  Files program;      // itself and all that it leads to, when it is the main file
  const File *reader; // the last main file that was found to lead to it
  bool is_candidate, is_covered;
};

typedef struct {
  Arena *arena;
  const Workspace *workspace;
  Table files; // path -> File
  Files candidates;
} Search;

static void read_imports(Search *search, File *file) {
  Arena *scratch = arena_new();
  const AstModule *tree = analysis_parse(scratch, search->workspace, file->path);
  for (uint32_t i = 0; tree && i < tree->items.count; i++) {
    if (tree->items.items[i]->kind != AST_ITEM_IMPORT) continue;
    const AstPath *names = &tree->items.items[i]->import.path;
    if (names->count > 1 && strcmp(names->items[0].text, "std") == 0) continue;
    Text relative = {.arena = search->arena};
    VEC_EACH (j, *names) {
      text_format(&relative, "%s%s", names->items[j].text, j + 1 < names->count ? "/" : ".wy");
    }
    VEC_PUSH(search->arena, &file->imports, text_string(&relative));
  }
  arena_free(scratch);
}

static File *find_file(Search *search, const char *path) {
  path = inquiry_real_path(search->arena, path);
  File *file = table_get(&search->files, path, strlen(path));
  if (file) return file;
  file = ARENA_NEW(search->arena, File);
  file->path = path;
  table_put(search->arena, &search->files, path, strlen(path), file);
  if (workspace_can_read(search->workspace, path)) read_imports(search, file);
  return file;
}

static void follow_imports(Search *search, File *main) {
  const char *folder = project_import_folder(search->arena, main->path);
  Table by_import = {0};
  main->reader = main;
  VEC_PUSH(search->arena, &main->program, main);
  VEC_EACH (i, main->program) {
    Paths imports = main->program.items[i]->imports;
    VEC_EACH (j, imports) {
      const char *name = imports.items[j];
      if (table_get(&by_import, name, strlen(name))) continue;
      File *file = find_file(search, arena_format(search->arena, "%s%s", folder, name));
      table_put(search->arena, &by_import, name, strlen(name), file);
      if (file->reader != main) VEC_PUSH(search->arena, &main->program, file);
      file->reader = main;
    }
  }
}

// Candidates

static void add_candidate(Search *search, const char *path) {
  File *file = find_file(search, path);
  if (file->is_candidate || workspace_is_library(search->workspace, file->path)) return;
  file->is_candidate = true;
  VEC_PUSH(search->arena, &search->candidates, file);
}

static void add_folder(Search *search, const char *folder) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    const char *suffix = strrchr(name, '.');
    if (name[0] != '.' && suffix && strcmp(suffix, ".wy") == 0) {
      add_candidate(search, arena_format(search->arena, "%s%s", folder, name));
    }
    free(entries[i]);
  }
  free((void *)entries);
}

static bool is_in_workspace(const Search *search, const char *folder) {
  const char *uri;
  const json_t *unused;
  json_object_foreach(search->workspace->folders, uri, unused) {
    const char *top = uri_to_path(search->arena, uri);
    size_t length = strlen(top);
    if (strncmp(folder, top, length) == 0 && folder[length] == '/') return true;
  }
  return false;
}

// Outside a project, a main file imports only what lies in its own folder or below.
static void add_folders_above(Search *search, const char *path) {
  const char *slash = strrchr(path, '/');
  for (bool is_own = true; slash; slash = memrchr(path, '/', (size_t)(slash - path))) {
    const char *folder = arena_format(search->arena, "%.*s/", (int)(slash - path), path);
    if (!is_own && !is_in_workspace(search, folder)) return;
    add_folder(search, folder);
    is_own = false;
  }
}

static void add_candidates(Search *search, const char *path) {
  add_candidate(search, path);
  const char *project = project_find(search->arena, path);
  Paths modules = {0};
  if (project) project_list_files(search->arena, project, &modules);
  VEC_EACH (i, modules) add_candidate(search, modules.items[i]);
  add_folders_above(search, path);
  for (const Document *open = search->workspace->documents; open; open = open->next) {
    add_candidate(search, open->path);
  }
}

static int compare_largest_first(const void *left, const void *right) {
  const File *first = *(const File *const *)left;
  const File *second = *(const File *const *)right;
  if (first->program.count == second->program.count) return strcmp(first->path, second->path);
  return first->program.count > second->program.count ? -1 : 1;
}

Paths importers_find(Arena *arena, const Workspace *workspace, const char *path) {
  Search search = {arena, .workspace = workspace};
  add_candidates(&search, path);
  const File *wanted = find_file(&search, path);
  Files mains = {0};
  VEC_EACH (i, search.candidates) {
    File *main = search.candidates.items[i];
    follow_imports(&search, main);
    if (wanted->reader == main) VEC_PUSH(arena, &mains, main);
  }
  if (mains.items) qsort(mains.items, mains.count, sizeof *mains.items, compare_largest_first);
  Paths paths = {0};
  VEC_EACH (i, mains) {
    const File *main = mains.items[i];
    if (main->is_covered) continue;
    VEC_PUSH(arena, &paths, main->path);
    VEC_EACH (j, main->program) main->program.items[j]->is_covered = true;
  }
  return paths;
}
