#include "frames.h"
#include "base/invariant.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char LENGTH_HEADER[] = "Content-Length:";

// The header may follow the tail of a body that was longer than it promised.
static void read_header(FrameReader *reader) {
  char *end = reader->line + reader->line_length;
  while (end > reader->line && (end[-1] == ' ' || end[-1] == '\t')) end--;
  *end = '\0';
  char *digits = end;
  while (digits > reader->line && digits[-1] >= '0' && digits[-1] <= '9') digits--;
  char *colon = digits;
  while (colon > reader->line && (colon[-1] == ' ' || colon[-1] == '\t')) colon--;
  size_t name_length = strlen(LENGTH_HEADER);
  if (digits == end || (size_t)(colon - reader->line) < name_length) return;
  if (strncasecmp(colon - name_length, LENGTH_HEADER, name_length) != 0) return;
  reader->has_length = true;
  reader->promised = strtoull(digits, NULL, 10); // saturates
}

static FrameKind end_headers(FrameReader *reader) {
  bool has_length = reader->has_length;
  reader->has_headers = reader->has_length = false;
  if (!has_length) return FRAME_MALFORMED;
  if (reader->promised > FRAME_MAX_BYTES) return FRAME_OVERSIZED;
  reader->body = malloc(reader->promised + 1);
  ASSERT(reader->body, "the server ran out of memory");
  reader->received = 0;
  reader->is_in_body = true;
  return FRAME_NONE;
}

static FrameKind end_line(FrameReader *reader) {
  if (reader->line_length == 0) return reader->has_headers ? end_headers(reader) : FRAME_NONE;
  read_header(reader);
  reader->has_headers = true;
  reader->line_length = 0;
  return FRAME_NONE;
}

static void add_to_line(FrameReader *reader, char byte) {
  if (reader->line_length == FRAME_LINE_BYTES) {
    reader->line_length = FRAME_LINE_BYTES / 2;
    memcpy(reader->line, reader->line + reader->line_length, reader->line_length);
  }
  reader->line[reader->line_length++] = byte;
}

static Frame read_body(FrameReader *reader, const char **bytes, size_t *count) {
  size_t missing = reader->promised - reader->received;
  size_t taken = *count < missing ? *count : missing;
  memcpy(reader->body + reader->received, *bytes, taken);
  reader->received += taken;
  *bytes += taken;
  *count -= taken;
  if (taken < missing) return (Frame){.kind = FRAME_NONE};
  reader->is_in_body = false;
  return (Frame){FRAME_MESSAGE, reader->body, reader->received};
}

Frame frames_read(FrameReader *reader, const char **bytes, size_t *count) {
  if (!reader->is_in_body) frames_release(reader);
  while (!reader->is_in_body && *count > 0) {
    char byte = *(*bytes)++;
    --*count;
    if (byte == '\n') {
      FrameKind kind = end_line(reader);
      if (kind != FRAME_NONE) return (Frame){.kind = kind};
    } else if (byte != '\r') {
      add_to_line(reader, byte);
    }
  }
  return reader->is_in_body ? read_body(reader, bytes, count) : (Frame){.kind = FRAME_NONE};
}

void frames_release(FrameReader *reader) {
  free(reader->body);
  reader->body = NULL;
  reader->is_in_body = false;
}
