// One mapping holds, from low to high: a guard page, the signal stack, the guard, and the stack.
// A branch that overflows may have to wait in its handler while others collect. With the guard
// opened, the two stacks are one range, which the collector scans like any other.
#include "thread.h"
#include "actors/home.h"
#include "landing.h"
#include "panic.h"
#include "platform.h"
#include "trace.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
  LARGEST_STACK = 1 << 30,
  SMALLEST_STACK = 2 << 20,
  SIGNAL_STACK = 256 << 10,
  GUARD = 1 << 20, // libraries do not probe their frames
  BELOW_STACK = WY_PAGE + SIGNAL_STACK + GUARD,
};

typedef struct {
  void (*body)(void *);
  void *argument;
  char *mapping;
  size_t stack_size;
} launch;

_Thread_local wy_thread wy_self;

static _Thread_local char *own_guard;
static _Thread_local size_t own_stack_size;
static struct sigaction earlier_action;

static const char overflow_message[] = "stack overflow: the recursion is too deep";

__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t bytes);

// AddressSanitizer does not itself forget the frames that so long a jump abandons.
static void land_after_overflow(void) {
  if (__asan_unpoison_memory_region)
    __asan_unpoison_memory_region(own_guard + GUARD, own_stack_size);
  wy_panic(0, overflow_message);
}

static void handle_fault(int signal_number, siginfo_t *fault, void *context) {
  if (!own_guard || (uintptr_t)fault->si_addr - (uintptr_t)own_guard >= GUARD) {
    // The instruction faults again when we return.
    sigaction(signal_number, &earlier_action, NULL);
    if (fault->si_code <= SI_USER) raise(signal_number);
    return;
  }
  uintptr_t address = wy_platform_interrupted_at(context);
  bool holds_no_lock = wgc_is_probing_stack(address) || wy_trace_is_emitted_code(address);
  if (holds_no_lock && wy_landing_is_open()) {
    // The thread lives on, and a jump out of the handler would leave signals blocked.
    wy_platform_resume_in(context, land_after_overflow, own_guard);
    return;
  }
  if (holds_no_lock && mprotect(own_guard, GUARD, PROT_READ) == 0) wy_panic(0, overflow_message);
  wy_panic_in_library(overflow_message);
}

void wy_thread_catch_overflows(void) {
  struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, &earlier_action);
}

static void *run_thread(void *argument) {
  launch plan = *(launch *)argument;
  free(argument);
  stack_t signal_stack = {.ss_sp = plan.mapping + WY_PAGE, .ss_size = SIGNAL_STACK};
  stack_t earlier_stack;
  sigaltstack(&signal_stack, &earlier_stack);
  own_guard = plan.mapping + WY_PAGE + SIGNAL_STACK;
  own_stack_size = plan.stack_size;

  wy_self.mutator.attach = wy_home_attach;
  plan.body(plan.argument);

  sigaltstack(&earlier_stack, NULL); // AddressSanitizer unmaps the one that it finds
  return NULL;
}

// Only the pages that are touched cost memory.
static char *reserve_stack(size_t size) {
  char *mapping = mmap(NULL, BELOW_STACK + size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return NULL;
  if (mprotect(mapping + WY_PAGE, SIGNAL_STACK, PROT_READ | PROT_WRITE) == 0 &&
      mprotect(mapping + BELOW_STACK, size, PROT_READ | PROT_WRITE) == 0) {
    return mapping;
  }
  munmap(mapping, BELOW_STACK + size);
  return NULL;
}

static int start_on_stack(pthread_t *thread, launch *plan, size_t size) {
  char *mapping = reserve_stack(size);
  if (!mapping) return ENOMEM;
  plan->mapping = mapping;
  plan->stack_size = size;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, mapping + BELOW_STACK, size);
  int failure = pthread_create(thread, &attributes, run_thread, plan);
  pthread_attr_destroy(&attributes);
  if (failure) munmap(mapping, BELOW_STACK + size);
  return failure;
}

int wy_thread_start(pthread_t *thread, void (*body)(void *), void *argument) {
  launch *plan = malloc(sizeof *plan);
  if (!plan) return ENOMEM;
  *plan = (launch){.body = body, .argument = argument};
  int failure = ENOMEM;
  for (size_t size = LARGEST_STACK; failure && size >= SMALLEST_STACK; size /= 2) {
    failure = start_on_stack(thread, plan, size);
  }
  if (failure) free(plan);
  return failure;
}
