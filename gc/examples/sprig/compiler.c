// compiler.c: text to bytecode, in one pass.
//
// Instructions wait in a native arena, and their operands are objects of the heap. The arena
// belongs to a Compilation object, so the operands stay alive and in place for as long as that
// does. After a syntax error nothing refers to the Compilation, and the collector frees the arena.
#include "code.h"
#include "failure.h"
#include "scanner.h"
#include <ctype.h>
#include <stdlib.h>

enum { MAX_NESTING = 200, MAX_DIGITS = 18 };

typedef struct Instruction {
  struct Instruction *previous;
  Operation operation;
  Value operand;
} Instruction;

typedef struct {
  Instruction *last;
  size_t count;
  int stack_height;
} Body;

typedef struct {
  Scanner scanner;
  void *compilation;
  Body body;
  int nesting;
} Compiler;

static void compile_expression(Compiler *compiler);
static void compile_block(Compiler *compiler);

// ---- Instructions ----

static int stack_effect(Operation operation, Value operand) {
  switch (operation) {
  case OP_CONSTANT:
  case OP_LOAD:
  case OP_METHOD:
  case OP_NEW:
  case OP_CLOSURE: return 1;
  case OP_JUMP: return 0;
  case OP_POP:
  case OP_DEFINE:
  case OP_STORE:
  case OP_GET:
  case OP_APPEND:
  case OP_INSERT:
  case OP_BINARY:
  case OP_JUMP_IF_FALSE:
  case OP_RETURN: return -1;
  case OP_SET: return -3;
  case OP_CALL: return -(int)integer_of(operand);
  }
  abort();
}

static Instruction *emit(Compiler *compiler, Operation operation, Value operand) {
  Body *body = &compiler->body;
  body->stack_height += stack_effect(operation, operand);
  if (body->stack_height > STACK_SIZE) scanner_fail(&compiler->scanner, "a simpler expression");
  Instruction *instruction = wgc_arena_alloc(&mutator, compiler->compilation, sizeof *instruction);
  *instruction = (Instruction){body->last, operation, operand};
  body->last = instruction;
  body->count++;
  return instruction;
}

static Instruction take_back_last(Body *body) {
  Instruction last = *body->last;
  body->last = last.previous;
  body->count--;
  body->stack_height -= stack_effect(last.operation, last.operand);
  return last;
}

static Value next_address(const Compiler *compiler) {
  return from_integer((int64_t)compiler->body.count);
}

// Copies the instructions into the heap.
static Closure *finish_body(Compiler *compiler, size_t arity) {
  emit(compiler, OP_CONSTANT, NULL);
  emit(compiler, OP_RETURN, NULL);
  size_t index = 2 * compiler->body.count;
  Slots *code = new_slots(index);
  for (Instruction *item = compiler->body.last; item; item = item->previous) {
    slots_store(code, --index, item->operand);
    slots_store(code, --index, from_integer(item->operation));
  }
  Closure *closure = new_object(KIND_CLOSURE);
  closure->code = code;
  closure->arity = arity;
  return closure;
}

// ---- Expressions ----

static void descend(Compiler *compiler) {
  if (++compiler->nesting > MAX_NESTING) scanner_fail(&compiler->scanner, "less nesting");
}

static String *take_name(Scanner *scanner) {
  if (!scanner_sees_name(scanner)) scanner_fail(scanner, "a name");
  String *name = new_string(scanner->token, scanner->length);
  scanner_advance(scanner);
  return name;
}

// Call it before each item of a list, which `closer` ends.
static bool has_item(Scanner *scanner, size_t index, const char *closer) {
  if (scanner_accept(scanner, closer)) return false;
  if (index > 0) scanner_expect(scanner, ",");
  return true;
}

// A call starts with the arguments on its stack, the first on top.
static void compile_function(Compiler *compiler) {
  Body outer = compiler->body;
  compiler->body = (Body){0};
  scanner_expect(&compiler->scanner, "(");
  size_t arity = 0;
  for (; has_item(&compiler->scanner, arity, ")"); arity++) {
    if (arity == STACK_SIZE) scanner_fail(&compiler->scanner, "fewer parameters");
    compiler->body.stack_height++;
    emit(compiler, OP_DEFINE, take_name(&compiler->scanner));
  }
  compile_block(compiler);
  Closure *closure = finish_body(compiler, arity);
  compiler->body = outer;
  emit(compiler, OP_CLOSURE, closure);
}

static void compile_array(Compiler *compiler) {
  emit(compiler, OP_NEW, from_integer(KIND_ARRAY));
  for (size_t i = 0; has_item(&compiler->scanner, i, "]"); i++) {
    compile_expression(compiler);
    emit(compiler, OP_APPEND, NULL);
  }
}

static void compile_map(Compiler *compiler) {
  emit(compiler, OP_NEW, from_integer(KIND_MAP));
  for (size_t i = 0; has_item(&compiler->scanner, i, "}"); i++) {
    String *key = take_name(&compiler->scanner);
    scanner_expect(&compiler->scanner, ":");
    compile_expression(compiler);
    emit(compiler, OP_INSERT, key);
  }
}

static Value literal_of(const Scanner *scanner) {
  if (scanner_sees(scanner, "nil")) return NULL;
  if (*scanner->token == '"') return new_string(scanner->token + 1, scanner->length - 2);
  if (!isdigit((unsigned char)*scanner->token)) scanner_fail(scanner, "a value");
  char *end;
  int64_t number = strtoll(scanner->token, &end, 10);
  if (end != scanner->token + scanner->length || scanner->length > MAX_DIGITS) {
    scanner_fail(scanner, "a number of up to 18 digits");
  }
  return from_integer(number);
}

