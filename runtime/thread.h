// thread.h: threads that run Withy code. Each has a large stack, and is attached to the heap.
#ifndef WITHY_RUNTIME_THREAD_H
#define WITHY_RUNTIME_THREAD_H
#include <pthread.h>

// Makes an overflow of such a thread's stack a panic. Other faults are left alone.
void wy_thread_catch_overflows(void);
// Returns zero or an error number. The stack lasts as long as the process.
int wy_thread_start(pthread_t *thread, void (*body)(void *), void *argument);

#endif
