// symbols.h: the names at the top of each module, and who may see them.
#ifndef WITHY_CHECK_SYMBOLS_H
#define WITHY_CHECK_SYMBOLS_H
#include "base/suggest.h"
#include "check/checker.h"

// Names every item of every module, then binds the imports. False if the prelude lacks something
// that the language needs.
bool symbols_declare(Checker *checker);

// The module's own or imported name, or else the prelude's. Null if there is none.
Symbol *symbols_find(Checker *checker, const Module *module, const char *name);
// A name that `module` gives to its importers. Reports one that is missing, or private while
// `viewer` is outside the standard library.
Symbol *symbols_find_export(Checker *checker, const Module *viewer, const Module *module,
                            AstName name);
// Whether `viewer` may name the declaration, if it is the prelude's.
bool symbols_sees_decl(const Checker *checker, const Module *viewer, const TypeDecl *decl);

void symbols_suggest(Checker *checker, const Module *module, Suggestion *suggestion);
// Hints at the import that would bring in the name, if a loaded module has it.
bool symbols_hint_import(Checker *checker, const char *name, Diag *diag);
void symbols_warn_of_unused_imports(Checker *checker);

#endif
