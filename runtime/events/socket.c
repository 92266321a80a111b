// socket.c: making TCP sockets, and their addresses and options.
#include "events/endpoint.h"
#include "events/events.h"
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { SOCKET_FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC, LONGEST_HOST = 64, BACKLOG = 1 << 16 };

typedef union {
  struct sockaddr any;
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
} socket_address;

static bool parse_address(const char *host, int64_t length, int64_t port, socket_address *out) {
  char text[LONGEST_HOST] = {0};
  if (length >= LONGEST_HOST || memchr(host, '\0', (size_t)length)) return false;
  memcpy(text, host, (size_t)length);
  return uv_ip4_addr(text, (int)port, &out->v4) == 0 || uv_ip6_addr(text, (int)port, &out->v6) == 0;
}

bool wy_socket_is_address(const char *host, int64_t length) {
  socket_address address;
  return parse_address(host, length, 0, &address);
}

static int64_t outcome_of(int result) { return result < 0 ? -errno : result; }

static int switch_option(int socket, int level, int option, int is_on) {
  return setsockopt(socket, level, option, &is_on, sizeof is_on);
}

static int open_socket(const char *host, int64_t length, int64_t port, socket_address *address) {
  errno = EINVAL;
  if (!parse_address(host, length, port, address)) return -1;
  int made = socket(address->any.sa_family, SOCK_STREAM | SOCKET_FLAGS, 0);
  if (made < 0 && wy_endpoint_make_room(errno))
    made = socket(address->any.sa_family, SOCK_STREAM | SOCKET_FLAGS, 0);
  if (made >= 0) switch_option(made, IPPROTO_TCP, TCP_NODELAY, true);
  return made;
}

static int64_t give_up(int socket) {
  int cause = errno;
  if (socket >= 0) close(socket);
  return -cause;
}

// The sockets that it accepts inherit TCP_NODELAY.
int64_t wy_socket_listen(const char *host, int64_t length, int64_t port) {
  socket_address address;
  int socket = open_socket(host, length, port, &address);
  bool is_listening = socket >= 0 && switch_option(socket, SOL_SOCKET, SO_REUSEADDR, true) == 0 &&
                      bind(socket, &address.any, sizeof address) == 0 &&
                      listen(socket, BACKLOG) == 0;
  return is_listening ? socket : give_up(socket);
}

int64_t wy_socket_connect(const char *host, int64_t length, int64_t port) {
  socket_address address;
  int socket = open_socket(host, length, port, &address);
  bool has_begun =
      socket >= 0 && (connect(socket, &address.any, sizeof address) == 0 || errno == EINPROGRESS);
  return has_begun ? socket : give_up(socket);
}

int64_t wy_socket_error(int64_t socket) {
  int cause = 0;
  socklen_t size = sizeof cause;
  return getsockopt((int)socket, SOL_SOCKET, SO_ERROR, &cause, &size) < 0 ? -errno : -cause;
}

// Most failures are those of one connection, which is then as good as not there.
int64_t wy_socket_accept(int64_t socket) {
  int accepted = accept4((int)socket, NULL, NULL, SOCKET_FLAGS);
  if (accepted < 0 && wy_endpoint_make_room(errno))
    accepted = accept4((int)socket, NULL, NULL, SOCKET_FLAGS);
  if (accepted >= 0) return accepted;
  if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) return -EMFILE;
  return errno == EINVAL || errno == EPERM ? -errno : -EAGAIN;
}

int64_t wy_socket_shutdown(int64_t socket) { return outcome_of(shutdown((int)socket, SHUT_WR)); }

int64_t wy_socket_set_nodelay(int64_t socket, bool is_on) {
  return outcome_of(switch_option((int)socket, IPPROTO_TCP, TCP_NODELAY, is_on));
}

// SO_PEERNAME, unlike getpeername, still answers once the peer has reset the connection.
int64_t wy_socket_name(int64_t socket, bool is_peer, char *out, int64_t room) {
  socket_address address = {0};
  socklen_t size = sizeof address;
  if (getsockname((int)socket, &address.any, &size) < 0) return -errno;
  if (is_peer && getsockopt((int)socket, SOL_SOCKET, SO_PEERNAME, &address, &size) < 0)
    return -errno;
  char host[LONGEST_HOST];
  uv_ip_name(&address.any, host, sizeof host);
  if (address.any.sa_family == AF_INET)
    return snprintf(out, (size_t)room, "%s:%d", host, ntohs(address.v4.sin_port));
  return snprintf(out, (size_t)room, "[%s]:%d", host, ntohs(address.v6.sin6_port));
}
