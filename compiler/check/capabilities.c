#include "check/capabilities.h"
#include "base/text.h"
#include "check/types.h"

Capabilities *capabilities_iso(Arena *arena) {
  Capabilities *whole = ARENA_NEW(arena, Capabilities);
  whole->is_iso = true;
  return whole;
}

Capabilities *capabilities_from_parts(Arena *arena, Capabilities **parts, uint32_t count) {
  bool has_iso = false;
  for (uint32_t i = 0; i < count; i++) has_iso |= parts[i] != NULL;
  if (!has_iso) return NULL;
  Capabilities *whole = ARENA_NEW(arena, Capabilities);
  for (uint32_t i = 0; i < count; i++) VEC_PUSH(arena, &whole->arguments, parts[i]);
  return whole;
}

Capabilities *capabilities_of_part(Capabilities *whole, uint32_t index) {
  if (!whole || whole->is_iso) return whole;
  return index < whole->arguments.count ? whole->arguments.items[index] : NULL;
}

Capabilities *capabilities_substitute(Arena *arena, const Type *type, Capabilities *owner) {
  if (!owner || owner->is_iso) return owner;
  if (type->kind == TYPE_PARAMETER) return capabilities_of_part(owner, type->index);
  if (type->kind == TYPE_FUNCTION) return NULL;
  Capabilities **parts = ARENA_ARRAY(arena, Capabilities *, type->arguments.count);
  VEC_EACH (i, type->arguments) {
    parts[i] = capabilities_substitute(arena, type->arguments.items[i], owner);
  }
  return capabilities_from_parts(arena, parts, type->arguments.count);
}

Type *capabilities_shared_part(Arena *arena, Type *type, Capabilities *capabilities) {
  if (!capabilities) return type;
  if (capabilities->is_iso) return types_tuple(arena, (TypeVec){0});
  Type shape = *type;
  shape.arguments = (TypeVec){0};
  VEC_EACH (i, type->arguments) {
    Capabilities *part = capabilities_of_part(capabilities, i);
    VEC_PUSH(arena, &shape.arguments,
             capabilities_shared_part(arena, type->arguments.items[i], part));
  }
  return types_new(arena, shape);
}

const char *capabilities_show(Arena *arena, Type *type, Capabilities *capabilities) {
  if (!capabilities) return types_show(arena, type);
  if (capabilities->is_iso) return arena_format(arena, "iso %s", types_show(arena, type));
  Text parts = {.arena = arena};
  VEC_EACH (i, type->arguments) {
    Capabilities *part = capabilities_of_part(capabilities, i);
    text_format(&parts, "%s%s", i > 0 ? ", " : "",
                capabilities_show(arena, type->arguments.items[i], part));
  }
  if (type->kind != TYPE_NAMED) return arena_format(arena, "(%s)", text_string(&parts));
  return arena_format(arena, "%s[%s]", type->decl->name, text_string(&parts));
}
