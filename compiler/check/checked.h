// checked.h: the checked tree, which is all that later stages know of a program.
//
// Names are resolved, every expression has a type, and sugar is gone: `if let`, `?`, method calls,
// interpolation, range values, operators on declared types, string slices and `for` over an
// iterator are all written with the nodes below. Generic code appears once.
//
// Type parameters are numbered within one flat list per function: first the owner's (for a member
// of a type or an `extend`, the type's own; for a member of a trait, `Self` and then the trait's),
// then the function's own. Every `type_arguments` list has that shape. A closure shares the list of
// the function around it, and a nested function has its own.
#ifndef WITHY_CHECK_CHECKED_H
#define WITHY_CHECK_CHECKED_H
#include "base/source.h"
#include "base/table.h"
#include "base/vec.h"

typedef struct Type Type;
typedef struct TypeDecl TypeDecl;
typedef struct Function Function;
typedef struct Expr Expr;
typedef struct Pattern Pattern;
typedef struct Local Local;
typedef struct Module Module;
typedef struct TypeVariable TypeVariable; // private to the checker
typedef struct DeclInfo DeclInfo;         // private to the checker
typedef struct FunctionInfo FunctionInfo; // private to the checker
typedef VEC(Type *) TypeVec;
typedef VEC(Expr *) ExprVec;
typedef VEC(Local *) LocalVec;
typedef VEC(Function *) FunctionVec;

// Types

typedef enum {
  TYPE_NAMED,     // a scalar, an array, a struct, an enum, a class, or a trait used as a type
  TYPE_TUPLE,     // `()` has no arguments
  TYPE_FUNCTION,  // `arguments` are the parameters
  TYPE_PARAMETER, // a position in the flat list
  TYPE_NEVER,     // of an expression that does not finish; it stands wherever any type is wanted
  TYPE_VARIABLE,  // only while a body is being inferred
  TYPE_ERROR,     // only in a program with errors
} TypeKind;

struct Type {
  TypeKind kind;
  TypeDecl *decl; // named
  TypeVec arguments;
  Type *result;     // function
  uint64_t inouts;  // function: bit i is set if parameter i is `inout`
  bool is_pure;     // function
  uint32_t index;   // parameter, variable
  const char *name; // parameter
  // The rest is the checker's own, and says nothing once it has finished.
  TypeVariable *variable;
  uint32_t size; // its parts, with a variable counted as one
  bool has_variables, has_parameters, has_error;
};

// `subject: trait`, where `trait` is a named type whose declaration is a trait.
typedef struct {
  Type *subject, *trait;
  Span span;
} Bound;
typedef VEC(Bound) BoundVec;

typedef enum {
  DECL_SCALAR,
  DECL_ARRAY,
  DECL_STRUCT,
  DECL_ENUM,
  DECL_CLASS,
  DECL_TRAIT,
} DeclKind;

typedef enum {
  SCALAR_I8,
  SCALAR_I16,
  SCALAR_I32,
  SCALAR_I64,
  SCALAR_U8,
  SCALAR_U16,
  SCALAR_U32,
  SCALAR_U64,
  SCALAR_F32,
  SCALAR_F64,
  SCALAR_BOOL,
  SCALAR_CHAR,
} ScalarKind;

typedef struct {
  const char *name; // null in a variant's unnamed payload
  Span span;
  Type *type;
  Expr *default_value; // may be null; its type parameters are the declaration's
  bool is_private;     // `@private`
} Field;

typedef struct {
  const char *name;
  Span span;
  VEC(Field) fields;
} Variant;

// One type's implementation of one trait. Its type parameters are the type's, by position.
typedef struct {
  TypeDecl *trait;
  TypeVec trait_arguments;
  // By the index of the trait's method; null where the default, derived or built-in body serves.
  // An entry is a member of the type, or else a default method of another trait that it implements.
  FunctionVec methods;
  BoundVec bounds; // it applies only where these hold
  Span span;
} Impl;

