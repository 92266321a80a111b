// ast.h: the tree of one source file, as it was written. No name is resolved and no sugar is gone.
//
// Names are interned, so they compare by address. An optional part is null (or a name with null
// `text`) when it is absent. Parentheses that only group leave no node: `(x)` is `x`, marked
// `is_parenthesised`. A module with `has_errors` holds error nodes, and lacks whatever the parser
// skipped in order to recover.
#ifndef WITHY_SYNTAX_AST_H
#define WITHY_SYNTAX_AST_H
#include "base/source.h"
#include "base/vec.h"

typedef struct AstType AstType;
typedef struct AstPattern AstPattern;
typedef struct AstExpr AstExpr;
typedef struct AstItem AstItem;
typedef VEC(AstType *) AstTypeVec;
typedef VEC(AstPattern *) AstPatternVec;
typedef VEC(AstExpr *) AstExprVec;
typedef VEC(AstItem *) AstItemVec;

typedef struct {
  const char *text;
  Span span;
} AstName;
typedef VEC(AstName) AstPath; // `a.b.c`

// With escapes decoded. A NUL follows the bytes, and may also be among them.
typedef struct {
  const char *bytes;
  uint32_t length;
} AstString;

// Types

typedef enum {
  AST_CAPABILITY_INOUT,
  AST_CAPABILITY_ISO,
  AST_CAPABILITY_VAL,
  AST_CAPABILITY_TAG,
} AstCapability;

typedef enum {
  AST_TYPE_ERROR,
  AST_TYPE_NAMED, // `Self` included
  AST_TYPE_TUPLE,
  AST_TYPE_FUNCTION,
  AST_TYPE_CAPABILITY, // `inout T`, `iso T`, `val T`, `tag T`
} AstTypeKind;

struct AstType {
  AstTypeKind kind;
  Span span;
  union {
    struct {
      AstPath path;
      AstTypeVec arguments;
    } named;
    AstTypeVec items; // tuple
    struct {
      bool is_pure;
      AstTypeVec parameters;
      AstType *result; // optional
    } function;
    struct {
      AstCapability which;
      AstType *inner;
    } capability;
  };
};

// Patterns

typedef enum {
  AST_PATTERN_ERROR,
  AST_PATTERN_WILDCARD,
  AST_PATTERN_BIND,    // a name that does not start with a capital
  AST_PATTERN_LITERAL, // a literal with no holes, perhaps under a unary minus
  AST_PATTERN_RANGE,
  AST_PATTERN_TUPLE,
  AST_PATTERN_ARRAY,
  AST_PATTERN_REST, // `..` or `..name`: directly in an array pattern, and at most once there
  AST_PATTERN_PATH, // a variant, a struct, a class or a constant
  AST_PATTERN_OR,
} AstPatternKind;

typedef struct {
  AstName name; // optional
  AstPattern *pattern;
} AstFieldPattern;

struct AstPattern {
  AstPatternKind kind;
  Span span;
  union {
    struct {
      AstName name;
      bool is_var;
      AstPattern *inner; // optional: `name @ inner`
    } bind;
    AstExpr *literal;
    struct {
      AstExpr *low, *high; // one may be absent; each is a literal, a name or a chain of members
      bool is_inclusive;
    } range;
    AstPatternVec items; // tuple, array, or
    AstName rest_name;   // optional
    struct {
      AstPath path;
      bool has_parentheses;
      VEC(AstFieldPattern) fields;
      bool has_rest;          // `..` stands among the fields
      uint32_t rest_position; // how many of `fields` come before it
    } path;
  };
};

// Expressions

typedef enum {
  AST_UNARY_NEGATE,
  AST_UNARY_NOT,
  AST_UNARY_LEND, // `&place`
  AST_UNARY_CONSUME,
  AST_UNARY_AWAIT,
} AstUnaryOperator;

typedef enum {
  AST_BINARY_ADD,
  AST_BINARY_SUBTRACT,
  AST_BINARY_MULTIPLY,
  AST_BINARY_DIVIDE,
  AST_BINARY_REMAINDER,
  AST_BINARY_WRAPPING_ADD,
  AST_BINARY_WRAPPING_SUBTRACT,
  AST_BINARY_WRAPPING_MULTIPLY,
  AST_BINARY_BIT_AND,
  AST_BINARY_BIT_OR,
  AST_BINARY_BIT_XOR,
  AST_BINARY_SHIFT_LEFT,
  AST_BINARY_SHIFT_RIGHT,
  AST_BINARY_EQUAL,
  AST_BINARY_NOT_EQUAL,
  AST_BINARY_LESS,
  AST_BINARY_LESS_EQUAL,
  AST_BINARY_GREATER,
  AST_BINARY_GREATER_EQUAL,
  AST_BINARY_AND,
  AST_BINARY_OR,
  AST_BINARY_IMPLIES,
} AstBinaryOperator;

