#include "verify/logic/logic_type.h"
#include "base/invariant.h"
#include "base/text.h"
#include "check/types.h"
#include <string.h>

const TypeDecl *logic_type_prelude_decl(const Logic *logic, const char *name) {
  const TypeDecl *decl = table_get(&logic->program->prelude_types, name, strlen(name));
  ASSERT(decl, "the prelude has the types that the verifier knows");
  return decl;
}

bool logic_type_is_prelude(const Logic *logic, const LogicType *type, const char *name) {
  return type->decl == logic_type_prelude_decl(logic, name);
}

bool logic_type_is_keyed(const Logic *logic, const LogicType *type) {
  return types_names_trait(type->decl, logic_type_prelude_decl(logic, "Keyed"));
}

bool logic_type_is_a(const LogicType *type, DeclKind kind) {
  return type->decl && type->decl->kind == kind;
}

static SortKind scalar_sort_kind(ScalarKind scalar) {
  if (scalar == SCALAR_BOOL) return SORT_BOOL;
  return scalar == SCALAR_F32 || scalar == SCALAR_F64 ? SORT_FLOAT : SORT_INTEGER;
}

static SortKind sort_kind_of(const Logic *logic, const LogicType *type) {
  if (type->kind == TYPE_TUPLE) return SORT_DATA;
  if (!type->decl) return type->opaque && type->opaque->is_integer ? SORT_INTEGER : SORT_OPAQUE;
  switch (type->decl->kind) {
  case DECL_SCALAR: return scalar_sort_kind(type->decl->scalar);
  case DECL_ARRAY: return SORT_ARRAY;
  case DECL_STRUCT: return logic_type_is_prelude(logic, type, "BigInt") ? SORT_INTEGER : SORT_DATA;
  case DECL_ENUM: return type->decl->variants.count > 0 ? SORT_DATA : SORT_OPAQUE;
  case DECL_CLASS: return SORT_REFERENCE;
  case DECL_TRAIT: return type->decl->is_actor ? SORT_REFERENCE : SORT_OPAQUE;
  }
  UNREACHABLE("corrupt declaration kind");
}

LogicTypes logic_type_copy_list(Logic *logic, LogicTypes types) {
  LogicTypes copy = {0};
  VEC_EACH (i, types) VEC_PUSH(logic->arena, &copy, types.items[i]);
  return copy;
}

static LogicType *intern(Logic *logic, LogicType shape);

static LogicType *without_marks(Logic *logic, LogicType shape, bool keeps_purity) {
  shape.compares_by_identity = false;
  shape.is_pure &= keeps_purity;
  shape.arguments = logic_type_copy_list(logic, shape.arguments);
  VEC_EACH (i, shape.arguments) {
    const LogicType *argument = shape.arguments.items[i];
    shape.arguments.items[i] = keeps_purity ? argument->unmarked : argument->erased;
  }
  if (shape.result) shape.result = keeps_purity ? shape.result->unmarked : shape.result->erased;
  return intern(logic, shape);
}

static LogicType *sort_of(const Logic *logic, LogicType *type) {
  if (type->sort_kind == SORT_REFERENCE) return logic->reference;
  // `BigInt` is the first integer type to be made.
  return type->sort_kind == SORT_INTEGER && logic->integer ? logic->integer : type->erased;
}

static LogicType *intern(Logic *logic, LogicType shape) {
  uint64_t head[] = {shape.kind | shape.is_pure << 8 | shape.compares_by_identity << 9,
                     (uintptr_t)shape.decl, (uintptr_t)shape.opaque, (uintptr_t)shape.result,
                     shape.inouts};
  Text key = {.arena = logic->arena};
  text_append(&key, (const char *)head, sizeof head);
  VEC_EACH (i, shape.arguments)
    text_append(&key, (const char *)&shape.arguments.items[i], sizeof(void *));
  LogicType *type = table_get(&logic->types, key.bytes, key.length);
  if (type) return type;

  type = arena_copy(logic->arena, &shape, sizeof shape);
  table_put(logic->arena, &logic->types, key.bytes, key.length, type);
  type->arguments = logic_type_copy_list(logic, shape.arguments);
  type->sort_kind = sort_kind_of(logic, type);
  type->size = 1 + (shape.result ? shape.result->size : 0);
  VEC_EACH (i, shape.arguments) type->size += shape.arguments.items[i]->size;
  type->unmarked = without_marks(logic, *type, true);
  type->erased = without_marks(logic, *type, false);
  type->sort = sort_of(logic, type);
  return type;
}

LogicType *logic_type_named(Logic *logic, const TypeDecl *decl, LogicTypes arguments) {
  return intern(logic, (LogicType){.kind = TYPE_NAMED, .decl = decl, .arguments = arguments});
}

LogicType *logic_type_prelude(Logic *logic, const char *name, LogicTypes arguments) {
  return logic_type_named(logic, logic_type_prelude_decl(logic, name), arguments);
}

LogicType *logic_type_scalar(Logic *logic, ScalarKind scalar) {
  return logic_type_named(logic, logic->program->scalars[scalar], NO_LOGIC_TYPES);
}

