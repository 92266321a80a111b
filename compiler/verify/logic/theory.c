// Equal elements make equal arrays, so no axiom may speak of an element outside an array's length.
#include "verify/logic/theory.h"
#include "base/invariant.h"
#include "base/text.h"
#include <string.h>

enum { MOST_AXIOMS = 10, LONGEST_SPELT_STRING = 64, LONGEST_SPELT_ARRAY = 1024 };

// In a signature, which ends with the result, `A` is the array, `E` its element and `I` an integer.
// In an axiom `$A` and `$E` are their sorts, and `$name` is another operation.
typedef struct {
  const char *name, *signature;
  const char *axioms[MOST_AXIOMS];
} ArrayOperation;

static const ArrayOperation OPERATIONS[] = {
    {"len", "AI", {"(forall ((a $A)) (! (<= 0 ($len a)) :pattern (($len a))))"}},
    {"get", "AIE", {0}},
    {"empty", "A", {"(= ($len $empty) 0)"}},
    {"set",
     "AIEA",
     {"(forall ((a $A) (i Int) (x $E)) (! (and (= ($len ($set a i x)) ($len a))"
      " (=> (and (<= 0 i) (< i ($len a))) (= ($get ($set a i x) i) x))) :pattern (($set a i x))))",
      "(forall ((a $A) (i Int) (x $E) (j Int)) (! (=> (and (<= 0 j) (< j ($len a)) (not (= i j)))"
      " (= ($get ($set a i x) j) ($get a j)))"
      " :pattern (($get ($set a i x) j)) :pattern (($set a i x) ($get a j))))"}},
    {"push",
     "AEA",
     {"(forall ((a $A) (x $E)) (! (and (= ($len ($push a x)) (+ ($len a) 1))"
      " (= ($get ($push a x) ($len a)) x)) :pattern (($push a x))))",
      "(forall ((a $A) (x $E) (j Int)) (! (=> (and (<= 0 j) (<= j ($len a)))"
      " (= ($get ($push a x) j) (ite (= j ($len a)) x ($get a j))))"
      " :pattern (($get ($push a x) j)) :pattern (($push a x) ($get a j))))"}},
    {"slice",
     "AIIA",
     {"(forall ((a $A) (l Int) (h Int)) (! (=> (and (<= 0 l) (<= l h) (<= h ($len a)))"
      " (and (= ($len ($slice a l h)) (- h l))"
      " (=> (and (= l 0) (= h ($len a))) (= ($slice a l h) a)))) :pattern (($slice a l h))))",
      "(forall ((a $A) (l Int) (h Int) (j Int))"
      " (! (=> (and (<= 0 l) (<= h ($len a)) (<= 0 j) (< j (- h l)))"
      " (= ($get ($slice a l h) j) ($get a (+ l j)))) :pattern (($get ($slice a l h) j))))",
      "(forall ((a $A) (l Int) (h Int) (j Int))"
      " (! (=> (and (<= 0 l) (<= l j) (< j h) (<= h ($len a)))"
      " (= ($get ($slice a l h) (- j l)) ($get a j))) :pattern (($slice a l h) ($get a j))))"}},
    {"concat",
     "AAA",
     {"(forall ((a $A) (b $A)) (! (= ($len ($concat a b)) (+ ($len a) ($len b)))"
      " :pattern (($concat a b))))",
      "(forall ((a $A) (b $A) (j Int)) (! (=> (and (<= 0 j) (< j (+ ($len a) ($len b))))"
      " (= ($get ($concat a b) j) (ite (< j ($len a)) ($get a j) ($get b (- j ($len a))))))"
      " :pattern (($get ($concat a b) j))))"}},
    // The array with its part `l..h` replaced.
    {"splice",
     "AIIAA",
     {"(forall ((a $A) (l Int) (h Int) (b $A)) (! (= ($len ($splice a l h b)) ($len a))"
      " :pattern (($splice a l h b))))",
      "(forall ((a $A) (l Int) (h Int) (b $A) (j Int)) (! (=> (and (<= 0 j) (< j ($len a)))"
      " (ite (and (<= l j) (< j h))"
      " (=> (= ($len b) (- h l)) (= ($get ($splice a l h b) j) ($get b (- j l))))"
      " (= ($get ($splice a l h b) j) ($get a j)))) :pattern (($get ($splice a l h b) j))))"}},
    {"count",
     "AEI",
     {"(forall ((a $A) (v $E)) (! (and (<= 0 ($count a v)) (<= ($count a v) ($len a))"
      " (=> (< 0 ($count a v))"
      " (and (<= 0 ($where a v)) (< ($where a v) ($len a)) (= ($get a ($where a v)) v))))"
      " :pattern (($count a v))))",
      "(forall ((a $A) (v $E) (j Int)) (! (=> (and (<= 0 j) (< j ($len a)) (= ($get a j) v))"
      " (< 0 ($count a v))) :pattern (($count a v) ($get a j))))",
      "(forall ((a $A) (i Int) (x $E) (v $E)) (! (=> (and (<= 0 i) (< i ($len a)))"
      " (= ($count ($set a i x) v)"
      " (+ ($count a v) (ite (= x v) 1 0) (ite (= ($get a i) v) (- 1) 0))))"
      " :pattern (($count ($set a i x) v))))",
      "(forall ((a $A) (x $E) (v $E))"
      " (! (= ($count ($push a x) v) (+ ($count a v) (ite (= x v) 1 0)))"
      " :pattern (($count ($push a x) v))))",
      "(forall ((a $A) (b $A) (v $E)) (! (= ($count ($concat a b) v) (+ ($count a v) ($count b v)))"
      " :pattern (($count ($concat a b) v))))",
      "(forall ((a $A) (l Int) (h Int) (b $A) (v $E))"
      " (! (=> (and (<= 0 l) (<= h ($len a)) (= ($len b) (- h l)))"
      " (= ($count ($splice a l h b) v)"
      " (+ (- ($count a v) ($count ($slice a l h) v)) ($count b v))))"
      " :pattern (($count ($splice a l h b) v))))",
      "(forall ((a $A) (l Int) (h Int) (v $E)) (! (=> (and (<= 0 l) (<= l h) (<= h ($len a)))"
      " (= ($count ($slice a l h) v) (- ($before a h v) ($before a l v))))"
      " :pattern (($count ($slice a l h) v))))"}},
    {"where", "AEI", {0}},
    // How often a value stands before an index.
    {"before",
     "AIEI",
     {"(forall ((a $A) (i Int) (v $E)) (! (and (=> (= i 0) (= ($before a i v) 0))"
      " (=> (= i ($len a)) (= ($before a i v) ($count a v)))) :pattern (($before a i v))))",
      "(forall ((a $A) (i Int) (j Int) (v $E)) (! (=> (and (<= 0 i) (= j (+ i 1)) (<= j ($len a)))"
      " (= ($before a j v) (+ ($before a i v) (ite (= ($get a i) v) 1 0))))"
      " :pattern (($before a i v) ($before a j v))))"}},
};

