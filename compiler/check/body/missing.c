// Explains a field, a method or a variant that is not there.
#include "check/body/meaning.h"
#include "check/habits.h"
#include "check/members.h"
#include "check/traits.h"
#include <string.h>

// After a trait was misspelt, anything might have come from it.
static bool is_uncertain(const Type *type) {
  return type->kind == TYPE_NAMED ? type->decl->info->has_unknown_trait : type->has_error;
}

static const Function *find(Body *body, const Type *type, const char *name) {
  return members_find(&body->inference, type, name, body->scope.module).function;
}

static bool hint_at_trait(Body *body, const Type *type, const char *name, Diag *diag) {
  if (!suggest_is_worthwhile(body->diags)) return false;
  const Program *program = body->checker->program;
  // The program's own traits come last, and are the likeliest.
  for (uint32_t i = program->decls.count; i-- > 0;) {
    const TypeDecl *trait = program->decls.items[i];
    if (trait->kind != DECL_TRAIT || !members_find_declared(trait, name, body->scope.module))
      continue;
    if (type->kind == TYPE_PARAMETER) {
      diag_hint(diag, "add the bound `%s: %s`", type->name, trait->name);
      return true;
    }
    if (type->kind != TYPE_NAMED || !trait->module || trait->module->is_std) return false;
    diag_hint(diag, "it is a method of `%s`, which `%s` does not implement", trait->name,
              type->decl->name);
    return true;
  }
  return false;
}

static bool hint_at_content(Body *body, const Type *type, const char *name, Diag *diag) {
  if (!types_is(type, body->known->option) && !types_is(type, body->known->result)) return false;
  const Type *content = body_current(body, type->arguments.items[0]);
  if (content->kind != TYPE_NAMED) return false;
  if (!table_get_pointer(&content->decl->info->fields, name) && !find(body, content, name)) {
    return false;
  }
  diag_hint(diag, "the `%s` inside has it; take that out with `?`, `if let` or `unwrap()`",
            content->decl->name);
  return true;
}

static bool hint_at_iterator(Body *body, const Type *type, const char *name, Diag *diag) {
  const KnownDecls *known = body->known;
  if (type->kind != TYPE_NAMED ||
      !members_find_declared(known->iterator, name, body->scope.module)) {
    return false;
  }
  if (type->decl == known->string) {
    diag_hint(diag, "call it on `.chars()`, `.bytes()` or `.lines()`");
    return true;
  }
  if (!traits_find_impl(type->decl, known->iterable)) return false;
  diag_hint(diag, "it is a method of iterators: write `.iter().%s(...)`", name);
  return true;
}

// What other languages would have a programmer write.
static bool hint_at_habit(Body *body, const Type *type, const char *name, Diag *diag) {
  const char *advice = habits_advise_on_member(name);
  if (advice) {
    diag_hint(diag, "%s", advice);
    return true;
  }
  const char *renamed = habits_rename_method(name);
  if (!renamed) return false;
  renamed = checker_name(body->checker, renamed);
  if (!find(body, type, renamed)) return hint_at_iterator(body, type, renamed, diag);
  diag_hint(diag, "did you mean `%s()`?", renamed);
  return true;
}

void missing_suggest(Body *body, const Type *type, Suggestion *suggestion) {
  if (types_is_a(type, DECL_ENUM)) {
    VEC_EACH (i, type->decl->variants) {
      suggest_consider(suggestion, type->decl->variants.items[i].name);
    }
  } else if (types_is_a(type, DECL_STRUCT) || types_is_a(type, DECL_CLASS)) {
    VEC_EACH (i, type->decl->variants.items[0].fields) {
      const Field *field = &type->decl->variants.items[0].fields.items[i];
      if (!field->is_private) suggest_consider(suggestion, field->name);
    }
  }
  members_suggest(&body->inference, type, body->scope.module, suggestion);
}

static bool hint_at_spelling(Body *body, const Type *type, const char *name, Diag *diag) {
  if (!suggest_is_worthwhile(body->diags)) return false;
  Suggestion suggestion = suggest_start(name);
  missing_suggest(body, type, &suggestion);
  return suggest_hint(&suggestion, diag);
}

static bool hint_at_payload(const Type *type, const char *name, Diag *diag) {
  if (!types_is_a(type, DECL_ENUM)) return false;
  VEC_EACH (i, type->decl->variants) {
    const Variant *variant = &type->decl->variants.items[i];
    VEC_EACH (j, variant->fields) {
      if (variant->fields.items[j].name != name) continue;
      diag_hint(diag, "it belongs to the variant `%s`; take it out with `match`", variant->name);
      return true;
    }
  }
  return false;
}

void missing_report_on_value(Body *body, Type *type, AstName name, bool is_called) {
  if (is_uncertain(type)) return;
  const char *text = name.text;
  Diag *diag = diag_error(body->diags, DIAG_UNKNOWN_MEMBER, name.span, "%s has no %s `%s`",
                          types_describe(body->arena, type), is_called ? "method" : "field", text);
  const Function *member = find(body, type, text);
  if (member && !member->has_self) {
    diag_hint(diag, "it belongs to the type itself: write `%s.%s`",
              type->kind == TYPE_NAMED ? type->decl->name : types_show(body->arena, type), text);
    return;
  }
  bool is_explained =
      hint_at_content(body, type, text, diag) || hint_at_habit(body, type, text, diag) ||
      (is_called ? hint_at_iterator(body, type, text, diag) || hint_at_trait(body, type, text, diag)
                 : hint_at_payload(type, text, diag));
  if (!is_explained) hint_at_spelling(body, type, text, diag);
}

void missing_report_on_type(Body *body, Type *type, AstName name) {
  if (is_uncertain(type)) return;
  bool is_variant = types_is_a(type, DECL_ENUM) && checker_is_capitalised(name.text);
  const char *shown = type->kind == TYPE_NAMED ? type->decl->name : types_show(body->arena, type);
  Diag *diag = diag_error(body->diags, DIAG_UNKNOWN_MEMBER, name.span, "`%s` has no %s `%s`", shown,
                          is_variant ? "variant" : "member", name.text);
  bool is_new = strcmp(name.text, "new") == 0;
  if (is_new && (types_is(type, body->known->array) || types_is(type, body->known->string))) {
    diag_hint(diag, "an empty one is written `%s`",
              types_is(type, body->known->array) ? "[]" : "\"\"");
  } else if (is_new && !types_is_a(type, DECL_ENUM)) {
    diag_hint(diag, "a type's name is its constructor: `%s(...)`", shown);
  } else if (strcmp(name.text, "from") == 0 && types_is(type, body->known->string)) {
    diag_hint(diag, "a literal is a `String` already, and other values have `.to_string()`");
  } else if (type->kind == TYPE_NAMED && table_get_pointer(&type->decl->info->fields, name.text)) {
    diag_hint(diag, "it is a field, so it needs a value of the type");
  } else if (!hint_at_trait(body, type, name.text, diag)) {
    hint_at_spelling(body, type, name.text, diag);
  }
}
