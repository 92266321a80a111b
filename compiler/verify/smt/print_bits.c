// print_bits.c: terms as SMT-LIB over bit-vectors, for the facts about bits that integers cannot
// show.
//
// Each integer is a signed vector that is wide enough never to wrap. Any other value that is read
// is a free vector or truth, so these facts allow every run that the exact ones do.
#include "verify/smt/script.h"

enum { WIDEST = 400, WIDEST_PRODUCT = 36, LARGEST_SHIFT = 63 };

typedef struct {
  const char *text; // null if it cannot be written
  uint32_t width;   // 0 for a truth
} Bits;

static Bits print(Script *script, Term *term);

static uint32_t larger(uint32_t first, uint32_t second) { return first > second ? first : second; }

static const char *widened(Script *script, Bits bits, uint32_t width) {
  if (width == bits.width) return bits.text;
  if (width < bits.width)
    return arena_format(script->arena, "((_ extract %u 0) %s)", width - 1, bits.text);
  return arena_format(script->arena, "((_ sign_extend %u) %s)", width - bits.width, bits.text);
}

static Bits number(Script *script, __int128 value) {
  uint32_t width = 1;
  while (value >> (width - 1) != 0 && value >> (width - 1) != -1) width++;
  Text text = {.arena = script->arena};
  text_add(&text, "#b");
  for (uint32_t bit = width; bit-- > 0;) text_add(&text, value >> bit & 1 ? "1" : "0");
  return (Bits){text_string(&text), width};
}

static Bits of_type(Script *script, const LogicType *type, const char *text) {
  uint32_t width = logic_type_width(type);
  if (type->decl->scalar <= SCALAR_I64) return (Bits){text, width};
  return (Bits){arena_format(script->arena, "((_ zero_extend 1) %s)", text), width + 1};
}

// A function's result is within its type only if the function cannot overflow on the way.
static bool is_within_type(Script *script, const Term *term) {
  if (!logic_type_has_limits(term->type)) return false;
  if (script->options.has_unlimited_terms && (term->traits & TERM_MAY_PASS_LIMITS)) return false;
  if (!term->symbol || !term->symbol->code) return true;
  return script->options.trusts(script->options.context,
                                (Trust){term->symbol->code, .level = TRUST_IF_FITS});
}

static Bits free_vector(Script *script, const char *wish, uint32_t width) {
  const char *name = script_new_name(script, wish);
  const char *sort = width ? arena_format(script->arena, "(_ BitVec %u)", width) : "Bool";
  text_format(&script->commands, "(declare-const %s %s)\n", name, sort);
  return (Bits){name, width};
}

static Bits free_value(Script *script, const Term *term) {
  const char *wish = term->symbol ? term->symbol->name : "free";
  if (term->type->sort_kind == SORT_BOOL) return free_vector(script, wish, 0);
  if (!is_within_type(script, term)) return (Bits){0};
  return of_type(script, term->type, free_vector(script, wish, logic_type_width(term->type)).text);
}

static Bits apply(Script *script, const char *head, Bits left, Bits right, uint32_t width) {
  if (width > WIDEST) return (Bits){0};
  const char *first = widened(script, left, width);
  return (Bits){
      arena_format(script->arena, "(%s %s %s)", head, first, widened(script, right, width)), width};
}

static Bits shift_left(Script *script, const Term *term, Bits value, Bits count) {
  const Term *known = term->operands.items[1];
  bool is_known =
      known->kind == TERM_INTEGER && known->integer >= 0 && known->integer <= LARGEST_SHIFT;
  uint32_t room = is_known ? (uint32_t)known->integer : LARGEST_SHIFT;
  return apply(script, "bvshl", value, count, larger(value.width + room, count.width));
}

static Bits binary(Script *script, const Term *term, Bits left, Bits right) {
  static const char *const HEADS[] = {
      [TERM_AND] = "and",           [TERM_OR] = "or",           [TERM_EQUAL] = "=",
      [TERM_LESS] = "bvslt",        [TERM_ADD] = "bvadd",       [TERM_SUBTRACT] = "bvsub",
      [TERM_MULTIPLY] = "bvmul",    [TERM_QUOTIENT] = "bvsdiv", [TERM_REMAINDER] = "bvsrem",
      [TERM_BIT_AND] = "bvand",     [TERM_BIT_OR] = "bvor",     [TERM_BIT_XOR] = "bvxor",
      [TERM_SHIFT_RIGHT] = "bvashr"};
  TermKind kind = term->kind;
  if (kind == TERM_SHIFT_LEFT) return shift_left(script, term, left, right);
  uint32_t width = larger(left.width, right.width);
  if (kind == TERM_ADD || kind == TERM_SUBTRACT || kind == TERM_QUOTIENT) width++;
  if (kind == TERM_MULTIPLY) width = left.width + right.width;
  bool is_costly = term_is_nonlinear(term) && width > WIDEST_PRODUCT;
  if (is_costly) return width > WIDEST ? (Bits){0} : free_vector(script, "product", width);
  Bits result = apply(script, HEADS[kind], left, right, width);
  if (term->type->sort_kind == SORT_BOOL) result.width = 0;
  return result;
}

static Bits spell(Script *script, Term *term) {
  Arena *arena = script->arena;
  if (term->kind == TERM_INTEGER) return number(script, term->integer);
  if (term->kind == TERM_BOOL) return (Bits){term->integer ? "true" : "false", 0};
  if (term->kind <= TERM_FORALL) return free_value(script, term);
  Bits parts[3] = {0};
  VEC_EACH (i, term->operands) {
    parts[i] = print(script, term->operands.items[i]);
    if (!parts[i].text) return free_value(script, term);
  }
  if (term->kind == TERM_NOT) return (Bits){arena_format(arena, "(not %s)", parts[0].text), 0};
  if (term->kind == TERM_WRAP)
    return of_type(script, term->type, widened(script, parts[0], logic_type_width(term->type)));
  if (term->kind != TERM_IF) return binary(script, term, parts[0], parts[1]);
  return apply(script, arena_format(arena, "ite %s", parts[0].text), parts[1], parts[2],
               larger(parts[1].width, parts[2].width));
}

static Bits print(Script *script, Term *term) {
  Bits *bits = table_get_pointer(&script->names, term);
  if (bits) return *bits;
  bits = ARENA_NEW(script->arena, Bits);
  *bits = spell(script, term);
  table_put_pointer(script->arena, &script->names, term, bits);
  if (!bits->text || term->kind <= TERM_FORALL) return *bits;
  const char *name = script_new_name(script, "term");
  const char *sort =
      bits->width ? arena_format(script->arena, "(_ BitVec %u)", bits->width) : "Bool";
  text_format(&script->commands, "(define-fun %s () %s %s)\n", name, sort, bits->text);
  bits->text = name;
  return *bits;
}

const char *script_print_bits(Script *script, Term *term) { return print(script, term).text; }
