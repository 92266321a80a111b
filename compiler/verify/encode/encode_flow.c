// encode_flow.c: routes through the code, the places where they meet, and variables.
#include "verify/encode/encoder.h"

Encoder encode_begin(Encoding *encoding, Task *task) {
  Logic *logic = encoding->graph->logic;
  Route *start = ARENA_NEW(logic->arena, Route);
  start->condition = start->whole = term_bool(logic, true);
  Encoder encoder = {.arena = logic->arena,
                     .logic = logic,
                     .graph = encoding->graph,
                     .encoding = encoding,
                     .task = task,
                     .state.route = start};
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) {
    task->heaps[heap] = encode_unknown(&encoder, logic->heap, "heap", NULL);
    encode_new_slot(&encoder, task->heaps[heap]);
  }
  return encoder;
}

Frame *encode_frame(Encoder *encoder, const Function *function, LogicTypes types) {
  Frame *frame = ARENA_NEW(encoder->arena, Frame);
  *frame = (Frame){.function = function, .types = types, .binder_types = types};
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++)
    frame->old_heaps[heap] = encoder->state.slots.items[heap];
  return frame;
}

LogicType *encode_type(const Encoder *encoder, const Type *type) {
  return logic_type_of(encoder->logic, type, encoder->frame->types);
}

State encode_save(const Encoder *encoder) {
  return (State){encoder->state.route, term_copy_list(encoder->logic, encoder->state.slots)};
}

static const Route *extend(const Encoder *encoder, const Route *route, Term *condition) {
  if (!route || term_is_false(condition)) return NULL;
  if (term_is_true(condition)) return route;
  Route *longer = ARENA_NEW(encoder->arena, Route);
  *longer = (Route){route, condition, term_and(encoder->logic, route->whole, condition),
                    route->length + 1};
  return longer;
}

void encode_narrow(Encoder *encoder, Term *condition) {
  encoder->state.route = extend(encoder, encoder->state.route, condition);
}

static Term *conditions_between(const Encoder *encoder, const Route *base, const Route *route) {
  Term *conditions = term_bool(encoder->logic, route);
  for (; route && route != base; route = route->before)
    conditions = term_and(encoder->logic, route->condition, conditions);
  return conditions;
}

Term *encode_since(const Encoder *encoder, const Route *base) {
  return conditions_between(encoder, base, encoder->state.route);
}

State encode_split(Encoder *encoder, Term *condition) {
  State otherwise = encode_save(encoder);
  otherwise.route = extend(encoder, otherwise.route, term_not(encoder->logic, condition));
  encode_narrow(encoder, condition);
  return otherwise;
}

State encode_detour(Encoder *encoder) {
  State before = encode_save(encoder);
  encode_narrow(encoder, encode_unknown(encoder, encoder->logic->boolean, "detour", NULL));
  return before;
}

Meeting encode_meeting(const Encoder *encoder) {
  return (Meeting){.slot_count = encoder->state.slots.count};
}

void encode_arrive(Encoder *encoder, Meeting *meeting, Term *value) {
  if (!encode_is_live(encoder)) return;
  State state = {
      encoder->state.route,
      term_copy_list(encoder->logic, (Terms){encoder->state.slots.items, meeting->slot_count, 0})};
  VEC_PUSH(encoder->arena, &meeting->arrivals, (Arrival){state, value});
  encoder->state.route = NULL;
}

static const Route *common_start(const Route *first, const Route *second) {
  while (first != second) {
    ASSERT(first && second, "all routes have one start");
    if (first->length >= second->length) {
      first = first->before;
    } else {
      second = second->before;
    }
  }
  return first;
}

// The two routes exclude each other, so the conditions of one tell which was taken.
static Arrival merge(const Encoder *encoder, Arrival first, Arrival second) {
  Logic *logic = encoder->logic;
  const Route *base = common_start(first.state.route, second.state.route);
  Term *is_first = conditions_between(encoder, base, first.state.route);
  Term *is_second = conditions_between(encoder, base, second.state.route);
  second.state.route = extend(encoder, base, term_or(logic, is_first, is_second));
  VEC_EACH (i, second.state.slots) {
    Term **slot = &second.state.slots.items[i];
    *slot = term_if(logic, is_first, first.state.slots.items[i], *slot);
  }
  second.value = term_if(logic, is_first, first.value, second.value);
  return second;
}

// From the last arrival back, so that the two sides of each branch meet and its condition cancels.
Term *encode_meet(Encoder *encoder, Meeting *meeting, LogicType *type) {
  if (meeting->arrivals.count == 0) {
    encoder->state.route = NULL;
    return term_arbitrary(encoder->logic, type);
  }
  Arrival all = VEC_LAST(meeting->arrivals);
  for (uint32_t i = meeting->arrivals.count - 1; i-- > 0;)
    all = merge(encoder, meeting->arrivals.items[i], all);
  meeting->arrivals.count = 0;
  encoder->state = all.state;
  return all.value;
}

void encode_run_duties(Encoder *encoder, const Duty *until) {
  Frame *frame = encoder->frame;
  const Duty *pending = frame->duties;
  while (frame->duties != until && encode_is_live(encoder)) {
    const Duty *duty = frame->duties;
    frame->duties = duty->outer;
    if (duty->deferred) {
      encode_expr(encoder, duty->deferred);
    } else {
      Term *lent = VEC_LAST(duty->element->opened);
      encode_store(encoder, duty->element, encode_gather(encoder, duty->pattern, lent));
    }
  }
  frame->duties = pending;
}

void encode_leave(Encoder *encoder, Way *way, Term *value) {
  encode_run_duties(encoder, way->duties);
  encode_arrive(encoder, &way->meeting, value);
}

static void put_variable(Encoder *encoder, const Local *local, Variable variable) {
  table_put_pointer(encoder->arena, &encoder->frame->variables, local,
                    arena_copy(encoder->arena, &variable, sizeof variable));
}

void encode_bind_value(Encoder *encoder, const Local *local, Term *value) {
  put_variable(encoder, local, (Variable){.value = value});
}

uint32_t encode_new_slot(Encoder *encoder, Term *value) {
  VEC_PUSH(encoder->arena, &encoder->state.slots, value);
  return encoder->state.slots.count - 1;
}

void encode_bind(Encoder *encoder, const Local *local, Term *value) {
  if (local->is_mutable) {
    put_variable(encoder, local, (Variable){.slot = encode_new_slot(encoder, value)});
  } else {
    encode_bind_value(encoder, local, value);
  }
}

const Variable *encode_variable(const Encoder *encoder, const Local *local) {
  const Variable *variable = table_get_pointer(&encoder->frame->variables, local);
  ASSERT(variable, "a variable is bound before it is used");
  return variable;
}

Term *encode_peek(Encoder *encoder, const Local *local) {
  const Frame *frame = encoder->frame;
  Term *on_entry = frame->is_in_old ? table_get_pointer(&frame->olds, local) : NULL;
  if (on_entry) return on_entry;
  const Variable *variable = encode_variable(encoder, local);
  return variable->value ? variable->value : encoder->state.slots.items[variable->slot];
}
