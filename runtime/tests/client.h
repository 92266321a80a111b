// client.h: runs a function as a Withy program would, in a process of its own.
#ifndef WITHY_RUNTIME_TESTS_CLIENT_H
#define WITHY_RUNTIME_TESTS_CLIENT_H
#include "services.h"
#include "withy_runtime.h"
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

// The kinds of every test program.
enum {
  KIND_BYTES = WY_BYTES_KIND,
  KIND_WORDS, // a buffer of int64_t
  KIND_ROWS,  // a buffer of a cell, a buffer and an int64_t
  KIND_UNITS, // a buffer of elements with no size
  KIND_NODE,  // a cell of two cells and an int64_t
};

enum { NODE_LEFT = 8, NODE_RIGHT = 16, NODE_VALUE = 24, NODE_SIZE = 32 };
enum { ROW_CELL = 0, ROW_BUFFER = 8, ROW_VALUE = 16, ROW_SIZE = 24 };

typedef struct {
  void (*entry)(void);
  const char *variables; // NAME=VALUE, separated by spaces
  char *arguments[4];
  const wy_site *sites;
  const wy_call *calls;
  uint32_t call_count;
} client_program;

typedef struct {
  int status; // 128 and more for a signal
  char output[4096], errors[4096], stats[1024];
} client_result;

// Fails the test unless the program ends with `status`. The result lasts until the next call.
const client_result *client_run(int status, client_program program);
#define RUN(status, ...) client_run(status, (client_program){.entry = __VA_ARGS__})

uint64_t client_stat(const client_result *result, const char *key);
void client_assert_contains(const char *text, const char *part);

// The rest is for use inside a program.

#define STRESSED "WITHY_GC_STRESS=4096 WITHY_GC_VERIFY=1 WITHY_POISON=1"

_Noreturn void client_fail(const char *file, int line, const char *condition);
#define EXPECT(condition) ((condition) ? (void)0 : client_fail(__FILE__, __LINE__, #condition))

void client_print(const char *line);
wy_ref client_node(wy_ref left, wy_ref right, int64_t value);
// Allocates enough to cause several collections under STRESSED.
void client_make_garbage(void);

#endif
