#include "check/annotation.h"
#include "check/capabilities.h"
#include "check/habits.h"
#include "check/infer.h"
#include "check/inquiry/notes.h"
#include "check/modules.h"
#include "check/symbols.h"
#include "check/types.h"
#include <string.h>

// Type parameters

Type *annotation_find_parameter(const TypeScope *scope, const char *name) {
  VEC_EACH (i, scope->parameters) {
    if (scope->parameters.items[i]->name == name) return scope->parameters.items[i];
  }
  return strcmp(name, "Self") == 0 ? scope->self : NULL;
}

bool annotation_report_outer_parameter(Checker *checker, const TypeScope *scope, AstName name) {
  for (scope = scope->outer; scope; scope = scope->outer) {
    if (!annotation_find_parameter(scope, name.text)) continue;
    Diag *diag = diag_error(checker->diags, DIAG_NESTED_CAPTURE, name.span,
                            "a nested item cannot use `%s` of the function around it", name.text);
    diag_hint(diag, "give it a type parameter of its own, or use a closure");
    return true;
  }
  return false;
}

void annotation_add_parameters(Checker *checker, TypeScope *scope, const AstGenericVec *generics) {
  uint32_t inherited = scope->parameters.count;
  scope->parameters = types_list(checker->arena, scope->parameters.items, inherited);
  VEC_EACH (i, *generics) {
    const AstGeneric *generic = &generics->items[i];
    const Type *earlier = annotation_find_parameter(scope, generic->name.text);
    if (earlier) {
      bool adds_bound = generic->bounds.count > 0 && earlier->kind == TYPE_PARAMETER &&
                        earlier->index < inherited;
      if (adds_bound) continue;
      checker_report_duplicate(checker, "the type parameter", generic->name, (Span){0});
    }
    if (i == CHECKER_MAX_TYPE_PARAMETERS) {
      diag_error(checker->diags, DIAG_LIMIT, generic->name.span,
                 "there are more than %d type parameters", CHECKER_MAX_TYPE_PARAMETERS);
      return;
    }
    Type shape = {TYPE_PARAMETER, .index = scope->parameters.count, .name = generic->name.text};
    VEC_PUSH(checker->arena, &scope->parameters, types_new(checker->arena, shape));
    notes_declare_type_parameter(checker, generic->name, VEC_LAST(scope->parameters), NULL);
  }
}

void annotation_add_bounds(Checker *checker, const TypeScope *scope, const AstGenericVec *generics,
                           BoundVec *bounds) {
  VEC_EACH (i, *generics) {
    const AstGeneric *generic = &generics->items[i];
    Type *subject = annotation_find_parameter(scope, generic->name.text);
    if (!subject || subject->kind != TYPE_PARAMETER) continue;
    notes_use_type(checker, generic->name, subject);
    VEC_EACH (j, generic->bounds) {
      const AstType *written = generic->bounds.items[j];
      Type *trait = annotation_resolve_trait(checker, scope, written, subject);
      if (trait) VEC_PUSH(checker->arena, bounds, (Bound){subject, trait, written->span});
      // Whatever the parameter now seems to lack, the unknown trait might have given it.
      if (!trait) subject->has_error = true;
    }
  }
}

void annotation_add_needs(Checker *checker, Type *type, Span span, BoundVec *needs) {
  VEC_EACH (i, type->arguments)
    annotation_add_needs(checker, type->arguments.items[i], span, needs);
  if (type->result) annotation_add_needs(checker, type->result, span, needs);
  if (type->kind != TYPE_NAMED || type->decl->kind == DECL_TRAIT) return;
  VEC_EACH (i, type->decl->bounds) {
    Bound need =
        types_substitute_bound(checker->arena, type->decl->bounds.items[i], type->arguments);
    need.span = span;
    VEC_PUSH(checker->arena, needs, need);
  }
}

// Named types

Type *annotation_resolve_alias(Checker *checker, Alias *alias) {
  if (alias->progress == PROGRESS_DONE) return alias->type;
  const AstItem *item = alias->item;
  if (alias->progress == PROGRESS_STARTED) {
    Diag *diag = diag_error(checker->diags, DIAG_CIRCULAR_DEFINITION, item->name.span,
                            "the alias `%s` is defined in terms of itself", item->name.text);
    diag_hint(diag, "a recursive type needs a `struct` or an `enum`");
    alias->progress = PROGRESS_DONE;
    return alias->type;
  }
  alias->type = checker->error;
  annotation_add_parameters(checker, &alias->scope, &item->alias.generics);
  if (checker->depth >= CHECKER_MAX_DEPENDENCIES) {
    diag_error(checker->diags, DIAG_LIMIT, item->name.span, "aliases are nested more than %d deep",
               CHECKER_MAX_DEPENDENCIES);
  } else {
    alias->progress = PROGRESS_STARTED;
    checker->depth++;
    Type *type = annotation_resolve(checker, &alias->scope, item->alias.type);
    checker->depth--;
    if (!type->has_error) alias->type = type;
  }
  alias->progress = PROGRESS_DONE;
  return alias->type;
}

