// holdings.h: which references a function owns at one point, and the code that changes that.
//
// Invariant: a live derived value is held exactly if nothing that it came from is still intact. So
// what is held depends only on what is live, and paths that meet always agree.
#ifndef WITHY_PASSES_HOLDINGS_H
#define WITHY_PASSES_HOLDINGS_H
#include "ir/build.h"
#include "ir/liveness.h"

typedef struct {
  Arena *arena;
  IrBuilder builder;
  ValueSet live, held;
  IrValues *borrowers;       // by value: those seen so far that came from it
  IrInstructions *witnesses; // by cell: those seen so far that name its layout
  ValueSet visited;
  bool *must_keep;         // by value: a view that has to own its elements from the start
  bool found_view_to_keep; // the code that was built is then of no use
  bool is_about_to_panic;
} Holdings;

Holdings holdings_new(Arena *arena, IrProgram *program, IrFunction *function, bool *must_keep);
// Notes what an instruction says of its first operand, and what it borrows from it.
void holdings_observe(Holdings *holdings, IrInstruction *instruction);
void holdings_add_borrower(Holdings *holdings, const IrValue *lender, IrValue *borrower);
void holdings_dup(Holdings *holdings, IrValue *value);
// For a held value that is no longer live and is about to be consumed.
void holdings_give_away(Holdings *holdings, IrValue *value);
// Ends the lives of these values, and lets go of those that are held.
void holdings_release(Holdings *holdings, IrValues dying);

// Whether a view, or one that it was made from, may show part of an array that is being changed.
IrValue *holdings_window_flag(IrProgram *program, const IrInstruction *view);

#endif
