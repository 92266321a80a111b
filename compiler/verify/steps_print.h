// steps_print.h: a task as text, in the verification language.
#ifndef WITHY_VERIFY_STEPS_PRINT_H
#define WITHY_VERIFY_STEPS_PRINT_H
#include "verify/task.h"

void steps_print(Logic *logic, const Task *task, Text *out);

#endif