uint32_t annotation_arity(Checker *checker, const Symbol *symbol) {
  if (symbol->kind == SYMBOL_TYPE) return symbol->decl->parameter_count;
  annotation_resolve_alias(checker, symbol->alias);
  return symbol->alias->scope.parameters.count;
}

static void report_arity(Checker *checker, const Symbol *symbol, uint32_t given, Span span) {
  uint32_t arity = annotation_arity(checker, symbol);
  Diag *diag =
      diag_error(checker->diags, DIAG_TYPE_ARGUMENTS, span, "`%s` takes %u type argument%s, not %u",
                 symbol->name, arity, checker_plural(arity), given);
  TypeVec parameters =
      symbol->decl ? symbol->decl->info->parameters : symbol->alias->scope.parameters;
  Text form = {.arena = checker->arena};
  for (uint32_t i = 0; i < arity; i++) {
    const Type *parameter = parameters.items[parameters.count - arity + i];
    text_format(&form, "%s%s%s", i == 0 ? "[" : ", ", parameter->name, i + 1 == arity ? "]" : "");
  }
  diag_hint(diag, "it is declared as `%s%s`", symbol->name, text_string(&form));
}

Type *annotation_apply(Checker *checker, const Symbol *symbol, TypeVec arguments, Span span) {
  if (arguments.count != annotation_arity(checker, symbol)) {
    report_arity(checker, symbol, arguments.count, span);
    return checker->error;
  }
  if (symbol->kind == SYMBOL_ALIAS) {
    return types_substitute(checker->arena, symbol->alias->type, arguments);
  }
  return types_named(checker->arena, symbol->decl, arguments);
}

static void report_unknown(Checker *checker, const TypeScope *scope, AstName name,
                           const char *what) {
  if (annotation_report_outer_parameter(checker, scope, name)) return;
  Diag *diag = diag_error(checker->diags, DIAG_UNKNOWN_TYPE, name.span, "there is no %s `%s`", what,
                          name.text);
  if (strcmp(name.text, "Self") == 0) {
    diag_hint(diag, "`Self` has a meaning only inside a type, a trait or an `extend`");
    return;
  }
  if (symbols_hint_import(checker, name.text, diag)) return;
  if (strcmp(what, "module") == 0 && modules_hint_import(checker, name.text, diag)) return;
  Suggestion suggestion = suggest_start(name.text);
  suggestion.best = habits_rename_type(name.text);
  if (!suggestion.best && suggest_is_worthwhile(checker->diags)) {
    VEC_EACH (i, scope->parameters) suggest_consider(&suggestion, scope->parameters.items[i]->name);
    symbols_suggest(checker, scope->module, &suggestion);
  }
  const char *advice = checker_is_capitalised(name.text) ? habits_advise_on_name(name.text) : NULL;
  if (advice) {
    diag_hint(diag, "%s", advice);
  } else if (!suggest_hint(&suggestion, diag) && strlen(name.text) == 1) {
    diag_hint(diag, "declare a type parameter after the name of its owner: `name[%s]`", name.text);
  }
}

// The type or alias at the end of a path. Null after a mistake.
static const Symbol *find_type_symbol(Checker *checker, const TypeScope *scope, const AstPath *path,
                                      const char *what) {
  const Symbol *symbol = symbols_find(checker, scope->module, path->items[0].text);
  notes_use_symbol(checker, path->items[0], symbol);
  if (!symbol) report_unknown(checker, scope, path->items[0], path->count > 1 ? "module" : what);
  for (uint32_t i = 1; symbol && symbol->kind != SYMBOL_ERROR && i < path->count; i++) {
    if (symbol->kind != SYMBOL_MODULE) {
      diag_error(checker->diags, DIAG_WRONG_KIND_OF_NAME, path->items[i].span,
                 "`%s.%s` is not a %s: `%s` is not a module", symbol->name, path->items[i].text,
                 what, symbol->name);
      return NULL;
    }
    symbol = symbols_find_export(checker, scope->module, symbol->module, path->items[i]);
    notes_use_symbol(checker, path->items[i], symbol);
  }
  if (!symbol || symbol->kind == SYMBOL_ERROR) return NULL;
  if (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_ALIAS) return symbol;
  diag_error(checker->diags, DIAG_WRONG_KIND_OF_NAME, VEC_LAST(*path).span,
             "`%s` is a %s, not a %s", symbol->name,
             symbol->kind == SYMBOL_MODULE ? "module" : "value", what);
  return NULL;
}