static const ArrayOperation *find_operation(const char *name) {
  for (size_t i = 0; i < sizeof OPERATIONS / sizeof *OPERATIONS; i++) {
    if (strcmp(OPERATIONS[i].name, name) == 0) return &OPERATIONS[i];
  }
  UNREACHABLE("an operation on arrays is in the table");
}

LogicSymbol *theory_array_symbol(Logic *logic, const char *name, LogicType *array) {
  const ArrayOperation *operation = find_operation(name);
  array = array->erased;
  ASSERT(array->arguments.items, "an array has an element type");
  bool grows = strcmp(name, "push") == 0 || strcmp(name, "concat") == 0;
  LogicSymbol shape = {.name = operation->name, .may_pass_limits = grows, .array = array};
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, name, LOGIC_TYPES(array), shape, &is_new);
  if (!is_new) return symbol;
  for (const char *letter = operation->signature; *letter; letter++) {
    if (symbol->result) VEC_PUSH(logic->arena, &symbol->parameters, symbol->result);
    symbol->result = *letter == 'E' ? array->arguments.items[0] : logic->index;
    if (*letter == 'A') symbol->result = array;
  }
  for (const char *const *text = operation->axioms; *text; text++)
    VEC_PUSH(logic->arena, &symbol->axioms, (Axiom){.text = *text});
  return symbol;
}

Term *theory_array(Logic *logic, const char *name, Terms arguments) {
  return term_apply(logic, theory_array_symbol(logic, name, arguments.items[0]->type), arguments);
}

static bool is_made_by(const Term *array, const char *name) {
  return array->kind == TERM_APPLY && array->symbol->array &&
         strcmp(array->symbol->name, name) == 0;
}

