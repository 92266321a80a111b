// stack.h: a stack that is deep enough for the compiler.
#ifndef WITHY_TOOLS_STACK_H
#define WITHY_TOOLS_STACK_H
#include <stdbool.h>

// Waits for the work to end. False, after a report, if it could not start.
bool stack_run_on_large(void *(*work)(void *argument), void *argument);

#endif
