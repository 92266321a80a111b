// lookup.c: finding a host's addresses, which libuv does on threads of its own.
#include "events/events.h"
#include "events/loop.h"
#include "pool.h"
#include <stdio.h>
#include <string.h>

typedef struct {
  uv_getaddrinfo_t request;
  wy_message *wakeup;
  int status;
  struct addrinfo *found;
} lookup_record;

static void on_found(uv_getaddrinfo_t *request, int status, struct addrinfo *found) {
  lookup_record *own = (lookup_record *)request;
  own->status = status;
  own->found = found;
  wy_loop_list(own->wakeup, true);
}

int64_t wy_lookup_start(const char *name, int64_t length, wy_ref action) {
  char *text = memcpy(wy_reallocate(NULL, (size_t)length + 1), name, (size_t)length);
  text[length] = '\0';
  lookup_record *own = wy_reallocate(NULL, sizeof *own);
  *own = (lookup_record){.wakeup = wy_wakeup_for_action(action)};
  const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
  int failure = uv_getaddrinfo(wy_loop_lock(), &own->request, on_found, text, NULL, &hints);
  if (!failure) wy_pool_count_calls(1);
  wy_loop_unlock();
  if (failure) {
    own->status = failure;
    wy_wakeup_send(own->wakeup);
  }
  free(text);
  return wy_handle_of(own);
}

static int64_t write_addresses(const struct addrinfo *found, char *out, int64_t room) {
  int64_t length = 0;
  for (; found && room - length > INET6_ADDRSTRLEN; found = found->ai_next) {
    if (uv_ip_name(found->ai_addr, out + length, INET6_ADDRSTRLEN) != 0) continue;
    length += (int64_t)strlen(out + length);
    out[length++] = ' ';
  }
  return length;
}

int64_t wy_lookup_finish(int64_t lookup, char *out, int64_t room) {
  lookup_record *own = wy_object_of(lookup);
  int64_t length = own->status ? -snprintf(out, (size_t)room, "%s", uv_strerror(own->status))
                               : write_addresses(own->found, out, room);
  uv_freeaddrinfo(own->found);
  free(own);
  return length;
}
