// encode_guess.c: guesses the bounds that a plain loop keeps. The solver weeds the guesses out.
//
// The numbers that the loop can see are listed in one order on entry, at the head and after a turn,
// and a guess relates some of them by position.
#include "verify/encode/encoder.h"

enum { MOST_GUESSES = 160, DEEPEST_FIELD = 3, MOST_QUANTITIES = 48 };

typedef enum {
  GUESS_RISES,
  GUESS_FALLS,
  GUESS_NOT_NEGATIVE,
  GUESS_AT_LEAST_MINUS_ONE,
  // These have a second number.
  GUESS_AT_MOST,
  GUESS_BELOW,
  GUESS_AT_LEAST,
  GUESS_GAINS_NO_MORE,
  GUESS_GAINS_NO_LESS,
  GUESS_KEEPS_SUM,
  // These are of a claim, and of an array of arrays.
  GUESS_HOLDS,
  GUESS_KEEPS_ROWS,
} GuessKind;

typedef struct {
  GuessKind kind;
  uint32_t first, second;
  Guess *guess;
} Relation;

struct LoopGuesses {
  LocalVec locals;
  ExprVec bounds; // what the loop compares with
  Table is_outer;
  Arena *arena;
  Terms on_entry;
  uint32_t first_bound;
  VEC(Relation) relations;
};

static bool has_rows(const LogicType *type) {
  return type->sort_kind == SORT_ARRAY && type->arguments.items[0]->sort_kind == SORT_ARRAY;
}

static void list_value(Encoder *encoder, Terms *list, LogicType *type, Term *value,
                       uint32_t depth) {
  Logic *logic = encoder->logic;
  if (list->count >= MOST_QUANTITIES) return;
  if (type->sort_kind == SORT_INTEGER || has_rows(type)) VEC_PUSH(encoder->arena, list, value);
  if (type->sort_kind == SORT_ARRAY) VEC_PUSH(encoder->arena, list, theory_length(logic, value));
  bool is_object = logic_type_is_a(type, DECL_CLASS);
  bool is_record = type->sort_kind == SORT_DATA && !logic_type_is_a(type, DECL_ENUM);
  if (depth == DEEPEST_FIELD || !(is_record || (is_object && depth == 0))) return;
  LogicTypes fields = logic_type_fields(logic, type, 0);
  VEC_EACH (i, fields) {
    Term *field = NULL;
    if (is_object) {
      Term *heap = encoder->state.slots.items[graph_heap_of(type->decl)];
      field = theory_read(logic, heap, (HeapField){type, i}, value);
    } else {
      field = term_select(logic, value, 0, i);
    }
    list_value(encoder, list, fields.items[i], field, depth + 1);
  }
}

static void list_local(Encoder *encoder, Terms *list, const Local *local) {
  LogicType *type = encode_type(encoder, local->type);
  Term *value = encode_peek(encoder, local);
  list_value(encoder, list, type, value, 0);
  bool may_be_broken = logic_type_is_a(type, DECL_CLASS) || encode_is_open(encoder, local);
  if (!encode_has_invariants(type) || !may_be_broken) return;
  VEC_EACH (i, type->decl->invariants)
    VEC_PUSH(encoder->arena, list, encode_invariant(encoder, type, i, value));
}

static Terms list_quantities(Encoder *encoder, LoopGuesses *guesses, Term *index) {
  Terms list = {0};
  VEC_EACH (i, guesses->locals) list_local(encoder, &list, guesses->locals.items[i]);
  guesses->first_bound = list.count;
  VEC_EACH (i, guesses->bounds)
    VEC_PUSH(encoder->arena, &list, encode_term(encoder, guesses->bounds.items[i]));
  if (index) VEC_PUSH(encoder->arena, &list, index);
  return list;
}

