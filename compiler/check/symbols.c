#include "check/symbols.h"
#include "check/declare.h"
#include "check/inquiry/notes.h"
#include "check/signature.h"
#include <string.h>

static Symbol *find_own(const Module *module, const char *name) {
  return table_get_pointer(&module->symbols_by_name, name);
}

static bool is_same_meaning(const Symbol *a, const Symbol *b) {
  return a->decl == b->decl && a->alias == b->alias && a->function == b->function &&
         a->module == b->module;
}

static bool add_symbol(Checker *checker, Module *module, Symbol symbol) {
  const Symbol *first = find_own(module, symbol.name);
  if (first && first->is_imported && is_same_meaning(first, &symbol)) return false;
  if (first) {
    bool is_earlier =
        symbol.span.source == first->span.source && symbol.span.start < first->span.start;
    AstName second = {symbol.name, is_earlier ? first->span : symbol.span};
    checker_report_duplicate(checker, "the name", second, is_earlier ? symbol.span : first->span);
    return false;
  }
  Symbol *added = arena_copy(checker->arena, &symbol, sizeof symbol);
  VEC_PUSH(checker->arena, &module->symbols, added);
  table_put_pointer(checker->arena, &module->symbols_by_name, symbol.name, added);
  return true;
}

static void add_variants(Checker *checker, Module *module, TypeDecl *decl) {
  if (decl->kind != DECL_ENUM) return;
  VEC_EACH (i, decl->variants) {
    const char *name = decl->variants.items[i].name;
    VariantName *first = table_get_pointer(&module->variants, name);
    if (first && first->decl == decl) continue;
    VariantName *meaning = ARENA_NEW(checker->arena, VariantName);
    *meaning = (VariantName){decl, i, first};
    table_put_pointer(checker->arena, &module->variants, name, meaning);
  }
}

// Declarations

static Symbol symbol_for(const AstItem *item, SymbolKind kind) {
  return (Symbol){kind, item->name.text, item->name.span, .is_public = item->modifiers.is_pub};
}

static void add_type(Checker *checker, Module *module, const AstItem *item) {
  if (item->decl.kind == AST_DECL_EXTEND) return;
  if (!add_symbol(checker, module, symbol_for(item, SYMBOL_TYPE))) return;
  TypeDecl *decl = declare_type(checker, module, item);
  VEC_LAST(module->symbols)->decl = decl;
  add_variants(checker, module, decl);
}

static void add_alias(Checker *checker, Module *module, const AstItem *item) {
  Symbol symbol = symbol_for(item, SYMBOL_ALIAS);
  symbol.alias = ARENA_NEW(checker->arena, Alias);
  *symbol.alias = (Alias){.item = item, .scope = {.module = module}};
  VEC_PUSH(checker->arena, &checker->aliases, symbol.alias);
  add_symbol(checker, module, symbol);
}

static void add_item(Checker *checker, Module *module, const AstItem *item) {
  if (item->kind == AST_ITEM_DECL) {
    add_type(checker, module, item);
  } else if (item->kind == AST_ITEM_ALIAS) {
    add_alias(checker, module, item);
  } else if (item->kind == AST_ITEM_TEST) {
    signature_new_function(checker, module, item);
  } else if (item->kind == AST_ITEM_FUNCTION || item->kind == AST_ITEM_CONST) {
    Symbol symbol = symbol_for(item, SYMBOL_FUNCTION);
    symbol.function = signature_new_function(checker, module, item);
    add_symbol(checker, module, symbol);
  }
}

// The prelude

static void add_built_in(Checker *checker, const char *name, TypeDecl *decl) {
  Symbol symbol = {SYMBOL_TYPE, checker_name(checker, name), .is_public = decl->is_public,
                   .decl = decl};
  add_symbol(checker, checker->prelude, symbol);
}

static void add_built_ins(Checker *checker) {
  static const char *const SCALAR_NAMES[] = {"I8",  "I16", "I32", "Int", "U8",   "U16",
                                             "U32", "U64", "F32", "F64", "Bool", "Char"};
  for (ScalarKind scalar = SCALAR_I8; scalar <= SCALAR_CHAR; scalar++) {
    TypeDecl *decl = declare_built_in(checker, DECL_SCALAR, SCALAR_NAMES[scalar]);
    decl->scalar = scalar;
    checker->program->scalars[scalar] = decl;
    add_built_in(checker, decl->name, decl);
  }
  add_built_in(checker, "I64", checker->program->scalars[SCALAR_I64]);
  checker->known.array = declare_built_in(checker, DECL_ARRAY, "Array");
  add_built_in(checker, "Array", checker->known.array);
  checker->known.is = declare_built_in(checker, DECL_TRAIT, "Is");
  checker->known.is->is_public = false;
  add_built_in(checker, "Is", checker->known.is);
}

