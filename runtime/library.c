// library.c: a C program calls an export, on any of its threads.
//
// Such a thread is a guest. It counts as an actor like `main`, so it has a heap to itself and takes
// no lock. It runs Withy code on a large stack of ours, and has a place in the pool from which the
// workers steal. The first guest starts the runtime, and nothing ever stops it.
#include "actors/copier.h"
#include "actors/home.h"
#include "actors/main_actor.h"
#include "panic.h"
#include "pool.h"
#include "process.h"
#include "stats.h"
#include "thread.h"
#include <stdlib.h>

// What a guest is given. When its thread ends, this waits for another.
typedef struct berth {
  wy_stack stack;
  wy_worker *worker;
  struct berth *next_free;
} berth;

typedef struct {
  void (*run)(void *);
  void *frame;
} call;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // over starting, and the free berths
static berth *free_berths;
static pthread_key_t departure;
static _Thread_local berth *own_berth;

// ---- Calls ----

static WY_NOINLINE void run_call(const call *own) {
  wy_home_between_messages();
  own->run(own->frame);
  wy_main_actor_run_due();
}

static void run_as_guest(void *own_call) {
  wy_actor_switch(
      (wy_context){.actor = own_berth->worker->guest, .stack_top = __builtin_frame_address(0)});
  run_call(own_call);
  wy_actor_switch((wy_context){0});
}

wy_ref wy_import_actor(uint64_t pointer) {
  if (!pointer) wy_panic(0, "C gave a null pointer for an actor");
  wy_actor_collect_if_due();
  wy_actor *actor = wy_actor_of((wy_ref)pointer);
  wy_node_retain(&actor->node);
  wy_actor_hold(&actor->node, false);
  return (wy_ref)pointer;
}

uint64_t wy_export_actor(wy_ref actor) {
  wy_node_retain(&wy_actor_of(actor)->node);
  return (uintptr_t)actor;
}

void wy_release_actor(uint64_t pointer) {
  if (pointer) wy_node_release(&wy_actor_of((wy_ref)pointer)->node, 1);
}

// ---- Coming and going ----

// The guest becomes an ordinary actor that nobody refers to, so what it has left for later is
// still done.
static void leave_actor(void *unused) {
  (void)unused;
  wy_actor *actor = own_berth->worker->guest;
  own_berth->worker->guest = NULL;
  atomic_store(&actor->runner, NULL);
  wy_node_release(&actor->node, 1);
  wy_actor_park(actor);
}

static void depart(void *value) {
  berth *left = value;
  wy_thread_call_on(&left->stack, leave_actor, NULL);
  wy_slab_leave_thread();
  wy_message_leave_thread();
  wy_copier_leave_thread();
  wy_thread_disown(&left->stack);
  own_berth = NULL;
  pthread_mutex_lock(&lock);
  left->next_free = free_berths;
  free_berths = left;
  pthread_mutex_unlock(&lock);
}

static berth *take_berth(void) {
  berth *taken = free_berths;
  if (taken) {
    free_berths = taken->next_free;
    return taken;
  }
  taken = wy_reallocate(NULL, sizeof *taken);
  taken->worker = wy_pool_add_guest();
  if (!taken->worker || !wy_thread_reserve_stack(&taken->stack))
    wy_panic_in_library("there is no room for another thread to call this library");
  return taken;
}

static void start(const wy_program *program) {
  wy_process.is_library = true;
  int status = wy_process_prepare(program);
  if (status != 0) exit(status);
  if (pthread_key_create(&departure, depart) != 0)
    wy_panic_in_library("the process has no thread-specific key left for this library");
  atexit(wy_stats_write);
}

// They end up in a region that `main`, which never runs again, holds for good.
static void make_constants(void *unused) {
  (void)unused;
  wy_home_start_main(__builtin_frame_address(0));
  wy_process.program->entry();
  wy_actor_switch((wy_context){0});
}

static WY_COLD void arrive(const wy_program *program) {
  pthread_mutex_lock(&lock);
  bool is_first = !wy_process.is_library;
  if (is_first) start(program);
  own_berth = take_berth();
  wy_thread_adopt(&own_berth->stack);
  wy_pool_enter(own_berth->worker);
  if (is_first) wy_thread_call_on(&own_berth->stack, make_constants, NULL);
  pthread_mutex_unlock(&lock);

  wy_actor *actor = wy_actor_new(wy_process.main->type);
  atomic_store(&actor->runner, own_berth->worker);
  own_berth->worker->guest = actor;
  pthread_setspecific(departure, own_berth);
}

void wy_call_in(const wy_program *program, const char *name, void (*run)(void *), void *frame) {
  if (wy_now.actor) {
    wy_call_back(name, run, frame);
    return;
  }
  if (!own_berth) arrive(program);
  wy_thread_call_on(&own_berth->stack, run_as_guest, &(call){run, frame});
}