LogicType *logic_type_tuple(Logic *logic, LogicTypes items) {
  return intern(logic, (LogicType){.kind = TYPE_TUPLE, .arguments = items});
}

LogicTypes logic_type_list(Logic *logic, TypeVec types, LogicTypes arguments) {
  LogicTypes list = {0};
  VEC_EACH (i, types)
    VEC_PUSH(logic->arena, &list, logic_type_of(logic, types.items[i], arguments));
  return list;
}

LogicType *logic_type_of(Logic *logic, const Type *type, LogicTypes arguments) {
  if (type->kind == TYPE_NEVER) return logic->unit;
  if (type->kind == TYPE_PARAMETER) {
    ASSERT(type->index < arguments.count, "every type parameter has an argument");
    return arguments.items[type->index];
  }
  LogicType shape = {.kind = type->kind,
                     .decl = type->kind == TYPE_NAMED ? type->decl : NULL,
                     .arguments = logic_type_list(logic, type->arguments, arguments)};
  if (type->kind == TYPE_FUNCTION) {
    shape.result = logic_type_of(logic, type->result, arguments);
    shape.inouts = type->inouts;
    shape.is_pure = type->is_pure;
  }
  return intern(logic, shape);
}

static bool has_bound(const Logic *logic, const Function *function, uint32_t index,
                      const char *trait) {
  const TypeDecl *decl = logic_type_prelude_decl(logic, trait);
  VEC_EACH (i, function->bounds) {
    const Bound *bound = &function->bounds.items[i];
    bool is_about_it = bound->subject->kind == TYPE_PARAMETER && bound->subject->index == index;
    if (is_about_it && bound->trait->decl == decl) return true;
  }
  return false;
}

LogicTypes logic_type_parameters(Logic *logic, const Function *function) {
  LogicTypes *known = table_get_pointer(&logic->opaque_types, function);
  if (known) return *known;
  known = ARENA_NEW(logic->arena, LogicTypes);
  table_put_pointer(logic->arena, &logic->opaque_types, function, known);
  for (uint32_t i = 0; i < function->type_parameter_count; i++) {
    OpaqueType *opaque = ARENA_NEW(logic->arena, OpaqueType);
    *opaque = (OpaqueType){.name = arena_format(logic->arena, "T%u", i),
                           .is_integer = has_bound(logic, function, i, "Integer"),
                           .is_float = has_bound(logic, function, i, "Float"),
                           .has_eq = has_bound(logic, function, i, "Eq")};
    VEC_PUSH(logic->arena, known,
             intern(logic, (LogicType){.kind = TYPE_PARAMETER, .opaque = opaque}));
  }
  return *known;
}

LogicTypes logic_type_arguments_for(Logic *logic, const Function *function, LogicTypes arguments) {
  LogicTypes marked = logic_type_copy_list(logic, arguments);
  VEC_EACH (i, marked) {
    if (has_bound(logic, function, i, "Eq")) continue;
    LogicType shape = *marked.items[i]->unmarked;
    shape.compares_by_identity = logic_type_equality(logic, shape.unmarked) == EQUALITY_OTHER;
    marked.items[i] = intern(logic, shape);
  }
  return marked;
}

bool logic_type_is_scalar(const LogicType *type) {
  if (type->opaque) return type->opaque->is_integer || type->opaque->is_float;
  return logic_type_is_a(type, DECL_SCALAR);
}

bool logic_type_has_limits(const LogicType *type) {
  return type->sort_kind == SORT_INTEGER && logic_type_is_a(type, DECL_SCALAR);
}

uint32_t logic_type_width(const LogicType *type) {
  static const uint32_t WIDTHS[] = {
      [SCALAR_I8] = 8,   [SCALAR_I16] = 16, [SCALAR_I32] = 32, [SCALAR_I64] = 64,
      [SCALAR_U8] = 8,   [SCALAR_U16] = 16, [SCALAR_U32] = 32, [SCALAR_U64] = 64,
      [SCALAR_F32] = 32, [SCALAR_F64] = 64, [SCALAR_BOOL] = 8, [SCALAR_CHAR] = 32,
  };
  return WIDTHS[type->decl->scalar];
}

uint32_t logic_type_variant_count(const LogicType *type) {
  if (type->kind == TYPE_TUPLE) return 1;
  return type->decl ? type->decl->variants.count : 0;
}

LogicTypes logic_type_fields(Logic *logic, const LogicType *type, uint32_t variant) {
  if (type->kind == TYPE_TUPLE) return type->arguments;
  const Variant *written = &type->decl->variants.items[variant];
  LogicTypes fields = {0};
  VEC_EACH (i, written->fields) {
    VEC_PUSH(logic->arena, &fields,
             logic_type_of(logic, written->fields.items[i].type, type->arguments));
  }
  return fields;
}

const Impl *logic_type_impl(const LogicType *type, const TypeDecl *trait) {
  if (!type->decl) return NULL;
  VEC_EACH (i, type->decl->impls) {
    if (type->decl->impls.items[i]->trait == trait) return type->decl->impls.items[i];
  }
  return NULL;
}

