// encode.h: from a function of the checked tree to its steps.
#ifndef WITHY_VERIFY_ENCODE_ENCODE_H
#define WITHY_VERIFY_ENCODE_ENCODE_H
#include "verify/task.h"

// The places in which each call gives its callee's type parameters fresh names.
typedef enum {
  FRESH_TEMPORARIES,
  FRESH_OLD_VALUES,
  FRESH_REQUIRES,
  FRESH_ENSURES,
  FRESH_BINDERS,
  FRESH_PLACE_COUNT,
} FreshPlace;

typedef struct Encoding Encoding;

// `stale_places` has a bit for each FreshPlace that a witness test switches off.
Encoding *encode_start(Graph *graph, uint32_t stale_places);
Task *encode_function(Encoding *encoding, const Function *function);
// For finding counterexamples: the function at these types, with each callee's body in place of its
// contract, and loops unrolled `turns` times. It has only some of the function's runs.
Task *encode_bounded(Encoding *encoding, const Function *function, LogicTypes types,
                     uint32_t turns);
// The obligations that a trait puts on methods of this type that were written for something else.
// Null if there are none.
Task *encode_borrowed_methods(Encoding *encoding, const TypeDecl *decl);
// What a pure method of a type of the prelude gives.
Term *encode_method_term(Encoding *encoding, LogicType *type, const char *name, Terms arguments);

#endif
