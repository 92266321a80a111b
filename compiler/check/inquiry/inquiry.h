// inquiry.h: a check on behalf of an editor. It reads unsaved text, goes on after syntax errors,
// and records what each name refers to.
#ifndef WITHY_CHECK_INQUIRY_INQUIRY_H
#define WITHY_CHECK_INQUIRY_INQUIRY_H
#include "check/check.h"
#include "syntax/ast.h"

typedef enum {
  REFERENT_LOCAL,
  REFERENT_FUNCTION, // also a constant
  REFERENT_TYPE,
  REFERENT_ALIAS,
  REFERENT_TYPE_PARAMETER,
  REFERENT_VARIANT,
  REFERENT_FIELD,
  REFERENT_MODULE,
} ReferentKind;

// Something that has a name. There is one for each such thing.
typedef struct Referent {
  ReferentKind kind;
  const char *name;
  Span declared;       // its name, or a module's start. A built-in type's has no source.
  const AstItem *item; // null unless it is an item or a member
  // The trait's method that this implements, or else itself.
  const struct Referent *family;
  uint32_t serial; // in the order of discovery, which depends on no spelling and no offset
  const Local *local;
  const Function *function;
  const TypeDecl *decl;   // a type, or the one that this is a member of
  const Variant *variant; // a variant, or the one that this is a field of
  const Field *field;
} Referent;

// A name in the text. A declaration is a use of what it declares.
typedef struct {
  Span span;
  const Referent *referent;
  Span alias; // the name after `as`, if the referent was reached through one
  Type *type; // of a field that is read, at its owner's type arguments; else null
} Use;

// A name that could stand at the cursor.
typedef struct {
  const char *name;
  const Referent *referent;
} Offer;

typedef enum {
  OFFERS_FROM_MODULE, // the checker met no name at the cursor
  OFFERS_FROM_SCOPE,
  OFFERS_AFTER_DOT,
} OffersOrigin;

typedef struct Notes Notes; // private to the checker

typedef struct {
  Table unsaved;        // real path -> Text, which stands in for that file
  bool records_library; // uses in the standard library are wanted too
  bool resolves_only;   // the errors that need the library's bodies are not wanted
  bool has_cursor;
  uint32_t cursor; // in the main file

  // The answers.
  VEC(const AstModule *) trees; // of every file that was read. Each has its real path.
  bool has_syntax_errors;
  uint32_t loading_diag_count; // so many diagnostics came before any name was resolved
  VEC(Use) uses;
  VEC(Offer) offers; // the nearest first, and each name once
  OffersOrigin offers_origin;

  Notes *notes;
} Inquiry;

// As `check_program`. After a syntax error, an error outside the parser's may be its echo.
Program *check_for_inquiry(Arena *arena, Diags *diags, const CheckInput *input, Inquiry *inquiry);

// With no links, `.` or `..`, as far as the file's folder exists.
const char *inquiry_real_path(Arena *arena, const char *path);

#endif