struct TypeDecl {
  DeclKind kind;
  const char *name;
  Span span;
  ScalarKind scalar;
  uint32_t parameter_count; // `Self` is not counted
  VEC(Variant) variants;    // a struct or a class has exactly one
  VEC(Impl *) impls;
  FunctionVec methods;    // a trait's, in order; a type's own and those of its `extend`s
  TypeVec supertraits;    // written in the trait's flat list
  FunctionVec invariants; // each is `fn(self) -> Bool`, with its clause as its span and body
  BoundVec bounds;        // on its type parameters
  Module *module;         // null for a scalar and `Array`
  // An actor is a class, and an actor trait a trait. Both are sendable, and compare by identity.
  bool is_actor;
  Function *init; // an actor's `init`, a behaviour with no parameter but `self`; or null
  bool is_public;
  bool is_used; // named somewhere
  DeclInfo *info;
};

// Functions

struct Local {
  const char *name;
  Span span;
  Type *type;
  bool is_mutable; // a `var`, an `inout` parameter, or the element of `for x in &xs`
  bool is_inout;   // an `inout` parameter
  bool is_ghost;
};

// Where `iso` is written in a parameter's type. Null stands for a type with none in it. `val` is
// the default and leaves no trace, and `tag C` is the prelude's type `Tag[C]`.
typedef struct Capabilities Capabilities;
struct Capabilities {
  bool is_iso;                   // this whole position is
  VEC(Capabilities *) arguments; // else one for each of the type's arguments
};

typedef struct {
  Local *local;
  Capabilities *capabilities;
  Expr *default_value; // may be null; its type parameters are the function's
} Parameter;

typedef enum {
  FUNCTION_PLAIN,
  FUNCTION_CONSTANT,  // a `const`: no parameters, evaluated once
  FUNCTION_LEMMA,     // never run
  FUNCTION_INTRINSIC, // `@intrinsic`: the compiler knows it by its name
  FUNCTION_NATIVE,    // `@native("symbol")`: a C function of the runtime
  FUNCTION_EXTERN,    // `extern fn`: any C function
} FunctionKind;

// What a `@link` names.
typedef struct {
  const char *name; // as for `-l`, or else a path
  Span span;
} Library;

struct Function {
  FunctionKind kind;
  const char *name;
  Span span;             // of the name
  TypeDecl *owner;       // the type or trait that it is a member of, or null
  uint32_t method_index; // in `owner->methods`
  bool has_self;         // then `self` is the first parameter
  uint32_t type_parameter_count;
  VEC(Parameter) parameters;
  Type *result;
  Local *result_local; // what `result` names in an `ensures`
  ExprVec requires, ensures, decreases;
  Expr *body; // null for an intrinsic, a native, an extern, and a trait method with no default
  const char *symbol; // native, extern, export: its name in C
  VEC(Library) libraries;
  bool is_export;
  bool is_from_host;    // `@host`: an extern that the program around a library defines
  bool is_impure;       // `@impure`: a native or an intrinsic that does input or output
  bool reaches_outside; // such a one that may touch files, the network or other processes
  bool ties_to_heap;    // `@ties`: it makes a link between objects that no message could carry
  bool runs_actions;    // `@reenters`: it gives an action that was left for later, to be run now
  bool is_total;        // `@total`: library code that does not itself panic
  bool is_inplace;      // `@inplace`
  bool is_inline;       // `@inline`: always inlined, so that its result may borrow from an argument
  bool is_noinline;     // `@noinline`
  bool is_behaviour;    // `be`: `self` is a plain first parameter, and `result` is the body's type
  bool is_public;
  bool is_test;    // a `test` block, named by its title
  bool has_errors; // its signature or body was found wrong, so parts of it may be missing
  // All that the body may assume of its type parameters: the owner's bounds, its own, and the
  // supertraits of each.
  BoundVec bounds;
  Function *parent; // the function around a nested function or constant, or null
  Module *module;
  FunctionInfo *info;
};

// Patterns

