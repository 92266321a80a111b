// Follows the variables that are consumed, or that are `iso`, along every path through a unit.
// Going round a loop can only lose what is known, so each loop is repeated until nothing is lost.
#include "check/capabilities.h"
#include "check/rules/isolation.h"
#include <string.h>

// One Holding for each followed variable. Null stands for a point that no path reaches.
typedef Holding *State;

typedef struct {
  State at_break, at_continue;
  uint32_t outer_defers;
} Loop;

typedef struct {
  Isolation *isolation;
  Arena *arena;
  LocalVec followed;
  Table positions;  // Local -> its position in `followed`
  Table loop_heads; // a loop -> the State at its start, kept so that nested loops settle quickly
  Table blamed;     // the set of `consume`s after which a use has been reported
  State state;
  Loop *loop;
  ExprVec defers;       // those that are pending in the innermost function or closure
  const Expr *repeater; // the innermost closure that may run more than once
  bool is_in_defer, is_in_closure, is_in_contract;
} Flow;

static void visit(void *context, Expr *expr);

static void visit_optional(Flow *flow, Expr *expr) {
  if (expr) visit(flow, expr);
}

// Choosing the variables

static void follow(Flow *flow, Local *local) {
  if (table_get_pointer(&flow->positions, local)) return;
  uint32_t *position = arena_copy(flow->arena, &flow->followed.count, sizeof *position);
  table_put_pointer(flow->arena, &flow->positions, local, position);
  VEC_PUSH(flow->arena, &flow->followed, local);
}

static bool declares_iso(const Expr *let) {
  if (let->let.pattern->kind != PATTERN_BIND || let->let.pattern->children.count > 0) return false;
  return let->let.has_written_type ? let->let.capabilities != NULL
                                   : let->let.value->kind == EXPR_RECOVER;
}

static void find_followed(void *context, Expr *expr) {
  if (expr->kind == EXPR_CONSUME) follow(context, expr->operand->local);
  if (expr->kind == EXPR_LET && declares_iso(expr)) follow(context, expr->let.pattern->local);
  walk_children(expr, find_followed, context);
}

// States

static Holding *holding_of(const Flow *flow, const Local *local) {
  const uint32_t *position = table_get_pointer(&flow->positions, local);
  return position && flow->state ? &flow->state[*position] : NULL;
}

static State copy_state(const Flow *flow, State state) {
  return state ? arena_copy(flow->arena, state, flow->followed.count * sizeof *state) : NULL;
}

// Says whether `into` lost something.
static bool merge_holding(const Flow *flow, Type *type, Holding *into, const Holding *other) {
  bool is_changed = (other->consumed && !into->consumed) || (into->is_opaque && !other->is_opaque);
  if (!into->consumed) into->consumed = other->consumed;
  into->is_opaque &= other->is_opaque;
  if (isolation_suffices(flow->isolation, type, other->isolated, into->isolated)) return is_changed;
  bool is_weaker = isolation_suffices(flow->isolation, type, into->isolated, other->isolated);
  into->isolated = is_weaker ? other->isolated : NULL;
  into->lost_at = other->lost_at;
  into->lost_how = other->lost_how;
  return true;
}

static bool merge(const Flow *flow, State *into, State other) {
  if (!other) return false;
  if (!*into) {
    *into = copy_state(flow, other);
    return true;
  }
  bool is_changed = false;
  VEC_EACH (index, flow->followed) {
    Type *type = flow->followed.items[index]->type;
    is_changed |= merge_holding(flow, type, &(*into)[index], &other[index]);
  }
  return is_changed;
}

static void lose_isolation(Holding *holding, Span span, const char *how) {
  if (!holding->isolated) return;
  holding->isolated = NULL;
  holding->lost_at = span;
  holding->lost_how = how;
}

// A path that is null does nothing.
static void visit_either(Flow *flow, Expr *first, Expr *second) {
  State before = copy_state(flow, flow->state);
  visit_optional(flow, first);
  State after_first = flow->state;
  flow->state = before;
  visit_optional(flow, second);
  merge(flow, &flow->state, after_first);
}

// For code after which the function does not go on from here.
static void visit_aside(Flow *flow, Expr *expr) {
  if (!expr) return;
  State here = copy_state(flow, flow->state);
  visit(flow, expr);
  flow->state = here;
}

// Uses