// What follows the colon of a hole, as in Rust: [[fill]align][+][#][0][width][.precision][style].
typedef struct {
  Span span;     // has no source when the hole has no format
  uint32_t fill; // a code point; a space unless given
  char align;    // '<', '^', '>' or 0
  bool has_plus, is_alternate, pads_with_zeros;
  uint32_t width;    // 0 unless given
  int32_t precision; // -1 unless given
  char style;        // 'x', 'X', 'b', 'o', 'e', 'E', '?' or 0
} AstFormat;

// A hole if it has a `value`, and otherwise text, which is never empty.
typedef struct {
  Span span;
  AstString text;
  AstExpr *value;
  AstFormat format;
} AstStringPart;

typedef struct {
  AstName name; // optional
  AstExpr *value;
} AstArgument;
typedef VEC(AstArgument) AstArgumentVec;

typedef struct {
  AstPattern *pattern;
  AstType *type; // optional
} AstClosureParameter;

// `value`, or with a pattern `let pattern = value`.
typedef struct {
  AstPattern *pattern;
  AstExpr *value;
} AstCondition;

typedef struct {
  AstPattern *pattern;
  AstExpr *guard; // optional
  AstExpr *body;
} AstArm;

typedef enum {
  AST_CLAUSE_REQUIRES,
  AST_CLAUSE_ENSURES,
  AST_CLAUSE_INVARIANT,
  AST_CLAUSE_DECREASES,
} AstClauseKind;

// A function has no `invariant`, and a loop no `requires` or `ensures`. `decreases a, b` is two.
typedef struct {
  AstClauseKind kind;
  Span keyword;
  AstExpr *value;
} AstClause;
typedef VEC(AstClause) AstClauseVec;

// `pattern in collection` or `pattern: type`.
typedef struct {
  AstPattern *pattern;
  AstExpr *collection;
  AstType *type;
} AstBinder;

// `fork(a, b)` and `old(e)` are calls of a name, and `result` is a name.
typedef enum {
  AST_EXPR_ERROR,
  AST_EXPR_INTEGER,
  AST_EXPR_FLOAT,
  AST_EXPR_BOOL,
  AST_EXPR_CHAR,
  AST_EXPR_STRING,        // plain or raw
  AST_EXPR_INTERPOLATION, // a string with at least one hole
  AST_EXPR_NAME,          // `self` and `Self` included
  AST_EXPR_TUPLE,
  AST_EXPR_ARRAY,
  AST_EXPR_MEMBER,      // `base.name`
  AST_EXPR_TUPLE_FIELD, // `base.0`
  AST_EXPR_BRACKET,     // `base[...]`: an index, a slice or type arguments
  AST_EXPR_CALL,        // a method call is a call of a member
  AST_EXPR_TRY,         // `operand?`
  AST_EXPR_UNARY,
  AST_EXPR_BINARY,
  AST_EXPR_RANGE,
  AST_EXPR_CLOSURE,
  AST_EXPR_BLOCK,
  AST_EXPR_IF,
  AST_EXPR_MATCH,
  AST_EXPR_WHILE,
  AST_EXPR_FOR,
  AST_EXPR_LOOP,
  AST_EXPR_RETURN,
  AST_EXPR_BREAK,
  AST_EXPR_CONTINUE,
  AST_EXPR_SPAWN,
  AST_EXPR_RECOVER,
  AST_EXPR_QUANTIFIER,
  // These stand in a block, or as the body of an arm, a closure or a `defer`.
  AST_EXPR_ASSIGN,
  AST_EXPR_ASSERT,
  AST_EXPR_ASSUME,
  // These stand only directly in a block.
  AST_EXPR_LET,
  AST_EXPR_DEFER,
  AST_EXPR_ITEM, // a nested function or constant
} AstExprKind;

struct AstExpr {
  AstExprKind kind;
  Span span; // takes in its parentheses
  bool is_parenthesised;
  union {
    __int128 integer;      // never negative, since `-1` is a unary minus; may fit in no type
    const char *real_text; // with no underscores, for `strtod` and `strtof`
    bool boolean;
    uint32_t character;
    AstString string;
    VEC(AstStringPart) parts; // interpolation
    AstName name;
    AstExprVec items; // tuple, array
    AstExpr *operand; // try, return (optional), recover (a block), assume, defer
    AstItem *item;
    struct {
      AstExpr *base;
      AstName name;
    } member;
    struct {
      AstExpr *base;
      uint32_t index;
      Span index_span;
    } tuple_field;
    // Both readings are given wherever both exist, as in `x[A]` and `x[(a, b.c[d])]`. One always
    // does.
    struct {
      AstExpr *base;
      AstExpr *index;         // null if the contents are not one expression
      AstExpr *default_value; // optional
      AstTypeVec types;       // empty if the contents are not a list of types
    } bracket;
    struct {
      AstExpr *callee;
      AstArgumentVec arguments;
    } call;
    struct {
      AstUnaryOperator op;
      AstExpr *operand;
    } unary;
    struct {
      AstBinaryOperator op;
      Span op_span;
      AstExpr *left, *right;
    } binary;
    struct {
      AstExpr *low, *high; // both optional
      bool is_inclusive;
    } range;
    struct {
      VEC(AstClosureParameter) parameters;
      AstType *result; // optional
      AstExpr *body;
    } closure;
    struct {
      AstExprVec statements; // the last gives the block's value, with or without a `;` after it
    } block;
    struct {
      AstCondition condition;
      AstExpr *then;
      AstExpr *otherwise; // optional: a block or another `if`
    } branch;
    struct {
      AstExpr *subject;
      VEC(AstArm) arms;
    } match;
    struct {
      AstPattern *pattern; // `for` and `while let`
      AstExpr *subject;    // the condition, the matched value or the collection; null in `loop`
      AstClauseVec clauses;
      AstExpr *body;
    } loop;
    struct {
      AstType *actor; // a named type
      AstArgumentVec arguments;
    } spawn;
    struct {
      bool is_forall;
      VEC(AstBinder) binders;
      AstExpr *body;
    } quantifier;
    struct {
      AstExpr *place, *value;
      bool is_compound;
      AstBinaryOperator op; // when compound
      Span op_span;
    } assign;
    struct {
      AstExpr *condition;
      AstExpr *message; // optional
    } assertion;
    struct {
      bool is_var, is_ghost;
      AstPattern *pattern;
      AstType *type; // optional
      AstExpr *value;
      AstExpr *otherwise; // optional
    } let;
  };
};