typedef enum {
  PATTERN_WILDCARD,
  PATTERN_BIND,    // `local`, and with `name @ inner` one child
  PATTERN_RANGE,   // an integer, a character or a Bool in low..=high; a literal has low == high
  PATTERN_EQUAL,   // equal to `value`: a string, a float or a constant
  PATTERN_BETWEEN, // between `value` and `high_value`, of which either may be null: floats,
                   // constants
  PATTERN_TUPLE,
  PATTERN_VARIANT, // also a struct or a class; one child for every field, in declared order
  PATTERN_ARRAY,   // with `has_rest`, children[rest_index] matches the slice in the middle
  PATTERN_OR,      // every alternative binds the same `Local` objects
} PatternKind;

struct Pattern {
  PatternKind kind;
  Span span;
  Type *type;
  VEC(Pattern *) children;
  Local *local;
  __int128 low, high;
  Expr *value, *high_value;
  bool is_inclusive; // between
  uint32_t variant;
  bool has_rest;
  uint32_t rest_index;
};

// Expressions

typedef enum {
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
  OPERATOR_WRAPPING_ADD,
  OPERATOR_WRAPPING_SUBTRACT,
  OPERATOR_WRAPPING_MULTIPLY,
  OPERATOR_BIT_AND,
  OPERATOR_BIT_OR,
  OPERATOR_BIT_XOR,
  OPERATOR_SHIFT_LEFT, // a count may have any integer type
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_EQUAL, // the six comparisons take any one type that has `Eq` or `Ord`
  OPERATOR_NOT_EQUAL,
  OPERATOR_LESS,
  OPERATOR_LESS_EQUAL,
  OPERATOR_GREATER,
  OPERATOR_GREATER_EQUAL,
  OPERATOR_AND,
  OPERATOR_OR,
  OPERATOR_IMPLIES,
  OPERATOR_NEGATE,
  OPERATOR_NOT, // of a Bool, or of an integer's bits
} Operator;

// For a trait's method, type_arguments[0] is `Self`, and lowering finds the implementation.
typedef struct {
  Function *function;
  TypeVec type_arguments;
} Callee;

// Arguments are listed in the order of evaluation. A position that none fills takes its default.
typedef struct {
  Expr *value; // a place, if `is_inout`
  uint32_t position;
  bool is_inout;
  bool is_iso; // of a `spawn`: the spawner gives it up. One that holds a class always is.
} Argument;
typedef VEC(Argument) ArgumentVec;

typedef struct {
  Pattern *pattern;
  Expr *guard; // may be null
  Expr *body;
} Arm;

typedef struct {
  ExprVec invariants, decreases;
} LoopClauses;

// One variable of a quantifier: over low..high, over an iterator, or, with neither, over its type.
typedef struct {
  Pattern *pattern;
  Expr *low, *high;
  bool is_inclusive;
  Local *iterator; // a mutable local that starts as `start`; `next` calls its `next`
  Expr *start, *next;
} Binder;

typedef enum {
  EXPR_ERROR,   // only in a program with errors
  EXPR_INTEGER, // also a Bool or a Char
  EXPR_FLOAT,
  EXPR_STRING,
  EXPR_LOCAL,
  EXPR_CONSTANT,
  EXPR_FUNCTION, // a named function as a value
  EXPR_TUPLE,
  EXPR_ARRAY,
  EXPR_CONSTRUCT, // a struct, a class or a variant of `type`
  EXPR_FIELD,     // of a tuple, a struct or a class
  EXPR_INDEX,     // of an array, a `Map`, or a type that implements `Index`
  EXPR_SLICE,     // of an array
  EXPR_UNARY,     // on scalars
  EXPR_BINARY,    // on scalars, or a comparison
  EXPR_CONVERT,   // checked, from one scalar to another
  EXPR_TO_OBJECT, // to a trait type, from an implementing type or from a subtrait's
  EXPR_CALL,
  EXPR_CALL_VALUE,
  EXPR_CLOSURE,
  EXPR_FORK,
  EXPR_BLOCK,
  EXPR_LET,   // only directly in a block
  EXPR_DEFER, // only directly in a block
  EXPR_ASSIGN,
  EXPR_IF,
  EXPR_MATCH,
  EXPR_WHILE,
  EXPR_FOR_RANGE,
  EXPR_FOR_INOUT, // `for x in &xs`
  EXPR_RETURN,
  EXPR_BREAK,
  EXPR_CONTINUE,
  EXPR_ASSERT,
  EXPR_ASSUME,
  EXPR_QUANTIFIER,
  EXPR_OLD,
  // As a call, of a behaviour. Its type is `()` if that has no result, the result if that is a
  // `Promise`, and else a `Promise` of it.
  EXPR_SEND,
  EXPR_SPAWN,   // as a construction, of an actor
  EXPR_CONSUME, // the value of `operand`
  EXPR_RECOVER, // likewise
  EXPR_AWAIT,   // of the promise `operand`
} ExprKind;

