#include "check/rules/concrete.h"
#include "check/types.h"

typedef struct {
  Type type; // first, so that a concrete type is also its `Entry`
  uint32_t depth;
} Entry;

enum { KEY_HEAD = 6, SHORT_KEY = 16 };

static uint32_t depth_of(const Type *type) { return ((const Entry *)type)->depth; }

uint32_t concrete_depth(TypeVec types) {
  uint32_t deepest = 0;
  VEC_EACH (index, types) {
    if (depth_of(types.items[index]) > deepest) deepest = depth_of(types.items[index]);
  }
  return deepest;
}

// The parts of `shape` are concrete already.
static Type *intern(Concretes *concretes, Type shape) {
  size_t count = KEY_HEAD + (size_t)shape.arguments.count;
  uint64_t short_key[SHORT_KEY];
  uint64_t *key = count <= SHORT_KEY ? short_key : ARENA_ARRAY(concretes->arena, uint64_t, count);
  key[0] = shape.kind;
  key[1] = (uintptr_t)shape.decl;
  key[2] = (uintptr_t)shape.result;
  key[3] = shape.inouts;
  key[4] = shape.is_pure;
  key[5] = shape.index;
  VEC_EACH (index, shape.arguments) key[KEY_HEAD + index] = (uintptr_t)shape.arguments.items[index];
  Entry *entry = table_get(&concretes->types, key, count * sizeof *key);
  if (entry) return &entry->type;

  entry = ARENA_NEW(concretes->arena, Entry);
  entry->type = shape;
  types_summarise(&entry->type);
  uint32_t inner = concrete_depth(shape.arguments);
  if (shape.result && depth_of(shape.result) > inner) inner = depth_of(shape.result);
  entry->depth = inner + 1;
  table_put(concretes->arena, &concretes->types, key, count * sizeof *key, entry);
  return &entry->type;
}

static Type *unknown(Concretes *concretes, uint32_t index) {
  return intern(concretes, (Type){.kind = TYPE_PARAMETER, .index = index, .name = "_"});
}

Type *concrete_type(Concretes *concretes, const Type *type, TypeVec arguments) {
  Type shape = {.kind = type->kind};
  switch (type->kind) {
  case TYPE_PARAMETER:
    if (type->index < arguments.count) return arguments.items[type->index];
    return unknown(concretes, type->index);
  case TYPE_FUNCTION:
    shape.result = concrete_type(concretes, type->result, arguments);
    shape.inouts = type->inouts;
    shape.is_pure = type->is_pure;
    break;
  case TYPE_NAMED: shape.decl = type->decl; break;
  case TYPE_TUPLE:
  case TYPE_NEVER: break;
  case TYPE_VARIABLE:
  case TYPE_ERROR: return intern(concretes, (Type){.kind = TYPE_ERROR});
  }
  shape.arguments = concrete_types(concretes, type->arguments, arguments);
  return intern(concretes, shape);
}

TypeVec concrete_types(Concretes *concretes, TypeVec types, TypeVec arguments) {
  if (types.count == 0) return (TypeVec){0};
  TypeVec results = types_list(concretes->arena, types.items, types.count);
  VEC_EACH (index, results) {
    results.items[index] = concrete_type(concretes, types.items[index], arguments);
  }
  return results;
}

Type *concrete_named(Concretes *concretes, TypeDecl *decl, TypeVec arguments) {
  return intern(concretes, (Type){.kind = TYPE_NAMED, .decl = decl, .arguments = arguments});
}

TypeVec concrete_unknowns(Concretes *concretes, uint32_t count) {
  TypeVec list = {0};
  for (uint32_t index = 0; index < count; index++) {
    VEC_PUSH(concretes->arena, &list, unknown(concretes, index));
  }
  return list;
}
