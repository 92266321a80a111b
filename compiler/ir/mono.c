// mono.c: substitutes type arguments, and interns the types that result.
#include "ir/mono.h"
#include "base/invariant.h"
#include "base/text.h"
#include "check/foreign.h"
#include <string.h>

static MonoType *intern(Mono *mono, MonoType type) {
  Arena *arena = mono->ir->arena;
  enum { FIXED = 4, SMALL = 16 };
  uintptr_t small[SMALL];
  size_t count = FIXED + (size_t)type.arguments.count;
  uintptr_t *key = count <= SMALL ? small : ARENA_ARRAY(arena, uintptr_t, count);
  key[0] = type.kind;
  key[1] = (uintptr_t)type.decl;
  key[2] = (uintptr_t)type.result;
  key[3] = type.inouts;
  VEC_EACH (i, type.arguments) key[FIXED + i] = (uintptr_t)type.arguments.items[i];
  MonoType *interned = table_get(&mono->types, key, count * sizeof *key);
  if (interned) return interned;
  interned = arena_copy(arena, &type, sizeof type);
  interned->id = ++mono->type_count;
  interned->arguments = MONO_NO_TYPES;
  VEC_EACH (i, type.arguments) VEC_PUSH(arena, &interned->arguments, type.arguments.items[i]);
  table_put(arena, &mono->types, key, count * sizeof *key, interned);
  return interned;
}

MonoTypes mono_types(Mono *mono, TypeVec types, MonoTypes arguments) {
  MonoTypes substituted = {0};
  VEC_EACH (i, types) {
    VEC_PUSH(mono->ir->arena, &substituted, mono_type(mono, types.items[i], arguments));
  }
  return substituted;
}

// `pure fn` and `fn` have one representation, so they are one type here.
MonoType *mono_type(Mono *mono, const Type *type, MonoTypes arguments) {
  MonoType made = {.kind = type->kind};
  switch (type->kind) {
  case TYPE_PARAMETER:
    ASSERT(type->index < arguments.count, "every type parameter has an argument");
    return arguments.items[type->index];
  case TYPE_FUNCTION:
    made.result = mono_type(mono, type->result, arguments);
    made.inouts = type->inouts;
    break;
  case TYPE_NAMED: made.decl = type->decl; break;
  case TYPE_TUPLE:
  case TYPE_NEVER: break;
  case TYPE_VARIABLE:
  case TYPE_ERROR: UNREACHABLE("a checked program has only finished types");
  }
  made.arguments = mono_types(mono, type->arguments, arguments);
  return intern(mono, made);
}

MonoType *mono_named(Mono *mono, TypeDecl *decl, MonoTypes arguments) {
  return intern(mono, (MonoType){.kind = TYPE_NAMED, .decl = decl, .arguments = arguments});
}

MonoType *mono_scalar(Mono *mono, ScalarKind scalar) {
  return mono_named(mono, mono->program->scalars[scalar], MONO_NO_TYPES);
}

// A type that shares its parts may have a text that is exponential in their number.
static void add_name(Text *text, const MonoType *type) {
  enum { LONGEST_NAME = 200 };
  bool is_named = type->kind == TYPE_NAMED;
  if (type->kind == TYPE_NEVER || text->length > LONGEST_NAME) {
    text_add(text, type->kind == TYPE_NEVER ? "Never" : "...");
    return;
  }
  if (is_named) text_add(text, type->decl->name);
  if (is_named && type->arguments.count == 0) return;
  text_add(text, is_named ? "[" : type->kind == TYPE_FUNCTION ? "fn(" : "(");
  VEC_EACH (i, type->arguments) {
    text_add(text, i ? ", " : "");
    add_name(text, type->arguments.items[i]);
  }
  text_add(text, is_named ? "]" : ")");
  if (!type->result || (type->result->kind == TYPE_TUPLE && !type->result->arguments.count)) return;
  text_add(text, " -> ");
  add_name(text, type->result);
}

const char *mono_name(const Mono *mono, const MonoType *type) {
  Text text = {.arena = mono->ir->arena};
  add_name(&text, type);
  return text_string(&text);
}

TypeDecl *mono_prelude_decl(const Mono *mono, const char *name) {
  TypeDecl *decl = table_get(&mono->program->prelude_types, name, strlen(name));
  ASSERT(decl, "the prelude declares every type that the compiler names");
  return decl;
}

const Function *mono_prelude_function(const Mono *mono, const char *name) {
  const Function *function = table_get(&mono->program->prelude_functions, name, strlen(name));
  ASSERT(function, "the prelude defines every function that the compiler calls");
  return function;
}

MonoType *mono_prelude_type(Mono *mono, const char *name) {
  return mono_named(mono, mono_prelude_decl(mono, name), MONO_NO_TYPES);
}

bool mono_is_prelude(const Mono *mono, const MonoType *type, const char *name) {
  return type->kind == TYPE_NAMED && type->decl == mono_prelude_decl(mono, name);
}

uint32_t mono_variant_count(const MonoType *type) {
  if (type->kind == TYPE_TUPLE) return 1;
  return type->kind == TYPE_NAMED ? type->decl->variants.count : 0;
}

MonoTypes mono_fields(Mono *mono, MonoType *type, uint32_t variant) {
  if (type->kind == TYPE_TUPLE) return type->arguments;
  const Variant *declared = &type->decl->variants.items[variant];
  MonoTypes fields = {0};
  VEC_EACH (i, declared->fields) {
    MonoType *field = mono_type(mono, declared->fields.items[i].type, type->arguments);
    VEC_PUSH(mono->ir->arena, &fields, field);
  }
  return fields;
}

static bool extends(const TypeDecl *trait, const TypeDecl *supertrait) {
  VEC_EACH (i, trait->supertraits) {
    if (extends(trait->supertraits.items[i]->decl, supertrait)) return true;
  }
  return trait == supertrait;
}

static bool is_sendable(Mono *mono, MonoType *type, Table *seen) {
  if (table_get_pointer(seen, type)) return true;
  table_put_pointer(mono->ir->arena, seen, type, type);
  if (mono_is_actor(type)) return true;
  if (type->kind == TYPE_FUNCTION || mono_is(type, DECL_CLASS) || foreign_is_pointer(type->decl))
    return false;
  if (mono_is(type, DECL_TRAIT)) return extends(type->decl, mono_prelude_decl(mono, "Send"));
  if (mono_is(type, DECL_ARRAY)) return is_sendable(mono, type->arguments.items[0], seen);
  for (uint32_t variant = 0; variant < mono_variant_count(type); variant++) {
    MonoTypes fields = mono_fields(mono, type, variant);
    VEC_EACH (i, fields) {
      if (!is_sendable(mono, fields.items[i], seen)) return false;
    }
  }
  return true;
}

bool mono_is_sendable(Mono *mono, MonoType *type) {
  Table seen = {0};
  return is_sendable(mono, type, &seen);
}
