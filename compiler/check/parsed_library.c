#include "check/parsed_library.h"
#include "base/invariant.h"
#include "syntax/parse.h"
#include <fts.h>
#include <string.h>

static void add_file(Arena *arena, ParsedLibrary *library, const char *path) {
  Diags *diags = diag_list_new(arena);
  Source *source = source_load(arena, diags, path, (Span){0});
  if (!source) return;
  source->is_std = true;
  AstModule *tree = parse_module(arena, diags, &library->names, source);
  if (diag_count(diags) == 0) table_put(arena, &library->trees, path, strlen(path), tree);
}

const ParsedLibrary *parsed_library_read(Arena *arena, const char *std_folder) {
  ParsedLibrary *library = ARENA_NEW(arena, ParsedLibrary);
  library->names.arena = arena;
  FTS *walk = fts_open((char *[]){(char *)std_folder, NULL}, FTS_LOGICAL, NULL);
  ASSERT(walk, "the library's folder has no name");
  for (const FTSENT *entry; (entry = fts_read(walk));) {
    const char *extension = strrchr(entry->fts_name, '.');
    if (entry->fts_info == FTS_F && extension && strcmp(extension, ".wy") == 0)
      add_file(arena, library, entry->fts_path);
  }
  fts_close(walk);
  return library;
}

const AstModule *parsed_library_find(const ParsedLibrary *library, const char *path) {
  return table_get(&library->trees, path, strlen(path));
}
