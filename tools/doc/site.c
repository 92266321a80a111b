// Makes an entry for each name, and says what a name means in a scope.
#include "site.h"
#include "base/invariant.h"
#include <stdlib.h>
#include <string.h>

// Finding

static void *lookup(const Table *table, const char *name) {
  return table_get(table, name, strlen(name));
}

static bool has_type_parameter(const AstItem *item, const char *name) {
  AstGenericVec generics = {0};
  if (item && item->kind == AST_ITEM_FUNCTION) generics = item->function.generics;
  if (item && item->kind == AST_ITEM_DECL) generics = item->decl.generics;
  if (item && item->kind == AST_ITEM_ALIAS) generics = item->alias.generics;
  VEC_EACH (i, generics) {
    if (strcmp(generics.items[i].name.text, name) == 0) return true;
  }
  return false;
}

DocEntry *site_find(const DocSite *site, DocScope scope, const char *name) {
  if (has_type_parameter(scope.item, name) || has_type_parameter(scope.block, name)) return NULL;
  return lookup(&scope.module->names, name)
             ?: lookup(&scope.module->imported_names, name)
             ?: lookup(&site->prelude->names, name);
}

DocEntry *site_find_member(const DocEntry *type, const char *name) {
  DocEntry *member = lookup(&type->members, name);
  VEC_EACH (i, type->traits) member = member ?: lookup(&type->traits.items[i]->members, name);
  return member;
}

DocEntry *site_find_in(const DocSite *site, DocScope scope, const char *first, const char *second) {
  const DocModule *module = lookup(&scope.module->imported_modules, first);
  if (module) return lookup(&module->names, second);
  const DocEntry *type = site_find(site, scope, first);
  return type ? site_find_member(type, second) : NULL;
}

DocEntry *site_find_type(const DocSite *site, DocScope scope, const AstType *type) {
  if (type->kind != AST_TYPE_NAMED) return NULL;
  AstPath path = type->named.path;
  if (path.count == 1) return site_find(site, scope, path.items[0].text);
  return site_find_in(site, scope, path.items[0].text, path.items[1].text);
}

const char *site_keyword(const AstItem *item) {
  static const char *const functions[] = {
      [AST_FUNCTION_PLAIN] = "fn", [AST_FUNCTION_LEMMA] = "lemma", [AST_FUNCTION_BEHAVIOUR] = "be"};
  static const char *const decls[] = {
      [AST_DECL_STRUCT] = "struct", [AST_DECL_CLASS] = "class",
      [AST_DECL_ENUM] = "enum",     [AST_DECL_TRAIT] = "trait",
      [AST_DECL_ACTOR] = "actor",   [AST_DECL_ACTOR_TRAIT] = "actor trait",
      [AST_DECL_EXTEND] = "extend"};
  if (!item) return "type";
  switch (item->kind) {
  case AST_ITEM_ALIAS: return "type";
  case AST_ITEM_DECL: return decls[item->decl.kind];
  case AST_ITEM_CONST: return "const";
  case AST_ITEM_FUNCTION: return functions[item->function.kind];
  case AST_ITEM_FIELD: return "field";
  case AST_ITEM_VARIANT: return "variant";
  case AST_ITEM_ERROR:
  case AST_ITEM_IMPORT:
  case AST_ITEM_TEST:
  case AST_ITEM_INIT:
  case AST_ITEM_INVARIANT: break;
  }
  UNREACHABLE("this item declares no name");
}

// Items

static bool is_extend(const AstItem *item) {
  return item->kind == AST_ITEM_DECL && item->decl.kind == AST_DECL_EXTEND;
}

static DocEntry *declare(DocSite *site, DocModule *module, const char *name, const AstItem *item,
                         bool is_shown) {
  DocEntry *entry = ARENA_NEW(site->arena, DocEntry);
  *entry = (DocEntry){name,
                      module->page,
                      name,
                      item ? item->doc : NULL,
                      .scope = {module, .item = item},
                      .is_shown = is_shown};
  if (!item || item->kind == AST_ITEM_DECL) {
    entry->page = arena_format(site->arena, "type.%s.%s.html", module->name, name);
    entry->anchor = NULL;
    entry->scope.type = entry;
  }
  table_put(site->arena, &module->names, name, strlen(name), entry);
  if (is_shown) VEC_PUSH(site->arena, &module->entries, entry);
  return entry;
}

