// examples.h: the code between fences in doc comments, parsed where it stands.
#ifndef WITHY_SYNTAX_EXAMPLES_H
#define WITHY_SYNTAX_EXAMPLES_H
#include "syntax/parse.h"

typedef VEC(AstModule *) AstModuleVec;

// Gives a module for each example. It has what the example declares, and last a test of its
// statements. A fence that names another language than Withy holds no example.
AstModuleVec examples_parse(Arena *arena, Diags *diags, Names *names, const AstModule *module);

#endif
