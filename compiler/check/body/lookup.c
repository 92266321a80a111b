// What a name on its own means: a local, a type parameter, a variant, or an item of a module.
#include "check/annotation.h"
#include "check/body/meaning.h"
#include "check/habits.h"
#include "check/inquiry/notes.h"
#include "check/members.h"
#include "check/modules.h"
#include "check/symbols.h"
#include <string.h>

static const Body *body_around(const Body *body) {
  return body->function ? body->function->info->outer : NULL;
}

// A nested function sees the nested items around it, and none of the locals.
static const NameBinding *find_binding(const Body *body, const char *name) {
  const NameBinding *own = table_get_pointer(&body->bindings, name);
  if (own) return own;
  for (body = body_around(body); body; body = body_around(body)) {
    const NameBinding *binding = table_get_pointer(&body->bindings, name);
    while (binding && !binding->item) binding = binding->hidden;
    if (binding) return binding;
  }
  return NULL;
}

bool lookup_is_defined(Body *body, const char *name) {
  return find_binding(body, name) || symbols_find(body->checker, body->scope.module, name);
}

// Unknown names

static bool report_outer_local(Body *body, AstName name) {
  for (const Body *outer = body_around(body); outer; outer = body_around(outer)) {
    const NameBinding *binding = table_get_pointer(&outer->bindings, name.text);
    if (!binding) continue;
    bool is_constant = body->function->kind == FUNCTION_CONSTANT;
    Diag *diag = diag_error(body->diags, DIAG_NESTED_CAPTURE, name.span,
                            "a %s cannot use the variable `%s` around it",
                            is_constant ? "constant" : "nested function", name.text);
    diag_label(diag, binding->local->span, "declared here");
    diag_hint(diag, is_constant ? "use `let`" : "pass it as an argument, or use a closure");
    return true;
  }
  return false;
}

static bool hint_at_member(Body *body, const char *name, Diag *diag) {
  const Type *self = body->scope.self;
  if (!self) return false;
  const Function *member = members_find(&body->inference, self, name, body->scope.module).function;
  bool is_field = self->kind == TYPE_NAMED && table_get_pointer(&self->decl->info->fields, name);
  if (!member && !is_field) return false;
  diag_hint(diag, "write `%s.%s`", is_field || member->has_self ? "self" : "Self", name);
  return true;
}

static const char *advice_for(const char *name) {
  static const char *const ADVICE[][2] = {
      {"self", "only a method that takes `self` has it"},
      {"Self", "`Self` has a meaning only inside a type, a trait or an `extend`"},
      {"result", "`result` names a function's value only in its `ensures`"},
      {"_", "`_` stands only in a pattern or a type, or on the left of `=`"},
  };
  for (size_t i = 0; i < sizeof ADVICE / sizeof *ADVICE; i++) {
    if (strcmp(ADVICE[i][0], name) == 0) return ADVICE[i][1];
  }
  return habits_advise_on_name(name);
}

// What is a function in another language may be a method here.
static bool hint_at_method(Body *body, const char *name, Diag *diag) {
  const struct {
    const TypeDecl *owner;
    const char *receiver;
  } owners[] = {{body->known->array, "items"},
                {body->known->iterator, "items.iter()"},
                {body->known->floating, "x"},
                {body->known->integer, "n"},
                {body->known->string, "text"}};
  for (size_t i = 0; i < sizeof owners / sizeof *owners; i++) {
    const Function *method = members_find_declared(owners[i].owner, name, body->scope.module);
    if (!method || !method->has_self) continue;
    diag_hint(diag, "`%s` is a method: `%s.%s(%s)`", name, owners[i].receiver, name,
              method->parameters.count > 1 ? "..." : "");
    return true;
  }
  return false;
}

static bool hint_at_habit(Body *body, const char *name, Usage usage, Diag *diag) {
  const char *advice = advice_for(name);
  const char *type = habits_rename_type(name);
  if (advice) {
    diag_hint(diag, "%s", advice);
  } else if (type && (usage.arguments || usage.is_base)) {
    diag_hint(diag, "Withy calls this type `%s`", type);
  } else {
    return usage.arguments && hint_at_method(body, name, diag);
  }
  return true;
}

// A member is offered only if it is nearer than what `suggestion` holds.
static bool hint_at_near_member(Body *body, Suggestion suggestion, Diag *diag) {
  const Type *self = body->scope.self;
  if (!self) return false;
  suggestion.best = NULL;
  missing_suggest(body, self, &suggestion);
  return suggestion.best && hint_at_member(body, suggestion.best, diag);
}

// Names from further off than the function's own are offered only if nothing else was said.
static void suggest_name(Body *body, const char *name, Usage usage, bool is_explained, Diag *diag) {
  if (!suggest_is_worthwhile(body->diags)) return;
  Suggestion suggestion = suggest_start(name);
  if (usage.wanted && types_is_a(usage.wanted, DECL_ENUM)) {
    VEC_EACH (i, usage.wanted->decl->variants) {
      suggest_consider(&suggestion, usage.wanted->decl->variants.items[i].name);
    }
  }
  for (uint32_t i = body->in_scope.count; i-- > 0;) {
    suggest_consider(&suggestion, body->in_scope.items[i]->name);
  }
  if (!is_explained) {
    symbols_suggest(body->checker, body->scope.module, &suggestion);
    if (hint_at_near_member(body, suggestion, diag)) return;
  }
  suggest_hint(&suggestion, diag);
}

