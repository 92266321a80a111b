// Records the uses of names.
#include "check/inquiry/referents.h"
#include <string.h>

// The checker also looks up names of its own making, such as the `iter` of a `for` loop.
static bool is_written(AstName name) {
  Span span = name.span;
  size_t length = span.end - span.start;
  return length > 0 && strlen(name.text) == length &&
         memcmp(span.source->text + span.start, name.text, length) == 0;
}

static bool is_wanted(const Checker *checker, AstName name) {
  const Inquiry *inquiry = checker->inquiry;
  if (!inquiry || !name.text || !name.span.source) return false;
  if (name.span.source->is_std && !inquiry->records_library) return false;
  return is_written(name) && !table_get(&inquiry->notes->noted, &name.span, sizeof name.span);
}

static void add(Checker *checker, Use use) {
  if (!use.referent) return;
  Inquiry *inquiry = checker->inquiry;
  table_put(checker->arena, &inquiry->notes->noted, &use.span, sizeof use.span, inquiry);
  VEC_PUSH(checker->arena, &inquiry->uses, use);
}

static bool is_alias(const Symbol *symbol, const Referent *referent) {
  const char *dot = strrchr(referent->name, '.');
  return symbol->is_imported && strcmp(symbol->name, dot ? dot + 1 : referent->name) != 0;
}

void notes_use_symbol(Checker *checker, AstName name, const Symbol *symbol) {
  if (!symbol || !is_wanted(checker, name)) return;
  Use use = {name.span, .referent = referents_symbol(checker, symbol)};
  if (use.referent && is_alias(symbol, use.referent)) use.alias = symbol->span;
  add(checker, use);
}

void notes_use_local(Checker *checker, AstName name, const Local *local) {
  if (!is_wanted(checker, name)) return;
  add(checker, (Use){name.span, .referent = referents_local(checker, local)});
}

void notes_use_function(Checker *checker, AstName name, const Function *function) {
  if (!is_wanted(checker, name)) return;
  add(checker, (Use){name.span, .referent = referents_function(checker, function)});
}

void notes_use_type(Checker *checker, AstName name, const Type *type) {
  if (!is_wanted(checker, name)) return;
  add(checker, (Use){name.span, .referent = referents_type(checker, type)});
}

void notes_use_field(Checker *checker, AstName name, const TypeDecl *decl, const Variant *variant,
                     const Field *field, Type *type) {
  if (!is_wanted(checker, name)) return;
  add(checker, (Use){name.span, referents_field(checker, decl, variant, field), .type = type});
}

static void use_variant(Checker *checker, AstName name, const TypeDecl *decl, uint32_t index) {
  if (!is_wanted(checker, name)) return;
  const Referent *referent = referents_variant(checker, decl, &decl->variants.items[index]);
  add(checker, (Use){name.span, .referent = referent});
}

void notes_use_meaning(Checker *checker, AstName name, const Meaning *meaning) {
  if (meaning->kind == MEANING_TYPE) notes_use_type(checker, name, meaning->type);
  if (meaning->kind == MEANING_VARIANT) {
    use_variant(checker, name, meaning->type->decl, meaning->variant);
  }
}

// Names mostly come in order, so in these two the search starts at the argument's own position.

void notes_name_parameters(Checker *checker, const AstArgumentVec *arguments,
                           const Function *function) {
  uint32_t count = function->parameters.count;
  VEC_EACH (i, *arguments) {
    AstName name = arguments->items[i].name;
    for (uint32_t step = 0; step < count && is_wanted(checker, name); step++) {
      const Local *local = function->parameters.items[(i + step) % count].local;
      if (local->name == name.text) notes_use_local(checker, name, local);
    }
  }
}

void notes_name_fields(Checker *checker, const AstArgumentVec *arguments, const TypeDecl *decl,
                       const Variant *variant) {
  uint32_t count = variant->fields.count;
  VEC_EACH (i, *arguments) {
    AstName name = arguments->items[i].name;
    for (uint32_t step = 0; step < count && is_wanted(checker, name); step++) {
      const Field *field = &variant->fields.items[(i + step) % count];
      if (field->name == name.text) notes_use_field(checker, name, decl, variant, field, NULL);
    }
  }
}

void notes_declare_type_parameter(Checker *checker, AstName name, const Type *parameter,
                                  const Symbol *fixed) {
  if (!checker->inquiry) return;
  referents_add_type_parameter(checker, name, parameter, fixed);
  notes_use_symbol(checker, name, fixed);
  notes_use_type(checker, name, parameter);
}

// Declarations

static void declare_function(Checker *checker, const Function *function) {
  AstItemKind kind = function->info->item->kind;
  if (kind != AST_ITEM_FUNCTION && kind != AST_ITEM_CONST) return;
  notes_use_function(checker, (AstName){function->name, function->span}, function);
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    notes_use_local(checker, (AstName){local->name, local->span}, local);
  }
}

static void declare_variants(Checker *checker, const TypeDecl *decl) {
  VEC_EACH (i, decl->variants) {
    const Variant *variant = &decl->variants.items[i];
    if (decl->kind == DECL_ENUM) {
      use_variant(checker, (AstName){variant->name, variant->span}, decl, i);
    }
    VEC_EACH (j, variant->fields) {
      const Field *field = &variant->fields.items[j];
      notes_use_field(checker, (AstName){field->name, field->span}, decl, variant, field, NULL);
    }
  }
}

static void declare_symbols(Checker *checker, const Module *module) {
  VEC_EACH (i, module->symbols) {
    const Symbol *symbol = module->symbols.items[i];
    notes_use_symbol(checker, (AstName){symbol->name, symbol->span}, symbol);
  }
  VEC_EACH (i, module->imports) {
    Import import = module->imports.items[i];
    Symbol symbol = {SYMBOL_MODULE, .module = import.module};
    if (import.module) notes_use_symbol(checker, import.item->name, &symbol);
  }
}

void notes_start(Checker *checker) {
  if (checker->inquiry) checker->inquiry->notes = ARENA_NEW(checker->arena, Notes);
}

void notes_finish(Checker *checker) {
  if (!checker->inquiry) return;
  const Program *program = checker->program;
  VEC_EACH (i, checker->modules) declare_symbols(checker, checker->modules.items[i]);
  VEC_EACH (i, program->decls) declare_variants(checker, program->decls.items[i]);
  VEC_EACH (i, program->functions) declare_function(checker, program->functions.items[i]);
  if (checker->inquiry->has_cursor) offers_finish(checker);
  referents_find_families(checker);
}
