// heap.h: the runtime as a client of the collector.
#ifndef WITHY_RUNTIME_HEAP_H
#define WITHY_RUNTIME_HEAP_H
#include <stdbool.h>
#include <stddef.h>

// Makes the process's heap from the program's kinds and roots. False if there is no memory for it.
bool wy_heap_create(void);

_Noreturn void wy_heap_report_full(size_t bytes);

#endif
