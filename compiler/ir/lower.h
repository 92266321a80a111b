// lower.h: from the checked tree to IR, with one function for each instantiation that is reached.
#ifndef WITHY_IR_LOWER_H
#define WITHY_IR_LOWER_H
#include "base/diag.h"
#include "check/checked.h"
#include "check/proofs.h"
#include "ir/ir.h"

typedef struct {
  bool checks_contracts; // else only `assert`
  bool checks_library;   // the library's own contracts too, to test them
  bool is_library;       // starts from the exports, and not from `main`
  bool is_for_tests;     // starts from the test that the runtime names
  bool is_debug;         // marks steps and variables, and keeps the program's calls as calls
  // For a verified build: the checks to leave out. `assume` stays, and so does `requires` wherever
  // a call is not direct.
  const Proofs *proofs;
  // For the replay of a counterexample: the uses of a variable at which its invariant is due. A
  // panic then locates itself by offsets.
  const Proofs *replayed_uses;
  // For a witness test: leaves trace kinds out of selectors, so that the two ends of a message
  // differ.
  bool ignores_trace_kinds;
  // For generated programs: the build that the real one is compared with. It has no optional pass,
  // and each of the program's own updates copies, unless it goes through a window.
  bool is_plain;
  IrFault fault;
} LowerOptions;

// The result is of no use if this adds an error to `diags`.
IrProgram *lower_program(Arena *arena, Diags *diags, const Program *program, LowerOptions options);

#endif
