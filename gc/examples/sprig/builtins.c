// builtins.c: the functions that every program starts with.
#include "code.h"
#include "failure.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static Value print(const Value *arguments) {
  Value value = arguments[0];
  if (!value) {
    puts("nil");
  } else if (is_integer(value)) {
    printf("%" PRId64 "\n", integer_of(value));
  } else if (has_kind(value, KIND_STRING)) {
    puts(((const String *)value)->text);
  } else {
    printf("<%s>\n", kinds[wgc_kind_of(value)].name);
  }
  return NULL;
}

static Value length(const Value *arguments) {
  Value value = arguments[0];
  if (has_kind(value, KIND_STRING)) return from_integer((int64_t)((String *)value)->length);
  if (has_kind(value, KIND_ARRAY)) return from_integer((int64_t)((Array *)value)->count);
  if (has_kind(value, KIND_MAP)) return from_integer((int64_t)((Map *)value)->count);
  fail("len needs a string, an array or a map");
}

static Value push(const Value *arguments) {
  if (!has_kind(arguments[0], KIND_ARRAY)) fail("push needs an array");
  array_push(arguments[0], arguments[1]);
  return NULL;
}

// Few objects have a prototype, so no object has a field for one.
static Value inherit(const Value *arguments) {
  Value object = arguments[0], prototype = arguments[1];
  if (!is_object(object) || !is_object(prototype)) fail("inherit needs two objects");
  for (Value ancestor = prototype; ancestor; ancestor = wgc_table_get(prototypes, ancestor)) {
    if (ancestor == object) fail("an object cannot inherit from itself");
  }
  wgc_table_put(prototypes, object, prototype);
  return object;
}

static Value explain(const Value *arguments) {
  if (!is_object(arguments[0])) fail("why needs an object");
  wgc_print_path(&mutator, arguments[0], stdout);
  return NULL;
}

static void define(Scope *scope, const char *name, Builtin *builtin, size_t arity) {
  Closure *closure = new_object(KIND_CLOSURE);
  closure->builtin = builtin;
  closure->arity = arity;
  map_store(scope->variables, new_string(name, strlen(name)), closure);
}

Scope *new_global_scope(void) {
  Scope *scope = new_scope(NULL);
  define(scope, "print", print, 1);
  define(scope, "len", length, 1);
  define(scope, "push", push, 2);
  define(scope, "inherit", inherit, 2);
  define(scope, "why", explain, 1);
  return scope;
}
