// One mapping holds, from low to high: a guard page, the signal stack, the guard, and the stack.
// A branch that overflows may have to wait in its handler while others collect. With the guard
// opened, the two stacks are one range, which the collector scans like any other.
#include "thread.h"
#include "actors/home.h"
#include "landing.h"
#include "panic.h"
#include "platform.h"
#include "process.h"
#include "trace.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
  LARGEST_STACK = 1 << 30,
  SMALLEST_STACK = 2 << 20,
  SMALL_PAGED_STACK = 4 << 20,
  SIGNAL_STACK = 256 << 10,
  GUARD = 1 << 20, // libraries do not probe their frames
  BELOW_STACK = WY_PAGE + SIGNAL_STACK + GUARD,
};

typedef struct {
  void (*body)(void *);
  void *argument;
  wy_stack stack;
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

// Another library, or the program around this one, may recover from faults of its own.
static void pass_on(int signal_number, siginfo_t *fault, void *context) {
  if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
    // The instruction faults again when we return.
    sigaction(signal_number, &earlier_action, NULL);
    if (fault->si_code <= SI_USER) raise(signal_number);
  } else if (earlier_action.sa_flags & SA_SIGINFO) {
    earlier_action.sa_sigaction(signal_number, fault, context);
  } else {
    earlier_action.sa_handler(signal_number);
  }
}

// The signal stack counts too.
bool wy_thread_is_on_own_stack(void) {
  uintptr_t bottom = (uintptr_t)own_guard - SIGNAL_STACK;
  return (uintptr_t)__builtin_frame_address(0) - bottom < SIGNAL_STACK + GUARD + own_stack_size;
}

static void handle_fault(int signal_number, siginfo_t *fault, void *context) {
  if (!own_guard || (uintptr_t)fault->si_addr - (uintptr_t)own_guard >= GUARD) {
    pass_on(signal_number, fault, context);
    return;
  }
  uintptr_t address = wy_platform_interrupted_at(context);
  bool holds_no_lock = wgc_is_probing_stack(address) || wy_trace_is_emitted_code(address);
  if (holds_no_lock && wy_landing_is_open()) {
    // The thread lives on, and a jump out of the handler would leave signals blocked.
    wy_platform_resume_in(context, land_after_overflow, own_guard);
    return;
  }
  if (holds_no_lock && wy_thread_is_on_own_stack() && mprotect(own_guard, GUARD, PROT_READ) == 0)
    wy_panic(0, overflow_message);
  wy_panic_in_library(overflow_message);
}

void wy_thread_catch_overflows(void) {
  struct sigaction action = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, &earlier_action);
}

static stack_t signal_stack_in(const wy_stack *stack) {
  return (stack_t){.ss_sp = stack->mapping + WY_PAGE, .ss_size = SIGNAL_STACK};
}

static void settle_on(const wy_stack *stack) {
  own_guard = stack->mapping + WY_PAGE + SIGNAL_STACK;
  own_stack_size = stack->size;
  wy_self.shallow_end = (uintptr_t)own_guard + GUARD + stack->size - WY_SHALLOW_BYTES;
  wy_self.mutator.attach = wy_home_attach;
}

// A library's threads take no signal that is meant for the program around it.
static void leave_signals_to_host(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

static void *run_thread(void *argument) {
  launch plan = *(launch *)argument;
  free(argument);
  stack_t signal_stack = signal_stack_in(&plan.stack);
  stack_t earlier_stack;
  sigaltstack(&signal_stack, &earlier_stack);
  settle_on(&plan.stack);
  if (wy_process.is_library) leave_signals_to_host();

  plan.body(plan.argument);

  sigaltstack(&earlier_stack, NULL); // AddressSanitizer unmaps the one that it finds
  return NULL;
}

// Only the pages that are touched cost memory. A deep recursion gets huge ones.
static char *reserve_stack(size_t size) {
  char *mapping = mmap(NULL, BELOW_STACK + size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return NULL;
  if (mprotect(mapping + WY_PAGE, SIGNAL_STACK, PROT_READ | PROT_WRITE) == 0 &&
      mprotect(mapping + BELOW_STACK, size, PROT_READ | PROT_WRITE) == 0) {
    if (size > SMALL_PAGED_STACK)
      madvise(mapping + BELOW_STACK, size - SMALL_PAGED_STACK, MADV_HUGEPAGE);
    return mapping;
  }
  munmap(mapping, BELOW_STACK + size);
  return NULL;
}

static int start_on_stack(pthread_t *thread, launch *plan, size_t size) {
  char *mapping = reserve_stack(size);
  if (!mapping) return ENOMEM;
  plan->stack = (wy_stack){mapping, size};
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

// ---- Threads that C has started ----

bool wy_thread_reserve_stack(wy_stack *stack) {
  for (size_t size = LARGEST_STACK; size >= SMALLEST_STACK; size /= 2) {
    *stack = (wy_stack){reserve_stack(size), size};
    if (stack->mapping) return true;
  }
  return false;
}

// A signal stack that the thread has already will do for reporting an overflow.
void wy_thread_adopt(const wy_stack *stack) {
  stack_t present;
  sigaltstack(NULL, &present);
  stack_t own = signal_stack_in(stack);
  if (present.ss_flags & SS_DISABLE) sigaltstack(&own, NULL);
  settle_on(stack);
}

void wy_thread_disown(const wy_stack *stack) {
  stack_t present;
  sigaltstack(NULL, &present);
  if (present.ss_sp == signal_stack_in(stack).ss_sp)
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  madvise(stack->mapping + BELOW_STACK, stack->size, MADV_DONTNEED);
  own_guard = NULL;
}

// AddressSanitizer must know which stack a thread is on.
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom,
                                                           size_t *size);

// Its locals must be on the real stack, since the fake one ends before it does.
__attribute__((no_sanitize_address)) static void run_announced(void *argument) {
  const launch *plan = argument;
  const void *bottom = NULL;
  size_t size = 0;
  __sanitizer_finish_switch_fiber(NULL, &bottom, &size);
  plan->body(plan->argument);
  __sanitizer_start_switch_fiber(NULL, bottom, size);
}

void wy_thread_call_on(const wy_stack *stack, void (*function)(void *), void *argument) {
  char *bottom = stack->mapping + BELOW_STACK;
  if (!__sanitizer_start_switch_fiber) {
    wy_platform_call_on(argument, function, bottom + stack->size);
    return;
  }
  void *fake_stack = NULL;
  __sanitizer_start_switch_fiber(&fake_stack, bottom, stack->size);
  wy_platform_call_on(&(launch){.body = function, .argument = argument}, run_announced,
                      bottom + stack->size);
  __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
}