static void report_gone(Flow *flow, const Expr *use, const Expr *consume) {
  if (table_get_pointer(&flow->blamed, consume)) return;
  table_put_pointer(flow->arena, &flow->blamed, consume, flow);
  const char *name = use->local->name;
  Diag *diag = diag_error(flow->isolation->rules->diags, DIAG_USED_AFTER_CONSUME, use->span,
                          "`%s` is used after it was given away", name);
  bool is_earlier = use->span.start < consume->span.end;
  if (is_earlier && !flow->is_in_defer) {
    diag_label(diag, consume->span, "given away here, in an earlier turn of the loop");
    diag_hint(diag, "declare `%s` inside the loop, or give it a new value before the next turn",
              name);
    return;
  }
  diag_label(diag, consume->span, "given away here");
  diag_label(diag, use->span, is_earlier ? "needed when the block ends" : "needed again here");
  diag_hint(diag, "move this use of `%s` above the `consume`", name);
}

static void report_opaque(Flow *flow, const Expr *use) {
  const Local *local = use->local;
  if (!isolation_is_first_report(flow->isolation, local)) return;
  Diag *diag = diag_error(flow->isolation->rules->diags, DIAG_UNOPENED_ISO, use->span,
                          "`%s` is `iso`, so it cannot be used until it is consumed", local->name);
  diag_label(diag, use->span, "this could keep an alias to objects that then change hands");
  if (flow->is_in_contract) {
    diag_hint(diag, "open it in the body, and `assert` this there");
  } else {
    diag_hint(diag, "write `consume %s` to hand it on, or open it: `let opened: %s = consume %s`",
              local->name, types_show(flow->arena, local->type), local->name);
  }
}

static void visit_use(Flow *flow, const Expr *use) {
  Holding *holding = holding_of(flow, use->local);
  if (!holding) return;
  if (holding->consumed) {
    report_gone(flow, use, holding->consumed);
  } else if (holding->is_opaque) {
    report_opaque(flow, use);
  } else {
    lose_isolation(holding, use->span, "an alias may be made here");
  }
}

// Whether `expr` takes only a variable's identity, or a sendable part that lies beside its objects.
static bool is_glimpse(const Flow *flow, const Expr *expr) {
  if (flow->is_in_closure || flow->is_in_contract) return false;
  const Expr *root = expr;
  if (expr->kind == EXPR_CALL) {
    const Function *callee = expr->call.callee.function;
    if (!callee->module->is_std || strcmp(callee->name, "tag_of") != 0) return false;
    root = expr->call.arguments.items[0].value;
  }
  while (root->kind == EXPR_FIELD && !walk_is_class_field(root)) root = root->field.base;
  if (root == expr || root->kind != EXPR_LOCAL) return false;
  const Holding *holding = holding_of(flow, root->local);
  if (!holding || holding->consumed) return false;
  return isolation_is_sendable(flow->isolation, expr->type);
}

static void visit_consume(Flow *flow, const Expr *consume) {
  const Expr *use = consume->operand;
  Holding *holding = holding_of(flow, use->local);
  if (holding->consumed) report_gone(flow, use, holding->consumed);
  if (holding->is_opaque && flow->is_in_contract) report_opaque(flow, use);
  if (holding->home != flow->repeater && flow->repeater) {
    lose_isolation(holding, flow->repeater->span, "this closure may run more than once");
  }
  Holding *earlier = table_get_pointer(&flow->isolation->handovers, consume);
  if (earlier) {
    merge_holding(flow, use->type, earlier, holding);
  } else {
    table_put_pointer(flow->arena, &flow->isolation->handovers, consume,
                      arena_copy(flow->arena, holding, sizeof *holding));
  }
  holding->consumed = consume;
}

// Bindings

typedef struct {
  const Isolation *isolation;
  uint32_t count;
} Tally;

static void count_unsendable(void *context, Local *local) {
  Tally *tally = context;
  tally->count += !isolation_is_sendable(tally->isolation, local->type);
}

static Capabilities *marks_of_child(const Flow *flow, const Pattern *pattern, uint32_t index,
                                    Capabilities *marks) {
  if (pattern->kind == PATTERN_TUPLE) return capabilities_of_part(marks, index);
  if (pattern->kind == PATTERN_ARRAY) {
    bool is_rest = pattern->has_rest && pattern->rest_index == index;
    return is_rest ? marks : capabilities_of_part(marks, 0);
  }
  if (pattern->kind != PATTERN_VARIANT || pattern->type->has_error) return marks;
  const Variant *variant = &pattern->type->decl->variants.items[pattern->variant];
  return capabilities_substitute(flow->arena, variant->fields.items[index].type, marks);
}

