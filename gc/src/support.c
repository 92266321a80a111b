#include "support.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 64, KEPT_CAPACITY = 1 << 17 };

#ifdef WGC_WITNESS
Mechanism gc_disabled_mechanism;
#endif

void gc_fatal(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("wgc: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

static void *must_have(void *memory) {
  if (!memory) gc_fatal("no memory for the collector's own tables");
  return memory;
}

void *gc_calloc(size_t count, size_t size) { return must_have(calloc(count, size)); }
void *gc_malloc(size_t size) { return must_have(malloc(size)); }
void *gc_realloc(void *memory, size_t size) { return must_have(realloc(memory, size)); }

void gc_vector_grow(Vector *vector) {
  vector->capacity = gc_max(FIRST_CAPACITY, 2 * vector->capacity);
  vector->items = gc_realloc(vector->items, vector->capacity * sizeof *vector->items);
}

void gc_vector_free(Vector *vector) {
  free(vector->items);
  *vector = (Vector){0};
}

void gc_vector_clear(Vector *vector) {
  if (vector->capacity > KEPT_CAPACITY && vector->count < vector->capacity / 8) {
    gc_vector_free(vector);
  }
  vector->count = 0;
}

void gc_vector_take_all(Vector *vector, Vector *from) {
  if (from->count > vector->count) {
    Vector longer = *from;
    *from = *vector;
    *vector = longer;
  }
  for (size_t i = 0; i < from->count; i++) gc_vector_push(vector, from->items[i]);
  from->count = 0;
}
