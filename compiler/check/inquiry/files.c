// The files of a check. For an inquiry, an editor's unsaved text stands in for some.
#include "check/inquiry/referents.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *inquiry_real_path(Arena *arena, const char *path) {
  char real[PATH_MAX];
  if (realpath(path, real)) return arena_format(arena, "%s", real);
  const char *slash = strrchr(path, '/');
  if (!slash || !realpath(arena_format(arena, "%.*s", (int)(slash - path), path), real)) {
    return path;
  }
  return arena_format(arena, "%s%s", real, slash);
}

static const Text *find_unsaved(const Inquiry *inquiry, const char *real_path) {
  return table_get(&inquiry->unsaved, real_path, strlen(real_path));
}

bool notes_file_exists(Checker *checker, const char *path) {
  if (access(path, F_OK) == 0) return true;
  const Inquiry *inquiry = checker->inquiry;
  return inquiry && find_unsaved(inquiry, inquiry_real_path(checker->arena, path));
}

// The checker takes the library on trust, so a half-edited one never stands in for it.
Source *notes_load_file(Checker *checker, const Module *module, const char *path, Span asked_at) {
  const Text *unsaved = NULL;
  if (checker->inquiry && !module->is_std) {
    path = inquiry_real_path(checker->arena, path);
    unsaved = find_unsaved(checker->inquiry, path);
  }
  if (!unsaved) return source_load(checker->arena, checker->diags, path, asked_at);
  return source_from_bytes(checker->arena, checker->diags, path, text_string(unsaved),
                           unsaved->length);
}

void notes_add_tree(Checker *checker, const Module *module, const AstModule *tree) {
  Inquiry *inquiry = checker->inquiry;
  if (!inquiry) return;
  VEC_PUSH(checker->arena, &inquiry->trees, tree);
  Table *first_sources = &inquiry->notes->first_sources;
  if (table_get_pointer(first_sources, module)) return;
  table_put_pointer(checker->arena, first_sources, module, (void *)tree->source);
}