// Whether the pattern's variables could reach the same objects.
static bool makes_aliases(const Flow *flow, const Pattern *pattern, const Capabilities *marks) {
  bool keeps_parts_apart = pattern->kind != PATTERN_BIND && pattern->kind != PATTERN_OR;
  if (!marks || (!marks->is_iso && keeps_parts_apart)) return false;
  Tally tally = {.isolation = flow->isolation};
  walk_pattern_locals(pattern, count_unsendable, &tally);
  return tally.count > 1;
}

// `value` describes all that the pattern matches.
static void bind(Flow *flow, const Pattern *pattern, Holding value) {
  if (!pattern) return;
  if (makes_aliases(flow, pattern, value.isolated)) {
    lose_isolation(&value, pattern->span, "these variables may reach the same objects");
  }
  value.home = flow->repeater;
  // The alternatives may take a variable from different positions, so only the least is certain.
  if (pattern->kind == PATTERN_OR && value.isolated) value.isolated = capabilities_iso(flow->arena);
  Holding *holding = pattern->kind == PATTERN_BIND ? holding_of(flow, pattern->local) : NULL;
  if (holding) *holding = value;
  VEC_EACH (index, pattern->children) {
    Holding part = value;
    part.isolated = marks_of_child(flow, pattern, index, value.isolated);
    bind(flow, pattern->children.items[index], part);
  }
}

static Holding evaluate(Flow *flow, Expr *value) {
  visit(flow, value);
  const Holding *handed = table_get_pointer(&flow->isolation->handovers, value);
  Holding result = {.isolated = isolation_of(flow->isolation, value)};
  if (handed) {
    result.lost_at = handed->lost_at;
    result.lost_how = handed->lost_how;
  }
  return result;
}

static void visit_let(Flow *flow, const Expr *let) {
  Holding value = evaluate(flow, let->let.value);
  visit_aside(flow, let->let.otherwise);
  const Pattern *pattern = let->let.pattern;
  if (let->let.capabilities) {
    value.isolated = let->let.capabilities;
  } else if (let->let.has_written_type && let->let.value->kind == EXPR_CONSUME) {
    lose_isolation(&value, let->span, "opened here");
  }
  value.is_opaque = declares_iso(let) && !isolation_is_sendable(flow->isolation, pattern->type);
  bind(flow, pattern, value);
}

static void visit_assign(Flow *flow, const Expr *assign) {
  Expr *place = assign->assign.place;
  if (place->kind != EXPR_LOCAL || assign->assign.is_compound) {
    // Neither side may rely on what the other assigns, so their order does not matter.
    visit_either(flow, assign->assign.value, NULL);
    visit_either(flow, place, NULL);
    return;
  }
  Holding value = evaluate(flow, assign->assign.value);
  Holding *holding = holding_of(flow, place->local);
  if (!holding) return;
  value.home = holding->home;
  value.is_opaque = holding->is_opaque && value.isolated;
  *holding = value;
}

// Branches and loops

static bool guard_sees_objects(const Flow *flow, const Expr *guard) {
  LocalVec seen = walk_free_locals(flow->arena, guard);
  VEC_EACH (index, seen) {
    if (!isolation_is_sendable(flow->isolation, seen.items[index]->type)) return true;
  }
  return false;
}

static void visit_match(Flow *flow, const Expr *match) {
  Holding subject = evaluate(flow, match->match.subject);
  State unmatched = flow->state;
  State after = NULL;
  VEC_EACH (index, match->match.arms) {
    const Arm *arm = &match->match.arms.items[index];
    flow->state = copy_state(flow, unmatched);
    bind(flow, arm->pattern, subject);
    if (arm->guard) {
      visit(flow, arm->guard);
      merge(flow, &unmatched, flow->state);
      if (guard_sees_objects(flow, arm->guard)) {
        lose_isolation(&subject, arm->guard->span, "an alias may be made here");
      }
    }
    visit(flow, arm->body);
    merge(flow, &after, flow->state);
  }
  flow->state = after;
}

static void visit_clauses(Flow *flow, ExprVec clauses) {
  VEC_EACH (index, clauses) visit(flow, clauses.items[index]);
}

