// theory.h: arrays, the heap and floats, as symbols with axioms.
#ifndef WITHY_VERIFY_LOGIC_THEORY_H
#define WITHY_VERIFY_LOGIC_THEORY_H
#include "verify/logic/term.h"

#define THEORY_MAX_LENGTH ((__int128)1 << 48)

// An operation of theory.c's table, on arrays of this type.
LogicSymbol *theory_array_symbol(Logic *logic, const char *name, LogicType *array);
// The same, applied. The first argument is an array.
Term *theory_array(Logic *logic, const char *name, Terms arguments);
Term *theory_length(Logic *logic, Term *array);
Term *theory_get(Logic *logic, Term *array, Term *index);
Term *theory_has_index(Logic *logic, Term *array, Term *index);
Term *theory_literal(Logic *logic, LogicType *array, Terms elements);
Term *theory_string(Logic *logic, const char *bytes, uint32_t length);

// A field of a class object or an actor.
typedef struct {
  LogicType *owner;
  uint32_t index;
} HeapField;

Term *theory_read(Logic *logic, Term *heap, HeapField field, Term *object);
// A heap that differs from `heap` at most in this field of this object. `version` is any integer
// that tells it from other such heaps.
Term *theory_touch(Logic *logic, Term *heap, HeapField field, Term *object, Term *version);

// The same, for this field of every object.
Term *theory_sweep(Logic *logic, Term *heap, HeapField field, Term *version);

// One of the solver's own operations on floats, such as "fp.add RNE".
Term *theory_float(Logic *logic, const char *name, LogicType *result, Terms arguments);
// A function of its arguments about which nothing else is known.
Term *theory_uninterpreted(Logic *logic, const char *name, LogicType *result, Terms arguments);

#endif
