#include "check/types.h"
#include "check/infer.h"

enum { LONGEST_SHOWN_TYPE = 240, LAST_CODE_POINT = 0x10FFFF };

TypeVec types_list(Arena *arena, Type *const *items, uint32_t count) {
  TypeVec list = {ARENA_ARRAY(arena, Type *, count), count, count};
  VEC_EACH (i, list) list.items[i] = items[i];
  return list;
}

static void add_part(Type *type, const Type *part) {
  type->size += part->size;
  if (type->size > CHECKER_MAX_TYPE_SIZE) type->size = CHECKER_MAX_TYPE_SIZE + 1;
  type->has_variables |= part->has_variables;
  type->has_parameters |= part->has_parameters;
  type->has_error |= part->has_error;
}

void types_summarise(Type *type) {
  type->size = 1;
  type->has_variables = type->kind == TYPE_VARIABLE;
  type->has_parameters = type->kind == TYPE_PARAMETER;
  type->has_error = type->kind == TYPE_ERROR;
  VEC_EACH (i, type->arguments) add_part(type, type->arguments.items[i]);
  if (type->result) add_part(type, type->result);
}

Type *types_new(Arena *arena, Type shape) {
  Type *type = arena_copy(arena, &shape, sizeof shape);
  types_summarise(type);
  return type;
}

Type *types_named(Arena *arena, TypeDecl *decl, TypeVec arguments) {
  return types_new(arena, (Type){.kind = TYPE_NAMED, .decl = decl, .arguments = arguments});
}

Type *types_tuple(Arena *arena, TypeVec items) {
  return types_new(arena, (Type){.kind = TYPE_TUPLE, .arguments = items});
}

TypeVec types_substitute_all(Arena *arena, TypeVec types, TypeVec arguments) {
  TypeVec results = types_list(arena, types.items, types.count);
  VEC_EACH (i, results) results.items[i] = types_substitute(arena, results.items[i], arguments);
  return results;
}

Type *types_substitute(Arena *arena, Type *type, TypeVec arguments) {
  if (!type->has_parameters) return type;
  if (type->kind == TYPE_PARAMETER) {
    ASSERT(type->index < arguments.count, "every type parameter has an argument");
    return arguments.items[type->index];
  }
  Type shape = *type;
  shape.arguments = types_substitute_all(arena, type->arguments, arguments);
  if (type->result) shape.result = types_substitute(arena, type->result, arguments);
  return types_new(arena, shape);
}

Bound types_substitute_bound(Arena *arena, Bound bound, TypeVec arguments) {
  return (Bound){types_substitute(arena, bound.subject, arguments),
                 types_substitute(arena, bound.trait, arguments), bound.span};
}

TypeVec types_trait_list(Arena *arena, Type *subject, const Type *trait) {
  TypeVec list = TYPES_LIST(arena, subject);
  VEC_EACH (i, trait->arguments) VEC_PUSH(arena, &list, trait->arguments.items[i]);
  return list;
}

Type *types_follow(Type *type) {
  Type *end = type;
  while (end->kind == TYPE_VARIABLE && end->variable->solution) end = end->variable->solution;
  // Shortening the path keeps long chains of variables from being walked again and again.
  while (type != end) {
    Type *next = type->variable->solution;
    type->variable->solution = end;
    type = next;
  }
  return end;
}

bool types_is(const Type *type, const TypeDecl *decl) {
  return type->kind == TYPE_NAMED && type->decl == decl;
}

bool types_names_trait(const TypeDecl *decl, const TypeDecl *trait) {
  if (!decl) return false;
  VEC_EACH (i, decl->impls) {
    if (decl->impls.items[i]->trait == trait) return true;
  }
  return false;
}

bool types_is_a(const Type *type, DeclKind kind) {
  return type->kind == TYPE_NAMED && type->decl->kind == kind;
}

static bool is_scalar_between(const Type *type, ScalarKind first, ScalarKind last) {
  return types_is_a(type, DECL_SCALAR) && type->decl->scalar >= first && type->decl->scalar <= last;
}

bool types_is_scalar(const Type *type, ScalarKind scalar) {
  return is_scalar_between(type, scalar, scalar);
}

bool types_is_actor(const Type *type) { return type->kind == TYPE_NAMED && type->decl->is_actor; }

bool types_is_object(const Type *type) {
  return types_is_a(type, DECL_CLASS) && !type->decl->is_actor;
}

bool types_is_unit(const Type *type) {
  return type->kind == TYPE_TUPLE && type->arguments.count == 0;
}

bool types_is_integer(const Type *type) { return is_scalar_between(type, SCALAR_I8, SCALAR_U64); }
bool types_is_signed(const Type *type) { return is_scalar_between(type, SCALAR_I8, SCALAR_I64); }
bool types_is_float(const Type *type) { return is_scalar_between(type, SCALAR_F32, SCALAR_F64); }

