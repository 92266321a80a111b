// names.c: how types, values and functions are spelled in C.
#include "base/invariant.h"
#include "emit/emitter.h"
#include "emit/spelling.h"
#include "ir/print.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_STEM = 40 };

const char *emit_type(IrType type) {
  static const char *const NAMES[IR_TYPE_COUNT] = {
      [IR_BOOL] = "bool",      [IR_I8] = "int8_t",     [IR_I16] = "int16_t",
      [IR_I32] = "int32_t",    [IR_I64] = "int64_t",   [IR_I128] = "__int128",
      [IR_U8] = "uint8_t",     [IR_U16] = "uint16_t",  [IR_U32] = "uint32_t",
      [IR_U64] = "uint64_t",   [IR_F32] = "float",     [IR_F64] = "double",
      [IR_CELL] = "wy_ref",    [IR_BUFFER] = "wy_ref", [IR_OBJECT] = "wy_ref",
      [IR_ADDRESS] = "wy_ref",
  };
  return NAMES[type];
}

// Lower case, and starting with a letter, so that it is no macro's.
static const char *stem(Emitter *emitter, const char *name) {
  char *stem = arena_alloc(emitter->arena, MAX_STEM + 1);
  size_t length = 0;
  for (; name && *name && length < MAX_STEM; name++) {
    int character = (unsigned char)*name;
    if (isascii(character) && (isalpha(character) || (length && isdigit(character)))) {
      stem[length++] = (char)tolower(character);
    } else if (length && stem[length - 1] != '_') {
      stem[length++] = '_';
    }
  }
  return length ? stem : "v";
}

const char *emit_shown_name(Emitter *emitter, const char *text) {
  return spelling_encode(emitter->arena, text,
                         emitter->program->functions.count + emitter->shown_count++);
}

const char *emit_temporary(Emitter *emitter, const char *name) {
  if (!emitter->program->is_debug) return name;
  char *hidden = table_get(&emitter->temporaries, name, strlen(name));
  if (hidden) return hidden;
  const char *added = emit_shown_name(emitter, "");
  table_put(emitter->arena, &emitter->temporaries, name, strlen(name), (void *)added);
  return added;
}

static bool has_own_name(const Emitter *emitter, const IrFunction *function) {
  return emitter->program->is_debug && function->site;
}

const char *emit_traced_name(Emitter *emitter, const IrFunction *function) {
  return has_own_name(emitter, function) ? function->name
                                         : emit_function_name(emitter, function, 'f');
}

const char *emit_function_name(Emitter *emitter, const IrFunction *function, char role) {
  if (role == 'f' && has_own_name(emitter, function))
    return spelling_encode(emitter->arena, function->name, function->id);
  const char *name =
      arena_format(emitter->arena, "%s_%c%u", stem(emitter, function->name), role, function->id);
  bool is_taken = table_get(&emitter->symbols, name, strlen(name));
  return is_taken ? arena_format(emitter->arena, "wy_%s", name) : name;
}

bool emit_is_undeclared(Emitter *emitter, const char *name) {
  if (table_get(&emitter->declared, name, strlen(name))) return false;
  table_put(emitter->arena, &emitter->declared, name, strlen(name), emitter);
  return true;
}

static const char *quote(Emitter *emitter, const char *bytes, size_t length) {
  Text quoted = {.arena = emitter->arena};
  ir_print_string(&quoted, bytes, length);
  return text_string(&quoted);
}

const char *emit_string(Emitter *emitter, const char *string) {
  return quote(emitter, string, strlen(string));
}

static const char *real_literal(Emitter *emitter, IrType type, double real) {
  const char *digits = isnan(real)   ? "__builtin_nan(\"\")"
                       : isinf(real) ? "__builtin_inf()"
                                     : arena_format(emitter->arena, "%.17g", fabs(real));
  const char *point = strpbrk(digits, ".e(") ? "" : ".0";
  if (type == IR_F64 && !signbit(real)) return arena_format(emitter->arena, "%s%s", digits, point);
  return arena_format(emitter->arena, "(%s%s%s%s)", type == IR_F32 ? "(float)" : "",
                      signbit(real) ? "-" : "", digits, point);
}

