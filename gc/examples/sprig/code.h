// code.h: the bytecode. Code is a Slots in which each operation is followed by its operand.
#ifndef SPRIG_CODE_H
#define SPRIG_CODE_H
#include "objects.h"

// The most values that one call has on its stack.
enum { STACK_SIZE = 64 };

typedef enum {
  OP_CONSTANT,      // pushes the operand
  OP_POP,           // drops a value
  OP_DEFINE,        // pops a value into a new variable, which the operand names
  OP_LOAD,          // pushes a variable
  OP_STORE,         // pops a value into a variable
  OP_GET,           // object, key -> value
  OP_SET,           // object, key, value ->
  OP_METHOD,        // object -> its member that the operand names, object
  OP_NEW,           // pushes an empty array or map; the operand is its kind
  OP_APPEND,        // array, value -> array
  OP_INSERT,        // map, value -> map; the operand is the key
  OP_CLOSURE,       // pushes the operand, a closure, with the present scope
  OP_BINARY,        // left, right -> result; the operand is the operator's first character
  OP_CALL,          // closure, arguments -> result; the operand counts the arguments
  OP_JUMP,          // the operand is the number of an instruction
  OP_JUMP_IF_FALSE, // pops; nil and zero are false
  OP_RETURN,        // pops the result
} Operation;

// Gives a closure with no parameters and no scope. `line` is the number of the text's first line.
Closure *compile(const char *text, int line);

// Runs such a closure's code in `scope`.
void run(const Closure *program, Scope *scope);

// A scope with the built-in functions.
Scope *new_global_scope(void);

#endif
