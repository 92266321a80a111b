// sample_build.c: from a model to an expression that builds the value, and to its literal.
// A model may be incomplete, so whatever it says that cannot be is replaced by something that can.
#include "verify/graph/target.h"
#include "verify/sample.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Logic *logic;
  Arena *arena;
  ModelValues values;
  Span span;
  Text *literal;
} Builder;

static Expr *build(const Builder *builder, const Sample *sample);

const char *sample_show_integer(Arena *arena, __int128 value) {
  unsigned __int128 size = value < 0 ? -(unsigned __int128)value : (unsigned __int128)value;
  const char *digits = "";
  do {
    digits = arena_format(arena, "%d%s", (int)(size % 10), digits);
    size /= 10;
  } while (size > 0);
  return arena_format(arena, "%s%s", value < 0 ? "-" : "", digits);
}

Type *sample_type(Arena *arena, const LogicType *type) {
  Type shape = {.kind = type->kind,
                .decl = (TypeDecl *)type->decl,
                .inouts = type->inouts,
                .is_pure = type->is_pure};
  VEC_EACH (i, type->arguments)
    VEC_PUSH(arena, &shape.arguments, sample_type(arena, type->arguments.items[i]));
  if (type->result) shape.result = sample_type(arena, type->result);
  return types_new(arena, shape);
}

Expr *sample_node(Arena *arena, ExprKind kind, Type *type, Span span) {
  Expr *expr = ARENA_NEW(arena, Expr);
  *expr = (Expr){.kind = kind, .span = span, .type = type};
  return expr;
}

Expr *sample_call(Arena *arena, const Function *function, LogicTypes types, ExprVec arguments,
                  Span span) {
  Callee callee = {.function = (Function *)function};
  VEC_EACH (i, types) VEC_PUSH(arena, &callee.type_arguments, sample_type(arena, types.items[i]));
  Expr *call = sample_node(arena, EXPR_CALL,
                           types_substitute(arena, function->result, callee.type_arguments), span);
  call->call.callee = callee;
  VEC_EACH (i, arguments) {
    bool is_inout = function->parameters.items[i].local->is_inout;
    VEC_PUSH(arena, &call->call.arguments, (Argument){arguments.items[i], i, .is_inout = is_inout});
  }
  return call;
}

Expr *sample_hold(Arena *arena, Expr *block, Expr *value) {
  Local *local = ARENA_NEW(arena, Local);
  *local = (Local){"input", value->span, value->type, .is_mutable = true};
  Expr *let = sample_node(arena, EXPR_LET, types_tuple(arena, (TypeVec){0}), value->span);
  let->let.pattern = ARENA_NEW(arena, Pattern);
  *let->let.pattern = (Pattern){PATTERN_BIND, value->span, value->type, .local = local};
  let->let.value = value;
  VEC_PUSH(arena, &block->block.statements, let);
  Expr *use = sample_node(arena, EXPR_LOCAL, value->type, value->span);
  use->local = local;
  return use;
}

static Expr *node(const Builder *builder, ExprKind kind, const LogicType *type) {
  return sample_node(builder->arena, kind, sample_type(builder->arena, type), builder->span);
}

static __int128 probed(const Builder *builder, const Sample *sample, __int128 low, __int128 high) {
  __int128 value = builder->values.items[sample->probe].integer;
  if (value >= low && value <= high) return value;
  return low > 0 ? low : 0;
}

static Expr *integer(const Builder *builder, ScalarKind scalar, __int128 value) {
  Expr *expr = node(builder, EXPR_INTEGER, logic_type_scalar(builder->logic, scalar));
  expr->integer = value;
  return expr;
}

static Expr *build_big(const Builder *builder, const Sample *sample) {
  __int128 value = builder->values.items[sample->probe].integer;
  text_add(builder->literal, sample_show_integer(builder->arena, value));
  static const char NAME[] = "big_from_halves";
  const Function *join = table_get(&builder->logic->program->prelude_functions, NAME, strlen(NAME));
  Expr *halves[] = {integer(builder, SCALAR_I64, value >> 64),
                    integer(builder, SCALAR_U64, (uint64_t)value)};
  return sample_call(builder->arena, join, NO_LOGIC_TYPES, (ExprVec){halves, 2, 0}, builder->span);
}

static const char *show_float(Arena *arena, const char *type, double value) {
  if (isnan(value)) return arena_format(arena, "%s.NAN", type);
  if (isinf(value)) return arena_format(arena, "%s%s.INFINITY", value < 0 ? "-" : "", type);
  const char *text = NULL;
  for (int digits = 1; !text || strtod(text, NULL) != value; digits++)
    text = arena_format(arena, "%.*g", digits, value);
  return strpbrk(text, ".e") ? text : arena_format(arena, "%s.0", text);
}

static void show_character(Text *literal, uint32_t code, char quote) {
  if (code < ' ' || code > '~') {
    text_format(literal, "\\u{%x}", code);
  } else {
    text_format(literal, "%s%c", code == (uint32_t)quote || code == '\\' || code == '$' ? "\\" : "",
                (char)code);
  }
}