static const char *integer_literal(Emitter *emitter, IrType type, __int128 integer) {
  Arena *arena = emitter->arena;
  if (type == IR_BOOL) return integer ? "true" : "false";
  if (type >= IR_CELL) return arena_format(arena, "(wy_ref)%d", (int)integer);
  if (integer >= 0 && integer <= INT32_MAX) return arena_format(arena, "%d", (int)integer);
  if (type == IR_I128) {
    unsigned __int128 bits = (unsigned __int128)integer;
    return arena_format(arena, "(__int128)((unsigned __int128)%" PRIu64 "UL << 64 | %" PRIu64 "UL)",
                        (uint64_t)(bits >> 64), (uint64_t)bits);
  }
  if (type == IR_U32) return arena_format(arena, "%" PRIu32 "U", (uint32_t)integer);
  if (type == IR_U64) return arena_format(arena, "%" PRIu64 "UL", (uint64_t)integer);
  if (integer == INT64_MIN) return "INT64_MIN";
  return arena_format(arena, integer < 0 ? "(%" PRId64 ")" : "%" PRId64, (int64_t)integer);
}

static const char *static_object(Emitter *emitter, const IrValue *value) {
  if (value->kind == VALUE_BYTES && value->length == 0) return "WY_EMPTY_BUFFER";
  char *known = table_get_pointer(&emitter->declared, value);
  if (known) return known;
  const char *name = arena_format(emitter->arena, "literal_l%u", emitter->declared.count);
  if (value->kind == VALUE_BYTES) {
    text_format(&emitter->declarations, "WY_STATIC_BYTES(%s, %zu, %s);\n", name, value->length,
                quote(emitter, value->bytes, value->length));
  } else {
    text_format(&emitter->declarations, "WY_STATIC_CELL(%s, %u);\n", name, value->layout->kind);
  }
  known = arena_format(emitter->arena, "WY_STATIC(%s)", name);
  table_put_pointer(emitter->arena, &emitter->declared, value, known);
  return known;
}

const char *emit_value(Emitter *emitter, const IrValue *value) {
  switch (value->kind) {
  case VALUE_VARIABLE:
    return emit_temporary(
        emitter, arena_format(emitter->arena, "%s_%u", stem(emitter, value->name), value->id));
  case VALUE_BITS:
    if (ir_is_float(value->type)) return real_literal(emitter, value->type, value->real);
    return integer_literal(emitter, value->type, value->integer);
  case VALUE_HOLE: return "0";
  case VALUE_BYTES:
  case VALUE_STATIC_CELL: return static_object(emitter, value);
  case VALUE_SITE:
    return arena_format(emitter->arena, "%u", emit_site_number(emitter, value->site));
  }
  UNREACHABLE("corrupt value kind");
}

const char *emit_operand(Emitter *emitter, const IrInstruction *instruction, uint32_t position) {
  return emit_value(emitter, instruction->operands.items[position]);
}

const char *emit_result(Emitter *emitter, const IrInstruction *instruction, uint32_t position) {
  return emit_value(emitter, instruction->results.items[position]);
}

const char *emit_values(Emitter *emitter, IrValues values) {
  Text list = {.arena = emitter->arena};
  VEC_EACH (i, values) emit_list_item(&list, "%s", emit_value(emitter, values.items[i]));
  return text_string(&list);
}

const char *emit_results_type(Emitter *emitter, IrTypes results) {
  if (results.count <= 1) return results.count ? emit_type(results.items[0]) : "void";
  Text fields = {.arena = emitter->arena};
  VEC_EACH (i, results) text_format(&fields, " %s r%u;", emit_type(results.items[i]), i);
  char *name = table_get(&emitter->declared, fields.bytes, fields.length);
  if (name) return name;
  name = arena_format(emitter->arena, "results_t%u", emitter->declared.count);
  table_put(emitter->arena, &emitter->declared, fields.bytes, fields.length, name);
  text_format(&emitter->declarations, "typedef struct {%s } %s;\n", text_string(&fields), name);
  return name;
}
