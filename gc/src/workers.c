#include "workers.h"
#include <stdlib.h>
#include <unistd.h>

struct Workers {
  pid_t process; // a child of it has none of the threads, and cannot trust the lock
  pthread_t threads[CREW_SEATS];
  size_t thread_count;

  pthread_mutex_t lock; // guards all that follows
  pthread_cond_t called, all_left;
  Crew *crew;        // that has hired them, or null
  size_t vacancies;  // how many more may join it
  size_t busy_count; // how many have
  bool must_quit;
};

static void *work(void *argument) {
  Workers *workers = argument;
  pthread_mutex_lock(&workers->lock);
  while (!workers->must_quit) {
    if (workers->vacancies == 0) {
      pthread_cond_wait(&workers->called, &workers->lock);
      continue;
    }
    workers->vacancies--;
    workers->busy_count++;
    Crew *crew = workers->crew;
    pthread_mutex_unlock(&workers->lock);
    gc_crew_stand_by(crew);
    pthread_mutex_lock(&workers->lock);
    if (--workers->busy_count == 0) pthread_cond_signal(&workers->all_left);
  }
  pthread_mutex_unlock(&workers->lock);
  return NULL;
}

// A thread that cannot be started only makes collections slower.
static Workers *create_workers(size_t count) {
  Workers *workers = gc_calloc(1, sizeof *workers);
  workers->process = getpid();
  pthread_mutex_init(&workers->lock, NULL);
  pthread_cond_init(&workers->called, NULL);
  pthread_cond_init(&workers->all_left, NULL);
  while (workers->thread_count < count &&
         gc_start_quiet_thread(&workers->threads[workers->thread_count], work, workers)) {
    workers->thread_count++;
  }
  return workers;
}

static void end_threads(Workers *workers) {
  pthread_mutex_lock(&workers->lock);
  workers->must_quit = true;
  pthread_cond_broadcast(&workers->called);
  pthread_mutex_unlock(&workers->lock);
  for (size_t i = 0; i < workers->thread_count; i++) pthread_join(workers->threads[i], NULL);
  pthread_cond_destroy(&workers->called);
  pthread_cond_destroy(&workers->all_left);
  pthread_mutex_destroy(&workers->lock);
}

void gc_workers_destroy(Workers *workers) {
  if (workers && workers->process == getpid()) end_threads(workers);
  free(workers);
}

static Workers *workers_of(Pool *pool, size_t count) {
  pthread_mutex_lock(&pool->lock);
  if (!pool->workers || pool->workers->process != getpid()) {
    gc_workers_destroy(pool->workers);
    pool->workers = create_workers(count);
  }
  Workers *workers = pool->workers;
  pthread_mutex_unlock(&pool->lock);
  return workers;
}

void gc_workers_hire(wgc_heap *heap) {
  size_t helper_seats = heap->config.collector_threads ? heap->crew.seat_count - 1 : 0;
  if (heap->has_workers || heap->follower_count >= helper_seats) return;
  Workers *workers = workers_of(heap->space.pool, helper_seats);
  pthread_mutex_lock(&workers->lock);
  if (!workers->crew) {
    heap->has_workers = true;
    workers->crew = &heap->crew;
    workers->vacancies = helper_seats - heap->follower_count;
    pthread_cond_broadcast(&workers->called);
  }
  pthread_mutex_unlock(&workers->lock);
}

void gc_workers_let_go(wgc_heap *heap) {
  Workers *workers = heap->space.pool->workers;
  pthread_mutex_lock(&workers->lock);
  workers->vacancies = 0;
  while (workers->busy_count > 0) pthread_cond_wait(&workers->all_left, &workers->lock);
  workers->crew = NULL;
  pthread_mutex_unlock(&workers->lock);
  heap->has_workers = false;
}
