// An extern or an export has a name that C can spell, and only types that C can be given.
#include "check/foreign.h"
#include "check/rules/context.h"
#include <ctype.h>
#include <string.h>

const char *foreign_signatures_hint(const Type *culprit) {
  switch (foreign_crossing(culprit)) {
  case CROSSING_STRING:
    return "write `Ptr[U8]`; `s.as_c_str()` lends one, and `c.string` reads one";
  case CROSSING_ARRAY: return "write `Ptr[T]`; `xs.as_ptr()` lends one, and `c.array` reads one";
  case CROSSING_NOTHING:
  case CROSSING_PLAIN:
  case CROSSING_ACTOR: break;
  }
  if (types_is_scalar(culprit, SCALAR_CHAR)) return "write `U8` for a `char`, or else `U32`";
  if (types_is_a(culprit, DECL_CLASS)) return "give C a `c.Handle` of it, as a `Ptr[()]`";
  if (types_is_a(culprit, DECL_STRUCT) && culprit->decl->invariants.count > 0)
    return "C would not keep its invariant, so use a struct with none";
  return "C shares numbers, `Bool`, `Ptr[T]`, and structs with such fields";
}

static void report_type(Rules *rules, Span span, Type *type, Type *culprit) {
  const char *shown = types_show(rules->arena, type);
  Diag *diag = culprit == type ? diag_error(rules->diags, DIAG_NOT_A_C_TYPE, span,
                                            "`%s` is not a type that C has", shown)
                               : diag_error(rules->diags, DIAG_NOT_A_C_TYPE, span,
                                            "`%s` holds `%s`, which is not a type that C has",
                                            shown, types_show(rules->arena, culprit));
  diag_hint(diag, "%s", foreign_signatures_hint(culprit));
}

static bool check_plain(Rules *rules, Span span, Type *type) {
  Type *culprit = foreign_find_unplain(rules->arena, type);
  if (culprit) report_type(rules, span, type, culprit);
  return !culprit;
}

static Span result_span(const Function *function) {
  const AstType *written = function->info->item->function.result;
  return written ? written->span : function->span;
}

static Span parameter_span(const Function *function, uint32_t position) {
  return function->info->item->function.parameters.items[position].type->span;
}

static void check_callback(Rules *rules, Span span, const Type *type) {
  VEC_EACH (i, type->arguments) {
    if (!check_plain(rules, span, type->arguments.items[i])) return;
  }
  if (!types_is_unit(type->result)) check_plain(rules, span, type->result);
}

static void check_extern(Rules *rules, const Function *function) {
  VEC_EACH (i, function->parameters) {
    const Parameter *parameter = &function->parameters.items[i];
    Type *type = parameter->local->type;
    if (type->kind != TYPE_FUNCTION || parameter->local->is_inout) {
      check_plain(rules, parameter_span(function, i), type);
    } else if (parameter->default_value) {
      diag_error(rules->diags, DIAG_BAD_CALLBACK, parameter->default_value->span,
                 "a callback cannot have a default");
    } else {
      check_callback(rules, parameter_span(function, i), type);
    }
  }
  if (!types_is_unit(function->result)) check_plain(rules, result_span(function), function->result);
}

// The header has one name for a declaration.
static Type *find_generic(Type *type) {
  if (foreign_is_scalar(type) || type->has_error) return NULL;
  if (type->arguments.count > 0) return type;
  if (types_is_actor(type)) return NULL;
  const Variant *variant = &type->decl->variants.items[0];
  VEC_EACH (i, variant->fields) {
    Type *generic = find_generic(variant->fields.items[i].type);
    if (generic) return generic;
  }
  return NULL;
}

static void check_exported_type(Rules *rules, Span span, Type *type) {
  Crossing crossing = foreign_crossing(type);
  if (crossing == CROSSING_STRING) return;
  if (crossing == CROSSING_ARRAY) type = type->arguments.items[0];
  if (crossing != CROSSING_ACTOR && !check_plain(rules, span, type)) return;
  Type *generic = find_generic(type);
  if (!generic) return;
  Diag *diag =
      diag_error(rules->diags, DIAG_NOT_A_C_TYPE, span,
                 "a C header cannot name the generic type `%s`", types_show(rules->arena, generic));
  diag_hint(diag, "declare a type with no parameters for the export");
}

