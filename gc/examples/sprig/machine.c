// machine.c: runs bytecode. Each call's values lie on the C stack, where the collector finds them.
#include "code.h"
#include "failure.h"
#include <string.h>

enum { MAX_CALL_DEPTH = 2000 };

typedef struct {
  Scope *scope;
  int depth;
  size_t height;
  Value stack[STACK_SIZE];
} Frame;

static Value execute(const Slots *code, Frame *frame);

static void push(Frame *frame, Value value) { frame->stack[frame->height++] = value; }
static Value top(const Frame *frame) { return frame->stack[frame->height - 1]; }

// A word that was left behind would keep its object alive.
static Value pop(Frame *frame) {
  Value value = top(frame);
  frame->stack[--frame->height] = NULL;
  return value;
}

static Map *variables_with(const Scope *scope, String *name) {
  for (; scope; scope = scope->outer) {
    if (map_find(scope->variables, name)) return scope->variables;
  }
  fail("there is no variable %s", name->text);
}

static size_t index_into(const Array *array, Value key) {
  if (!is_integer(key) || (uint64_t)integer_of(key) >= array->count) fail("there is no such index");
  return integer_of(key);
}

static Value get_member(Value object, Value key) {
  if (!is_object(object) || !key) fail("only an object has members, and nil names none");
  if (has_kind(object, KIND_ARRAY) && is_integer(key)) {
    const Array *array = object;
    size_t index = index_into(array, key);
    return array->slots->items[index];
  }
  for (; object; object = wgc_table_get(prototypes, object)) {
    const Value *member = has_kind(object, KIND_MAP) ? map_find(object, key) : NULL;
    if (member) return *member;
  }
  return NULL;
}

static void set_member(Frame *frame) {
  Value value = pop(frame);
  Value key = pop(frame);
  Value object = pop(frame);
  if (has_kind(object, KIND_ARRAY)) {
    Array *array = object;
    slots_store(array->slots, index_into(array, key), value);
  } else if (has_kind(object, KIND_MAP) && key) {
    map_store(object, key, value);
  } else {
    fail("only an array or a map can be changed, and nil is no key");
  }
}

static String *concatenate(const String *left, const String *right) {
  String *both = new_string(NULL, left->length + right->length);
  memcpy(both->text, left->text, left->length);
  memcpy(both->text + left->length, right->text, right->length);
  return both;
}

// Integers have 63 bits, and wrap.
static Value combine(char sign, Value left, Value right) {
  if (sign == '=') return from_integer(values_equal(left, right));
  if (sign == '+' && has_kind(left, KIND_STRING) && has_kind(right, KIND_STRING)) {
    return concatenate(left, right);
  }
  if (!is_integer(left) || !is_integer(right)) fail("%c needs two integers", sign);
  int64_t a = integer_of(left), b = integer_of(right);
  if (sign == '<') return from_integer(a < b);
  if (sign == '+') return from_integer(a + b);
  if (sign == '-') return from_integer(a - b);
  if (sign == '*') return from_integer((int64_t)((uint64_t)a * (uint64_t)b));
  if (b == 0) fail("division by zero");
  return from_integer(a % b);
}

static Closure *enclose(const Closure *pattern, Scope *scope) {
  Closure *closure = new_object(KIND_CLOSURE);
  closure->code = pattern->code;
  closure->scope = scope;
  closure->arity = pattern->arity;
  return closure;
}

static void call(Frame *frame, size_t count) {
  const Value *arguments = &frame->stack[frame->height - count];
  if (!has_kind(arguments[-1], KIND_CLOSURE)) fail("only a function can be called");
  const Closure *closure = arguments[-1];
  if (closure->arity != count) fail("the function takes %zu arguments", closure->arity);
  if (frame->depth == MAX_CALL_DEPTH) fail("calls are nested too deeply");
  Value result;
  if (closure->builtin) {
    result = closure->builtin(arguments);
  } else {
    Frame inner = {.scope = new_scope(closure->scope), .depth = frame->depth + 1};
    for (size_t i = count; i-- > 0;) push(&inner, arguments[i]);
    result = execute(closure->code, &inner);
  }
  for (size_t i = 0; i <= count; i++) pop(frame);
  push(frame, result);
}

static Value execute(const Slots *code, Frame *frame) {
  for (size_t next = 0;;) {
    Operation operation = (Operation)integer_of(code->items[2 * next]);
    Value operand = code->items[2 * next + 1];
    Value value;
    next++;
    switch (operation) {
    case OP_CONSTANT: push(frame, operand); break;
    case OP_POP: pop(frame); break;
    case OP_DEFINE: map_store(frame->scope->variables, operand, pop(frame)); break;
    case OP_LOAD: push(frame, *map_find(variables_with(frame->scope, operand), operand)); break;
    case OP_STORE: map_store(variables_with(frame->scope, operand), operand, pop(frame)); break;
    case OP_GET:
      value = pop(frame);
      push(frame, get_member(pop(frame), value));
      break;
    case OP_SET: set_member(frame); break;
    case OP_METHOD:
      value = pop(frame);
      push(frame, get_member(value, operand));
      push(frame, value);
      break;
    case OP_NEW: push(frame, new_object((Kind)integer_of(operand))); break;
    case OP_APPEND:
      value = pop(frame);
      array_push(top(frame), value);
      break;
    case OP_INSERT:
      value = pop(frame);
      map_store(top(frame), operand, value);
      break;
    case OP_CLOSURE: push(frame, enclose(operand, frame->scope)); break;
    case OP_BINARY:
      value = pop(frame);
      push(frame, combine((char)integer_of(operand), pop(frame), value));
      break;
    case OP_CALL: call(frame, integer_of(operand)); break;
    case OP_JUMP: next = integer_of(operand); break;
    case OP_JUMP_IF_FALSE:
      value = pop(frame);
      if (!value || value == from_integer(0)) next = integer_of(operand);
      break;
    case OP_RETURN: return pop(frame);
    }
  }
}

void run(const Closure *program, Scope *scope) { execute(program->code, &(Frame){.scope = scope}); }