static TypeVec resolve_all(Checker *checker, const TypeScope *scope, const AstTypeVec *written) {
  TypeVec types = {0};
  VEC_EACH (i, *written) {
    VEC_PUSH(checker->arena, &types, annotation_resolve(checker, scope, written->items[i]));
  }
  return types;
}

// A type parameter, `Self`, `_` or `Never`. Null for any other name.
static Type *find_special(Checker *checker, const TypeScope *scope, const AstPath *path) {
  if (path->count != 1) return NULL;
  const char *name = path->items[0].text;
  if (scope->inference && strcmp(name, "_") == 0)
    return infer_fresh(scope->inference, VARIABLE_ANY);
  if (scope->module->is_std && strcmp(name, "Never") == 0) return checker->never;
  return annotation_find_parameter(scope, name);
}

// `subject` is given when the name is used as a bound.
static Type *resolve_named(Checker *checker, const TypeScope *scope, const AstType *written,
                           Type *subject) {
  const AstPath *path = &written->named.path;
  notes_offer_types(checker, path->items[0], scope);
  Type *special = find_special(checker, scope, path);
  if (special) notes_use_type(checker, path->items[0], special);
  if (special && written->named.arguments.count > 0) {
    diag_error(checker->diags, DIAG_TYPE_ARGUMENTS, written->span, "`%s` takes no type arguments",
               path->items[0].text);
    return checker->error;
  }
  if (special) return special;
  const Symbol *symbol = find_type_symbol(checker, scope, path, subject ? "trait" : "type");
  TypeVec arguments = resolve_all(checker, scope, &written->named.arguments);
  if (!symbol) return checker->error;
  bool is_product = symbol->decl == checker->known.mul || symbol->decl == checker->known.div;
  if (subject && is_product && arguments.count == 0)
    arguments = TYPES_LIST(checker->arena, subject);
  return annotation_apply(checker, symbol, arguments, written->span);
}

static Type *within_limit(Checker *checker, Type *type, Span span) {
  if (type->size <= CHECKER_MAX_TYPE_SIZE) return type;
  checker_report_huge_type(checker, span);
  return checker->error;
}

Type *annotation_resolve_trait(Checker *checker, const TypeScope *scope, const AstType *written,
                               Type *subject) {
  Type *trait = written->kind == AST_TYPE_NAMED ? resolve_named(checker, scope, written, subject)
                                                : annotation_resolve(checker, scope, written);
  trait = within_limit(checker, trait, written->span);
  if (types_is_a(trait, DECL_TRAIT)) return trait;
  if (trait->kind == TYPE_ERROR) return NULL;
  Diag *diag = diag_error(checker->diags, DIAG_WRONG_KIND_OF_NAME, written->span,
                          "`%s` is not a trait", types_show(checker->arena, trait));
  if (trait->kind == TYPE_FUNCTION) diag_hint(diag, "use it as the type of the parameter itself");
  return NULL;
}

// Other types

static Type *resolve_function(Checker *checker, const TypeScope *around, const AstType *written) {
  TypeScope plain = *around;
  plain.shared = NULL;
  const TypeScope *scope = &plain;
  Type shape = {TYPE_FUNCTION, .is_pure = written->function.is_pure, .result = checker->unit};
  VEC_EACH (i, written->function.parameters) {
    const AstType *parameter = written->function.parameters.items[i];
    bool is_inout = false;
    VEC_PUSH(checker->arena, &shape.arguments,
             annotation_resolve_parameter(checker, scope, parameter, &is_inout));
    if (is_inout && i >= CHECKER_MAX_INOUT_POSITION) {
      diag_error(checker->diags, DIAG_LIMIT, parameter->span,
                 "only the first %d parameters of a function type can be `inout`",
                 CHECKER_MAX_INOUT_POSITION);
      return checker->error;
    }
    if (is_inout) shape.inouts |= UINT64_C(1) << i;
  }
  const AstType *result = written->function.result;
  if (result) shape.result = annotation_resolve(checker, scope, result);
  return types_new(checker->arena, shape);
}

// A reference to an actor is a tag already, and a type parameter must stand for such a one.
static Type *resolve_tag(Checker *checker, Type *inner, Span span) {
  if (types_is_object(inner)) {
    return types_named(checker->arena, checker->known.tag, TYPES_LIST(checker->arena, inner));
  }
  if (types_is_actor(inner) || inner->kind == TYPE_PARAMETER || inner->has_error) return inner;
  Diag *diag = diag_error(checker->diags, DIAG_BAD_CAPABILITY, span,
                          "`%s` has no identity, so it cannot be a `tag`",
                          types_show(checker->arena, inner));
  diag_hint(diag, "remove `tag`: it is for actors and classes");
  return checker->error;
}