static void compile_primary(Compiler *compiler) {
  Scanner *scanner = &compiler->scanner;
  if (scanner_accept(scanner, "fn")) {
    compile_function(compiler);
  } else if (scanner_accept(scanner, "[")) {
    compile_array(compiler);
  } else if (scanner_accept(scanner, "{")) {
    compile_map(compiler);
  } else if (scanner_accept(scanner, "(")) {
    compile_expression(compiler);
    scanner_expect(scanner, ")");
  } else if (scanner_sees_name(scanner) && !scanner_sees(scanner, "nil")) {
    emit(compiler, OP_LOAD, take_name(scanner));
  } else {
    emit(compiler, OP_CONSTANT, literal_of(scanner));
    scanner_advance(scanner);
  }
}

static void compile_call(Compiler *compiler, size_t receivers) {
  size_t count = 0;
  for (; has_item(&compiler->scanner, count, ")"); count++) compile_expression(compiler);
  emit(compiler, OP_CALL, from_integer((int64_t)(receivers + count)));
}

static void compile_member(Compiler *compiler) {
  String *name = take_name(&compiler->scanner);
  if (scanner_accept(&compiler->scanner, "(")) {
    emit(compiler, OP_METHOD, name);
    compile_call(compiler, 1);
  } else {
    emit(compiler, OP_CONSTANT, name);
    emit(compiler, OP_GET, NULL);
  }
}

static void compile_postfix(Compiler *compiler) {
  compile_primary(compiler);
  for (;;) {
    if (scanner_accept(&compiler->scanner, "(")) {
      compile_call(compiler, 0);
    } else if (scanner_accept(&compiler->scanner, ".")) {
      compile_member(compiler);
    } else if (scanner_accept(&compiler->scanner, "[")) {
      compile_expression(compiler);
      scanner_expect(&compiler->scanner, "]");
      emit(compiler, OP_GET, NULL);
    } else {
      return;
    }
  }
}

// Zero if the next token is no operator.
static int precedence_of(const Scanner *scanner) {
  if (scanner_sees(scanner, "==") || scanner_sees(scanner, "<")) return 1;
  if (scanner_sees(scanner, "+") || scanner_sees(scanner, "-")) return 2;
  if (scanner_sees(scanner, "*") || scanner_sees(scanner, "%")) return 3;
  return 0;
}

static void compile_operators(Compiler *compiler, int weaker) {
  Scanner *scanner = &compiler->scanner;
  compile_postfix(compiler);
  for (int level = precedence_of(scanner); level > weaker; level = precedence_of(scanner)) {
    Value sign = from_integer(*scanner->token);
    scanner_advance(scanner);
    compile_operators(compiler, level);
    emit(compiler, OP_BINARY, sign);
  }
}

static void compile_expression(Compiler *compiler) {
  descend(compiler);
  compile_operators(compiler, 0);
  compiler->nesting--;
}

// ---- Statements ----

static void compile_if(Compiler *compiler) {
  compile_expression(compiler);
  Instruction *skip = emit(compiler, OP_JUMP_IF_FALSE, NULL);
  compile_block(compiler);
  if (scanner_accept(&compiler->scanner, "else")) {
    Instruction *skip_else = emit(compiler, OP_JUMP, NULL);
    skip->operand = next_address(compiler);
    compile_block(compiler);
    skip = skip_else;
  }
  skip->operand = next_address(compiler);
}

static void compile_while(Compiler *compiler) {
  Value start = next_address(compiler);
  compile_expression(compiler);
  Instruction *leave = emit(compiler, OP_JUMP_IF_FALSE, NULL);
  compile_block(compiler);
  emit(compiler, OP_JUMP, start);
  leave->operand = next_address(compiler);
}

// The left side was compiled as a read, which now becomes a write.
static void compile_assignment(Compiler *compiler) {
  Instruction read = take_back_last(&compiler->body);
  if (read.operation != OP_LOAD && read.operation != OP_GET) scanner_fail(&compiler->scanner, ";");
  scanner_expect(&compiler->scanner, "=");
  compile_expression(compiler);
  emit(compiler, read.operation == OP_LOAD ? OP_STORE : OP_SET, read.operand);
}

static void compile_simple_statement(Compiler *compiler) {
  Scanner *scanner = &compiler->scanner;
  if (scanner_accept(scanner, "let")) {
    String *name = take_name(scanner);
    scanner_expect(scanner, "=");
    compile_expression(compiler);
    emit(compiler, OP_DEFINE, name);
  } else if (scanner_accept(scanner, "return")) {
    compile_expression(compiler);
    emit(compiler, OP_RETURN, NULL);
  } else {
    compile_expression(compiler);
    if (scanner_sees(scanner, "=")) {
      compile_assignment(compiler);
    } else {
      emit(compiler, OP_POP, NULL);
    }
  }
  scanner_expect(scanner, ";");
}

static void compile_statement(Compiler *compiler) {
  if (scanner_accept(&compiler->scanner, "if")) {
    compile_if(compiler);
  } else if (scanner_accept(&compiler->scanner, "while")) {
    compile_while(compiler);
  } else {
    compile_simple_statement(compiler);
  }
}

static void compile_block(Compiler *compiler) {
  descend(compiler);
  scanner_expect(&compiler->scanner, "{");
  while (!scanner_accept(&compiler->scanner, "}")) compile_statement(compiler);
  compiler->nesting--;
}

Closure *compile(const char *text, int line) {
  Compiler compiler = {
      .scanner = {.token = text, .line = line},
      .compilation = new_object(KIND_COMPILATION),
  };
  scanner_advance(&compiler.scanner);
  while (compiler.scanner.length > 0) compile_statement(&compiler);
  Closure *program = finish_body(&compiler, 0);
  wgc_arena_free(wgc_heap_of(&mutator), compiler.compilation);
  return program;
}
