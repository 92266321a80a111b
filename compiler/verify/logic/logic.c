#include "verify/logic/logic.h"
#include "base/text.h"
#include "verify/logic/logic_type.h"

static LogicType *own_sort(Logic *logic, const char *name, SortKind kind) {
  OpaqueType *opaque = ARENA_NEW(logic->arena, OpaqueType);
  opaque->name = name;
  LogicType *type = ARENA_NEW(logic->arena, LogicType);
  *type = (LogicType){.kind = TYPE_PARAMETER, .sort_kind = kind, .opaque = opaque, .size = 1};
  type->unmarked = type->erased = type->sort = type;
  return type;
}

Logic *logic_new(Arena *arena, const Program *program) {
  Logic *logic = ARENA_NEW(arena, Logic);
  *logic = (Logic){.arena = arena, .program = program};
  logic->reference = own_sort(logic, "Reference", SORT_REFERENCE);
  logic->heap = own_sort(logic, "Heap", SORT_OPAQUE);
  logic->integer = logic_type_prelude(logic, "BigInt", NO_LOGIC_TYPES);
  logic->index = logic_type_scalar(logic, SCALAR_I64);
  logic->boolean = logic_type_scalar(logic, SCALAR_BOOL);
  logic->unit = logic_type_tuple(logic, NO_LOGIC_TYPES);
  return logic;
}

LogicSymbol *logic_fresh_symbol(Logic *logic, LogicSymbol shape) {
  shape.parameters = logic_type_copy_list(logic, shape.parameters);
  return arena_copy(logic->arena, &shape, sizeof shape);
}

LogicSymbol *logic_symbol(Logic *logic, const char *key, LogicTypes types, LogicSymbol shape,
                          bool *is_new) {
  Text whole = {.arena = logic->arena};
  text_format(&whole, "%s/", key);
  VEC_EACH (i, types) text_append(&whole, (const char *)&types.items[i], sizeof(void *));
  LogicSymbol *symbol = table_get(&logic->symbols, whole.bytes, whole.length);
  if (is_new) *is_new = !symbol;
  if (symbol) return symbol;
  symbol = logic_fresh_symbol(logic, shape);
  table_put(logic->arena, &logic->symbols, whole.bytes, whole.length, symbol);
  return symbol;
}

void logic_add_axiom(Logic *logic, LogicSymbol *symbol, Term *fact, Trust trust) {
  VEC_PUSH(logic->arena, &symbol->axioms, (Axiom){.fact = fact, .trust = trust});
}