static void visit_turn(Flow *flow, const Expr *expr, Loop *loop) {
  Holding item = {0};
  bool is_while = expr->kind == EXPR_WHILE;
  if (!is_while) bind(flow, expr->loop.pattern, item);
  visit_clauses(flow, expr->loop.clauses.invariants);
  visit_clauses(flow, expr->loop.clauses.decreases);
  if (is_while && expr->loop.subject) item = evaluate(flow, expr->loop.subject);
  const Expr *test = expr->loop.subject;
  bool is_endless = is_while && (!test || (test->kind == EXPR_INTEGER && !expr->loop.pattern));
  if (!is_endless || (test && !test->integer)) merge(flow, &loop->at_break, flow->state);
  if (is_while) bind(flow, expr->loop.pattern, item);
  Loop *outer = flow->loop;
  flow->loop = loop;
  visit(flow, expr->loop.body);
  flow->loop = outer;
  merge(flow, &flow->state, loop->at_continue);
}

static void visit_loop(Flow *flow, const Expr *expr) {
  if (expr->kind == EXPR_FOR_INOUT) visit(flow, expr->loop.subject);
  visit_optional(flow, expr->loop.low);
  visit_optional(flow, expr->loop.high);
  if (!flow->state) return;
  Loop loop = {.outer_defers = flow->defers.count};
  State head = table_get_pointer(&flow->loop_heads, expr);
  merge(flow, &head, flow->state);
  table_put_pointer(flow->arena, &flow->loop_heads, expr, head);
  do {
    flow->state = copy_state(flow, head);
    visit_turn(flow, expr, &loop);
  } while (merge(flow, &head, flow->state));
  flow->state = loop.at_break;
}

static void visit_quantifier(Flow *flow, Expr *quantifier) {
  State head = copy_state(flow, flow->state);
  do {
    VEC_EACH (index, quantifier->quantifier.binders) {
      bind(flow, quantifier->quantifier.binders.items[index].pattern, (Holding){0});
    }
    walk_children(quantifier, visit, flow);
  } while (merge(flow, &head, flow->state));
  flow->state = head;
}

// Leaving blocks

static void run_defers(Flow *flow, uint32_t first) {
  Flow inner = *flow;
  for (uint32_t index = flow->defers.count; index-- > first;) {
    flow->defers = (ExprVec){0};
    flow->loop = NULL;
    flow->is_in_defer = true;
    visit(flow, inner.defers.items[index]);
  }
  flow->defers = inner.defers;
  flow->loop = inner.loop;
  flow->is_in_defer = inner.is_in_defer;
}

static void visit_block(Flow *flow, const Expr *block) {
  uint32_t outer_defers = flow->defers.count;
  VEC_EACH (index, block->block.statements) visit(flow, block->block.statements.items[index]);
  visit_optional(flow, block->block.value);
  run_defers(flow, outer_defers);
  flow->defers.count = outer_defers;
}

static void visit_jump(Flow *flow, const Expr *jump) {
  Loop *loop = flow->loop;
  if (jump->kind == EXPR_RETURN) {
    visit_optional(flow, jump->operand);
    run_defers(flow, 0);
  } else if (loop) {
    run_defers(flow, loop->outer_defers);
    merge(flow, jump->kind == EXPR_BREAK ? &loop->at_break : &loop->at_continue, flow->state);
  }
}

// Closures

// A closure takes its copies when it is made, whether or not it ever runs.
static void note_captures(void *context, Expr *expr) {
  const Flow *flow = context;
  const Expr *use = expr->kind == EXPR_CONSUME ? expr->operand : expr;
  Holding *holding = use->kind == EXPR_LOCAL ? holding_of(flow, use->local) : NULL;
  if (!holding) {
    walk_children(expr, note_captures, context);
  } else if (use != expr) {
    holding->consumed = expr;
  } else if (!holding->is_opaque) {
    lose_isolation(holding, use->span, "a closure keeps an alias here");
  }
}

static void visit_closure(Flow *flow, Expr *closure, bool may_repeat) {
  if (!flow->state) return;
  Flow outer = *flow;
  flow->state = copy_state(flow, outer.state);
  flow->loop = NULL;
  flow->defers = (ExprVec){0};
  flow->is_in_closure = true;
  if (may_repeat) flow->repeater = closure;
  VEC_EACH (index, closure->closure.parameters) {
    Holding *holding = holding_of(flow, closure->closure.parameters.items[index]);
    if (holding) *holding = (Holding){.home = flow->repeater};
  }
  visit(flow, closure->closure.body);
  flow->state = outer.state;
  flow->loop = outer.loop;
  flow->defers = outer.defers;
  flow->is_in_closure = outer.is_in_closure;
  flow->repeater = outer.repeater;
  note_captures(flow, closure->closure.body);
}

