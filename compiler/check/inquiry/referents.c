#include "check/inquiry/referents.h"

static Referent *find(const Checker *checker, const void *thing) {
  return table_get_pointer(&checker->inquiry->notes->referents, thing);
}

static Referent *intern(Checker *checker, const void *thing, Referent shape) {
  Referent *referent = find(checker, thing);
  if (referent) return referent;
  Notes *notes = checker->inquiry->notes;
  referent = arena_copy(checker->arena, &shape, sizeof shape);
  referent->family = referent;
  referent->serial = notes->referent_count++;
  table_put_pointer(checker->arena, &notes->referents, thing, referent);
  return referent;
}

// The member that has this name. A field of a payload is not one.
static const AstItem *find_member(const TypeDecl *decl, Span name) {
  const AstItemVec *members = &decl->info->block->item->decl.members;
  uint32_t low = 0;
  uint32_t high = members->count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    if (members->items[middle]->span.start <= name.start) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return members->items[low]->name.span.start == name.start ? members->items[low] : NULL;
}

const Referent *referents_local(Checker *checker, const Local *local) {
  return intern(checker, local,
                (Referent){REFERENT_LOCAL, local->name, local->span, .local = local});
}

const Referent *referents_function(Checker *checker, const Function *function) {
  return intern(checker, function,
                (Referent){REFERENT_FUNCTION, function->name, function->span, function->info->item,
                           .function = function, .decl = function->owner});
}

const Referent *referents_decl(Checker *checker, const TypeDecl *decl) {
  const AstItem *item = decl->info->block ? decl->info->block->item : NULL;
  return intern(checker, decl,
                (Referent){REFERENT_TYPE, decl->name, decl->span, item, .decl = decl});
}

const Referent *referents_alias(Checker *checker, const Alias *alias) {
  AstName name = alias->item->name;
  return intern(checker, alias,
                (Referent){REFERENT_ALIAS, name.text, name.span, .item = alias->item});
}

const Referent *referents_variant(Checker *checker, const TypeDecl *decl, const Variant *variant) {
  return intern(checker, variant,
                (Referent){REFERENT_VARIANT, variant->name, variant->span,
                           find_member(decl, variant->span), .decl = decl, .variant = variant});
}

const Referent *referents_field(Checker *checker, const TypeDecl *decl, const Variant *variant,
                                const Field *field) {
  return intern(checker, field,
                (Referent){REFERENT_FIELD, field->name, field->span, find_member(decl, field->span),
                           .decl = decl, .variant = variant, .field = field});
}

static const Referent *of_module(Checker *checker, const Module *module) {
  Span start = {.source = table_get_pointer(&checker->inquiry->notes->first_sources, module)};
  return intern(checker, module, (Referent){REFERENT_MODULE, module->name, .declared = start});
}

const Referent *referents_symbol(Checker *checker, const Symbol *symbol) {
  switch (symbol->kind) {
  case SYMBOL_TYPE: return referents_decl(checker, symbol->decl);
  case SYMBOL_ALIAS: return referents_alias(checker, symbol->alias);
  case SYMBOL_FUNCTION: return referents_function(checker, symbol->function);
  case SYMBOL_MODULE: return of_module(checker, symbol->module);
  case SYMBOL_ERROR: return NULL;
  }
  UNREACHABLE("corrupt symbol kind");
}

const Referent *referents_type(Checker *checker, const Type *type) {
  return type->kind == TYPE_NAMED ? referents_decl(checker, type->decl) : find(checker, type);
}

void referents_add_type_parameter(Checker *checker, AstName name, const Type *parameter,
                                  const Symbol *fixed) {
  if (fixed) {
    table_put_pointer(checker->arena, &checker->inquiry->notes->referents, parameter,
                      (void *)referents_symbol(checker, fixed));
    return;
  }
  intern(checker, parameter, (Referent){REFERENT_TYPE_PARAMETER, name.text, .declared = name.span});
}

void referents_find_families(Checker *checker) {
  VEC_EACH (i, checker->program->functions) {
    const Function *method = checker->program->functions.items[i];
    Referent *referent = method->info->implements ? find(checker, method) : NULL;
    if (referent) referent->family = referents_function(checker, method->info->implements);
  }
}
