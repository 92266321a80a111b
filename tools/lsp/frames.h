// frames.h: cuts a stream of bytes into the protocol's messages. It does no input or output.
//
// After a bad header it looks for the next good one, so one broken frame costs only itself.
#ifndef WITHY_TOOLS_LSP_FRAMES_H
#define WITHY_TOOLS_LSP_FRAMES_H
#include <stdbool.h>
#include <stddef.h>

enum { FRAME_MAX_BYTES = 128 << 20, FRAME_LINE_BYTES = 256 };

typedef enum {
  FRAME_NONE, // more bytes are needed
  FRAME_MESSAGE,
  FRAME_MALFORMED, // headers with no usable `Content-Length`
  FRAME_OVERSIZED,
} FrameKind;

typedef struct {
  FrameKind kind;
  char *body; // of a message; valid until the reader is next used
  size_t length;
} Frame;

// A zeroed reader is at the start of a stream.
typedef struct {
  char line[FRAME_LINE_BYTES + 1]; // the end of the header line so far
  size_t line_length;
  bool has_headers, has_length, is_in_body;
  size_t promised;
  char *body;
  size_t received;
} FrameReader;

// Takes bytes from the front of `*bytes`, until a frame ends or they run out.
Frame frames_read(FrameReader *reader, const char **bytes, size_t *count);
void frames_release(FrameReader *reader);

#endif
