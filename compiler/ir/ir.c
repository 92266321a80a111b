// ir.c: makes the IR's functions, blocks, values and sites.
#include "ir/ir.h"
#include "base/invariant.h"
#include <string.h>

IrProgram *ir_program_new(Arena *arena) {
  IrProgram *program = ARENA_NEW(arena, IrProgram);
  program->arena = arena;
  program->action_runner = -1;
  // The runtime knows the first kind as the buffer of bytes.
  IrType byte = IR_U8;
  ir_buffer_layout(program, "String or Array[U8]", (IrTypes){&byte, 1, 0});
  return program;
}

IrFunction *ir_function_new(IrProgram *program, const char *name, IrSite *site) {
  IrFunction *function = ARENA_NEW(program->arena, IrFunction);
  *function = (IrFunction){.id = program->functions.count, .name = name, .site = site};
  function->has_body = true;
  VEC_PUSH(program->arena, &program->functions, function);
  ir_block_new(program, function);
  return function;
}

IrBlock *ir_block_new(IrProgram *program, IrFunction *function) {
  IrBlock *block = ARENA_NEW(program->arena, IrBlock);
  VEC_PUSH(program->arena, &function->blocks, block);
  return block;
}

IrValue *ir_add_parameter(IrProgram *program, IrBlock *block, IrType type, const char *name) {
  IrValue *value = ARENA_NEW(program->arena, IrValue);
  value->type = type;
  value->name = name;
  value->block = block;
  VEC_PUSH(program->arena, &block->parameters, value);
  return value;
}

IrValue *ir_add_result(IrProgram *program, IrInstruction *instruction, IrType type) {
  IrValue *value = ARENA_NEW(program->arena, IrValue);
  value->type = type;
  value->definer = instruction;
  value->block = instruction->block;
  VEC_PUSH(program->arena, &instruction->results, value);
  return value;
}

IrSite *ir_site(IrProgram *program, Span span, const char *function, IrSite *inlined_at) {
  uintptr_t key[] = {(uintptr_t)span.source, span.start, span.end, (uintptr_t)function,
                     (uintptr_t)inlined_at};
  IrSite *site = table_get(&program->sites, key, sizeof key);
  if (site) return site;
  site = ARENA_NEW(program->arena, IrSite);
  *site = (IrSite){span, function, inlined_at};
  table_put(program->arena, &program->sites, key, sizeof key, site);
  return site;
}

IrValue *ir_resolve(IrValue *value) {
  IrValue *root = value;
  while (ir_is_variable(root) && root->replacement) root = root->replacement;
  while (value != root) {
    IrValue *next = value->replacement;
    value->replacement = root;
    value = next;
  }
  return root;
}

static IrValue *intern(IrProgram *program, IrValue value, const void *payload, size_t size) {
  uint64_t key[3] = {(uint64_t)value.kind << 32 | value.type};
  ASSERT(size <= sizeof key - sizeof key[0], "a constant's payload fits its key");
  memcpy(&key[1], payload, size);
  IrValue *interned = table_get(&program->constants, key, sizeof key);
  if (interned) return interned;
  interned = arena_copy(program->arena, &value, sizeof value);
  table_put(program->arena, &program->constants, key, sizeof key, interned);
  return interned;
}

static __int128 wrap(IrType type, __int128 integer) {
  if (type == IR_BOOL) return integer != 0;
  unsigned spare_bits = 128 - 8 * ir_type_size(type);
  unsigned __int128 shifted = (unsigned __int128)integer << spare_bits;
  return ir_is_signed(type) ? (__int128)shifted >> spare_bits : (__int128)(shifted >> spare_bits);
}

IrValue *ir_integer(IrProgram *program, IrType type, __int128 integer) {
  ASSERT(!ir_is_float(type), "a float constant is made by ir_real");
  IrValue value = {.kind = VALUE_BITS, .type = type, .integer = wrap(type, integer)};
  return intern(program, value, &value.integer, sizeof value.integer);
}

IrValue *ir_real(IrProgram *program, IrType type, double real) {
  IrValue value = {.kind = VALUE_BITS, .type = type, .real = type == IR_F32 ? (float)real : real};
  return intern(program, value, &value.real, sizeof value.real);
}

IrValue *ir_zero(IrProgram *program, IrType type) {
  return ir_is_float(type) ? ir_real(program, type, 0) : ir_integer(program, type, 0);
}

IrValue *ir_hole(IrProgram *program, IrType type) {
  return intern(program, (IrValue){.kind = VALUE_HOLE, .type = type}, "", 0);
}

IrValue *ir_bytes(IrProgram *program, const char *bytes, size_t length) {
  // A leading mark that is no value kind keeps these keys apart from the other constants'.
  char *key = arena_alloc(program->arena, length + 1);
  key[0] = '"';
  if (length) memcpy(key + 1, bytes, length);
  IrValue *value = table_get(&program->constants, key, length + 1);
  if (value) return value;
  value = ARENA_NEW(program->arena, IrValue);
  *value = (IrValue){.kind = VALUE_BYTES, .type = IR_BUFFER, .bytes = key + 1, .length = length};
  table_put(program->arena, &program->constants, key, length + 1, value);
  return value;
}

IrValue *ir_static_cell(IrProgram *program, IrLayout *layout) {
  IrValue value = {.kind = VALUE_STATIC_CELL, .type = IR_CELL, .layout = layout};
  return intern(program, value, &layout->kind, sizeof layout->kind);
}

IrValue *ir_site_value(IrProgram *program, IrSite *site) {
  uintptr_t address = (uintptr_t)site;
  IrValue value = {.kind = VALUE_SITE, .type = IR_U32, .site = site};
  return intern(program, value, &address, sizeof address);
}

IrLayout *ir_known_callable(const IrValue *value) {
  if (value->kind == VALUE_STATIC_CELL) return value->layout;
  const IrInstruction *made = ir_defined_by(value, IR_NEW);
  return made && made->layout->is_callable ? made->layout : NULL;
}
