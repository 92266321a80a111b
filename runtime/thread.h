// thread.h: threads that run Withy code. Each has a large stack, and is attached to the heap.
#ifndef WITHY_RUNTIME_THREAD_H
#define WITHY_RUNTIME_THREAD_H
#include <pthread.h>
#include <stdbool.h>

// Makes an overflow of such a thread's stack a panic. Other faults are left alone.
void wy_thread_catch_overflows(void);
// Returns zero or an error number. The stack lasts as long as the process.
int wy_thread_start(pthread_t *thread, void (*body)(void *), void *argument);

bool wy_thread_is_on_own_stack(void);

// ---- For a thread that C has started, and that runs Withy code on a stack of ours ----

typedef struct {
  char *mapping;
  size_t size;
} wy_stack;

bool wy_thread_reserve_stack(wy_stack *stack);
void wy_thread_adopt(const wy_stack *stack);
void wy_thread_call_on(const wy_stack *stack, void (*function)(void *), void *argument);
// Gives its memory back, and leaves it for another thread to adopt.
void wy_thread_disown(const wy_stack *stack);

#endif
