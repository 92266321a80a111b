// mono.h: types with no parameters left, and the leaves that their values are made of.
#ifndef WITHY_IR_MONO_H
#define WITHY_IR_MONO_H
#include "check/checked.h"
#include "ir/ir.h"

typedef struct MonoType MonoType;
typedef struct Shape Shape;
typedef VEC(MonoType *) MonoTypes;

#define MONO_TYPES(...)                                                                            \
  ((MonoTypes){(MonoType *[]){__VA_ARGS__}, sizeof((MonoType *[]){__VA_ARGS__}) / sizeof(void *),  \
               0})
#define MONO_NO_TYPES ((MonoTypes){0})

// Interned, so two types are the same exactly if their addresses are.
struct MonoType {
  TypeKind kind;
  uint32_t id;
  TypeDecl *decl;
  MonoTypes arguments;
  MonoType *result;
  uint64_t inouts;
  Shape *shape;
  IrLayout *elements; // of an array of this type
};

typedef struct Mono {
  IrProgram *ir;
  const Program *program;
  Table types;
  uint32_t type_count;
  const MonoType *too_large; // the first type found with more than MONO_LEAF_LIMIT leaves
  bool ignores_trace_kinds;  // see LowerOptions
} Mono;

enum { MONO_LEAF_LIMIT = 1 << 14 };

MonoType *mono_type(Mono *mono, const Type *type, MonoTypes arguments);
MonoTypes mono_types(Mono *mono, TypeVec types, MonoTypes arguments);
MonoType *mono_named(Mono *mono, TypeDecl *decl, MonoTypes arguments);
MonoType *mono_scalar(Mono *mono, ScalarKind scalar);
TypeDecl *mono_prelude_decl(const Mono *mono, const char *name);
const Function *mono_prelude_function(const Mono *mono, const char *name);
MonoType *mono_prelude_type(Mono *mono, const char *name);
bool mono_is_prelude(const Mono *mono, const MonoType *type, const char *name);
// As a program would write it, but cut short if it is very long.
const char *mono_name(const Mono *mono, const MonoType *type);
bool mono_is_sendable(Mono *mono, MonoType *type);
static inline bool mono_is(const MonoType *type, DeclKind kind) {
  return type->decl && type->decl->kind == kind;
}
// An actor, or an actor trait.
static inline bool mono_is_actor(const MonoType *type) {
  return type->decl && type->decl->is_actor;
}
// Of one variant of an enum; a tuple, a struct and a class have only variant 0.
MonoTypes mono_fields(Mono *mono, MonoType *type, uint32_t variant);
uint32_t mono_variant_count(const MonoType *type);

typedef enum {
  SHAPE_SIMPLE, // a scalar, an array, a function or a trait object
  SHAPE_RECORD, // the fields' leaves in order: a tuple, a struct, an enum with one variant
  SHAPE_TAGGED, // a tag, then slots that the variants share
  SHAPE_NICHE,  // one variant's leaves; a null in `niche` means the other, which is empty
  SHAPE_BOXED,  // a cell or an immediate
  SHAPE_CLASS,
} ShapeKind;

// The payload of a variant is the leaves of its fields, in order.
typedef struct {
  IrTypes leaves;
  uint32_t *field_starts; // one more than there are fields
  uint32_t *slots;        // tagged: where each leaf of the payload goes
  IrLayout *layout;       // boxed, class
} Payload;

struct Shape {
  ShapeKind kind;
  IrTypes leaves;
  uint32_t niche; // a leaf that is never null, or SHAPE_NO_NICHE; for a niche enum, the one in use
  uint32_t full_variant; // niche
  IrVariants variants;   // boxed
  Payload *payloads;
};
#define SHAPE_NO_NICHE UINT32_MAX

// The three leaves of an array, and the flag that follows them in an `inout` argument.
enum { ARRAY_BUFFER, ARRAY_OFFSET, ARRAY_LENGTH, ARRAY_LEAVES, ARRAY_IS_WINDOW = ARRAY_LEAVES };

const Shape *mono_shape(Mono *mono, MonoType *type);
const Payload *mono_payload(Mono *mono, MonoType *type, uint32_t variant);
// Whether a variant of a recursive enum fits in the reference itself.
bool mono_is_immediate(Mono *mono, MonoType *type, uint32_t variant);
IrLayout *mono_elements(Mono *mono, MonoType *element);

#endif
