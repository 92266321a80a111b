#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads.h"
#include "allocate.h"
#include "collect.h"
#include "native.h"
#include "workers.h"
#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define PATIENCE_NANOSECONDS 500000

// The lock orders everything. `running_count` is atomic only to end a spin early.
static void set_running(Thread *thread, bool is_running) {
  wgc_heap *heap = thread->heap;
  thread->is_running = is_running;
  size_t count = is_running ? heap->running_count + 1 : heap->running_count - 1;
  __atomic_store_n(&heap->running_count, count, __ATOMIC_RELAXED);
  if (heap->leader && count == 1) pthread_cond_signal(&heap->all_stopped);
}

static bool only_leader_runs(const wgc_heap *heap) {
  return __atomic_load_n(&heap->running_count, __ATOMIC_RELAXED) == 1;
}

static void spin_until_all_stop(wgc_heap *heap) {
  if (only_leader_runs(heap)) return;
  pthread_mutex_unlock(&heap->lock);
  uint64_t deadline = gc_clock_nanoseconds() + GC_SPIN_NANOSECONDS;
  while (!only_leader_runs(heap) && gc_clock_nanoseconds() < deadline) gc_processor_relax();
  pthread_mutex_lock(&heap->lock);
}

static void run_when_resumed(Thread *thread) {
  wgc_heap *heap = thread->heap;
  while (heap->leader) {
    heap->follower_count++;
    pthread_mutex_unlock(&heap->lock);
    gc_crew_stand_by(&heap->crew);
    pthread_mutex_lock(&heap->lock);
    heap->follower_count--;
  }
  set_running(thread, true);
}

void gc_threads_follow(Thread *thread) {
  if (thread->heap->leader) {
    set_running(thread, false);
    run_when_resumed(thread);
  }
  __atomic_store_n(&thread->mutator->poll_requested, false, __ATOMIC_RELAXED);
}

// Sequentially consistent: a client that lowers its own flag and then polls either sees the request
// or has its flag raised again by the hook.
static void become_leader(Thread *thread) {
  wgc_heap *heap = thread->heap;
  GC_ASSERT(!heap->leader, "a heap has one leader at a time");
  heap->leader = thread;
  gc_crew_call(&heap->crew);
  for (Thread *other = heap->threads; other; other = other->next) {
    if (other == thread || !other->is_running) continue;
    __atomic_store_n(&other->mutator->poll_requested, true, __ATOMIC_SEQ_CST);
    if (heap->config.request_poll) heap->config.request_poll(heap->config.context, other->mutator);
  }
  spin_until_all_stop(heap);
}

static void wait_for_all(wgc_heap *heap) {
  while (!only_leader_runs(heap)) pthread_cond_wait(&heap->all_stopped, &heap->lock);
}

static void wait_briefly_for_all(wgc_heap *heap) {
  uint64_t end = gc_clock_nanoseconds() + PATIENCE_NANOSECONDS;
  struct timespec deadline = {.tv_sec = end / 1000000000, .tv_nsec = end % 1000000000};
  while (!only_leader_runs(heap)) {
    if (pthread_cond_timedwait(&heap->all_stopped, &heap->lock, &deadline) != 0) return;
  }
}

void gc_threads_stop(Thread *thread) {
  become_leader(thread);
  wait_for_all(thread->heap);
}

void gc_threads_resume(wgc_heap *heap) {
  heap->leader = NULL;
  gc_crew_dismiss(&heap->crew);
  if (heap->has_workers) gc_workers_let_go(heap);
}

void gc_threads_collect_or_postpone(Thread *thread) {
  wgc_heap *heap = thread->heap;
  become_leader(thread);
  wait_briefly_for_all(heap);
  if (only_leader_runs(heap) || !gc_policy_postpone(&heap->policy)) {
    wait_for_all(heap);
    gc_collect(heap, gc_policy_choose(&heap->policy));
  }
  gc_threads_resume(heap);
}

typedef struct {
  Thread *thread;
  void (*function)(Thread *, void *);
  void *argument;
} StoppedCall;

static void call_stopped(void *argument) {
  StoppedCall *call = argument;
  wgc_heap *heap = call->thread->heap;
  pthread_mutex_lock(&heap->lock);
  gc_threads_follow(call->thread);
  gc_threads_stop(call->thread);
  call->function(call->thread, call->argument);
  gc_threads_resume(heap);
  pthread_mutex_unlock(&heap->lock);
}

void gc_threads_call_stopped(Thread *thread, void (*function)(Thread *, void *), void *argument) {
  StoppedCall call = {.thread = thread, .function = function, .argument = argument};
  gc_stack_freeze(&thread->stack, call_stopped, &call);
}

// ---- The client's calls ----

void wgc_attach(wgc_heap *heap, wgc_mutator *mutator, void *stack_top) {
  Thread *thread = gc_calloc(1, sizeof *thread);
  thread->heap = heap;
  thread->mutator = mutator;
  thread->stack.top = stack_top;
  thread->block = NO_BLOCK;
  thread->stress_deadline = heap->config.stress_bytes;
  *mutator = (wgc_mutator){.thread = thread, .attach = mutator->attach};

  pthread_mutex_lock(&heap->lock);
  run_when_resumed(thread);
  thread->next = heap->threads;
  heap->threads = thread;
  heap->thread_count++;
  pthread_mutex_unlock(&heap->lock);
}

