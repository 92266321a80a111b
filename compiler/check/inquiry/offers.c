// Lists the names that could stand at an inquiry's cursor.
#include "check/inquiry/referents.h"
#include "check/members.h"
#include "check/symbols.h"

// Only the first look at the name counts.
static bool claim_cursor(Checker *checker, AstName name, OffersOrigin origin) {
  Inquiry *inquiry = checker->inquiry;
  if (!inquiry || !inquiry->has_cursor || inquiry->offers_origin != OFFERS_FROM_MODULE) {
    return false;
  }
  if (name.span.source != checker->program->main_source || !*name.text) return false;
  if (inquiry->cursor < name.span.start || inquiry->cursor >= name.span.end) return false;
  inquiry->offers_origin = origin;
  return true;
}

static void offer(Checker *checker, const char *name, const Referent *referent) {
  Inquiry *inquiry = checker->inquiry;
  if (!referent || table_get_pointer(&inquiry->notes->offered, name)) return;
  table_put_pointer(checker->arena, &inquiry->notes->offered, name, inquiry);
  VEC_PUSH(checker->arena, &inquiry->offers, (Offer){name, referent});
}

static void offer_variants(Checker *checker, const TypeDecl *decl) {
  if (!decl || decl->kind != DECL_ENUM) return;
  VEC_EACH (i, decl->variants) {
    const Variant *variant = &decl->variants.items[i];
    offer(checker, variant->name, referents_variant(checker, decl, variant));
  }
}

// Modules

typedef enum { WANTS_TYPES, WANTS_ALL } Wants;

static void offer_symbols(Checker *checker, const Module *module, Wants wants) {
  VEC_EACH (i, module->symbols) {
    const Symbol *symbol = module->symbols.items[i];
    if (module != checker->main && (!symbol->is_public || symbol->is_imported)) continue;
    if (wants == WANTS_TYPES && symbol->kind == SYMBOL_FUNCTION) continue;
    offer(checker, symbol->name, referents_symbol(checker, symbol));
    if (wants == WANTS_ALL) offer_variants(checker, symbol->decl);
  }
}

static void offer_top_level(Checker *checker, Wants wants) {
  offer_symbols(checker, checker->main, wants);
  offer_symbols(checker, checker->prelude, wants);
}

void notes_offer_exports(Checker *checker, AstName name, const Module *module) {
  if (!claim_cursor(checker, name, OFFERS_AFTER_DOT)) return;
  VEC_EACH (i, module->symbols) {
    const Symbol *symbol = module->symbols.items[i];
    if (!symbol->is_public || symbol->is_imported) continue;
    offer(checker, symbol->name, referents_symbol(checker, symbol));
  }
}

// Scopes

static void offer_type_parameters(Checker *checker, const TypeScope *scope) {
  VEC_EACH (i, scope->parameters) {
    const Type *parameter = scope->parameters.items[i];
    offer(checker, parameter->name, referents_type(checker, parameter));
  }
}

void notes_offer_types(Checker *checker, AstName name, const TypeScope *scope) {
  if (!claim_cursor(checker, name, OFFERS_FROM_SCOPE)) return;
  offer_type_parameters(checker, scope);
  offer_top_level(checker, WANTS_TYPES);
}

static void offer_bindings(const Body *body, bool with_locals) {
  Checker *checker = body->checker;
  for (uint32_t i = body->in_scope.count; i-- > 0;) {
    const NameBinding *binding = body->in_scope.items[i];
    if (binding->item) {
      offer(checker, binding->name, referents_function(checker, binding->item));
    } else if (with_locals) {
      offer(checker, binding->name, referents_local(checker, binding->local));
    }
  }
  if (body->function && body->function->info->outer) {
    offer_bindings(body->function->info->outer, false);
  }
}

void notes_offer_values(Body *body, AstName name, Type *wanted) {
  Checker *checker = body->checker;
  if (!claim_cursor(checker, name, OFFERS_FROM_SCOPE)) return;
  offer_bindings(body, true);
  wanted = body_current(body, wanted);
  if (wanted && types_is_a(wanted, DECL_ENUM)) offer_variants(checker, wanted->decl);
  offer_type_parameters(checker, &body->scope);
  offer_top_level(checker, WANTS_ALL);
}

// Members

void notes_offer_members(Body *body, AstName name, const Meaning *base) {
  if (base->kind == MEANING_MODULE || base->kind == MEANING_FUNCTION) return;
  if (!claim_cursor(body->checker, name, OFFERS_AFTER_DOT)) return;
  Notes *notes = body->checker->inquiry->notes;
  notes->body = body;
  notes->base = base->kind == MEANING_VALUE ? base->value->type : base->type;
  notes->is_base_a_value = base->kind != MEANING_TYPE;
}

static void offer_fields(Checker *checker, const TypeDecl *decl) {
  if (decl->kind != DECL_STRUCT && decl->kind != DECL_CLASS) return;
  const Variant *variant = &decl->variants.items[0];
  VEC_EACH (i, variant->fields) {
    const Field *field = &variant->fields.items[i];
    if (field->is_private) continue;
    offer(checker, field->name, referents_field(checker, decl, variant, field));
  }
}

// An actor's fields and `fn` methods are its own.
static bool is_foreign_actor(const Body *body, const Type *type) {
  return types_is_actor(type) && (!body->function || body->function->owner != type->decl);
}

static void offer_members(Body *body, Type *type, bool of_value) {
  Checker *checker = body->checker;
  if (type->kind == TYPE_ERROR || type->kind == TYPE_VARIABLE) return;
  bool is_foreign = of_value && is_foreign_actor(body, type);
  if (type->kind == TYPE_NAMED && !of_value) offer_variants(checker, type->decl);
  if (type->kind == TYPE_NAMED && of_value && !is_foreign) offer_fields(checker, type->decl);
  FunctionVec members = members_list(&body->inference, type, checker->main);
  VEC_EACH (i, members) {
    const char *name = members.items[i]->name;
    const Function *member = members_find(&body->inference, type, name, checker->main).function;
    if (!member || !symbols_sees_decl(checker, checker->main, member->owner)) continue;
    if (is_foreign && member->owner->is_actor && !member->is_behaviour) continue;
    // `Type.method(value)` is allowed, but is the usual way only for a trait.
    if (member->has_self == of_value || (!of_value && types_is_a(type, DECL_TRAIT))) {
      offer(checker, name, referents_function(checker, member));
    }
  }
}

void offers_finish(Checker *checker) {
  const Notes *notes = checker->inquiry->notes;
  if (notes->body) {
    Type *base = infer_resolve(&notes->body->inference, notes->base);
    offer_members(notes->body, base, notes->is_base_a_value);
  }
  if (checker->inquiry->offers_origin == OFFERS_FROM_MODULE) offer_top_level(checker, WANTS_ALL);
}
