// occurrences.h: finds the uses of one thing in all the programs that can see it.
#ifndef WITHY_TOOLS_LSP_OCCURRENCES_H
#define WITHY_TOOLS_LSP_OCCURRENCES_H
#include "analysis.h"

// Each program has its own copy of a declaration, so they are told apart by their places.
bool occurrences_is_same_place(Span first, Span second);
bool occurrences_is_same_referent(const Referent *first, const Referent *second);
// The main files of those programs. For a thing of the library, those around the use.
Paths occurrences_programs(Arena *arena, const Workspace *workspace, const Use *use);
// Adds the span to a set of places, and says whether it is new there.
bool occurrences_add(Arena *arena, Table *seen, Span span);

#endif
