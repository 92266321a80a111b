// impls.h: pairs each type with the traits that it names, and checks that it keeps their promises.
//
// Naming a trait also names its supertraits. Those that a type gets from its parts or as a scalar
// have no `Impl` unless it writes their method. `Iterable` has one for everything with a fitting
// `iter`, the types of iterator traits included.
#ifndef WITHY_CHECK_IMPLS_H
#define WITHY_CHECK_IMPLS_H
#include "check/checker.h"

void impls_declare(Checker *checker);

#endif