const Function *logic_type_own_method(const Logic *logic, const LogicType *type,
                                      const char *trait) {
  const Impl *impl = logic_type_impl(type, logic_type_prelude_decl(logic, trait));
  return impl && impl->methods.count > 0 ? impl->methods.items[0] : NULL;
}

typedef struct {
  Logic *logic;
  LogicTypeTest *test;
  bool stops_at_marks;
  Table seen;
} Search;

static bool search_type(Search *search, LogicType *type) {
  if (table_get_pointer(&search->seen, type)) return false;
  table_put_pointer(search->logic->arena, &search->seen, type, type);
  if (search->stops_at_marks && type->compares_by_identity) return false;
  if (search->test(search->logic, type)) return true;
  if (type->sort_kind == SORT_ARRAY) return search_type(search, type->arguments.items[0]);
  if (type->sort_kind != SORT_DATA) return false;
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    LogicTypes fields = logic_type_fields(search->logic, type, variant);
    VEC_EACH (i, fields) {
      if (search_type(search, fields.items[i])) return true;
    }
  }
  return false;
}

bool logic_type_holds(Logic *logic, LogicType *type, LogicTypeTest *test) {
  return search_type(&(Search){.logic = logic, .test = test}, type);
}

static bool may_be_reference(Logic *logic, const LogicType *type) {
  (void)logic;
  if (type->kind == TYPE_FUNCTION) return !type->is_pure;
  if (type->opaque) return !logic_type_is_scalar(type);
  return type->sort_kind == SORT_REFERENCE || logic_type_is_a(type, DECL_TRAIT);
}

bool logic_type_reaches_heap(Logic *logic, LogicType *type) {
  return logic_type_holds(logic, type, may_be_reference);
}

static bool is_function(Logic *logic, const LogicType *type) {
  (void)logic;
  return type->kind == TYPE_FUNCTION;
}

bool logic_type_holds_function(Logic *logic, LogicType *type) {
  return logic_type_holds(logic, type, is_function);
}

static bool variant_may_be_empty(Logic *logic, const LogicType *type, uint32_t variant) {
  LogicTypes fields = logic_type_fields(logic, type, variant);
  VEC_EACH (i, fields) {
    if (logic_type_may_be_empty(logic, fields.items[i])) return true;
  }
  return false;
}

bool logic_type_may_be_empty(Logic *logic, LogicType *type) {
  if (type->kind == TYPE_FUNCTION || logic_type_is_scalar(type)) return false;
  if (type->sort_kind == SORT_OPAQUE || type->sort_kind == SORT_REFERENCE) return true;
  if (type->sort_kind != SORT_DATA) return false;
  if (type->decl && type->decl->invariants.count > 0) return true;
  bool *may_be_empty = table_get_pointer(&logic->emptiness, type);
  if (may_be_empty) return *may_be_empty;
  may_be_empty = ARENA_NEW(logic->arena, bool);
  *may_be_empty = true;
  table_put_pointer(logic->arena, &logic->emptiness, type, may_be_empty);
  for (uint32_t variant = 0; variant < logic_type_variant_count(type) && *may_be_empty; variant++)
    *may_be_empty = variant_may_be_empty(logic, type, variant);
  return *may_be_empty;
}

static bool has_other_equality(Logic *logic, const LogicType *type) {
  if (type->sort_kind == SORT_FLOAT) return true;
  if (type->sort_kind == SORT_INTEGER || type->sort_kind == SORT_ARRAY) return false;
  if (type->opaque) return type->opaque->has_eq || type->opaque->is_float;
  if (type->sort_kind == SORT_BOOL || logic_type_is_prelude(logic, type, "String")) return false;
  return logic_type_own_method(logic, type, "Eq") || logic_type_own_method(logic, type, "Ord");
}

static bool is_array(Logic *logic, const LogicType *type) {
  (void)logic;
  return type->sort_kind == SORT_ARRAY;
}

bool logic_type_holds_array(Logic *logic, LogicType *type) {
  return logic_type_holds(logic, type, is_array);
}

Equality logic_type_equality(Logic *logic, LogicType *type) {
  Equality *known = table_get_pointer(&logic->equalities, type);
  if (known) return *known;
  known = ARENA_NEW(logic->arena, Equality);
  table_put_pointer(logic->arena, &logic->equalities, type, known);
  if (search_type(&(Search){logic, has_other_equality, .stops_at_marks = true}, type)) {
    *known = EQUALITY_OTHER;
  } else if (search_type(&(Search){logic, is_array, .stops_at_marks = true}, type)) {
    *known = EQUALITY_EXTENSIONAL;
  }
  return *known;
}

static bool may_break_laws(Logic *logic, const LogicType *type) {
  if (has_other_equality(logic, type)) return true;
  if (type->opaque) return !type->opaque->is_integer;
  const Function *hash = logic_type_own_method(logic, type, "Hash");
  return hash && !hash->span.source->is_std;
}

bool logic_type_is_lawful(Logic *logic, LogicType *type) {
  return !logic_type_holds(logic, type->unmarked, may_break_laws);
}
