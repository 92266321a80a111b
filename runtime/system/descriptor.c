#include "system/descriptor.h"
#include "stand_ins.h"
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NO_WAIT = 0, FOREVER = -1 };

wy_descriptor wy_descriptor_of(int number) {
  struct stat status;
  return (wy_descriptor){number, fstat(number, &status) == 0 && S_ISREG(status.st_mode)};
}

static bool is_ready(wy_descriptor descriptor, short event, int milliseconds) {
  struct pollfd request = {.fd = descriptor.number, .events = event};
  return descriptor.is_regular || poll(&request, 1, milliseconds) > 0;
}

// Says whether a call that has failed is worth another try, and waits until it is.
static bool may_try_again(wy_descriptor descriptor, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  is_ready(descriptor, event, FOREVER);
  return true;
}

bool wy_descriptor_has_input(wy_descriptor descriptor) {
  return is_ready(descriptor, POLLIN, NO_WAIT);
}

static int64_t read_some(wy_descriptor descriptor, void *out, size_t room) {
  for (;;) {
    ssize_t count = read(descriptor.number, out, room);
    if (count >= 0) return count;
    if (!may_try_again(descriptor, POLLIN)) return -errno;
  }
}

int64_t wy_descriptor_read(wy_descriptor descriptor, void *out, size_t room) {
  if (wy_descriptor_has_input(descriptor)) return read_some(descriptor, out, room);
  wy_blocking_begin();
  int64_t count = read_some(descriptor, out, room);
  wy_blocking_end();
  return count;
}

static int64_t write_all(wy_descriptor descriptor, const char *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t count = write(descriptor.number, bytes + done, length - done);
    if (count < 0 && !may_try_again(descriptor, POLLOUT)) return -errno;
    if (count > 0) done += (size_t)count;
  }
  return 0;
}

// A pipe that is ready promises room for only PIPE_BUF bytes.
int64_t wy_descriptor_write(wy_descriptor descriptor, const void *bytes, size_t length) {
  if (descriptor.is_regular || (length <= PIPE_BUF && is_ready(descriptor, POLLOUT, NO_WAIT)))
    return write_all(descriptor, bytes, length);
  wy_blocking_begin();
  int64_t outcome = write_all(descriptor, bytes, length);
  wy_blocking_end();
  return outcome;
}
