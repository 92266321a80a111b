#include "check/foreign.h"
#include "check/types.h"
#include <string.h>

// A struct that goes deeper, or has more fields in all, may contain itself.
enum { DEEPEST_STRUCT = 32, MOST_FIELDS = 8192 };

static bool is_library_type(const TypeDecl *decl, const char *name) {
  return decl && decl->module && decl->span.source->is_std && strcmp(decl->name, name) == 0;
}

bool foreign_is_pointer(const TypeDecl *decl) { return is_library_type(decl, "Ptr"); }

bool foreign_is_scalar(const Type *type) {
  if (type->kind != TYPE_NAMED) return false;
  return foreign_is_pointer(type->decl) ||
         (type->decl->kind == DECL_SCALAR && type->decl->scalar != SCALAR_CHAR);
}

// C would not keep an invariant, and has no empty struct.
static bool has_plain_form(const Type *type) {
  if (!types_is_a(type, DECL_STRUCT)) return false;
  const TypeDecl *decl = type->decl;
  return !decl->span.source->is_std && decl->invariants.count == 0 &&
         decl->variants.items[0].fields.count > 0;
}

static Type *find_unplain(Arena *arena, Type *type, uint32_t depth, uint32_t *field_count) {
  if (type->has_error || foreign_is_scalar(type)) return NULL;
  if (!has_plain_form(type) || depth > DEEPEST_STRUCT) return type;
  const Variant *variant = &type->decl->variants.items[0];
  VEC_EACH (i, variant->fields) {
    if (++*field_count > MOST_FIELDS) return type;
    Type *field = types_substitute(arena, variant->fields.items[i].type, type->arguments);
    Type *culprit = find_unplain(arena, field, depth + 1, field_count);
    if (culprit) return culprit;
  }
  return NULL;
}

Type *foreign_find_unplain(Arena *arena, Type *type) {
  return find_unplain(arena, type, 0, &(uint32_t){0});
}

Crossing foreign_crossing(const Type *type) {
  if (types_is_unit(type)) return CROSSING_NOTHING;
  if (types_is_actor(type)) return CROSSING_ACTOR;
  if (types_is_a(type, DECL_ARRAY)) return CROSSING_ARRAY;
  return is_library_type(type->decl, "String") ? CROSSING_STRING : CROSSING_PLAIN;
}

Type *foreign_success_type(const Type *result) {
  return is_library_type(result->decl, "Result") ? result->arguments.items[0] : NULL;
}

static bool is_library_method(const Function *function, const char *owner, const char *name) {
  return function->span.source->is_std && function->owner &&
         strcmp(function->owner->name, owner) == 0 && strcmp(function->name, name) == 0;
}

Lending foreign_lending(const Function *method) {
  if (is_library_method(method, "Array", "as_ptr")) return LENDING_ELEMENTS;
  if (is_library_method(method, "Array", "as_mut_ptr")) return LENDING_PLACE;
  if (is_library_method(method, "String", "as_c_str")) return LENDING_TEXT;
  return is_library_method(method, "Owned", "as_ptr") ? LENDING_OWNER : LENDING_NONE;
}

// The loan is made first, so a call that names `self` after its other argument does not count.
LentArgument foreign_lent_argument(Arena *arena, Expr *argument) {
  if (argument->kind != EXPR_CALL || argument->call.arguments.count == 0) return (LentArgument){0};
  const Function *method = argument->call.callee.function;
  Argument self = argument->call.arguments.items[0];
  if (self.position != 0) return (LentArgument){0};
  Lending lending = foreign_lending(method);
  if (lending != LENDING_NONE) return (LentArgument){lending, argument, .lender = self.value};
  bool adds = is_library_method(method, "Ptr", "add");
  if (!adds && !is_library_method(method, "Ptr", "cast")) return (LentArgument){0};
  LentArgument lent = foreign_lent_argument(arena, self.value);
  if (adds) VEC_PUSH(arena, &lent.offsets, argument);
  return lent;
}

static void add_if_actor(Arena *arena, TypeVec *actors, Type *type) {
  if (!types_is_actor(type)) return;
  VEC_EACH (i, *actors) {
    if (actors->items[i]->decl == type->decl) return;
  }
  VEC_PUSH(arena, actors, type);
}

TypeVec foreign_exported_actors(Arena *arena, const Program *program) {
  TypeVec actors = {0};
  VEC_EACH (i, program->functions) {
    const Function *function = program->functions.items[i];
    if (!function->is_export) continue;
    VEC_EACH (k, function->parameters)
      add_if_actor(arena, &actors, function->parameters.items[k].local->type);
    add_if_actor(arena, &actors, foreign_success_type(function->result) ?: function->result);
  }
  return actors;
}

const char *foreign_release_symbol(Arena *arena, const TypeDecl *actor) {
  return arena_format(arena, "%s_release", actor->name);
}

// Keywords, and the macros that the usual headers and compilers define.
static const char RESERVED_WORDS[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class"
    " co_await co_return co_yield compl complex concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum errno explicit"
    " export extern false float for friend goto if inline int linux long mutable namespace new"
    " noexcept noreturn not not_eq nullptr offsetof operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast stderr stdin stdout struct switch template this thread_local throw true try"
    " typedef typeid typename typeof union unix unsigned using virtual void volatile while xor"
    " xor_eq EOF FILE I NULL ";

bool foreign_is_reserved_word(const char *name) {
  size_t length = strlen(name);
  if (length > 2 && strcmp(name + length - 2, "_t") == 0) return true;
  for (const char *at = strstr(RESERVED_WORDS + 1, name); at; at = strstr(at + 1, name)) {
    if (at[-1] == ' ' && at[length] == ' ') return true;
  }
  return false;
}
