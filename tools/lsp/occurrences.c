#include "occurrences.h"
#include "importers.h"
#include <string.h>

bool occurrences_is_same_place(Span first, Span second) {
  return first.source && second.source && first.start == second.start && first.end == second.end &&
         strcmp(first.source->path, second.source->path) == 0;
}

bool occurrences_is_same_referent(const Referent *first, const Referent *second) {
  first = first->family;
  second = second->family;
  if (first->kind != second->kind) return false;
  if (!first->declared.source && !second->declared.source) {
    return strcmp(first->name, second->name) == 0;
  }
  return occurrences_is_same_place(first->declared, second->declared);
}

Paths occurrences_programs(Arena *arena, const Workspace *workspace, const Use *use) {
  const Source *home = use->referent->family->declared.source;
  if (!home || home->is_std) home = use->span.source;
  if (!home->is_std) return importers_find(arena, workspace, home->path);
  Paths paths = {0};
  VEC_PUSH(arena, &paths, home->path);
  return paths;
}

bool occurrences_add(Arena *arena, Table *seen, Span span) {
  const char *key = arena_format(arena, "%u %s", span.start, span.source->path);
  if (table_get(seen, key, strlen(key))) return false;
  table_put(arena, seen, key, strlen(key), seen);
  return true;
}