Term *theory_length(Logic *logic, Term *array) {
  while (is_made_by(array, "set") || is_made_by(array, "splice")) array = array->operands.items[0];
  if (is_made_by(array, "empty") || is_made_by(array, "literal"))
    return term_integer(logic, array->operands.count);
  return theory_array(logic, "len", TERMS(array));
}

Term *theory_get(Logic *logic, Term *array, Term *index) {
  bool is_spelt = is_made_by(array, "literal") && index->kind == TERM_INTEGER;
  if (is_spelt && index->integer >= 0 && index->integer < array->operands.count)
    return array->operands.items[index->integer];
  return theory_array(logic, "get", TERMS(array, index));
}

Term *theory_has_index(Logic *logic, Term *array, Term *index) {
  return term_within(logic, term_integer(logic, 0), index, theory_length(logic, array));
}

// A short literal is also a run of pushes, so that all that is known of those holds of it.
static const char *literal_axiom(Logic *logic, uint32_t count) {
  enum { LONGEST_PUSHED = 8 };
  Text made = {.arena = logic->arena};
  Text axiom = {.arena = logic->arena};
  text_add(&made, "($self");
  text_add(&axiom, "(forall (");
  for (uint32_t i = 0; i < count; i++) {
    text_format(&made, " e%u", i);
    text_format(&axiom, "(e%u $E)", i);
  }
  text_add(&made, ")");
  text_format(&axiom, ") (! (let ((a %s)) (and (= ($len a) %u)", text_string(&made), count);
  for (uint32_t i = 0; i < count && i < LONGEST_SPELT_ARRAY; i++)
    text_format(&axiom, " (= ($get a %u) e%u)", i, i);
  if (count <= LONGEST_PUSHED) {
    const char *pushed = "$empty";
    for (uint32_t i = 0; i < count; i++)
      pushed = arena_format(logic->arena, "($push %s e%u)", pushed, i);
    text_format(&axiom, " (= a %s)", pushed);
  }
  text_format(&axiom, ")) :pattern (%s)))", text_string(&made));
  return text_string(&axiom);
}

Term *theory_literal(Logic *logic, LogicType *array, Terms elements) {
  if (elements.count == 0)
    return term_apply(logic, theory_array_symbol(logic, "empty", array), NO_TERMS);
  array = array->erased;
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(
      logic, arena_format(logic->arena, "literal %u", elements.count), LOGIC_TYPES(array),
      (LogicSymbol){.name = "literal", .result = array, .array = array}, &is_new);
  if (is_new) {
    VEC_EACH (i, elements) VEC_PUSH(logic->arena, &symbol->parameters, array->arguments.items[0]);
    VEC_PUSH(logic->arena, &symbol->axioms, (Axiom){.text = literal_axiom(logic, elements.count)});
  }
  return term_apply(logic, symbol, elements);
}

Term *theory_string(Logic *logic, const char *bytes, uint32_t length) {
  LogicType *string = logic_type_prelude(logic, "String", NO_LOGIC_TYPES);
  LogicType *array = logic_type_fields(logic, string, 0).items[0];
  Text key = {.arena = logic->arena};
  text_add(&key, "text ");
  for (uint32_t i = 0; i < length; i++) text_format(&key, "%02x", (unsigned char)bytes[i]);
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, text_string(&key), NO_LOGIC_TYPES,
                                     (LogicSymbol){.name = "text", .result = array}, &is_new);
  Term *data = term_apply(logic, symbol, NO_TERMS);
  if (is_new) {
    Term *fact = term_equal(logic, theory_length(logic, data), term_integer(logic, length));
    for (uint32_t i = 0; i < length && i < LONGEST_SPELT_STRING; i++) {
      Term *byte = theory_get(logic, data, term_integer(logic, i));
      fact = term_and(logic, fact,
                      term_equal(logic, byte, term_integer(logic, (unsigned char)bytes[i])));
    }
    logic_add_axiom(logic, symbol, fact, (Trust){0});
  }
  return term_construct(logic, string, 0, TERMS(data));
}

// The heap

// Two instances of a generic class may be one, so a field is known by its declaration alone. The
// number must not depend on the rest of the file; two fields that share one only lose facts.
static Term *field_number(Logic *logic, HeapField field) {
  uint32_t number = field.index;
  for (const char *letter = field.owner->decl->name; *letter; letter++)
    number = number * 1021 + (unsigned char)*letter;
  return term_integer(logic, number);
}