static void remove_thread(Thread *thread) {
  wgc_heap *heap = thread->heap;
  gc_allocator_retire(thread);
  gc_heap_adopt_remembered(heap, thread);
  heap->stats.allocated_bytes += thread->allocated_bytes;
  Thread **link = &heap->threads;
  while (*link != thread) link = &(*link)->next;
  *link = thread->next;
  heap->thread_count--;
  gc_vector_free(&thread->remembered.objects);
  gc_vector_free(&thread->remembered.cards);
  free(thread->free_cells);
  free(thread);
}

void wgc_detach(wgc_mutator *mutator) {
  Thread *thread = mutator->thread;
  wgc_heap *heap = thread->heap;
  GC_ASSERT(!thread->coroutine, "a thread detaches on its own stack");
  pthread_mutex_lock(&heap->lock);
  set_running(thread, false);
  remove_thread(thread);
  pthread_mutex_unlock(&heap->lock);
  *mutator = (wgc_mutator){.attach = mutator->attach};
}

wgc_seat *wgc_suspend(wgc_mutator *mutator) {
  Thread *thread = mutator->thread;
  if (!thread) return NULL;
  GC_ASSERT(thread->heap->thread_count == 1, "only a heap's one thread suspends");
  wgc_publish_allocation(mutator);
  thread->mutator = NULL;
  *mutator = (wgc_mutator){.attach = mutator->attach};
  return thread;
}

void wgc_resume(wgc_seat *seat, wgc_mutator *mutator, void *stack_top) {
  seat->mutator = mutator;
  seat->stack.top = stack_top;
  mutator->thread = seat;
  gc_allocator_expose_hole(seat);
}

typedef struct {
  Thread *thread;
  void (*function)(void *);
  void *argument;
} ParkedCall;

static void call_parked(void *argument) {
  ParkedCall *call = argument;
  Thread *thread = call->thread;
  wgc_heap *heap = thread->heap;
  pthread_mutex_lock(&heap->lock);
  set_running(thread, false);
  pthread_mutex_unlock(&heap->lock);

  call->function(call->argument);

  pthread_mutex_lock(&heap->lock);
  run_when_resumed(thread);
  pthread_mutex_unlock(&heap->lock);
}

void wgc_call_parked(wgc_mutator *mutator, void (*function)(void *), void *argument) {
  if (!mutator->thread) {
    function(argument);
    return;
  }
  ParkedCall call = {.thread = mutator->thread, .function = function, .argument = argument};
  wgc_publish_allocation(mutator);
  gc_stack_freeze(&call.thread->stack, call_parked, &call);
}

static void answer_poll(void *argument) {
  Thread *thread = argument;
  wgc_heap *heap = thread->heap;
  pthread_mutex_lock(&heap->lock);
  bool was_late = !heap->leader && heap->policy.postponements > 0;
  gc_threads_follow(thread);
  if (was_late) gc_threads_collect_or_postpone(thread);
  pthread_mutex_unlock(&heap->lock);
}

void wgc_poll_slow(wgc_mutator *mutator) {
  gc_stack_freeze(&mutator->thread->stack, answer_poll, mutator->thread);
}

static void collect_if_due(void *argument) {
  Thread *thread = argument;
  wgc_heap *heap = thread->heap;
  pthread_mutex_lock(&heap->lock);
  gc_threads_follow(thread);
  if (heap->config.stress_bytes || gc_policy_nursery_is_full(&heap->policy))
    gc_threads_collect_or_postpone(thread);
  pthread_mutex_unlock(&heap->lock);
}

void wgc_collect_if_due(wgc_mutator *mutator) {
  gc_stack_freeze(&mutator->thread->stack, collect_if_due, mutator->thread);
}

static void collect_on_request(Thread *thread, void *collection) {
  gc_collect(thread->heap, *(wgc_collection *)collection);
}

void wgc_collect(wgc_mutator *mutator, wgc_collection collection) {
  gc_threads_call_stopped(mutator->thread, collect_on_request, &collection);
}

static void forget_other_threads(Thread *thread) {
  wgc_heap *heap = thread->heap;
  for (Thread *other = heap->threads, *next; other; other = next) {
    next = other->next;
    if (other == thread) continue;
    if (other->coroutine) other->coroutine->is_running = false;
    remove_thread(other);
  }
  heap->follower_count = 0;
  gc_crew_forget_helpers(&heap->crew);
}

// Stores the result of fork(), or the negated error.
static void fork_while_stopped(Thread *thread, void *result) {
  Pool *pool = thread->heap->space.pool;
  pthread_mutex_lock(&pool->lock);
  pid_t child = fork();
  *(int *)result = child < 0 ? -errno : child;
  pthread_mutex_unlock(&pool->lock);
  if (child == 0) forget_other_threads(thread);
}

int wgc_fork(wgc_mutator *mutator) {
  int result;
  gc_threads_call_stopped(mutator->thread, fork_while_stopped, &result);
  if (result >= 0) return result;
  errno = -result;
  return -1;
}