static void declare_built_in_types(DocSite *site) {
  static const char *const types[][2] = {
      {"Array", "A sequence of values that can grow. `[1, 2]` makes one, and `xs[a..b]` a slice."},
      {"Bool", "`true` or `false`."},
      {"Char", "A Unicode scalar value, written as `'a'`."},
      {"F32", "An IEEE 754 number of 32 bits."},
      {"F64", "An IEEE 754 number of 64 bits."},
      {"I8", "A signed integer of 8 bits."},
      {"I16", "A signed integer of 16 bits."},
      {"I32", "A signed integer of 32 bits."},
      {"Int", "A signed integer of 64 bits. `I64` is the same type."},
      {"U8", "An unsigned integer of 8 bits."},
      {"U16", "An unsigned integer of 16 bits."},
      {"U32", "An unsigned integer of 32 bits."},
      {"U64", "An unsigned integer of 64 bits."},
  };
  for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
    declare(site, site->prelude, types[i][0], NULL, true)->doc = types[i][1];
  }
  Table *names = &site->prelude->names;
  table_put(site->arena, names, "I64", strlen("I64"), lookup(names, "Int"));
}

// Nothing imports a program's main file, so `pub` means nothing there.
static bool is_main_file(const DocModule *module) {
  VEC_EACH (i, module->items) {
    const AstItem *item = module->items.items[i];
    if (item->kind == AST_ITEM_FUNCTION && strcmp(item->name.text, "main") == 0) return true;
  }
  return false;
}

static void declare_items(DocSite *site, DocModule *module) {
  bool shows_all = is_main_file(module);
  VEC_EACH (i, module->items) {
    const AstItem *item = module->items.items[i];
    if (item->kind == AST_ITEM_IMPORT || item->kind == AST_ITEM_TEST || is_extend(item)) continue;
    if (lookup(&module->names, item->name.text)) continue;
    bool is_shown = shows_all || item->modifiers.is_pub || item->modifiers.is_export;
    declare(site, module, item->name.text, item, is_shown);
  }
}

static void import_names(DocSite *site, DocModule *module, const AstItem *item) {
  const AstImport *import = &item->import;
  DocModule *imported = site_imported_module(site, import);
  if (!imported) return;
  if (!import->has_names) {
    const char *name = import->alias.text ?: item->name.text;
    table_put(site->arena, &module->imported_modules, name, strlen(name), imported);
  }
  VEC_EACH (i, import->names) {
    AstImportedName wanted = import->names.items[i];
    const char *name = wanted.alias.text ?: wanted.name.text;
    DocEntry *entry = lookup(&imported->names, wanted.name.text);
    if (entry) table_put(site->arena, &module->imported_names, name, strlen(name), entry);
  }
}

// Members

static bool is_hidden_member(const DocEntry *type, const AstItem *member) {
  VEC_EACH (i, member->modifiers.attributes) {
    if (strcmp(member->modifiers.attributes.items[i].name.text, "private") == 0) return true;
  }
  bool is_in_actor = type->scope.item && type->scope.item->decl.kind == AST_DECL_ACTOR;
  return is_in_actor && member->kind == AST_ITEM_FUNCTION && member->function.has_self &&
         member->function.kind != AST_FUNCTION_BEHAVIOUR;
}

