// events.h: timers, sockets, pipes, child processes and signals, as `std/` reaches them.
//
// A failure is a negated `errno`. A deadline is on the monotonic clock, in nanoseconds. A handle
// belongs to the actor that made or adopted it, and goes with that actor. An action is a closure
// that is run as a turn of the caller.
#ifndef WITHY_RUNTIME_EVENTS_H
#define WITHY_RUNTIME_EVENTS_H
#include "withy_runtime.h"

// alarm.c

void wy_keep_at(int64_t deadline, wy_ref promise);
int64_t wy_alarm_new(void);
// The alarm is not set already.
void wy_alarm_set(int64_t alarm, int64_t deadline, wy_ref action);
void wy_alarm_free(int64_t alarm);

// endpoint.c

// Takes over a descriptor that does not block.
int64_t wy_endpoint_adopt(int64_t number, bool is_socket);
void wy_endpoint_close(int64_t endpoint);
// One wait at a time in each direction. It also ends on an error, and at the deadline.
void wy_endpoint_wait(int64_t endpoint, bool is_for_writing, int64_t deadline, wy_ref action);
// Returns how many bytes wait for this thread's next wy_endpoint_collect.
int64_t wy_endpoint_read(int64_t endpoint);
void wy_endpoint_collect(uint8_t *out, int64_t length);
int64_t wy_endpoint_write(int64_t endpoint, const uint8_t *bytes, int64_t length);

// socket.c. These deal in the system's descriptors, and a host is an address in digits.

bool wy_socket_is_address(const char *host, int64_t length);
int64_t wy_socket_listen(const char *host, int64_t length, int64_t port);
// The socket turns writable when the attempt is over, and wy_socket_error then has the outcome.
int64_t wy_socket_connect(const char *host, int64_t length, int64_t port);
int64_t wy_socket_error(int64_t socket);
int64_t wy_socket_accept(int64_t socket);
int64_t wy_socket_shutdown(int64_t socket);
int64_t wy_socket_set_nodelay(int64_t socket, bool is_on);
// Writes `host:port`, and returns its length.
int64_t wy_socket_name(int64_t socket, bool is_peer, char *out, int64_t room);

// lookup.c

int64_t wy_lookup_start(const char *name, int64_t length, wy_ref action);
// Once the action is due. Frees the lookup, and writes its addresses with a space after each. On
// failure it writes the cause, and negates the length.
int64_t wy_lookup_finish(int64_t lookup, char *out, int64_t room);

// child.c

// Each word ends in a NUL. The first is the folder, or empty. Then come `argument_count` that start
// with the program, and then the variables. `pipes` has one place for each standard stream, and
// those that are not negative get our end of a new pipe.
int64_t wy_child_start(const char *words, int64_t length, int64_t argument_count, int64_t *pipes,
                       int64_t pipe_count);
void wy_child_adopt(int64_t child);
int64_t wy_child_id(int64_t child);
// At most once. When the action is due, wy_child_status has the answer.
void wy_child_wait(int64_t child, wy_ref action);
int64_t wy_child_status(int64_t child);
int64_t wy_child_signal(int64_t child, int64_t number);

// signals.c

void wy_keep_at_signal(int64_t number, wy_ref promise);

// http.c

// `parser` starts with where the last step's text began and ended, and
// where the next is to begin. Empty input is the end of the stream.
void wy_http_start(int64_t *parser, int64_t words, bool reads_response, bool skips_body);
int64_t wy_http_step(int64_t *parser, int64_t words, const char *input, int64_t length,
                     int64_t offset);
int64_t wy_http_fact(const int64_t *parser, int64_t words, int64_t fact);
// Each returns the length of what it writes.
int64_t wy_http_method(const int64_t *parser, int64_t words, char *out, int64_t room);
int64_t wy_http_complaint(const int64_t *parser, int64_t words, char *out, int64_t room);
int64_t wy_http_reason(int64_t status, char *out, int64_t room);

#endif
