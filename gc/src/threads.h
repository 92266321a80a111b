// threads.h: stopping every thread of a heap, so that one of them, the leader, can collect.
#ifndef WGC_THREADS_H
#define WGC_THREADS_H
#include "heap.h"

// Safepoint. Calls `function` with the other threads stopped and the heap's lock held.
void gc_threads_call_stopped(Thread *thread, void (*function)(Thread *, void *), void *argument);

// Each of the rest is called with the heap's lock held and the thread's stack frozen.

// Waits out any other leader's collection. The caller must do this before it tries to lead.
void gc_threads_follow(Thread *thread);

// Stops the other threads, however long that takes.
void gc_threads_stop(Thread *thread);
void gc_threads_resume(wgc_heap *heap);

// Runs a collection of the policy's choice. If a thread is late and the policy allows, enlarges
// the nursery instead; the late thread then leads when it gets to a poll.
void gc_threads_collect_or_postpone(Thread *thread);

#endif
