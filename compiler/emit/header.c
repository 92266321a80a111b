// The parameters here are those that ir/lower_entrance.c takes, in the same order.
#include "emit/header.h"
#include "base/invariant.h"
#include "check/checker.h"
#include "check/foreign.h"
#include "check/types.h"
#include <string.h>

typedef struct {
  Arena *arena;
  Diags *diags;
  Table named;   // name -> TypeDecl
  Table defined; // the set of structs whose fields are in `structs`
  TypeVec types; // that have a name
  Text typedefs, structs, functions;
} Header;

// The names of one function's parameters, or of one struct's fields.
typedef struct {
  Text text;
  Table taken;
} List;

static const char *free_name(Header *header, Table *taken, const char *name) {
  while (foreign_is_reserved_word(name) || table_get(taken, name, strlen(name)))
    name = arena_format(header->arena, "%s_", name);
  table_put(header->arena, taken, name, strlen(name), header);
  return name;
}

// The text can neither end the comment nor start another.
static void add_comment(Text *out, const char *doc) {
  if (!doc) return;
  bool is_one_line = !strchr(doc, '\n');
  text_add(out, is_one_line ? "/** " : "/**\n * ");
  for (const char *at = doc; *at; at++) {
    text_append(out, at, 1);
    if (*at == '\n') text_add(out, " * ");
    bool starts_mark = (at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*');
    if (starts_mark || (at[0] == '?' && at[1] == '?')) text_add(out, " ");
  }
  text_add(out, is_one_line ? " */\n" : "\n */\n");
}

static const char *declare(Header *header, Type *type) {
  TypeDecl *decl = type->decl;
  const char *name = free_name(header, &(Table){0}, decl->name);
  const TypeDecl *first = table_get(&header->named, name, strlen(name));
  if (!first) {
    table_put(header->arena, &header->named, name, strlen(name), decl);
    VEC_PUSH(header->arena, &header->types, type);
    text_format(&header->typedefs, "typedef struct %s %s;\n", name, name);
  } else if (first != decl) {
    Diag *diag = diag_error(header->diags, DIAG_BAD_C_NAME, decl->span,
                            "the C header would have two types `%s`", name);
    diag_label(diag, first->span, "this is the other");
  }
  return name;
}

// Ends in a space or a `*`, so that a name can follow.
static const char *spell(Header *header, Type *type) {
  static const char *const SCALARS[] = {
      [SCALAR_I8] = "int8_t ",    [SCALAR_I16] = "int16_t ",  [SCALAR_I32] = "int32_t ",
      [SCALAR_I64] = "int64_t ",  [SCALAR_U8] = "uint8_t ",   [SCALAR_U16] = "uint16_t ",
      [SCALAR_U32] = "uint32_t ", [SCALAR_U64] = "uint64_t ", [SCALAR_F32] = "float ",
      [SCALAR_F64] = "double ",   [SCALAR_BOOL] = "bool ",    [SCALAR_CHAR] = "uint32_t ",
  };
  if (types_is_a(type, DECL_SCALAR)) return SCALARS[type->decl->scalar];
  if (foreign_is_pointer(type->decl))
    return arena_format(header->arena, "%s*", spell(header, type->arguments.items[0]));
  bool has_name = types_is_a(type, DECL_STRUCT) && type->arguments.count == 0 &&
                  !type->decl->span.source->is_std;
  return has_name ? arena_format(header->arena, "%s ", declare(header, type)) : "void ";
}

// Any other struct is known only through pointers.
static bool can_define(Header *header, Type *type) {
  if (foreign_is_scalar(type)) return true;
  if (type->arguments.count > 0 || foreign_find_unplain(header->arena, type)) return false;
  const Variant *variant = &type->decl->variants.items[0];
  VEC_EACH (i, variant->fields) {
    if (!can_define(header, variant->fields.items[i].type)) return false;
  }
  return true;
}

static void define(Header *header, Type *type) {
  if (foreign_is_scalar(type) || table_get_pointer(&header->defined, type->decl)) return;
  table_put_pointer(header->arena, &header->defined, type->decl, type);
  const Variant *variant = &type->decl->variants.items[0];
  VEC_EACH (i, variant->fields) define(header, variant->fields.items[i].type);
  add_comment(&header->structs, type->decl->info->block->item->doc);
  text_format(&header->structs, "struct %s {\n", declare(header, type));
  Table taken = {0};
  VEC_EACH (i, variant->fields) {
    const Field *field = &variant->fields.items[i];
    text_format(&header->structs, "  %s%s;\n", spell(header, field->type),
                free_name(header, &taken, field->name));
  }
  text_add(&header->structs, "};\n\n");
}

static void add_parameter(Header *header, List *list, const char *type, const char *name) {
  text_format(&list->text, "%s%s%s", list->text.length ? ", " : "", type,
              free_name(header, &list->taken, name));
}

static const char *pointer_to(Header *header, const char *type) {
  return arena_format(header->arena, "%s*", type);
}

// As C gets it back.
static const char *spell_result(Header *header, Type *type) {
  switch (foreign_crossing(type)) {
  case CROSSING_NOTHING: return "void ";
  case CROSSING_PLAIN: return spell(header, type);
  case CROSSING_STRING: return "char *";
  case CROSSING_ARRAY: return pointer_to(header, spell(header, type->arguments.items[0]));
  case CROSSING_ACTOR: return arena_format(header->arena, "%s *", declare(header, type));
  }
  UNREACHABLE("corrupt crossing");
}

static void add_argument(Header *header, List *list, const Local *local) {
  Crossing crossing = foreign_crossing(local->type);
  const char *type = spell_result(header, local->type);
  if (crossing == CROSSING_PLAIN && local->is_inout) type = pointer_to(header, type);
  if (crossing == CROSSING_STRING) type = "const char *";
  if (crossing == CROSSING_ARRAY && !local->is_inout) {
    const char *element = spell(header, local->type->arguments.items[0]);
    type = arena_format(header->arena, strchr(element, '*') ? "%sconst *" : "const %s*", element);
  }
  add_parameter(header, list, type, local->name);
  if (crossing == CROSSING_ARRAY)
    add_parameter(header, list, "size_t ", arena_format(header->arena, "%s_len", local->name));
}

static void add_export(Header *header, const Function *function) {
  List list = {.text.arena = header->arena};
  VEC_EACH (i, function->parameters)
    add_argument(header, &list, function->parameters.items[i].local);
  Type *success = foreign_success_type(function->result);
  Crossing crossing = foreign_crossing(success ?: function->result);
  const char *result = spell_result(header, success ?: function->result);
  if (success && crossing != CROSSING_NOTHING)
    add_parameter(header, &list, pointer_to(header, result), "result");
  if (crossing == CROSSING_ARRAY) add_parameter(header, &list, "size_t *", "result_len");
  if (success) add_parameter(header, &list, "char **", "error");
  add_comment(&header->functions, function->info->item->doc);
  text_format(&header->functions, "%s%s(%s);\n\n", success ? "bool " : result, function->symbol,
              list.text.length ? text_string(&list.text) : "void");
}

static void add_release(Header *header, Type *actor) {
  text_format(&header->functions,
              "/** Gives up one reference that a call has returned. Does nothing with NULL. */\n"
              "void %s(%s *actor);\n\n",
              foreign_release_symbol(header->arena, actor->decl), declare(header, actor));
}

static void refuse_namesakes_of_types(Header *header, const Program *program) {
  VEC_EACH (i, program->functions) {
    const Function *function = program->functions.items[i];
    if (function->is_export &&
        table_get(&header->named, function->symbol, strlen(function->symbol)))
      diag_error(header->diags, DIAG_BAD_C_NAME, function->span, "`%s` already names a type in C",
                 function->symbol);
  }
}

static const char OPENING[] =
    "/* Made by `withy build --lib`. Any thread may call these at any time, with no set-up.\n"
    " * A string or an array that comes back is the caller's to free(), and so is an `error`. */\n"
    "#pragma once\n"
    "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n"
    "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";

void header_write(const Program *program, Diags *diags, Text *out) {
  Arena *arena = arena_new();
  Header header = {arena, diags, .typedefs.arena = arena, .structs.arena = arena,
                   .functions.arena = arena};
  VEC_EACH (i, program->functions) {
    if (program->functions.items[i]->is_export) add_export(&header, program->functions.items[i]);
  }
  TypeVec actors = foreign_exported_actors(arena, program);
  VEC_EACH (i, actors) add_release(&header, actors.items[i]);
  VEC_EACH (i, header.types) {
    if (can_define(&header, header.types.items[i])) define(&header, header.types.items[i]);
  }
  refuse_namesakes_of_types(&header, program);
  text_format(out, "%s%s%s%s%s#ifdef __cplusplus\n}\n#endif\n", OPENING,
              text_string(&header.typedefs), header.typedefs.length ? "\n" : "",
              text_string(&header.structs), text_string(&header.functions));
  arena_free(arena);
}