static bool is_plain_number(const LoopGuesses *guesses, const Expr *expr) {
  if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_CONSTANT) return true;
  if (expr->kind == EXPR_LOCAL) return table_get_pointer(&guesses->is_outer, expr->local);
  if (expr->kind == EXPR_FIELD) return is_plain_number(guesses, expr->field.base);
  if (expr->kind == EXPR_BINARY) {
    return is_plain_number(guesses, expr->operation.left) &&
           is_plain_number(guesses, expr->operation.right);
  }
  return expr->kind == EXPR_CALL && target_is(expr->call.callee.function, "Array", "len") &&
         is_plain_number(guesses, expr->call.arguments.items[0].value);
}

static void note_bound(LoopGuesses *guesses, Expr *expr) {
  enum { MOST_BOUNDS = 8 };
  bool is_listed_anyway =
      expr->kind == EXPR_LOCAL || expr->kind == EXPR_FIELD || expr->kind == EXPR_CALL;
  if (!is_listed_anyway && types_is_integer(expr->type) && is_plain_number(guesses, expr) &&
      guesses->bounds.count < MOST_BOUNDS) {
    VEC_PUSH(guesses->arena, &guesses->bounds, expr);
  }
}

static void find_bounds(void *context, Expr *expr) {
  if (expr->kind == EXPR_BINARY && expr->operation.op >= OPERATOR_EQUAL &&
      expr->operation.op <= OPERATOR_GREATER_EQUAL) {
    note_bound(context, expr->operation.left);
    note_bound(context, expr->operation.right);
  }
  walk_children(expr, find_bounds, context);
}

LoopGuesses *encode_watch_loop(Encoder *encoder, const Expr *loop, Term *index) {
  LoopGuesses *guesses = ARENA_NEW(encoder->arena, LoopGuesses);
  guesses->arena = encoder->arena;
  guesses->locals = walk_free_locals(encoder->arena, loop);
  VEC_EACH (i, guesses->locals) {
    Local *local = guesses->locals.items[i];
    table_put_pointer(encoder->arena, &guesses->is_outer, local, local);
  }
  find_bounds(guesses, (Expr *)loop);
  guesses->on_entry = list_quantities(encoder, guesses, index);
  return guesses;
}

static Term *rows_are_kept(Encoder *encoder, Term *before, Term *now) {
  Logic *logic = encoder->logic;
  Term *index = term_variable(logic, logic->index, 0);
  Term *row = theory_get(logic, now, index);
  Term *is_kept = term_equal(logic, theory_length(logic, row),
                             theory_length(logic, theory_get(logic, before, index)));
  Term *each = term_implies(logic, theory_has_index(logic, before, index), is_kept);
  return term_forall(logic, TERMS(index), each, NO_TERMS);
}

static Term *relation_at(Encoder *encoder, const LoopGuesses *guesses, Relation relation,
                         Terms now) {
  Logic *logic = encoder->logic;
  ASSERT(relation.first < now.count && now.items, "each listing has the same quantities");
  Term *first = now.items[relation.first];
  Term *second = now.items[relation.second];
  Term *first_before = guesses->on_entry.items[relation.first];
  if (relation.kind == GUESS_HOLDS) return first;
  if (relation.kind == GUESS_KEEPS_ROWS) return rows_are_kept(encoder, first_before, first);
  Term *first_gain = term_subtract(logic, first, first_before);
  Term *second_gain = term_subtract(logic, second, guesses->on_entry.items[relation.second]);
  switch (relation.kind) {
  case GUESS_RISES: return term_at_most(logic, first_before, first);
  case GUESS_FALLS: return term_at_most(logic, first, first_before);
  case GUESS_NOT_NEGATIVE: return term_at_most(logic, term_integer(logic, 0), first);
  case GUESS_AT_LEAST_MINUS_ONE: return term_at_most(logic, term_integer(logic, -1), first);
  case GUESS_AT_MOST: return term_at_most(logic, first, second);
  case GUESS_BELOW: return term_less(logic, first, second);
  case GUESS_AT_LEAST: return term_at_most(logic, second, first);
  case GUESS_GAINS_NO_MORE: return term_at_most(logic, first_gain, second_gain);
  case GUESS_GAINS_NO_LESS: return term_at_most(logic, second_gain, first_gain);
  case GUESS_KEEPS_SUM:
    return term_equal(logic, term_add(logic, first_gain, second_gain), term_integer(logic, 0));
  case GUESS_HOLDS:
  case GUESS_KEEPS_ROWS: break;
  }
  UNREACHABLE("corrupt guess kind");
}

