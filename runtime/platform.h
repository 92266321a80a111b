// platform.h: what the runtime needs that is particular to x86-64.
#ifndef WITHY_RUNTIME_PLATFORM_H
#define WITHY_RUNTIME_PLATFORM_H
#include <stdint.h>
#include <ucontext.h>

enum { WY_CACHE_LINE = 64, WY_PAGE = 4096 };

// Goes in the body of a loop that spins.
static inline void wy_platform_pause(void) { __builtin_ia32_pause(); }

// A clock that is cheap to read, and ticks a few times each nanosecond.
static inline uint64_t wy_platform_ticks(void) { return __builtin_ia32_rdtsc(); }

// The instruction that a signal interrupted, given the handler's third argument.
static inline uintptr_t wy_platform_interrupted_at(const void *context) {
  return (uintptr_t)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

// Has the handler return into `function`, on the stack that ends at `top`, which is aligned.
static inline void wy_platform_resume_in(void *context, void (*function)(void), char *top) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  registers[REG_RSP] = (greg_t)(top - sizeof(void *)); // as after a call
  registers[REG_RIP] = (greg_t)function;
}

// Calls `function` on the stack that ends at `top`, which is aligned.
void wy_platform_call_on(void *argument, void (*function)(void *), char *top);

#endif