static Term *touched(Logic *logic, Terms arguments) {
  return theory_uninterpreted(logic, "touch", logic->heap, arguments);
}

Term *theory_touch(Logic *logic, Term *heap, HeapField field, Term *object, Term *version) {
  return touched(logic, TERMS(heap, field_number(logic, field), object, version));
}

static Term *swept(Logic *logic, Terms arguments) {
  return theory_uninterpreted(logic, "sweep", logic->heap, arguments);
}

Term *theory_sweep(Logic *logic, Term *heap, HeapField field, Term *version) {
  return swept(logic, TERMS(heap, field_number(logic, field), version));
}

static Term *sweep_axiom(Logic *logic, LogicSymbol *read, HeapField field) {
  Term *heap = term_variable(logic, logic->heap, 0);
  Term *number = term_variable(logic, logic->integer, 1);
  Term *version = term_variable(logic, logic->integer, 2);
  Term *object = term_variable(logic, logic->reference, 3);
  Term *after = term_apply(logic, read, TERMS(swept(logic, TERMS(heap, number, version)), object));
  Term *is_hit = term_equal(logic, number, field_number(logic, field));
  Term *is_kept = term_equal(logic, after, term_apply(logic, read, TERMS(heap, object)));
  return term_forall(logic, TERMS(heap, number, version, object), term_or(logic, is_hit, is_kept),
                     TERMS(after));
}

static Term *touch_axiom(Logic *logic, LogicSymbol *read, HeapField field) {
  Term *heap = term_variable(logic, logic->heap, 0);
  Term *number = term_variable(logic, logic->integer, 1);
  Term *written = term_variable(logic, logic->reference, 2);
  Term *version = term_variable(logic, logic->integer, 3);
  Term *object = term_variable(logic, logic->reference, 4);
  Term *after =
      term_apply(logic, read, TERMS(touched(logic, TERMS(heap, number, written, version)), object));
  Term *is_hit = term_and(logic, term_equal(logic, number, field_number(logic, field)),
                          term_equal(logic, written, object));
  Term *is_kept = term_equal(logic, after, term_apply(logic, read, TERMS(heap, object)));
  return term_forall(logic, TERMS(heap, number, written, version, object),
                     term_or(logic, is_hit, is_kept), TERMS(after));
}

Term *theory_read(Logic *logic, Term *heap, HeapField field, Term *object) {
  LogicType *owner = field.owner->erased;
  LogicSymbol shape = {.name = owner->decl->variants.items[0].fields.items[field.index].name,
                       .parameters = LOGIC_TYPES(logic->heap, logic->reference),
                       .result = logic_type_fields(logic, owner, 0).items[field.index]};
  bool is_new = false;
  LogicSymbol *read = logic_symbol(logic, arena_format(logic->arena, "read %u", field.index),
                                   LOGIC_TYPES(owner), shape, &is_new);
  if (is_new) {
    logic_add_axiom(logic, read, touch_axiom(logic, read, field), (Trust){0});
    logic_add_axiom(logic, read, sweep_axiom(logic, read, field), (Trust){0});
  }
  return term_apply(logic, read, TERMS(heap, object));
}

// Other symbols

static Term *apply_by_name(Logic *logic, LogicSymbol shape, Terms arguments) {
  VEC_EACH (i, arguments) VEC_PUSH(logic->arena, &shape.parameters, arguments.items[i]->type->sort);
  LogicTypes types = logic_type_copy_list(logic, shape.parameters);
  VEC_PUSH(logic->arena, &types, shape.result->erased);
  const char *key = arena_format(logic->arena, "named %s", shape.name);
  return term_apply(logic, logic_symbol(logic, key, types, shape, NULL), arguments);
}

Term *theory_float(Logic *logic, const char *name, LogicType *result, Terms arguments) {
  LogicSymbol shape = {
      .name = name, .result = result, .is_built_in = true, .rounds = strstr(name, "RNE")};
  return apply_by_name(logic, shape, arguments);
}

Term *theory_uninterpreted(Logic *logic, const char *name, LogicType *result, Terms arguments) {
  return apply_by_name(logic, (LogicSymbol){.name = name, .result = result}, arguments);
}
