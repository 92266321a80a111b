#include "objects.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4 };

wgc_mutator mutator;
wgc_table *prototypes;

// A layout would not do: an integer may look like an address in the heap.
static void trace_slots(void *object, wgc_visitor *visitor) {
  Slots *slots = object;
  for (size_t i = 0; i < slots_count(slots); i++) {
    if (is_object(slots->items[i])) wgc_visit(visitor, &slots->items[i]);
  }
}

const wgc_kind kinds[KIND_COUNT] = {
    [KIND_STRING] = {.name = "String", .size = 1, .is_buffer = true},
    [KIND_ARRAY] = {.name = "Array", .size = sizeof(Array), .references = 1},
    [KIND_MAP] = {.name = "Map", .size = sizeof(Map), .references = 1},
    [KIND_CLOSURE] = {.name = "Closure", .size = sizeof(Closure), .references = 2},
    [KIND_SLOTS] = {.name = "Slots",
                    .size = sizeof(Value),
                    .is_buffer = true,
                    .trace = trace_slots},
    [KIND_SCOPE] = {.name = "Scope", .size = sizeof(Scope), .references = 2},
    [KIND_COMPILATION] = {.name = "Compilation", .size = WGC_MIN_OBJECT_SIZE},
};

void *new_object(Kind kind) {
  char *object = wgc_alloc(&mutator, WGC_HEADER(kind), kinds[kind].size);
  memset(object + WGC_HEADER_SIZE, 0, kinds[kind].size - WGC_HEADER_SIZE);
  return object;
}

String *new_string(const char *text, size_t length) {
  size_t padded = (length / WGC_ALIGNMENT + 1) * WGC_ALIGNMENT;
  String *string = wgc_alloc_buffer(&mutator, WGC_HEADER(KIND_STRING), sizeof *string + padded);
  string->length = length;
  if (text) memcpy(string->text, text, length);
  string->text[length] = '\0';
  return string;
}

Slots *new_slots(size_t count) {
  size_t bytes = count * sizeof(Value);
  Slots *slots = wgc_alloc_buffer(&mutator, WGC_HEADER(KIND_SLOTS), sizeof *slots + bytes);
  if (!slots) abort(); // the hook for running out of memory never returns
  memset(slots->items, 0, bytes);
  return slots;
}

size_t slots_count(const Slots *slots) {
  return slots ? (wgc_buffer_size(slots) - sizeof *slots) / sizeof(Value) : 0;
}

void slots_store(Slots *slots, size_t index, Value value) {
  slots->items[index] = value;
  wgc_write_barrier(&mutator, slots);
}

void array_push(Array *array, Value value) {
  if (array->count == slots_count(array->slots)) {
    Slots *larger = new_slots(array->count ? 2 * array->count : FIRST_CAPACITY);
    for (size_t i = 0; i < array->count; i++) slots_store(larger, i, array->slots->items[i]);
    array->slots = larger;
    wgc_write_barrier(&mutator, array);
  }
  slots_store(array->slots, array->count++, value);
}

bool values_equal(Value a, Value b) {
  if (!has_kind(a, KIND_STRING) || !has_kind(b, KIND_STRING)) return a == b;
  const String *left = a, *right = b;
  return left->length == right->length && memcmp(left->text, right->text, left->length) == 0;
}

// An object's address changes, so it cannot be the hash. Its identity stays.
static uint64_t hash_of(Value key) {
  if (is_integer(key)) return integer_of(key);
  if (!has_kind(key, KIND_STRING)) return wgc_identity(wgc_heap_of(&mutator), key);
  const String *string = key;
  uint64_t hash = 0;
  for (size_t i = 0; i < string->length; i++) hash = hash * 131 + (uint8_t)string->text[i];
  return hash;
}

// Where the key is, or where it would go. The count of slots is a power of two.
static size_t place_of(const Slots *slots, Value key) {
  size_t mask = slots_count(slots) - 1;
  size_t place = 2 * (hash_of(key) * 0x9e3779b97f4a7c15 >> 32) & mask;
  while (slots->items[place] && !values_equal(slots->items[place], key)) {
    place = (place + 2) & mask;
  }
  return place;
}

const Value *map_find(const Map *map, Value key) {
  if (!map->slots) return NULL;
  const Value *pair = &map->slots->items[place_of(map->slots, key)];
  return pair[0] ? &pair[1] : NULL;
}

static void store_pair(Slots *slots, Value key, Value value) {
  size_t place = place_of(slots, key);
  slots_store(slots, place, key);
  slots_store(slots, place + 1, value);
}

static void map_grow(Map *map) {
  size_t count = slots_count(map->slots);
  Slots *larger = new_slots(count ? 2 * count : FIRST_CAPACITY);
  for (size_t i = 0; i < count; i += 2) {
    if (map->slots->items[i]) store_pair(larger, map->slots->items[i], map->slots->items[i + 1]);
  }
  map->slots = larger;
  wgc_write_barrier(&mutator, map);
}

void map_store(Map *map, Value key, Value value) {
  if (!map_find(map, key)) {
    if (4 * map->count == slots_count(map->slots)) map_grow(map);
    map->count++;
  }
  store_pair(map->slots, key, value);
}

Scope *new_scope(Scope *outer) {
  Map *variables = new_object(KIND_MAP);
  Scope *scope = new_object(KIND_SCOPE);
  scope->outer = outer;
  scope->variables = variables;
  return scope;
}
