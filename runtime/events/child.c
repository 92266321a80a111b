// child.c: other programs. One that nobody waits for runs on, and is reaped when it ends.
#include "events/endpoint.h"
#include "events/events.h"
#include "events/loop.h"
#include "output.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { STREAMS = 3, SIGNALLED = 128 };

typedef struct {
  wy_possession possession;
  // Under the loop's lock.
  uv_process_t process;
  wy_wait *wait; // null once it has no owner
  int64_t status;
  bool has_ended;
} child_record;

static void free_record(uv_handle_t *process) { free(process->data); }

static void close_if_unwanted(child_record *own) {
  if (own->has_ended && !own->wait) uv_close((uv_handle_t *)&own->process, free_record);
}

static void on_exit_of(uv_process_t *process, int64_t status, int signal_number) {
  child_record *own = process->data;
  own->has_ended = true;
  own->status = signal_number ? SIGNALLED + signal_number : status;
  if (own->wait) wy_wait_end(own->wait);
  close_if_unwanted(own);
}

// Only our end is made not to block. Each is left negative if there is no pipe.
static int open_pipes(int64_t *ours, int *theirs) {
  int failure = 0;
  for (int stream = 0; stream < STREAMS; stream++) {
    int ends[2] = {-1, -1};
    int our_end = stream == STDIN_FILENO ? 1 : 0;
    if (ours[stream] >= 0 && !failure) {
      failure = uv_pipe(ends, 0, 0);
      if (!failure) fcntl(ends[our_end], F_SETFL, O_NONBLOCK);
    }
    ours[stream] = ends[our_end];
    theirs[stream] = ends[!our_end];
  }
  return failure;
}

// The arguments, a null, the variables and a null.
static char **list_words(const char *words, const char *end, int64_t argument_count) {
  WY_LIST(char *) list = {0};
  for (const char *word = words; word < end; word += strlen(word) + 1) {
    WY_PUSH(&list, (char *)word);
    if (--argument_count == 0) WY_PUSH(&list, NULL);
  }
  WY_PUSH(&list, NULL);
  return list.items;
}

static int64_t spawn(uv_process_options_t options, const int *theirs) {
  uv_stdio_container_t streams[STREAMS];
  for (int stream = 0; stream < STREAMS; stream++) {
    streams[stream] = (uv_stdio_container_t){
        .flags = UV_INHERIT_FD, .data.fd = theirs[stream] < 0 ? stream : theirs[stream]};
  }
  options.stdio = streams;
  options.stdio_count = STREAMS;
  child_record *own = wy_reallocate(NULL, sizeof *own);
  *own = (child_record){.process.data = own};
  int failure = uv_spawn(wy_loop_lock(), &own->process, &options);
  own->has_ended = failure;
  if (!failure) own->wait = wy_wait_new();
  close_if_unwanted(own);
  wy_loop_note_change();
  wy_loop_unlock();
  return failure ?: wy_handle_of(own);
}

static int64_t start(const char *words, int64_t length, int64_t argument_count, int64_t *pipes) {
  char **list = list_words(words + strlen(words) + 1, words + length, argument_count);
  uv_process_options_t options = {.exit_cb = on_exit_of,
                                  .file = list[0],
                                  .args = list,
                                  .env = list + argument_count + 1,
                                  .cwd = *words ? words : NULL};
  int theirs[STREAMS];
  int64_t child = open_pipes(pipes, theirs) ?: spawn(options, theirs);
  for (int stream = 0; stream < STREAMS; stream++) {
    if (theirs[stream] < 0) continue;
    close(theirs[stream]);
    if (child < 0) close((int)pipes[stream]);
  }
  free((void *)list);
  return child;
}

int64_t wy_child_start(const char *words, int64_t length, int64_t argument_count, int64_t *pipes,
                       int64_t pipe_count) {
  (void)pipe_count;
  wy_output_flush();
  int64_t wanted[STREAMS];
  memcpy(wanted, pipes, sizeof wanted);
  int64_t child = start(words, length, argument_count, pipes);
  if (child >= 0 || !wy_endpoint_make_room((int)-child)) return child;
  memcpy(pipes, wanted, sizeof wanted);
  return start(words, length, argument_count, pipes);
}

static void release(wy_possession *possession) {
  child_record *own = (child_record *)possession;
  wy_loop_lock();
  wy_message *wakeup = wy_wait_free(own->wait);
  own->wait = NULL;
  close_if_unwanted(own);
  wy_loop_unlock();
  if (wakeup) wy_wakeup_drop(wakeup);
}

void wy_child_adopt(int64_t child) { wy_possession_adopt(wy_object_of(child), release); }

int64_t wy_child_id(int64_t child) {
  const child_record *own = wy_object_of(child);
  return own->process.pid;
}

void wy_child_wait(int64_t child, wy_ref action) {
  const child_record *own = wy_object_of(child);
  wy_message *wakeup = wy_wakeup_for_action(action);
  wy_loop_lock();
  bool has_ended = own->has_ended;
  if (!has_ended) wy_wait_arm(own->wait, wakeup, WY_NEVER);
  wy_loop_unlock();
  if (has_ended) wy_wakeup_send(wakeup);
}

int64_t wy_child_status(int64_t child) {
  const child_record *own = wy_object_of(child);
  return own->status;
}

// Only the loop reaps, so under its lock the number cannot have gone to another process.
int64_t wy_child_signal(int64_t child, int64_t number) {
  child_record *own = wy_object_of(child);
  wy_loop_lock();
  int failure = own->has_ended ? 0 : uv_process_kill(&own->process, (int)number);
  wy_loop_unlock();
  return failure;
}
