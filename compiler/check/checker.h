// checker.h: what the parts of the checker share while they work on one program.
//
// The work goes in rounds, so that the order of declarations never matters: load the modules, name
// their items, read the types' fields and the functions' signatures, pair types with traits, and
// only then check bodies. A mistake is reported once and leaves TYPE_ERROR or EXPR_ERROR behind,
// which fit everywhere and are never complained of.
#ifndef WITHY_CHECK_CHECKER_H
#define WITHY_CHECK_CHECKER_H
#include "base/diag.h"
#include "base/invariant.h"
#include "base/names.h"
#include "check/check.h"
#include "check/inquiry/inquiry.h"
#include "syntax/examples.h"

typedef struct Inference Inference;
typedef struct Body Body;

enum {
  CHECKER_MAX_TYPE_SIZE = 4096,      // parts of one type, written or inferred
  CHECKER_MAX_TYPE_PARAMETERS = 256, // of one declaration
  CHECKER_MAX_INOUT_POSITION = 64,   // of an `inout` among the parameters of a function type
  CHECKER_MAX_DEPENDENCIES = 200,    // links in a chain of imports, aliases or supertraits
};

// Of what is worked out on first use, and so could depend on itself.
typedef enum {
  PROGRESS_WAITING,
  PROGRESS_STARTED,
  PROGRESS_DONE,
} Progress;

// What the name of a type can mean at one place.
typedef struct TypeScope {
  Module *module;
  TypeVec parameters;            // the flat list
  Type *self;                    // null outside a declaration
  const struct TypeScope *outer; // around a nested function, which may not use its parameters
  Inference *inference;          // in a body, where `_` leaves a type to be inferred
  BoundVec *shared;              // where `iso` and `val` are allowed: gets what each `val` asks
} TypeScope;

typedef struct {
  const AstItem *item;
  TypeScope scope;
  Progress progress;
  Type *type;
} Alias;

typedef enum {
  SYMBOL_TYPE,
  SYMBOL_ALIAS,
  SYMBOL_FUNCTION, // also a constant
  SYMBOL_MODULE,
  SYMBOL_ERROR, // something that was reported where it was declared
} SymbolKind;

typedef struct {
  SymbolKind kind;
  const char *name;
  Span span;
  bool is_public, is_imported, is_used;
  TypeDecl *decl;
  Alias *alias;
  Function *function;
  Module *module;
} Symbol;

// One meaning of an unqualified variant name.
typedef struct VariantName {
  TypeDecl *decl;
  uint32_t index;
  struct VariantName *next;
} VariantName;

typedef struct {
  const AstItem *item;
  Module *module; // null if it could not be loaded
} Import;

struct Module {
  const char *name;
  bool is_std;
  Progress loading;
  Module *importer; // the first, for showing a cycle
  Module *host;     // of an example, which sees all the names of the module that it stands in
  AstModuleVec examples;
  AstItemVec items;
  VEC(Import) imports;
  VEC(Symbol *) symbols;
  Table symbols_by_name;
  Table variants;       // name -> VariantName
  bool has_lost_import; // so an unknown capitalised name may be one of its variants
};

// The braces of a declaration or of an `extend`.
typedef struct {
  TypeDecl *decl;
  const AstItem *item;
  TypeScope scope;
  BoundVec conditions; // the bounds that an `extend` adds to the type's own
  BoundVec traits;     // those that it names
} MemberBlock;

// A field's default value, which waits with the bodies.
typedef struct {
  Variant *variant;
  uint32_t field;
  const AstExpr *value;
} FieldDefault;

struct DeclInfo {
  MemberBlock *block; // null for a type that the compiler declares
  TypeVec parameters; // the flat list
  Type *self;         // the type applied to its parameters; in a trait, the parameter `Self`
  Table fields;       // name -> Field
  Table variants;     // name -> Variant
  Table methods;      // name -> Function, the latest of its namesakes
  Table impls;        // trait -> Impl
  VEC(FieldDefault) defaults;
  Table defaulted;   // the set of fields that have one, known before any is checked
  TypeVec ancestors; // a trait's supertraits, and theirs
  Progress ancestry;
  bool has_unknown_trait; // so nothing can be said to be missing from it
};

struct FunctionInfo {
  const AstItem *item;
  MemberBlock *block; // null unless it is a member
  TypeScope scope;
  uint32_t owner_parameter_count;
  BoundVec demands;     // what a caller must show, besides that `Self` implements the owner
  BoundVec needs;       // what the types in its signature ask of their arguments
  Function *namesake;   // an earlier member of its owner with the same name
  Function *implements; // a trait's method
  Body *outer;          // around a nested function or constant
  Progress progress;    // of its body
  bool is_private;
  bool changes_actor; // a behaviour, or an actor's method that is written with `inout self`
  bool is_replaced;   // some type has its own in place of this default
};

// The declarations that the language's own syntax refers to.
typedef struct {
  TypeDecl *array, *is, *string, *option, *result, *big_int, *error, *format;
  TypeDecl *promise, *tag, *actor, *class_bound, *weak_map;
  TypeDecl *range, *range_inclusive, *range_from;
  TypeDecl *eq, *ord, *hash, *show, *render, *send, *integer, *floating;
  TypeDecl *iterator, *iterable, *index, *index_mut, *keyed;
  TypeDecl *add, *sub, *mul, *div, *rem, *bit_and, *bit_or, *bit_xor, *shl, *shr, *neg, *invert;
} KnownDecls;

enum { VARIANT_NONE = 0, VARIANT_SOME = 1, VARIANT_OK = 0, VARIANT_ERR = 1 };

typedef struct {
  Arena *arena;
  Diags *diags;
  Names names;
  Program *program;
  const CheckInput *input;
  Inquiry *inquiry;      // null unless an editor asks
  VEC(Module *) modules; // each after those that it imports
  Table modules_by_path;
  Module *prelude, *main; // there may be no main module
  bool has_syntax_errors;
  bool has_given_up; // because of those
  VEC(MemberBlock *) blocks;
  VEC(Alias *) aliases;
  KnownDecls known;
  Type *unit, *never, *error;
  Type *ignored;  // is wanted of an expression whose value, of whatever type, is dropped
  Table proved;   // the derived traits that types with no parameters were found to have
  uint32_t depth; // of the recursion through expressions, aliases or supertraits
} Checker;

const char *checker_name(Checker *checker, const char *text);
Type *checker_scalar(const Checker *checker, ScalarKind scalar);
void checker_report_duplicate(Checker *checker, const char *what, AstName name, Span first);
void checker_report_huge_type(Checker *checker, Span span);

static inline const char *checker_plural(uint32_t count) { return count == 1 ? "" : "s"; }
static inline bool checker_is_capitalised(const char *name) {
  return name[0] >= 'A' && name[0] <= 'Z';
}

#endif