static bool find_known_decls(Checker *checker) {
  KnownDecls *known = &checker->known;
  const struct {
    const char *name;
    TypeDecl **decl;
  } wanted[] = {
      {"String", &known->string},
      {"Option", &known->option},
      {"Result", &known->result},
      {"BigInt", &known->big_int},
      {"Error", &known->error},
      {"Format", &known->format},
      {"Promise", &known->promise},
      {"Tag", &known->tag},
      {"Actor", &known->actor},
      {"Class", &known->class_bound},
      {"WeakMap", &known->weak_map},
      {"Range", &known->range},
      {"RangeInclusive", &known->range_inclusive},
      {"RangeFrom", &known->range_from},
      {"Eq", &known->eq},
      {"Ord", &known->ord},
      {"Hash", &known->hash},
      {"Show", &known->show},
      {"Render", &known->render},
      {"Send", &known->send},
      {"Integer", &known->integer},
      {"Float", &known->floating},
      {"Iterator", &known->iterator},
      {"Iterable", &known->iterable},
      {"Index", &known->index},
      {"IndexMut", &known->index_mut},
      {"Keyed", &known->keyed},
      {"Add", &known->add},
      {"Sub", &known->sub},
      {"Mul", &known->mul},
      {"Div", &known->div},
      {"Rem", &known->rem},
      {"BitAnd", &known->bit_and},
      {"BitOr", &known->bit_or},
      {"BitXor", &known->bit_xor},
      {"Shl", &known->shl},
      {"Shr", &known->shr},
      {"Neg", &known->neg},
      {"Not", &known->invert},
  };
  for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
    const Symbol *symbol = find_own(checker->prelude, checker_name(checker, wanted[i].name));
    if (!symbol || !symbol->decl) {
      diag_error(checker->diags, DIAG_BROKEN_INSTALLATION, (Span){0},
                 "the standard library in %s lacks the type `%s`", checker->input->std_folder,
                 wanted[i].name);
      return false;
    }
    *wanted[i].decl = symbol->decl;
  }
  return true;
}

static void publish_prelude(Checker *checker) {
  Program *program = checker->program;
  VEC_EACH (i, checker->prelude->symbols) {
    const Symbol *symbol = checker->prelude->symbols.items[i];
    size_t length = strlen(symbol->name);
    if (symbol->decl) {
      table_put(checker->arena, &program->prelude_types, symbol->name, length, symbol->decl);
    } else if (symbol->function) {
      table_put(checker->arena, &program->prelude_functions, symbol->name, length,
                symbol->function);
    }
  }
}

// Imports

static void import_name(Checker *checker, Module *module, const Module *from,
                        const AstImportedName *imported) {
  const Symbol *found = from ? symbols_find_export(checker, module, from, imported->name) : NULL;
  notes_use_symbol(checker, imported->name, found);
  Symbol symbol = found ? *found : (Symbol){.kind = SYMBOL_ERROR};
  AstName name = imported->alias.text ? imported->alias : imported->name;
  symbol.name = name.text;
  symbol.span = name.span;
  symbol.is_imported = true;
  symbol.is_used = false;
  module->has_lost_import |= !found && checker_is_capitalised(imported->name.text);
  if (add_symbol(checker, module, symbol) && symbol.decl)
    add_variants(checker, module, symbol.decl);
}

static void bind_import(Checker *checker, Module *module, Import import) {
  const AstImport *written = &import.item->import;
  VEC_EACH (i, written->names)
    import_name(checker, module, import.module, &written->names.items[i]);
  if (written->has_names) return;
  AstName name = written->alias.text ? written->alias : import.item->name;
  SymbolKind kind = import.module ? SYMBOL_MODULE : SYMBOL_ERROR;
  add_symbol(checker, module,
             (Symbol){kind, name.text, name.span, .is_imported = true, .module = import.module});
}

bool symbols_declare(Checker *checker) {
  add_built_ins(checker);
  VEC_EACH (i, checker->modules) {
    Module *module = checker->modules.items[i];
    VEC_EACH (j, module->items) add_item(checker, module, module->items.items[j]);
  }
  publish_prelude(checker);
  VEC_EACH (i, checker->modules) {
    Module *module = checker->modules.items[i];
    VEC_EACH (j, module->imports) bind_import(checker, module, module->imports.items[j]);
  }
  return find_known_decls(checker);
}

