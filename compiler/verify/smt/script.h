// script.h: writes facts and questions as SMT-LIB.
//
// A script holds only what its own terms lead to, and names things in the order that it meets them.
// So its text, and with it the solver's answer, does not depend on the rest of the program.
#ifndef WITHY_VERIFY_SMT_SCRIPT_H
#define WITHY_VERIFY_SMT_SCRIPT_H
#include "base/text.h"
#include "verify/logic/term.h"

typedef enum {
  DIALECT_INTEGERS,  // arithmetic on floats is left open
  DIALECT_FLOATS,    // the same, with that arithmetic exact
  DIALECT_NONLINEAR, // like the first, with the solver's other procedure for arithmetic
  DIALECT_BITS,      // integers are bit-vectors, and all that is not arithmetic is left open
} Dialect;

typedef struct {
  Dialect dialect;
  uint32_t effort; // the solver's `rlimit` for each question
  bool (*trusts)(void *context, Trust trust);
  void *context;
  bool has_unlimited_terms; // so TERM_MAY_PASS_LIMITS must be heeded
} ScriptOptions;

typedef struct {
  Logic *logic;
  Arena *arena;
  ScriptOptions options;
  Text sorts, constructors, datatypes, commands;
  Table names;     // of sorts, symbols and named terms
  Table constants; // by Term, a constant that equals it
  Table name_counts;
  VEC(LogicSymbol *) unstated; // symbols whose axioms are still to be written
  uint32_t helpers;            // a bit for each of the script's own functions that is defined
} Script;

Script *script_new(Logic *logic, Arena *arena, ScriptOptions options);
void script_assume(Script *script, Term *fact);
// Asks whether `fact` can hold, and then for the values of `probes`.
void script_ask(Script *script, Term *fact, Terms probes);
const char *script_text(const Script *script);

// For the printers of terms.
const char *script_new_name(Script *script, const char *wish);
const char *script_sort(Script *script, LogicType *type);
const char *script_symbol(Script *script, LogicSymbol *symbol);
// print.c: the text of a closed term. It adds whatever declarations that needs.
const char *script_print(Script *script, Term *term);
// print_bits.c: likewise. Null for an integer that has no known width.
const char *script_print_bits(Script *script, Term *term);

#endif