static void use_lent_variable(void *context, Expr *place) {
  if (is_glimpse(context, place)) return;
  while (walk_place_base(place)) place = walk_place_base(place);
  if (place->kind == EXPR_LOCAL) visit_use(context, place);
}

static void visit_call(Flow *flow, const Expr *call) {
  if (call->kind == EXPR_CALL_VALUE) visit(flow, call->call.value);
  VEC_EACH (index, call->call.arguments) {
    Expr *value = call->call.arguments.items[index].value;
    if (rules_is_promise_action(flow->isolation->rules, call, value)) {
      visit_closure(flow, value, false);
    } else {
      visit(flow, value);
    }
  }
  // The callee reaches a lent place after all the arguments, which may have consumed its variable.
  walk_changed_places(call, use_lent_variable, flow);
}

// Expressions

static bool is_short_circuit(const Expr *expr) {
  if (expr->kind != EXPR_BINARY) return false;
  Operator op = expr->operation.op;
  return op == OPERATOR_AND || op == OPERATOR_OR || op == OPERATOR_IMPLIES;
}

static void visit_form(Flow *flow, Expr *expr) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_LOCAL) {
    visit_use(flow, expr);
  } else if (kind == EXPR_CONSUME) {
    visit_consume(flow, expr);
  } else if (kind == EXPR_LET) {
    visit_let(flow, expr);
  } else if (kind == EXPR_ASSIGN) {
    visit_assign(flow, expr);
  } else if (kind == EXPR_BLOCK) {
    visit_block(flow, expr);
  } else if (kind == EXPR_DEFER) {
    VEC_PUSH(flow->arena, &flow->defers, expr->operand);
  } else if (kind == EXPR_IF) {
    visit(flow, expr->branch.condition);
    visit_either(flow, expr->branch.then, expr->branch.otherwise);
  } else if (is_short_circuit(expr)) {
    visit(flow, expr->operation.left);
    visit_either(flow, expr->operation.right, NULL);
  } else if (kind == EXPR_MATCH) {
    visit_match(flow, expr);
  } else if (kind == EXPR_WHILE || kind == EXPR_FOR_RANGE || kind == EXPR_FOR_INOUT) {
    visit_loop(flow, expr);
  } else if (kind == EXPR_QUANTIFIER) {
    visit_quantifier(flow, expr);
  } else if (kind == EXPR_RETURN || kind == EXPR_BREAK || kind == EXPR_CONTINUE) {
    visit_jump(flow, expr);
  } else if (kind == EXPR_CLOSURE) {
    visit_closure(flow, expr, true);
  } else if (kind == EXPR_CALL || kind == EXPR_CALL_VALUE) {
    visit_call(flow, expr);
  } else if (kind == EXPR_ASSERT) {
    visit(flow, expr->assertion.condition);
    visit_aside(flow, expr->assertion.message);
  } else if (kind == EXPR_INDEX && expr->index.default_value) {
    visit(flow, expr->index.base);
    visit(flow, expr->index.key);
    visit_either(flow, expr->index.default_value, NULL);
  } else if (kind == EXPR_OLD) {
    visit_either(flow, expr->operand, NULL);
  } else {
    walk_children(expr, visit, flow);
  }
}

static void visit(void *context, Expr *expr) {
  Flow *flow = context;
  if (!flow->state || is_glimpse(flow, expr)) return;
  visit_form(flow, expr);
  if (expr->type->kind == TYPE_NEVER) flow->state = NULL;
}

static void start_parameters(Flow *flow, const Function *function) {
  VEC_EACH (index, function->parameters) {
    Parameter parameter = function->parameters.items[index];
    if (!parameter.capabilities) continue;
    if (isolation_is_sendable(flow->isolation, parameter.local->type)) continue;
    *holding_of(flow, parameter.local) =
        (Holding){.isolated = parameter.capabilities, .is_opaque = true};
  }
}

void consumption_check(Isolation *isolation, const Unit *unit) {
  Flow flow = {isolation, isolation->arena, .is_in_contract = unit->is_contract};
  const Function *function = unit->function;
  for (uint32_t index = 0; function && index < function->parameters.count; index++) {
    Parameter parameter = function->parameters.items[index];
    if (parameter.capabilities) follow(&flow, parameter.local);
  }
  find_followed(&flow, unit->expr);
  if (flow.followed.count == 0) return;
  flow.state = ARENA_ARRAY(flow.arena, Holding, flow.followed.count);
  if (function) start_parameters(&flow, function);
  visit(&flow, unit->expr);
}
