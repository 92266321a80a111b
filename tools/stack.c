#include "stack.h"
#include "report.h"
#include <errno.h>
#include <pthread.h>
#include <string.h>

// The compiler walks trees by recursion. Only the pages that it touches cost memory.
enum { LARGEST_STACK = 512 << 20, SMALLEST_STACK = 8 << 20 };

bool stack_run_on_large(void *(*work)(void *argument), void *argument) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int failure = EAGAIN;
  for (size_t size = LARGEST_STACK; failure && size >= SMALLEST_STACK; size /= 4) {
    pthread_attr_setstacksize(&attributes, size);
    failure = pthread_create(&thread, &attributes, work, argument);
  }
  pthread_attr_destroy(&attributes);
  if (failure) {
    report_error("cannot start the compiler's thread: %s", strerror(failure));
    return false;
  }
  pthread_join(thread, NULL);
  return true;
}
