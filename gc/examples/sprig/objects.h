// objects.h: Sprig's values, and how the collector sees them.
#ifndef SPRIG_OBJECTS_H
#define SPRIG_OBJECTS_H
#include <wgc.h>

// Null is `nil`, an odd word is an integer, and anything else is an object.
typedef void *Value;

typedef enum {
  KIND_STRING,
  KIND_ARRAY,
  KIND_MAP,
  KIND_CLOSURE,
  KIND_SLOTS,
  KIND_SCOPE,
  KIND_COMPILATION,
  KIND_COUNT,
} Kind;

typedef struct {
  wgc_header header;
  uint64_t size;
  size_t length;
  char text[]; // ends with a NUL
} String;

typedef struct {
  wgc_header header;
  uint64_t size;
  Value items[];
} Slots;

typedef struct {
  wgc_header header;
  Slots *slots;
  size_t count;
} Array;

// Keys and values alternate in the slots, which are at most half full.
typedef struct {
  wgc_header header;
  Slots *slots;
  size_t count;
} Map;

typedef struct Scope {
  wgc_header header;
  struct Scope *outer;
  Map *variables;
} Scope;

typedef Value Builtin(const Value *arguments);

// It has either code and a scope, or a builtin.
typedef struct {
  wgc_header header;
  Slots *code;
  Scope *scope;
  Builtin *builtin;
  size_t arity;
} Closure;

extern const wgc_kind kinds[KIND_COUNT];
extern wgc_mutator mutator;
extern wgc_table *prototypes;

static inline bool is_integer(Value value) { return (uintptr_t)value & 1; }
static inline int64_t integer_of(Value value) { return (intptr_t)value >> 1; }
static inline Value from_integer(int64_t number) { return (Value)((uintptr_t)number << 1 | 1); }
static inline bool is_object(Value value) { return value && !is_integer(value); }

static inline bool has_kind(Value value, Kind kind) {
  return is_object(value) && wgc_kind_of(value) == kind;
}

// A fixed object, zeroed.
void *new_object(Kind kind);

// Null text leaves the characters for the caller to fill in.
String *new_string(const char *text, size_t length);

Slots *new_slots(size_t count);
size_t slots_count(const Slots *slots);
void slots_store(Slots *slots, size_t index, Value value);

void array_push(Array *array, Value value);

// Strings are equal by their text, and other objects by identity.
bool values_equal(Value a, Value b);

// The key is not nil. The result is null if the key is missing, and good until the next allocation.
const Value *map_find(const Map *map, Value key);
void map_store(Map *map, Value key, Value value);

Scope *new_scope(Scope *outer);

#endif
