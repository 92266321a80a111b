// errors.c: what an `errno` means.
#include "system/system.h"
#include <errno.h>
#include <string.h>

enum {
  NOT_FOUND,
  PERMISSION_DENIED,
  ALREADY_EXISTS,
  ADDRESS_IN_USE,
  CONNECTION_REFUSED,
  CONNECTION_RESET,
  BROKEN_PIPE,
  TIMED_OUT,
  OTHER,
};

int64_t wy_error_kind(int64_t code) {
  switch (code) {
  case ENOENT: return NOT_FOUND;
  case EACCES:
  case EPERM: return PERMISSION_DENIED;
  case EEXIST: return ALREADY_EXISTS;
  case EADDRINUSE: return ADDRESS_IN_USE;
  case ECONNREFUSED: return CONNECTION_REFUSED;
  case ECONNABORTED:
  case ECONNRESET: return CONNECTION_RESET;
  case EPIPE: return BROKEN_PIPE;
  case ETIMEDOUT: return TIMED_OUT;
  default: return OTHER;
  }
}

int64_t wy_error_text(int64_t code, char *out, int64_t room) {
  const char *text = strerrordesc_np((int)code) ?: "Unknown error";
  size_t length = strnlen(text, (size_t)room);
  memcpy(out, text, length);
  return (int64_t)length;
}