// Items

typedef struct {
  AstName name;
  Span span;
  AstArgumentVec arguments;
} AstAttribute;

// The parser takes any of these on any item, and leaves it to the checker to say which fit.
typedef struct {
  VEC(AstAttribute) attributes;
  bool is_pub, is_extern, is_export;
  Span span; // of them all; empty when there are none
} AstModifiers;

typedef struct {
  AstName name; // may be `Self`
  AstTypeVec bounds;
} AstGeneric;
typedef VEC(AstGeneric) AstGenericVec;

// A parameter, a field, or a part of a variant's payload.
typedef struct {
  AstName name; // optional in a payload
  Span span;
  AstType *type;          // `inout T` is a capability type
  AstExpr *default_value; // optional
} AstField;
typedef VEC(AstField) AstFieldVec;

typedef enum {
  AST_FUNCTION_PLAIN,
  AST_FUNCTION_LEMMA,
  AST_FUNCTION_BEHAVIOUR, // `be`
} AstFunctionKind;

typedef struct {
  AstFunctionKind kind;
  AstGenericVec generics;
  bool has_self, is_self_inout;
  Span self_span;
  AstFieldVec parameters; // without `self`
  AstType *result;        // optional
  AstClauseVec clauses;
  AstExpr *body; // optional everywhere: the checker says where it may be left out
} AstFunction;

typedef enum {
  AST_DECL_STRUCT,
  AST_DECL_CLASS,
  AST_DECL_ENUM,
  AST_DECL_TRAIT,
  AST_DECL_ACTOR,
  AST_DECL_ACTOR_TRAIT,
  AST_DECL_EXTEND,
} AstDeclKind;

// Variants stand only in an enum, fields only in a struct, a class or an actor, `init` only in an
// actor, and `be` only in an actor, an actor trait or an `extend`.
typedef struct {
  AstDeclKind kind;
  AstGenericVec generics;
  AstTypeVec traits;
  AstItemVec members;
} AstDecl;

typedef struct {
  AstName name;
  AstName alias; // optional
} AstImportedName;

typedef struct {
  AstPath path;
  AstName alias;  // optional
  bool has_names; // `.{...}`
  VEC(AstImportedName) names;
} AstImport;

typedef enum {
  AST_ITEM_ERROR, // keeps its name, if the parser got that far
  // At the top of a file:
  AST_ITEM_IMPORT,
  AST_ITEM_ALIAS,
  AST_ITEM_DECL,
  AST_ITEM_TEST,
  // There, in a declaration or in a block:
  AST_ITEM_CONST,
  AST_ITEM_FUNCTION,
  // Only in a declaration:
  AST_ITEM_FIELD,
  AST_ITEM_VARIANT,
  AST_ITEM_INIT,
  AST_ITEM_INVARIANT,
} AstItemKind;

struct AstItem {
  AstItemKind kind;
  Span span;       // from its modifiers to its end
  AstName name;    // an import's is the last of its path; a test's is its title; else the keyword
  const char *doc; // optional: the `///` lines above it, without the slashes
  AstModifiers modifiers;
  union {
    AstImport import;
    struct {
      AstGenericVec generics;
      AstType *type;
    } alias;
    AstDecl decl;
    struct {
      AstType *type; // optional
      AstExpr *value;
    } constant;
    AstFunction function;
    AstField field;
    AstFieldVec payload; // variant
    AstExpr *body;       // test, init, invariant
  };
};

typedef struct {
  Span span;   // from the slashes (or the `#!`) to the end of the line
  bool is_doc; // `///`, with nothing but separators before it on its line
} AstComment;
typedef VEC(AstComment) AstCommentVec;

typedef struct {
  const Source *source;
  AstItemVec items;
  AstCommentVec comments; // all of them, in order
  bool has_errors;
} AstModule;

#endif