static Type *resolve_capability(Checker *checker, const TypeScope *scope, const AstType *written) {
  AstCapability which = written->capability.which;
  Type *inner = annotation_resolve(checker, scope, written->capability.inner);
  if (which == AST_CAPABILITY_TAG) return resolve_tag(checker, inner, written->span);
  if (which == AST_CAPABILITY_INOUT) {
    Diag *diag = diag_error(checker->diags, DIAG_MISPLACED_INOUT, written->span,
                            "only a parameter can be `inout`");
    diag_hint(diag, "remove `inout`; to share something that changes, use a `class`");
  } else if (!scope->shared) {
    const char *word = which == AST_CAPABILITY_ISO ? "iso" : "val";
    Diag *diag = diag_error(checker->diags, DIAG_BAD_CAPABILITY, written->span,
                            "`%s` belongs in the type of a parameter or a variable", word);
    diag_hint(diag, "remove `%s`: it says how a value is handed over, not how it is kept", word);
  } else if (which == AST_CAPABILITY_VAL) {
    Type *send = types_named(checker->arena, checker->known.send, (TypeVec){0});
    VEC_PUSH(checker->arena, scope->shared, (Bound){inner, send, written->span});
  }
  return inner;
}

static Type *resolve_any(Checker *checker, const TypeScope *scope, const AstType *written) {
  switch (written->kind) {
  case AST_TYPE_ERROR: return checker->error;
  case AST_TYPE_NAMED: return resolve_named(checker, scope, written, NULL);
  case AST_TYPE_TUPLE:
    return types_tuple(checker->arena, resolve_all(checker, scope, &written->items));
  case AST_TYPE_FUNCTION: return resolve_function(checker, scope, written);
  case AST_TYPE_CAPABILITY: return resolve_capability(checker, scope, written);
  }
  UNREACHABLE("corrupt type kind");
}

Type *annotation_resolve(Checker *checker, const TypeScope *scope, const AstType *written) {
  Type *type = within_limit(checker, resolve_any(checker, scope, written), written->span);
  const KnownDecls *known = &checker->known;
  bool is_only_a_bound = types_is(type, known->send) || types_is(type, known->integer) ||
                         types_is(type, known->floating) || types_is(type, known->iterable) ||
                         types_is(type, known->class_bound);
  if (!is_only_a_bound) return type;
  Diag *diag = diag_error(checker->diags, DIAG_WRONG_KIND_OF_NAME, written->span,
                          "`%s` can only be a bound, not a type", type->decl->name);
  if (types_is(type, known->integer) || types_is(type, known->floating)) {
    diag_hint(diag, "did you mean `%s`?", types_is(type, known->integer) ? "Int" : "F64");
  }
  return checker->error;
}

Type *annotation_resolve_parameter(Checker *checker, const TypeScope *scope, const AstType *written,
                                   bool *is_inout) {
  *is_inout =
      written->kind == AST_TYPE_CAPABILITY && written->capability.which == AST_CAPABILITY_INOUT;
  return annotation_resolve(checker, scope, *is_inout ? written->capability.inner : written);
}

// Capabilities

static Capabilities *find_in_parts(Checker *checker, const TypeScope *scope,
                                   const AstTypeVec *written) {
  Capabilities **parts = ARENA_ARRAY(checker->arena, Capabilities *, written->count);
  VEC_EACH (i, *written) parts[i] = annotation_find_capabilities(checker, scope, written->items[i]);
  return capabilities_from_parts(checker->arena, parts, written->count);
}

Capabilities *annotation_find_capabilities(Checker *checker, const TypeScope *scope,
                                           const AstType *written) {
  if (written->kind == AST_TYPE_TUPLE) return find_in_parts(checker, scope, &written->items);
  if (written->kind == AST_TYPE_CAPABILITY) {
    return written->capability.which == AST_CAPABILITY_ISO ? capabilities_iso(checker->arena)
                                                           : NULL;
  }
  if (written->kind != AST_TYPE_NAMED) return NULL;
  Capabilities *found = find_in_parts(checker, scope, &written->named.arguments);
  if (!found) return NULL;
  const Symbol *symbol = find_type_symbol(checker, scope, &written->named.path, "type");
  if (!symbol || symbol->kind != SYMBOL_ALIAS) return found;
  return capabilities_substitute(checker->arena, symbol->alias->type, found);
}
