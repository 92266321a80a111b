// modules.h: reads and parses the files of a program.
#ifndef WITHY_CHECK_MODULES_H
#define WITHY_CHECK_MODULES_H
#include "check/checker.h"

// Loads the prelude, the input files and all that they import. False if a file that the rest
// depends on is missing, or any has a syntax error: checking on would only report what follows from
// that.
bool modules_load(Checker *checker);
// Adds a hint if the standard library has a module of this name, and says whether it did.
bool modules_hint_import(Checker *checker, const char *name, Diag *diag);

#endif
