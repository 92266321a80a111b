// meaning.h: what a name, `base.name` or `base[...]` stands for, which need not be a value.
#ifndef WITHY_CHECK_BODY_MEANING_H
#define WITHY_CHECK_BODY_MEANING_H
#include "base/suggest.h"
#include "check/body/nodes.h"

typedef enum {
  MEANING_VALUE,    // also a mistake, as an error node
  MEANING_FUNCTION, // with a receiver if it is a method that was selected from a value
  MEANING_VARIANT,
  MEANING_TYPE,
  MEANING_MODULE,
} MeaningKind;

typedef struct {
  MeaningKind kind;
  Span span;
  AstName name; // the last one
  Expr *value;  // value; a method's receiver
  Function *function;
  TypeVec type_arguments; // function: the whole flat list
  Type *type;             // variant, type
  uint32_t variant;
  const Symbol *symbol; // type, unless it is a parameter; module
} Meaning;

// How the expression is used, which decides between namesakes.
typedef struct {
  Type *wanted;                    // of the value that results; may be null
  const AstArgumentVec *arguments; // if it is called
  bool is_base;                    // of `.name` or `[...]`
  bool is_assigned;
} Usage;

Meaning meaning_find(Body *body, const AstExpr *written, Usage usage);
Expr *meaning_to_value(Body *body, const Meaning *meaning, Type *wanted);
Expr *meaning_check_value(Body *body, const AstExpr *written, Type *wanted);
Meaning meaning_of_value(Expr *value);
Meaning meaning_of_symbol(Body *body, const Symbol *symbol, AstName name);
// `owner_arguments` start its flat list, and the rest are inferred. A constant gives its value.
Meaning meaning_of_function(Body *body, Function *function, TypeVec owner_arguments, AstName name);
Meaning meaning_of_variant(Type *type, uint32_t variant, AstName name);

// A name on its own.
Meaning lookup_name(Body *body, AstName name, Usage usage);
// Whether the program gives the name a meaning here, so that it is not the language's own word.
bool lookup_is_defined(Body *body, const char *name);

Meaning selection_find(Body *body, const Meaning *base, AstName name, Usage usage);
// False, with nothing reported, if `receiver` has no method of that name.
bool selection_find_method(Body *body, Expr *receiver, AstName name, Meaning *method);
Expr *selection_check_tuple_field(Body *body, const AstExpr *written);

// Reports that a value of `type`, or else the type itself, has no such member.
void missing_report_on_value(Body *body, Type *type, AstName name, bool is_called);
// Offers the fields, variants and members of `type`.
void missing_suggest(Body *body, const Type *type, Suggestion *suggestion);
void missing_report_on_type(Body *body, Type *type, AstName name);

// Calls a function or a method, or builds a value of a variant or a type.
Expr *calls_apply(Body *body, const Meaning *callee, const AstArgumentVec *arguments, Span span,
                  Type *wanted);
Expr *construction_check(Body *body, const Meaning *callee, const AstArgumentVec *arguments,
                         Span span, Type *wanted);
// `type` is the callee's, as far as it is known. It may be an actor.
Expr *construction_check_fields(Body *body, const Meaning *callee, Type *type,
                                const AstArgumentVec *arguments, Span span);
// A variant or a type with no call: a value if it has no fields, and otherwise a function.
Expr *construction_as_value(Body *body, const Meaning *meaning, Type *wanted);

#endif
