// The language server's frames do not depend on how the stream is cut into reads, and any bytes
// that are sent as a body arrive as they are.
#include "base/text.h"
#include "fuzz.h"
#include "lsp/frames.h"
#include <string.h>

static void record(Text *transcript, FrameKind kind, const char *body, size_t length) {
  text_format(transcript, "%d %zu\n", kind, length);
  if (kind == FRAME_MESSAGE) text_append(transcript, body, length);
}

static Text read_in_pieces(Arena *arena, const char *bytes, size_t size, size_t piece) {
  Text transcript = {.arena = arena};
  FrameReader reader = {0};
  while (size > 0) {
    size_t count = size < piece ? size : piece;
    size -= count;
    while (count > 0) {
      Frame frame = frames_read(&reader, &bytes, &count);
      if (frame.kind != FRAME_NONE) record(&transcript, frame.kind, frame.body, frame.length);
    }
  }
  frames_release(&reader);
  return transcript;
}

static bool equal(Text first, Text second) {
  return first.length == second.length &&
         memcmp(text_string(&first), text_string(&second), first.length) == 0;
}

static void send_twice(Arena *arena, const char *body, size_t length) {
  Text stream = {.arena = arena};
  Text expected = {.arena = arena};
  for (int count = 0; count < 2; count++) {
    text_format(&stream, "Content-Length: %zu\r\n\r\n", length);
    text_append(&stream, body, length);
    record(&expected, FRAME_MESSAGE, body, length);
  }
  ASSERT(equal(read_in_pieces(arena, stream.bytes, stream.length, SIZE_MAX), expected),
         "a body did not arrive as it was sent");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *bytes = (const char *)data;
  Arena *arena = arena_new();
  Text whole = read_in_pieces(arena, bytes, size, SIZE_MAX);
  ASSERT(equal(read_in_pieces(arena, bytes, size, 1 + size % 16), whole),
         "the frames depend on the size of the reads");
  send_twice(arena, bytes, size);
  arena_free(arena);
  return 0;
}