bool types_is_inout_at(const Type *function, uint32_t position) {
  return position < CHECKER_MAX_INOUT_POSITION && ((function->inouts >> position) & 1U);
}

bool types_mentions_parameter(const Type *type, uint32_t index) {
  if (!type->has_parameters) return false;
  if (type->kind == TYPE_PARAMETER) return type->index == index;
  VEC_EACH (i, type->arguments) {
    if (types_mentions_parameter(type->arguments.items[i], index)) return true;
  }
  return type->result && types_mentions_parameter(type->result, index);
}

ScalarLimits types_limits(ScalarKind scalar) {
  switch (scalar) {
  case SCALAR_I8: return (ScalarLimits){INT8_MIN, INT8_MAX};
  case SCALAR_I16: return (ScalarLimits){INT16_MIN, INT16_MAX};
  case SCALAR_I32: return (ScalarLimits){INT32_MIN, INT32_MAX};
  case SCALAR_I64: return (ScalarLimits){INT64_MIN, INT64_MAX};
  case SCALAR_U8: return (ScalarLimits){0, UINT8_MAX};
  case SCALAR_U16: return (ScalarLimits){0, UINT16_MAX};
  case SCALAR_U32: return (ScalarLimits){0, UINT32_MAX};
  case SCALAR_U64: return (ScalarLimits){0, UINT64_MAX};
  case SCALAR_BOOL: return (ScalarLimits){0, 1};
  case SCALAR_CHAR: return (ScalarLimits){0, LAST_CODE_POINT};
  case SCALAR_F32:
  case SCALAR_F64: break;
  }
  UNREACHABLE("a float has no integer limits");
}

static void show(Text *out, Type *type);

static void show_arguments(Text *out, const Type *type, const char *open, const char *close) {
  text_add(out, open);
  VEC_EACH (i, type->arguments) {
    if (i > 0) text_add(out, ", ");
    if (out->length > LONGEST_SHOWN_TYPE) {
      text_add(out, "...");
      break;
    }
    if (types_is_inout_at(type, i)) text_add(out, "inout ");
    show(out, type->arguments.items[i]);
  }
  text_add(out, close);
}

static void show_function(Text *out, const Type *type) {
  show_arguments(out, type, type->is_pure ? "pure fn(" : "fn(", ")");
  if (out->length > LONGEST_SHOWN_TYPE || types_is_unit(types_follow(type->result))) return;
  text_add(out, " -> ");
  show(out, type->result);
}

static const char *show_variable(const TypeVariable *variable) {
  switch (variable->kind) {
  case VARIABLE_ANY: return "_";
  case VARIABLE_INTEGER: return "Int";
  case VARIABLE_FLOAT: return "F64";
  }
  UNREACHABLE("corrupt variable kind");
}

static void show(Text *out, Type *type) {
  type = types_follow(type);
  switch (type->kind) {
  case TYPE_NAMED:
    text_add(out, type->decl->name);
    if (type->arguments.count > 0) show_arguments(out, type, "[", "]");
    return;
  case TYPE_TUPLE: show_arguments(out, type, "(", type->arguments.count == 1 ? ",)" : ")"); return;
  case TYPE_FUNCTION: show_function(out, type); return;
  case TYPE_PARAMETER: text_add(out, type->name); return;
  case TYPE_NEVER: text_add(out, "Never"); return;
  case TYPE_VARIABLE: text_add(out, show_variable(type->variable)); return;
  case TYPE_ERROR: text_add(out, "_"); return;
  }
  UNREACHABLE("corrupt type kind");
}

const char *types_show(Arena *arena, Type *type) {
  Text out = {.arena = arena};
  show(&out, type);
  return text_string(&out);
}

const char *types_describe(Arena *arena, Type *type) {
  type = types_follow(type);
  if (infer_is_open(type, VARIABLE_INTEGER)) return "an integer";
  if (infer_is_open(type, VARIABLE_FLOAT)) return "a float";
  return arena_format(arena, "`%s`", types_show(arena, type));
}

const char *types_operator_trait(Operator op) {
  static const char *const TRAITS[OPERATOR_NOT + 1] = {
      [OPERATOR_ADD] = "Add",         [OPERATOR_SUBTRACT] = "Sub",   [OPERATOR_MULTIPLY] = "Mul",
      [OPERATOR_DIVIDE] = "Div",      [OPERATOR_REMAINDER] = "Rem",  [OPERATOR_BIT_AND] = "BitAnd",
      [OPERATOR_BIT_OR] = "BitOr",    [OPERATOR_BIT_XOR] = "BitXor", [OPERATOR_SHIFT_LEFT] = "Shl",
      [OPERATOR_SHIFT_RIGHT] = "Shr", [OPERATOR_NEGATE] = "Neg",     [OPERATOR_NOT] = "Not",
  };
  return TRAITS[op];
}