static Expr *build_scalar(const Builder *builder, const Sample *sample) {
  enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };
  if (!logic_type_is_scalar(sample->type)) return build_big(builder, sample);
  ScalarKind scalar = sample->type->decl->scalar;
  if (sample->type->sort_kind == SORT_FLOAT) {
    Expr *expr = node(builder, EXPR_FLOAT, sample->type);
    expr->real.wide = builder->values.items[sample->probe].real;
    expr->real.narrow = (float)expr->real.wide;
    text_add(builder->literal,
             show_float(builder->arena, sample->type->decl->name, expr->real.wide));
    return expr;
  }
  ScalarLimits limits = types_limits(scalar);
  __int128 value = probed(builder, sample, limits.low, limits.high);
  if (scalar == SCALAR_BOOL) {
    text_add(builder->literal, value ? "true" : "false");
  } else if (scalar == SCALAR_CHAR) {
    if (value >= FIRST_SURROGATE && value <= LAST_SURROGATE) value = 'a';
    text_add(builder->literal, "'");
    show_character(builder->literal, (uint32_t)value, '\'');
    text_add(builder->literal, "'");
  } else {
    text_add(builder->literal, sample_show_integer(builder->arena, value));
  }
  return integer(builder, scalar, value);
}

static Expr *build_array(const Builder *builder, const Sample *sample) {
  Expr *array = node(builder, EXPR_ARRAY, sample->type);
  text_add(builder->literal, "[");
  for (uint32_t i = 0; i < probed(builder, sample, 0, sample->items.count); i++) {
    if (i > 0) text_add(builder->literal, ", ");
    VEC_PUSH(builder->arena, &array->items, build(builder, sample->items.items[i]));
  }
  text_add(builder->literal, "]");
  return array;
}

static Expr *build_string(const Builder *builder, const Sample *sample) {
  Expr *string = node(builder, EXPR_STRING, sample->type);
  uint32_t length = (uint32_t)probed(builder, sample, 0, sample->items.count);
  char *bytes = arena_alloc(builder->arena, length + (size_t)1);
  text_add(builder->literal, "\"");
  for (uint32_t i = 0; i < length; i++) {
    bytes[i] = (char)probed(builder, sample->items.items[i], ' ', '~');
    show_character(builder->literal, (uint32_t)bytes[i], '"');
  }
  text_add(builder->literal, "\"");
  string->string.bytes = bytes;
  string->string.length = length;
  return string;
}

static Expr *build_map(const Builder *builder, const Sample *sample) {
  Arena *arena = builder->arena;
  bool is_map = sample->kind == SAMPLE_MAP;
  Expr *block = node(builder, EXPR_BLOCK, sample->type);
  block->block.value = sample_hold(arena, block, node(builder, EXPR_CONSTRUCT, sample->type));
  Target insert = target_method(builder->logic, sample->type, "insert");
  uint32_t count = (uint32_t)probed(builder, sample, 0, sample->items.count / 2);
  text_format(builder->literal, "%s%s", sample->type->decl->name, count > 0 ? ".from([" : "(");
  for (uint32_t i = 0; i < count; i++) {
    ExprVec arguments = {0};
    VEC_PUSH(arena, &arguments, block->block.value);
    text_format(builder->literal, "%s%s", i > 0 ? ", " : "", is_map ? "(" : "");
    VEC_PUSH(arena, &arguments, build(builder, sample->items.items[(size_t)2 * i]));
    if (is_map) {
      text_add(builder->literal, ", ");
      VEC_PUSH(arena, &arguments, build(builder, sample->items.items[2 * i + 1]));
      text_add(builder->literal, ")");
    }
    VEC_PUSH(arena, &block->block.statements,
             sample_call(arena, insert.function, insert.types, arguments, builder->span));
  }
  text_add(builder->literal, count > 0 ? "])" : ")");
  return block;
}

static Expr *build_data(const Builder *builder, const Sample *sample) {
  const TypeDecl *decl = sample->type->decl;
  uint32_t index = (uint32_t)probed(builder, sample, 0, sample->variants.count - 1);
  while (!sample->variants.items[index]) index = (index + 1) % sample->variants.count;
  Samples fields = *sample->variants.items[index];
  const Variant *variant = decl ? &decl->variants.items[index] : NULL;
  Expr *expr = node(builder, decl ? EXPR_CONSTRUCT : EXPR_TUPLE, sample->type);
  if (decl) {
    expr->construct.variant = index;
    if (decl->is_actor) expr->kind = EXPR_SPAWN;
    text_format(builder->literal, "%s%s", decl->is_actor ? "spawn " : "",
                decl->kind == DECL_ENUM ? variant->name : decl->name);
    if (decl->kind == DECL_ENUM && fields.count == 0) return expr;
  }
  text_add(builder->literal, "(");
  VEC_EACH (i, fields) {
    if (i > 0) text_add(builder->literal, ", ");
    if (variant && variant->fields.items[i].name)
      text_format(builder->literal, "%s: ", variant->fields.items[i].name);
    Expr *field = build(builder, fields.items[i]);
    if (decl) {
      VEC_PUSH(builder->arena, &expr->construct.arguments,
               (Argument){field, i, .is_iso = decl->is_actor});
    } else {
      VEC_PUSH(builder->arena, &expr->items, field);
    }
  }
  text_add(builder->literal, !decl && fields.count == 1 ? ",)" : ")");
  return expr;
}

static Expr *build(const Builder *builder, const Sample *sample) {
  static Expr *(*const BUILDERS[])(const Builder *, const Sample *) = {
      [SAMPLE_SCALAR] = build_scalar, [SAMPLE_ARRAY] = build_array, [SAMPLE_STRING] = build_string,
      [SAMPLE_MAP] = build_map,       [SAMPLE_SET] = build_map,     [SAMPLE_DATA] = build_data};
  return BUILDERS[sample->kind](builder, sample);
}

SampleValue sample_build(Logic *logic, const Sample *sample, ModelValues values, Span span) {
  Text literal = {.arena = logic->arena};
  Expr *expr = build(&(Builder){logic, logic->arena, values, span, &literal}, sample);
  return (SampleValue){expr, text_string(&literal)};
}
