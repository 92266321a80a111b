// signature.h: what is known of a function or a constant without looking at its body.
#ifndef WITHY_CHECK_SIGNATURE_H
#define WITHY_CHECK_SIGNATURE_H
#include "check/checker.h"

// For a function, a constant, a test or an invariant. It has only its name so far.
Function *signature_new_function(Checker *checker, Module *module, const AstItem *item);
// Reads attributes, type parameters, bounds, parameters and the result. A constant with no written
// type is left with no result, until its value is checked.
void signature_read(Checker *checker, Function *function);
// Whether a call gives it a body to run, not just a name to look up in an implementation.
bool signature_has_body(const Function *function);
typedef enum {
  REPLY_NONE,
  REPLY_VALUE,   // the sender gets a promise of the result
  REPLY_PROMISE, // the result is a promise, and the sender gets one that follows it
} Reply;
Reply signature_reply(const Checker *checker, const Function *behaviour);
// As written in a declaration, with `arguments` for its type parameters.
const char *signature_show(Checker *checker, const Function *function, TypeVec arguments);
void signature_check_main(Checker *checker);

// For an item that takes no modifier but `pub`.
void signature_check_plain_modifiers(Checker *checker, const AstItem *item);
// Says whether the field is `@private`.
bool signature_check_field_modifiers(Checker *checker, const Module *module, const AstItem *item);

#endif
