// endpoint.c: sockets and pipes. The loop says only when one is ready, and its owner reads or
// writes it, so that many threads can do so at once.
#include "events/endpoint.h"
#include "actors/housekeeping.h"
#include "events/events.h"
#include "events/loop.h"
#include "services.h"
#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READING, WRITING, DIRECTIONS };
enum { LARGEST_READ = 64 << 10, MOST_UNASKED_REPORTS = 8 };

_Static_assert(EAGAIN == 11 && EMFILE == 24 && EADDRNOTAVAIL == 99 && ETIMEDOUT == 110,
               "std/net/endpoint.wy knows these numbers");

typedef struct {
  wy_possession possession;
  int number;
  bool is_socket;
  bool may_have_input; // and so a read need not wait for the loop
  // Under the loop's lock.
  int interest;
  int unasked_reports; // of input, since the last wait for it
  wy_wait *waits[DIRECTIONS];
  uv_poll_t poll;
} endpoint_record;

static const int events_of[DIRECTIONS] = {[READING] = UV_READABLE, [WRITING] = UV_WRITABLE};

// Shared by the descriptors of a thread, so that an idle one needs no buffer.
static _Thread_local uint8_t *received;

// The soft limit is low only for the sake of `select`.
bool wy_endpoint_make_room(int cause) {
  if (cause != EMFILE) return false;
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max) {
    limit.rlim_cur = limit.rlim_max;
    if (setrlimit(RLIMIT_NOFILE, &limit) == 0) return true;
  }
  wy_collect();
  wy_housekeeping_start_round();
  return true;
}

static void on_ready(uv_poll_t *poll, int status, int events);

static void set_interest(endpoint_record *own, int interest) {
  if (interest == own->interest) return;
  own->interest = interest;
  uv_poll_start(&own->poll, interest, on_ready);
  wy_loop_note_change();
}

// Interest in reading outlasts a wait, since another usually follows, and the owner may only be
// waiting for its turn. It ends when the loop keeps finding input that nobody has asked for. On an
// error libuv has stopped the handle.
static void on_ready(uv_poll_t *poll, int status, int events) {
  endpoint_record *own = poll->data;
  if (status < 0) {
    own->interest = 0;
    events = UV_READABLE | UV_WRITABLE;
  }
  int unwanted = events & UV_WRITABLE;
  bool is_unasked = events & UV_READABLE && !wy_wait_end(own->waits[READING]);
  if (is_unasked && ++own->unasked_reports >= MOST_UNASKED_REPORTS) unwanted |= UV_READABLE;
  if (events & UV_WRITABLE) wy_wait_end(own->waits[WRITING]);
  set_interest(own, own->interest & ~unwanted);
}

static void free_record(uv_handle_t *poll) { free(poll->data); }

static void release(wy_possession *possession) {
  endpoint_record *own = (endpoint_record *)possession;
  int number = own->number;
  wy_message *wakeups[DIRECTIONS];
  wy_loop_lock();
  for (int i = 0; i < DIRECTIONS; i++) wakeups[i] = wy_wait_free(own->waits[i]);
  uv_close((uv_handle_t *)&own->poll, free_record);
  wy_loop_unlock();
  close(number);
  for (int i = 0; i < DIRECTIONS; i++) {
    if (wakeups[i]) wy_wakeup_drop(wakeups[i]);
  }
}

int64_t wy_endpoint_adopt(int64_t number, bool is_socket) {
  endpoint_record *own = wy_reallocate(NULL, sizeof *own);
  *own = (endpoint_record){
      .number = (int)number, .is_socket = is_socket, .may_have_input = true, .poll.data = own};
  int failure = uv_poll_init(wy_loop_lock(), &own->poll, own->number);
  for (int i = 0; i < DIRECTIONS; i++) own->waits[i] = wy_wait_new();
  wy_loop_unlock();
  if (failure) wy_panic_at_once("the system can watch no more sockets or pipes");
  wy_possession_adopt(&own->possession, release);
  return wy_handle_of(own);
}

void wy_endpoint_close(int64_t endpoint) { wy_possession_release(wy_object_of(endpoint)); }

void wy_endpoint_wait(int64_t endpoint, bool is_for_writing, int64_t deadline, wy_ref action) {
  endpoint_record *own = wy_object_of(endpoint);
  int direction = is_for_writing ? WRITING : READING;
  wy_message *wakeup = wy_wakeup_for_action(action);
  if (direction == READING && own->may_have_input) {
    own->may_have_input = false;
    wy_wakeup_send(wakeup);
    return;
  }
  wy_loop_lock();
  if (direction == READING) own->unasked_reports = 0;
  wy_wait_arm(own->waits[direction], wakeup, deadline);
  set_interest(own, own->interest | events_of[direction]);
  wy_loop_unlock();
}

int64_t wy_endpoint_read(int64_t endpoint) {
  endpoint_record *own = wy_object_of(endpoint);
  if (!received) received = wy_reallocate(NULL, LARGEST_READ);
  ssize_t count = own->is_socket ? recv(own->number, received, LARGEST_READ, 0)
                                 : read(own->number, received, LARGEST_READ);
  own->may_have_input = count == LARGEST_READ;
  return count < 0 ? -errno : count;
}

void wy_endpoint_collect(uint8_t *out, int64_t length) { memcpy(out, received, (size_t)length); }

int64_t wy_endpoint_write(int64_t endpoint, const uint8_t *bytes, int64_t length) {
  const endpoint_record *own = wy_object_of(endpoint);
  ssize_t count = own->is_socket ? send(own->number, bytes, (size_t)length, MSG_NOSIGNAL)
                                 : write(own->number, bytes, (size_t)length);
  return count < 0 ? -errno : count;
}
