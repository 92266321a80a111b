// logic.h: the types, symbols and terms that obligations are written in.
//
// All three are interned, so they compare by address. Every integer type has the one sort of the
// mathematical integers, and its range is a fact that is stated apart. A sort of the solver is
// never empty and a type may be, so nothing is assumed of a value until it is known to exist.
#ifndef WITHY_VERIFY_LOGIC_LOGIC_H
#define WITHY_VERIFY_LOGIC_LOGIC_H
#include "check/checked.h"

typedef struct LogicType LogicType;
typedef struct Term Term;
typedef struct LogicSymbol LogicSymbol;
typedef struct Vertex Vertex; // a function, in the call graph
typedef VEC(LogicType *) LogicTypes;
typedef VEC(Term *) Terms;

// These lists live until the end of the enclosing block.
#define LOGIC_TYPES(...)                                                                           \
  ((LogicTypes){(LogicType *[]){__VA_ARGS__},                                                      \
                sizeof((LogicType *[]){__VA_ARGS__}) / sizeof(void *), 0})
#define TERMS(...)                                                                                 \
  ((Terms){(Term *[]){__VA_ARGS__}, sizeof((Term *[]){__VA_ARGS__}) / sizeof(void *), 0})
#define NO_LOGIC_TYPES ((LogicTypes){0})
#define NO_TERMS ((Terms){0})

typedef enum {
  SORT_INTEGER, // also `Char`, `BigInt`, and a type parameter with the bound `Integer`
  SORT_BOOL,
  SORT_FLOAT,
  SORT_ARRAY,
  SORT_DATA,      // a tuple, a struct or an enum
  SORT_REFERENCE, // a class or an actor
  SORT_OPAQUE,
} SortKind;

// A type parameter of the function that is being proved. It stands for every type within its
// bounds.
typedef struct {
  const char *name;
  bool is_integer, is_float, has_eq;
} OpaqueType;

struct LogicType {
  TypeKind kind; // named, tuple, function or parameter
  SortKind sort_kind;
  const TypeDecl *decl;
  LogicTypes arguments;
  LogicType *result;
  uint64_t inouts;
  bool is_pure;
  const OpaqueType *opaque;
  // It was given for a type parameter with no `Eq` bound, where `==` means "the same value".
  bool compares_by_identity;
  LogicType *unmarked; // with no `compares_by_identity` anywhere in it
  LogicType *erased;   // nor any `is_pure`
  LogicType *sort;
  uint32_t size;
};

// What must have been proved of a function before a fact about it may be used.
typedef enum {
  TRUST_ALWAYS,
  TRUST_IF_ENDS,
  TRUST_IF_SAFE,        // it ends, and never panics
  TRUST_IF_FITS,        // that, or else only running code calls it
  TRUST_IF_KEEPS_ITEMS, // it is safe, and gives items within the limits if it is given such
} TrustLevel;

typedef struct {
  const Vertex *code;
  TrustLevel level;
  bool is_unlimited; // it must also be proved for values that no run could hold
  bool is_induction; // the fact is of a call whose measure falls, so it may be in the same cycle
} Trust;

typedef struct {
  Term *fact;
  const char *text; // in place of `fact`: SMT-LIB, with the `$` names of theory.c
  Trust trust;
} Axiom;

struct LogicSymbol {
  const char *name;
  LogicTypes parameters;
  LogicType *result;
  VEC(Axiom) axioms;
  bool is_built_in;      // `name` is the solver's own
  bool rounds;           // it is arithmetic on floats, which costs the solver much
  bool may_pass_limits;  // its value may be one that no run could hold
  bool is_last_resort;   // a trigger only if there is no other
  LogicType *array;      // what `$` names in its axioms refer to
  const Vertex *code;    // the function that it stands for, or null
  LogicSymbol *unfolded; // the same function with less fuel, or null
  const char *note;      // for a hint: why little is known of it
};

typedef enum {
  TERM_INTEGER,
  TERM_BOOL,
  TERM_FLOAT,
  TERM_VARIABLE, // `index` counts the variables that are bound around its binder
  TERM_APPLY,
  TERM_CONSTRUCT,
  TERM_SELECT,
  TERM_TEST,
  TERM_FORALL, // the variables, then the body
  TERM_NOT,
  TERM_AND,
  TERM_OR,
  TERM_IF,
  TERM_EQUAL,
  TERM_LESS,
  TERM_ADD,
  TERM_SUBTRACT,
  TERM_MULTIPLY,
  TERM_QUOTIENT, // these two truncate
  TERM_REMAINDER,
  TERM_BIT_AND, // these five see a two's complement with no end
  TERM_BIT_OR,
  TERM_BIT_XOR,
  TERM_SHIFT_LEFT,
  TERM_SHIFT_RIGHT,
  TERM_WRAP, // into `type`
} TermKind;

enum { TERM_MAX_VARIABLES = 64 };
// What a term has anywhere in it.
enum { TERM_USES_BITS = 1, TERM_IS_NONLINEAR = 2, TERM_ROUNDS = 4, TERM_MAY_PASS_LIMITS = 8 };

struct Term {
  TermKind kind;
  LogicType *type; // erased
  Terms operands;
  __int128 integer; // also a Bool, and the bits of a float
  LogicSymbol *symbol;
  uint32_t variant, index;
  Terms trigger;           // of a quantifier that does not leave the choice to triggers.c
  uint64_t free_variables; // a bit for each
  uint32_t size;           // as a tree, up to a limit
  uint32_t traits;
};

typedef struct {
  Arena *arena;
  const Program *program;
  Table types, opaque_types, equalities, emptiness, terms, symbols;
  LogicType *integer, *index, *boolean, *unit, *reference, *heap;
} Logic;

Logic *logic_new(Arena *arena, const Program *program);

// The symbol that `key` and `types` name. It is made from `shape` the first time, and then `is_new`
// is set, unless that is null.
LogicSymbol *logic_symbol(Logic *logic, const char *key, LogicTypes types, LogicSymbol shape,
                          bool *is_new);
// A symbol that is like no other.
LogicSymbol *logic_fresh_symbol(Logic *logic, LogicSymbol shape);
void logic_add_axiom(Logic *logic, LogicSymbol *symbol, Term *fact, Trust trust);

#endif