static void add_block(DocSite *site, const DocModule *module, const AstItem *item) {
  DocEntry *type = site_find(site, (DocScope){.module = module}, item->name.text);
  if (!type || type->anchor) return;
  DocBlock block = {.scope = {module, type, .block = item}};
  VEC_EACH (i, item->decl.members) {
    const AstItem *written = item->decl.members.items[i];
    if (written->kind == AST_ITEM_INIT || written->kind == AST_ITEM_INVARIANT) continue;
    const char *name = written->name.text;
    DocEntry *member = ARENA_NEW(site->arena, DocEntry);
    *member = (DocEntry){name,
                         type->page,
                         name,
                         written->doc,
                         {module, type, item, written},
                         .is_shown = type->is_shown && !is_hidden_member(type, written)};
    // A field and a method may share a name.
    const DocEntry *namesake = lookup(&type->members, name);
    if (namesake)
      member->anchor = arena_format(site->arena, "%s-%u-%u", name, type->blocks.count, i);
    if (!namesake || !namesake->is_shown) {
      table_put(site->arena, &type->members, name, strlen(name), member);
    }
    VEC_PUSH(site->arena, &block.members, member);
  }
  VEC_PUSH(site->arena, &type->blocks, block);
}

static void add_traits_of(DocSite *site, DocEntry *type, const DocEntry *source, Table *seen) {
  VEC_EACH (index, source->blocks) {
    DocScope scope = source->blocks.items[index].scope;
    VEC_EACH (i, scope.block->decl.traits) {
      DocEntry *trait = site_find_type(site, scope, scope.block->decl.traits.items[i]);
      if (!trait || trait->anchor || trait == type || table_get_pointer(seen, trait)) continue;
      table_put_pointer(site->arena, seen, trait, trait);
      VEC_PUSH(site->arena, &type->traits, trait);
      if (type->is_shown) VEC_PUSH(site->arena, &trait->implementors, type);
    }
  }
}

// A method takes its trait's comment if it has none, and is hidden if the library hides the
// trait's.
static void inherit(const DocEntry *type, DocEntry *member) {
  if (member->scope.item->kind == AST_ITEM_FIELD) return;
  VEC_EACH (i, type->traits) {
    const DocEntry *promised = lookup(&type->traits.items[i]->members, member->name);
    if (!promised) continue;
    if (!member->doc && promised->scope.module->is_std) member->is_shown &= promised->is_shown;
    member->doc = member->doc ?: promised->scope.item->doc;
  }
}

static void relate_to_traits(DocSite *site, DocEntry *type) {
  Table seen = {0};
  add_traits_of(site, type, type, &seen);
  VEC_EACH (i, type->traits) add_traits_of(site, type, type->traits.items[i], &seen);
  VEC_EACH (index, type->blocks) {
    DocEntries members = type->blocks.items[index].members;
    VEC_EACH (i, members) inherit(type, members.items[i]);
  }
}

// The order of the work

static int compare_entries(const void *a, const void *b) {
  return strcmp((*(DocEntry *const *)a)->name, (*(DocEntry *const *)b)->name);
}

static void sort_entries(DocEntries entries) {
  if (entries.count > 1) qsort(entries.items, entries.count, sizeof(DocEntry *), compare_entries);
}

static void open_module(DocSite *site, DocModule *module) {
  VEC_EACH (i, module->items) {
    const AstItem *item = module->items.items[i];
    if (item->kind == AST_ITEM_IMPORT) import_names(site, module, item);
    if (item->kind == AST_ITEM_DECL && !is_extend(item)) add_block(site, module, item);
  }
}

static void add_extensions(DocSite *site, const DocModule *module) {
  VEC_EACH (i, module->items) {
    if (is_extend(module->items.items[i])) add_block(site, module, module->items.items[i]);
  }
}

void site_index(DocSite *site) {
  declare_built_in_types(site);
  VEC_EACH (i, site->modules) declare_items(site, site->modules.items[i]);
  VEC_EACH (i, site->modules) open_module(site, site->modules.items[i]);
  add_extensions(site, site->prelude);
  VEC_EACH (i, site->modules) {
    if (site->modules.items[i] != site->prelude) add_extensions(site, site->modules.items[i]);
  }
  VEC_EACH (index, site->modules) {
    DocEntries entries = site->modules.items[index]->entries;
    sort_entries(entries);
    VEC_EACH (i, entries) relate_to_traits(site, entries.items[i]);
  }
}