static void report_unknown(Body *body, AstName name, Usage usage) {
  Checker *checker = body->checker;
  if (body->scope.module->has_lost_import && checker_is_capitalised(name.text)) return;
  if (report_outer_local(body, name)) return;
  if (annotation_report_outer_parameter(checker, &body->scope, name)) return;
  Diag *diag = diag_error(body->diags, DIAG_UNKNOWN_NAME, name.span, "nothing is named `%s` here",
                          name.text);
  if (hint_at_member(body, name.text, diag)) return;
  if (usage.is_assigned) {
    suggest_name(body, name.text, usage, true, diag);
    diag_hint(diag, "assigning does not declare a variable: write `var %s = ...`", name.text);
    return;
  }
  bool is_explained = symbols_hint_import(checker, name.text, diag) ||
                      (usage.is_base && modules_hint_import(checker, name.text, diag)) ||
                      hint_at_habit(body, name.text, usage, diag);
  suggest_name(body, name.text, usage, is_explained, diag);
}

// Variants

static const Variant *variant_of(const VariantName *name) {
  return &name->decl->variants.items[name->index];
}

static bool takes(const VariantName *name, Usage usage) {
  uint32_t count = variant_of(name)->fields.count;
  return usage.arguments ? usage.arguments->count == count : count == 0;
}

// The module's own hide the prelude's, unless only that one takes these arguments.
static const VariantName *find_variants(const Body *body, const char *name, Usage usage) {
  const Checker *checker = body->checker;
  const Module *module = body->scope.module;
  const VariantName *own = table_get_pointer(&module->variants, name);
  if (!own && module->host) own = table_get_pointer(&module->host->variants, name);
  const VariantName *shared = table_get_pointer(&checker->prelude->variants, name);
  if (!shared || !symbols_sees_decl(checker, body->scope.module, shared->decl)) return own;
  for (const VariantName *other = own; other; other = other->next) {
    if (takes(other, usage) || !takes(shared, usage)) return own;
  }
  return shared;
}

// Among namesakes, the only one that is the type of `Self` or that takes these arguments.
static const VariantName *single_out(const Body *body, const VariantName *first, Usage usage) {
  if (!first->next) return first;
  const VariantName *fitting = NULL;
  uint32_t fitting_count = 0;
  for (const VariantName *name = first; name; name = name->next) {
    if (!takes(name, usage)) continue;
    if (body->scope.self && types_is(body->scope.self, name->decl)) return name;
    fitting = name;
    fitting_count++;
  }
  return fitting_count == 1 ? fitting : NULL;
}

static Meaning choose_variant(Body *body, const VariantName *first, AstName name, Usage usage) {
  const VariantName *chosen = single_out(body, first, usage);
  if (chosen) {
    Type *type = infer_fresh_instance(&body->inference, chosen->decl);
    return meaning_of_variant(type, chosen->index, name);
  }
  if (!usage.wanted || usage.wanted->kind != TYPE_ERROR) {
    const char *other = first->next->decl->name;
    Diag *diag =
        diag_error(body->diags, DIAG_AMBIGUOUS_NAME, name.span,
                   "`%s` is a variant of both `%s` and `%s`", name.text, other, first->decl->name);
    diag_hint(diag, "say which, as in `%s.%s`", other, name.text);
  }
  return meaning_of_value(nodes_error(body, name.span));
}

// A variant may share its name with a type, as in `Int(Int)` or `Add(Expr, Expr)`.
static bool yields_to_symbol(const VariantName *variant, const Symbol *symbol, Usage usage) {
  const TypeDecl *decl = symbol->decl;
  if (symbol->kind != SYMBOL_TYPE || usage.is_base) return true;
  if (!usage.arguments || decl->kind == DECL_TRAIT || decl->kind == DECL_ENUM) return false;
  if (decl->kind == DECL_SCALAR) return decl->scalar != SCALAR_BOOL;
  if (usage.wanted && types_is(usage.wanted, decl)) return true;
  bool is_library = !decl->module || decl->module->is_std;
  return !is_library || !takes(variant, usage);
}

static bool find_wanted_variant(AstName name, Usage usage, Meaning *meaning) {
  if (!usage.wanted || !types_is_a(usage.wanted, DECL_ENUM)) return false;
  const TypeDecl *decl = usage.wanted->decl;
  const Variant *variant = table_get_pointer(&decl->info->variants, name.text);
  if (!variant) return false;
  *meaning = meaning_of_variant(usage.wanted, (uint32_t)(variant - decl->variants.items), name);
  return true;
}

static Meaning resolve(Body *body, AstName name, Usage usage) {
  const NameBinding *binding = find_binding(body, name.text);
  if (binding && binding->item) return meaning_of_function(body, binding->item, (TypeVec){0}, name);
  if (binding) {
    notes_use_local(body->checker, name, binding->local);
    return meaning_of_value(nodes_use(body, name.span, binding->local));
  }
  usage.wanted = body_current(body, usage.wanted);
  Meaning meaning;
  if (find_wanted_variant(name, usage, &meaning)) return meaning;
  Type *parameter = annotation_find_parameter(&body->scope, name.text);
  if (parameter) return (Meaning){MEANING_TYPE, name.span, name, .type = parameter};
  const Symbol *symbol = symbols_find(body->checker, body->scope.module, name.text);
  const VariantName *variant = find_variants(body, name.text, usage);
  if (symbol && (!variant || yields_to_symbol(variant, symbol, usage))) {
    return meaning_of_symbol(body, symbol, name);
  }
  if (variant) return choose_variant(body, variant, name, usage);
  report_unknown(body, name, usage);
  return meaning_of_value(nodes_error(body, name.span));
}

Meaning lookup_name(Body *body, AstName name, Usage usage) {
  notes_offer_values(body, name, usage.wanted);
  Meaning meaning = resolve(body, name, usage);
  notes_use_meaning(body->checker, name, &meaning);
  return meaning;
}
