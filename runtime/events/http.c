// http.c: http-parser, one event at a time. Its state lies in an array that the library keeps.
#include "events/events.h"
#include <http_parser.h>
#include <pthread.h>
#include <string.h>

// std/http/parser.wy knows these numbers.
enum { NOTHING, URL, NAME, VALUE, HEAD_END, BODY, END, FAILURE };
enum { STATUS, VERSION, BODY_LENGTH, KEEPS_ALIVE };
enum { PARSER_WORDS = 9 };

typedef struct {
  int64_t start, end, next;
  int64_t event;
  bool skips_body;
  http_parser parser; // `data` is the input, during a step
} stepper;

_Static_assert(sizeof(stepper) <= PARSER_WORDS * sizeof(int64_t), "the library leaves room");

static stepper *pause_with(http_parser *parser, int event) {
  stepper *own = (stepper *)((char *)parser - offsetof(stepper, parser));
  own->event = event;
  http_parser_pause(parser, true);
  return own;
}

static int pause_with_text(http_parser *parser, int event, const char *text, size_t length) {
  stepper *own = pause_with(parser, event);
  own->start = text - (const char *)parser->data;
  own->end = own->start + (int64_t)length;
  return 0;
}

static int on_url(http_parser *parser, const char *text, size_t length) {
  return pause_with_text(parser, URL, text, length);
}

static int on_name(http_parser *parser, const char *text, size_t length) {
  return pause_with_text(parser, NAME, text, length);
}

static int on_value(http_parser *parser, const char *text, size_t length) {
  return pause_with_text(parser, VALUE, text, length);
}

static int on_body(http_parser *parser, const char *text, size_t length) {
  return pause_with_text(parser, BODY, text, length);
}

// These statuses have no body, whatever their headers say.
static int on_head_end(http_parser *parser) {
  unsigned status = parser->status_code;
  return pause_with(parser, HEAD_END)->skips_body || status / 100 == 1 ||
         status == HTTP_STATUS_NO_CONTENT || status == HTTP_STATUS_NOT_MODIFIED;
}

static int on_end(http_parser *parser) {
  pause_with(parser, END);
  return 0;
}

static const http_parser_settings settings = {.on_url = on_url,
                                              .on_header_field = on_name,
                                              .on_header_value = on_value,
                                              .on_headers_complete = on_head_end,
                                              .on_body = on_body,
                                              .on_message_complete = on_end};

// The library has a limit for each connection.
static void lift_header_limit(void) { http_parser_set_max_header_size(INT32_MAX); }

void wy_http_start(int64_t *parser, int64_t words, bool reads_response, bool skips_body) {
  (void)words;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, lift_header_limit);
  stepper *own = (stepper *)parser;
  own->skips_body = skips_body;
  http_parser_init(&own->parser, reads_response ? HTTP_RESPONSE : HTTP_REQUEST);
}

int64_t wy_http_step(int64_t *parser, int64_t words, const char *input, int64_t length,
                     int64_t offset) {
  (void)words;
  stepper *own = (stepper *)parser;
  own->event = NOTHING;
  own->parser.data = (void *)input;
  size_t used =
      http_parser_execute(&own->parser, &settings, input + offset, (size_t)(length - offset));
  own->next = offset + (int64_t)used;
  if (own->parser.http_errno == HPE_PAUSED) http_parser_pause(&own->parser, false);
  return own->parser.http_errno == HPE_OK ? own->event : FAILURE;
}

static const http_parser *parser_in(const int64_t *parser) {
  return &((const stepper *)parser)->parser;
}

// The length is that of the body, or of the chunk, that is still to come.
int64_t wy_http_fact(const int64_t *parser, int64_t words, int64_t fact) {
  (void)words;
  const http_parser *own = parser_in(parser);
  if (fact == STATUS) return own->status_code;
  if (fact == VERSION) return own->http_major * 10 + own->http_minor;
  if (fact == KEEPS_ALIVE) return http_should_keep_alive(own);
  if (own->content_length == UINT64_MAX) return 0;
  return own->content_length > INT64_MAX ? INT64_MAX : (int64_t)own->content_length;
}

static int64_t write_text(const char *text, char *out, int64_t room) {
  size_t length = strnlen(text, (size_t)room);
  memcpy(out, text, length);
  return (int64_t)length;
}

int64_t wy_http_method(const int64_t *parser, int64_t words, char *out, int64_t room) {
  (void)words;
  return write_text(http_method_str(parser_in(parser)->method), out, room);
}

int64_t wy_http_complaint(const int64_t *parser, int64_t words, char *out, int64_t room) {
  (void)words;
  return write_text(http_errno_description(parser_in(parser)->http_errno), out, room);
}

int64_t wy_http_reason(int64_t status, char *out, int64_t room) {
  const char *reason = http_status_str((enum http_status)status);
  return *reason == '<' ? 0 : write_text(reason, out, room);
}
