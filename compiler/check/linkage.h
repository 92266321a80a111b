// linkage.h: reads `extern`, `export`, and the attributes that say where C finds a function.
#ifndef WITHY_CHECK_LINKAGE_H
#define WITHY_CHECK_LINKAGE_H
#include "check/checker.h"

// For an item that is no function.
void linkage_refuse(Checker *checker, const AstModifiers *modifiers);
// Before the function's attributes are read.
void linkage_read_modifiers(Checker *checker, Function *function);
// False if the attribute is not `@link`, `@symbol` or `@host`.
bool linkage_read_attribute(Checker *checker, Function *function, const AstAttribute *attribute);

#endif
