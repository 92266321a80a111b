// functions.h: checks the code of a function, a constant or a type, once all signatures are known.
#ifndef WITHY_CHECK_BODY_FUNCTIONS_H
#define WITHY_CHECK_BODY_FUNCTIONS_H
#include "check/checker.h"

// Its defaults, its contract and its body. It does nothing the second time.
void functions_check(Checker *checker, Function *function);
// The defaults of its fields, and the bounds that their types must meet.
void functions_check_fields(Checker *checker, TypeDecl *decl);
// Checks the constant's value first if it has no written type.
Type *functions_constant_type(Checker *checker, Function *constant, Span use);

#endif
