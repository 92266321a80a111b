// stream.c: the life of an open file, and its output.
#include "system/stream.h"
#include "actors/actor.h"
#include "output.h"
#include "process.h"
#include "system/system.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t files_lock = PTHREAD_MUTEX_INITIALIZER;
static wy_stream files = {.previous = &files, .next = &files};
static atomic_bool has_lost_output;

// ---- Output ----

static int64_t flush_locked(wy_stream *stream) {
  size_t length = stream->unwritten;
  stream->unwritten = 0;
  return length ? wy_descriptor_write(stream->descriptor, stream->output, length) : 0;
}

int64_t wy_stream_send_output(wy_stream *stream) {
  pthread_mutex_lock(&stream->lock);
  int64_t outcome = flush_locked(stream);
  pthread_mutex_unlock(&stream->lock);
  return outcome;
}

int64_t wy_stream_flush(wy_ref reference) { return wy_stream_send_output(wy_stream_of(reference)); }

static int64_t write_locked(wy_stream *stream, const uint8_t *bytes, size_t length) {
  if (length > WY_STREAM_BUFFER - stream->unwritten) {
    int64_t outcome = flush_locked(stream);
    if (outcome < 0) return outcome;
  }
  if (length >= WY_STREAM_BUFFER) return wy_descriptor_write(stream->descriptor, bytes, length);
  if (!stream->output) stream->output = wy_reallocate(NULL, WY_STREAM_BUFFER);
  memcpy(stream->output + stream->unwritten, bytes, length);
  stream->unwritten += length;
  return 0;
}

int64_t wy_stream_write(wy_ref reference, const uint8_t *bytes, int64_t length) {
  wy_stream *stream = wy_stream_of(reference);
  int64_t outcome = wy_stream_unread(stream);
  if (outcome < 0 || length == 0) return outcome;
  pthread_mutex_lock(&stream->lock);
  outcome = write_locked(stream, bytes, (size_t)length);
  pthread_mutex_unlock(&stream->lock);
  return outcome;
}

int64_t wy_stream_seek(wy_ref reference, int64_t offset) {
  wy_stream *stream = wy_stream_of(reference);
  int64_t outcome = wy_stream_send_output(stream);
  if (outcome < 0) return outcome;
  if (lseek(stream->descriptor.number, offset, SEEK_SET) < 0) return -errno;
  stream->input = (wy_input){.bytes = stream->input.bytes,
                             .capacity = stream->input.capacity,
                             .lines_taken = offset == 0 ? 0 : -1};
  return 0;
}

int64_t wy_stream_sync(wy_ref reference) {
  wy_stream *stream = wy_stream_of(reference);
  int64_t outcome = wy_stream_send_output(stream);
  if (outcome < 0) return outcome;
  return TEMP_FAILURE_RETRY(fsync(stream->descriptor.number)) == 0 ? 0 : -errno;
}

// ---- Closing ----

static int64_t close_stream(wy_stream *stream) {
  if (stream->descriptor.number < 0) return 0;
  int64_t outcome = wy_stream_send_output(stream);
  pthread_mutex_lock(&files_lock);
  stream->previous->next = stream->next;
  stream->next->previous = stream->previous;
  pthread_mutex_unlock(&files_lock);
  // Linux frees the descriptor even if it is interrupted.
  if (close(stream->descriptor.number) != 0 && errno != EINTR && outcome == 0) outcome = -errno;
  stream->descriptor.number = -1;
  free(stream->input.bytes);
  free(stream->output);
  return outcome;
}

int64_t wy_stream_close(wy_ref reference) { return close_stream(wy_stream_of(reference)); }

// Nobody is left to take a `Result`. A reader that has gone away has lost nothing that it wanted.
static void report_if_lost(const wy_stream *stream, int64_t outcome) {
  if (outcome == 0 || outcome == -EPIPE) return;
  fprintf(stderr, "error: cannot write %s, which was left open: %s\n", stream->name,
          strerror((int)-outcome));
  atomic_store(&has_lost_output, true);
}

static void dispose(void *payload) {
  wy_stream *stream = payload;
  report_if_lost(stream, close_stream(stream));
  pthread_mutex_destroy(&stream->lock);
  free(stream->name);
  free(stream);
}

// Other threads run on meanwhile. One that holds a lock for long is stuck on a pipe.
static bool flush_all_files(void) {
  pthread_mutex_lock(&files_lock);
  for (wy_stream *stream = files.next; stream != &files; stream = stream->next) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 1;
    if (pthread_mutex_timedlock(&stream->lock, &deadline) != 0) continue;
    report_if_lost(stream, flush_locked(stream));
    pthread_mutex_unlock(&stream->lock);
  }
  pthread_mutex_unlock(&files_lock);
  return !atomic_load(&has_lost_output);
}

// ---- Opening ----

bool wy_stream_any_are_open(void) {
  pthread_mutex_lock(&files_lock);
  bool is_any = files.next != &files;
  pthread_mutex_unlock(&files_lock);
  return is_any;
}

wy_ref wy_stream_new(int64_t descriptor, const char *name, int64_t length) {
  wy_stream *stream = wy_reallocate(NULL, sizeof *stream);
  *stream = (wy_stream){.descriptor = wy_descriptor_of((int)descriptor),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .name = wy_reallocate(NULL, (size_t)length + 1)};
  *(char *)mempcpy(stream->name, name, (size_t)length) = '\0';
  pthread_mutex_lock(&files_lock);
  if (files.next == &files) wy_process_flush_at_exit(flush_all_files);
  stream->previous = files.previous;
  stream->next = &files;
  stream->previous->next = files.previous = stream;
  pthread_mutex_unlock(&files_lock);
  return wy_resource_new(stream, dispose);
}