// Looking up

static bool is_exported(const Symbol *symbol) { return symbol->is_public && !symbol->is_imported; }

static Symbol *use(Symbol *symbol) {
  symbol->is_used = true;
  if (symbol->decl) symbol->decl->is_used = true;
  return symbol;
}

Symbol *symbols_find(Checker *checker, const Module *module, const char *name) {
  Symbol *symbol = find_own(module, name);
  if (!symbol && module->host) symbol = find_own(module->host, name);
  if (symbol) return use(symbol);
  symbol = find_own(checker->prelude, name);
  return symbol && (module->is_std || is_exported(symbol)) ? use(symbol) : NULL;
}

Symbol *symbols_find_export(Checker *checker, const Module *viewer, const Module *module,
                            AstName name) {
  notes_offer_exports(checker, name, module);
  Symbol *symbol = find_own(module, name.text);
  if (symbol && (is_exported(symbol) || (viewer->is_std && !symbol->is_imported)))
    return use(symbol);
  if (symbol && !symbol->is_imported && !module->is_std) {
    Diag *diag = diag_error(checker->diags, DIAG_PRIVATE, name.span,
                            "`%s` is private to the module `%s`", name.text, module->name);
    diag_hint(diag, "write `pub` before its definition in %s", symbol->span.source->path);
    return NULL;
  }
  Diag *diag = diag_error(checker->diags, DIAG_UNKNOWN_NAME, name.span,
                          "the module `%s` has no `%s`", module->name, name.text);
  const VariantName *variant = table_get_pointer(&module->variants, name.text);
  if (variant) {
    diag_hint(diag, "`%s` is a variant: import its enum, `%s`", name.text, variant->decl->name);
  } else if (suggest_is_worthwhile(checker->diags)) {
    Suggestion suggestion = suggest_start(name.text);
    VEC_EACH (i, module->symbols) {
      const Symbol *candidate = module->symbols.items[i];
      if (is_exported(candidate)) suggest_consider(&suggestion, candidate->name);
    }
    suggest_hint(&suggestion, diag);
  }
  return NULL;
}

bool symbols_sees_decl(const Checker *checker, const Module *viewer, const TypeDecl *decl) {
  return decl->is_public || viewer->is_std || decl->module != checker->prelude;
}

static void suggest_symbol(const Symbol *symbol, Suggestion *suggestion) {
  suggest_consider(suggestion, symbol->name);
  if (!symbol->decl || symbol->decl->kind != DECL_ENUM) return;
  VEC_EACH (i, symbol->decl->variants) {
    suggest_consider(suggestion, symbol->decl->variants.items[i].name);
  }
}

void symbols_suggest(Checker *checker, const Module *module, Suggestion *suggestion) {
  if (!suggest_is_worthwhile(checker->diags)) return;
  VEC_EACH (i, module->symbols) suggest_symbol(module->symbols.items[i], suggestion);
  if (module->host) {
    symbols_suggest(checker, module->host, suggestion);
    return;
  }
  VEC_EACH (i, checker->prelude->symbols) {
    const Symbol *symbol = checker->prelude->symbols.items[i];
    if (module->is_std || is_exported(symbol)) suggest_symbol(symbol, suggestion);
  }
}

bool symbols_hint_import(Checker *checker, const char *name, Diag *diag) {
  if (!suggest_is_worthwhile(checker->diags)) return false;
  VEC_EACH (i, checker->modules) {
    const Module *module = checker->modules.items[i];
    const Symbol *symbol = find_own(module, name);
    if (!symbol || !is_exported(symbol) || module == checker->main || module->host) continue;
    diag_hint(diag, "add `import %s.{%s}`", module->name, name);
    return true;
  }
  return false;
}

void symbols_warn_of_unused_imports(Checker *checker) {
  VEC_EACH (i, checker->modules) {
    const Module *module = checker->modules.items[i];
    VEC_EACH (j, module->symbols) {
      const Symbol *symbol = module->symbols.items[j];
      if (module->is_std || !symbol->is_imported || symbol->is_used) continue;
      // An enum may be imported for its variants, and a trait to show where a method comes from.
      const TypeDecl *decl = symbol->decl;
      if (decl && (decl->kind == DECL_ENUM || decl->kind == DECL_TRAIT)) continue;
      Diag *diag = diag_warning(checker->diags, DIAG_UNUSED, symbol->span,
                                "`%s` is imported but never used", symbol->name);
      diag_hint(diag, "remove the import");
    }
  }
}