// A place is a local, or a field, index or slice of a place, or a field of any class expression.
struct Expr {
  ExprKind kind;
  Span span;
  Type *type;
  union {
    __int128 integer; // with its sign, and within its type
    struct {
      double wide;
      float narrow; // rounded once, from the text
    } real;
    struct {
      const char *bytes;
      uint32_t length;
    } string;
    Local *local;
    Callee callee; // constant, function
    ExprVec items; // tuple, array, and the branches of a fork
    Expr *operand; // convert, to object, defer, return (null gives `()`), assume, old
    struct {
      uint32_t variant;
      ArgumentVec arguments;
    } construct;
    struct {
      Expr *base;
      uint32_t index;
    } field;
    struct {
      Expr *base, *key;
      Expr *default_value; // `m[key, default: value]`, or null
    } index;
    struct {
      Expr *base, *low, *high; // either bound may be null
      bool is_inclusive;
    } slice;
    struct {
      Operator op;
      Expr *left, *right; // unary has only `left`
    } operation;
    struct {
      Callee callee; // call
      Expr *value;   // call value
      ArgumentVec arguments;
    } call;
    struct {
      LocalVec parameters; // a pattern parameter becomes a `let` at the start of the body
      Expr *body;          // names the outer `Local` objects that it captures
    } closure;
    struct {
      ExprVec statements;
      Expr *value; // may be null
    } block;
    struct {
      Pattern *pattern;
      Expr *value;
      Expr *otherwise; // may be null; does not finish
      bool is_ghost;
      bool has_written_type;
      Capabilities *capabilities; // of that type
    } let;
    struct {
      Expr *place, *value;
      bool is_compound;
      Operator op;
      Callee method; // the operator's trait method, when the place is not a scalar
    } assign;
    struct {
      Expr *condition, *then, *otherwise; // with no `otherwise`, `then`'s value is dropped
    } branch;
    struct {
      Expr *subject;
      VEC(Arm) arms;
      bool is_inout; // `match &place`: an arm's names are parts of the place
    } match;
    struct {
      Pattern *pattern; // `while let`, and both `for`s
      Expr *subject;    // the condition or matched value (null in `loop`); the place in `&xs`
      Expr *low, *high; // for range; `high` may be null
      bool is_inclusive;
      LoopClauses clauses;
      Expr *body;
    } loop;
    struct {
      Expr *condition;
      Expr *message; // a String, or null
    } assertion;
    struct {
      bool is_forall;
      VEC(Binder) binders;
      Expr *body;
    } quantifier;
  };
};

typedef struct {
  VEC(const Source *) sources; // every file that was read
  const Source *main_source;   // may be null
  FunctionVec functions;       // all of them: members, constants, nested functions and tests too
  VEC(TypeDecl *) decls;
  FunctionVec tests; // the program's own, by file and line
  Function *main;    // null if the main file has none
  TypeDecl *scalars[SCALAR_CHAR + 1];
  Table prelude_types;     // name -> TypeDecl, private ones too
  Table prelude_functions; // name -> Function, for top-level functions, private ones too
  Table action_points;     // the set of spans whose code may run actions that were left for later
} Program;

#endif
