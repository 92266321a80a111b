// site.h: what `withy doc` knows of a program: its modules, and the names in them.
//
// It is read from syntax trees alone, so code that does not yet check is still documented.
#ifndef WITHY_TOOLS_DOC_SITE_H
#define WITHY_TOOLS_DOC_SITE_H
#include "base/diag.h"
#include "base/names.h"
#include "syntax/ast.h"

typedef struct DocEntry DocEntry;
typedef VEC(DocEntry *) DocEntries;

typedef struct {
  const char *name, *page;
  const char *doc; // optional
  bool is_std;
  AstItemVec items;
  DocEntries entries;     // those that are shown, by name
  Table names;            // name -> DocEntry: all that it declares
  Table imported_names;   // name -> DocEntry
  Table imported_modules; // name -> DocModule
} DocModule;

// Where a piece of code or a comment stands, which says what its names mean.
typedef struct {
  const DocModule *module;
  const DocEntry *type; // optional, like the next two
  const AstItem *block; // the declaration or `extend` around it
  const AstItem *item;
} DocScope;

// A type's declaration, or an `extend` of it.
typedef struct {
  DocScope scope;
  DocEntries members;
} DocBlock;

// An item or a member. The `scope.item` of a built-in type is null.
struct DocEntry {
  const char *name, *page;
  const char *anchor; // null for a type, which has its page to itself
  const char *doc;    // optional
  DocScope scope;
  bool is_shown;
  // Of a type:
  VEC(DocBlock) blocks;
  Table members;     // name -> DocEntry
  DocEntries traits; // with their supertraits
  DocEntries implementors;
};

typedef struct {
  Arena *arena;
  Diags *diags;
  Names names;
  const char *title;
  VEC(DocModule *) modules;
  Table modules_by_name;
  DocModule *prelude;
} DocSite;

// Loading (load.c). Mistakes go to `diags`.
void site_load_std(DocSite *site, const char *std_folder);
// Loads the files and all that they import. `root`, where imports start, is empty or ends in `/`.
void site_load_files(DocSite *site, const char *root, Paths files);
// Null if it was not loaded.
DocModule *site_imported_module(DocSite *site, const AstImport *import);

// Names (site.c)
// Makes the entries, once everything is loaded.
void site_index(DocSite *site);
// These give null for a name that means nothing there. What they give may not be shown.
DocEntry *site_find(const DocSite *site, DocScope scope, const char *name);
DocEntry *site_find_in(const DocSite *site, DocScope scope, const char *first, const char *second);
DocEntry *site_find_type(const DocSite *site, DocScope scope, const AstType *type);
// Its own member, or one from its traits.
DocEntry *site_find_member(const DocEntry *type, const char *name);
// The words that declare it, such as `struct` or `fn`.
const char *site_keyword(const AstItem *item);

#endif
