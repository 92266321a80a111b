// declare.h: structs, enums, classes, traits and `extend`s, apart from the bodies inside them.
#ifndef WITHY_CHECK_DECLARE_H
#define WITHY_CHECK_DECLARE_H
#include "check/checker.h"

// A scalar, or else a type or trait with one parameter.
TypeDecl *declare_built_in(Checker *checker, DeclKind kind, const char *name);
// Knows its type parameters and the names of its variants, and nothing that refers to other items.
TypeDecl *declare_type(Checker *checker, Module *module, const AstItem *item);
// Once every item has a name: reads all bounds, supertraits, fields and signatures.
void declare_contents(Checker *checker);

#endif
