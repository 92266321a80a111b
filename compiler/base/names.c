#include "base/names.h"
#include <string.h>

const char *names_intern(Names *names, const char *bytes, size_t length) {
  char *name = names->shared ? table_get(&names->shared->table, bytes, length) : NULL;
  if (!name) name = table_get(&names->table, bytes, length);
  if (name) return name;
  name = arena_alloc(names->arena, length + 1);
  memcpy(name, bytes, length);
  table_put(names->arena, &names->table, bytes, length, name);
  return name;
}

const char *names_intern_string(Names *names, const char *string) {
  return names_intern(names, string, strlen(string));
}
