// places.h: whether two places are the same, or one lies in the other, as far as the text shows.
#ifndef WITHY_CHECK_RULES_PLACES_H
#define WITHY_CHECK_RULES_PLACES_H
#include "check/checked.h"

// A place taken apart: a variable, then the fields, indexes and slices that lead down from it.
typedef struct {
  Span span;
  const Local *root; // null if it starts from anything else
  ExprVec steps;
  bool is_lent; // only the place at the end counts; a read also depends on all that leads there
} Place;
typedef VEC(Place) PlaceVec;

typedef enum {
  PLACES_OTHER_FIELDS,   // different variables, or fields reached through fields alone
  PLACES_OTHER_ELEMENTS, // apart, but inside one collection
  PLACES_MAY_OVERLAP,    // it depends on indexes that are known only at run time
  PLACES_OVERLAP,
} PlaceRelation;

Place places_split(Arena *arena, Expr *expr, bool is_lent);
PlaceRelation places_compare(const Place *first, const Place *second);
bool places_is_in_object(const Place *place);
// Adds each place that `expr` names, at its full length.
void places_gather(Arena *arena, Expr *expr, PlaceVec *places);

#endif