static void check_export(Rules *rules, const Function *function) {
  if (function->type_parameter_count > 0) {
    Diag *diag = diag_error(rules->diags, DIAG_NOT_A_C_TYPE, function->span,
                            "the export `%s` cannot be generic", function->name);
    diag_hint(diag, "export a function for each type, and let it call this one");
    return;
  }
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    Crossing crossing = foreign_crossing(local->type);
    if (local->is_inout && (crossing == CROSSING_STRING || crossing == CROSSING_ACTOR)) {
      Diag *diag =
          diag_error(rules->diags, DIAG_NOT_A_C_TYPE, parameter_span(function, i),
                     "C cannot lend `%s` as `inout`", types_show(rules->arena, local->type));
      diag_hint(diag, "give the new value as the result");
    } else {
      check_exported_type(rules, parameter_span(function, i), local->type);
    }
  }
  Type *result = foreign_success_type(function->result) ?: function->result;
  if (!types_is_unit(result)) check_exported_type(rules, result_span(function), result);
}

static bool is_c_name(const char *name) {
  for (const char *at = name; *at; at++) {
    if (!isalnum((unsigned char)*at) && *at != '_') return false;
  }
  return *name && !isdigit((unsigned char)*name);
}

// Null if the function may have its symbol.
static const char *find_objection(const Function *function) {
  const char *symbol = function->symbol;
  if (!is_c_name(symbol)) return "is not a name in C";
  if (strcmp(symbol, "main") == 0 || strncmp(symbol, "wy_", strlen("wy_")) == 0 ||
      strncmp(symbol, "wgc_", strlen("wgc_")) == 0) {
    return "is a name that Withy's runtime keeps for itself";
  }
  if (function->is_export && foreign_is_reserved_word(symbol)) return "is reserved in C or C++";
  return NULL;
}

// Externs may share a symbol, so as to give it several signatures.
static void check_symbol(Rules *rules, Table *owners, const Function *function) {
  const char *symbol = function->symbol;
  const char *objection = find_objection(function);
  const Function *first = table_get(owners, symbol, strlen(symbol));
  bool is_taken = first && (first->is_export || function->is_export);
  if (!first) table_put(rules->arena, owners, symbol, strlen(symbol), (void *)function);
  if (!objection && !is_taken) return;
  Diag *diag = diag_error(rules->diags, DIAG_BAD_C_NAME, function->span, "`%s` %s", symbol,
                          objection ?: "already names another function in C");
  if (!objection) diag_label(diag, first->span, "this one");
  diag_hint(diag, "`@symbol(\"name\")` says what a function is called in C");
}

static void check_release_symbols(Rules *rules, Table *owners) {
  TypeVec actors = foreign_exported_actors(rules->arena, rules->program);
  VEC_EACH (i, actors) {
    const TypeDecl *decl = actors.items[i]->decl;
    const char *symbol = foreign_release_symbol(rules->arena, decl);
    const Function *owner = table_get(owners, symbol, strlen(symbol));
    if (owner) {
      diag_error(rules->diags, DIAG_BAD_C_NAME, owner->span,
                 "`%s` already names what lets go of a `%s` in C", symbol, decl->name);
    } else if (!is_c_name(symbol)) {
      diag_error(rules->diags, DIAG_BAD_C_NAME, decl->span, "`%s` is not a name in C", decl->name);
    }
  }
}

void foreign_signatures_check(Rules *rules) {
  Table owners = {0};
  VEC_EACH (i, rules->program->functions) {
    const Function *function = rules->program->functions.items[i];
    if (function->has_errors || (function->kind != FUNCTION_EXTERN && !function->is_export))
      continue;
    check_symbol(rules, &owners, function);
    (function->is_export ? check_export : check_extern)(rules, function);
  }
  check_release_symbols(rules, &owners);
}