static void propose(Encoder *encoder, LoopGuesses *guesses, Relation relation) {
  Term *on_entry = relation_at(encoder, guesses, relation, guesses->on_entry);
  if (guesses->relations.count >= MOST_GUESSES || term_is_false(on_entry)) return;
  relation.guess = encode_guess(encoder);
  encode_guess_goal(encoder, relation.guess, on_entry);
  VEC_PUSH(encoder->arena, &guesses->relations, relation);
}

static bool is_number(const Term *term) { return term->type->sort_kind == SORT_INTEGER; }

static void propose_alone(Encoder *encoder, LoopGuesses *guesses, Terms head, uint32_t first) {
  if (!is_number(head.items[first])) {
    GuessKind kind = has_rows(head.items[first]->type) ? GUESS_KEEPS_ROWS : GUESS_HOLDS;
    propose(encoder, guesses, (Relation){kind, first, first, NULL});
    return;
  }
  for (GuessKind kind = GUESS_RISES; kind <= GUESS_AT_LEAST_MINUS_ONE; kind++)
    propose(encoder, guesses, (Relation){kind, first, first, NULL});
}

static bool repeats_earlier(Terms list, uint32_t position) {
  for (uint32_t i = 0; i < position; i++) {
    if (list.items[i] == list.items[position]) return true;
  }
  return false;
}

static void propose_pairs(Encoder *encoder, LoopGuesses *guesses, Terms head, uint32_t first) {
  VEC_EACH (second, head) {
    if (second == first || !is_number(head.items[second]) || repeats_earlier(head, second))
      continue;
    bool changes = head.items[second] != guesses->on_entry.items[second];
    // The other order proposes the same from the other side.
    bool is_mirrored = changes && second < first;
    GuessKind last = changes && !is_mirrored ? GUESS_KEEPS_SUM : GUESS_AT_LEAST;
    for (GuessKind kind = GUESS_AT_MOST; kind <= last; kind++) {
      if (!is_mirrored || kind == GUESS_BELOW)
        propose(encoder, guesses, (Relation){kind, first, second, NULL});
    }
  }
}

// All are proposed before any is assumed, so that none helps another to hold on entry.
void encode_assume_guesses(Encoder *encoder, LoopGuesses *guesses, Term *index) {
  Terms head = list_quantities(encoder, guesses, index);
  for (uint32_t i = 0; i < guesses->first_bound; i++) {
    if (head.items[i] != guesses->on_entry.items[i]) propose_alone(encoder, guesses, head, i);
  }
  for (uint32_t i = 0; i < guesses->first_bound; i++) {
    if (head.items[i] != guesses->on_entry.items[i] && is_number(head.items[i]))
      propose_pairs(encoder, guesses, head, i);
  }
  VEC_EACH (i, guesses->relations) {
    Relation relation = guesses->relations.items[i];
    encode_guess_fact(encoder, relation.guess, relation_at(encoder, guesses, relation, head));
  }
}

void encode_check_guesses(Encoder *encoder, LoopGuesses *guesses, Term *index) {
  Terms after = list_quantities(encoder, guesses, index);
  VEC_EACH (i, guesses->relations) {
    Relation relation = guesses->relations.items[i];
    encode_guess_goal(encoder, relation.guess, relation_at(encoder, guesses, relation, after));
  }
}
