// stream_input.c: reading a stream by bytes and by lines.
//
// The library allocates what it reads into, so it first asks for a length and then for the bytes.
// Another actor may read standard input in between, and the second call allows for that.
#include "actors/list.h"
#include "output.h"
#include "process.h"
#include "stand_ins.h"
#include "system/stream.h"
#include "system/system.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_READ = 16 << 20 };

static wy_stream standard_input = {.is_shared = true, .lock = PTHREAD_MUTEX_INITIALIZER};

static void open_standard_input(void) {
  standard_input.descriptor = wy_descriptor_of(STDIN_FILENO);
}

wy_ref wy_standard_input(void) {
  static wy_resource resource = {.payload = &standard_input};
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_standard_input);
  return (wy_ref)&resource;
}

static wy_stream *enter(wy_ref reference) {
  wy_stream *stream = wy_stream_of(reference);
  if (!stream->is_shared || pthread_mutex_trylock(&stream->lock) == 0) return stream;
  wy_blocking_begin();
  pthread_mutex_lock(&stream->lock);
  wy_blocking_end();
  return stream;
}

static int64_t leave(wy_stream *stream, int64_t answer) {
  if (stream->is_shared) pthread_mutex_unlock(&stream->lock);
  return answer;
}

// ---- The buffer ----

static size_t buffered(const wy_input *input) { return input->end - input->start; }

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

static void consume(wy_input *input, size_t length) {
  input->start += length;
  input->searched = input->line = 0;
}

// Leaves at least half of the buffer free, and gives back what a long line took.
static bool make_room(wy_input *input) {
  size_t kept = buffered(input);
  if (input->start > 0) memmove(input->bytes, input->bytes + input->start, kept);
  input->start = 0;
  input->end = kept;
  size_t capacity = WY_STREAM_BUFFER;
  while (capacity / 2 < kept) capacity *= 2;
  if (capacity == input->capacity) return true;
  char *bytes = kept <= wy_process.heap_limit / 2 ? realloc(input->bytes, capacity) : NULL;
  if (!bytes) return false;
  input->bytes = bytes;
  input->capacity = capacity;
  return true;
}

// Whoever is to type or send the input may be waiting to see a prompt.
static int64_t read_descriptor(wy_stream *stream, void *out, size_t room) {
  int64_t outcome = stream->output ? wy_stream_send_output(stream) : 0;
  if (outcome < 0) return outcome;
  if (!wy_descriptor_has_input(stream->descriptor)) wy_output_flush_unless_busy();
  return wy_descriptor_read(stream->descriptor, out, room);
}

// Returns how many bytes it has added, which is 0 at the end.
static int64_t read_more(wy_stream *stream) {
  wy_input *input = &stream->input;
  if (!make_room(input)) return -ENOMEM;
  int64_t count = read_descriptor(stream, input->bytes + input->end, input->capacity - input->end);
  if (count > 0) input->end += (size_t)count;
  return count;
}

int64_t wy_stream_unread(wy_stream *stream) {
  size_t length = buffered(&stream->input);
  if (length == 0) return 0;
  if (lseek(stream->descriptor.number, -(off_t)length, SEEK_CUR) < 0) return -errno;
  consume(&stream->input, length);
  stream->input.lines_taken = -1;
  return 0;
}

// ---- Bytes ----

// A failure after some bytes is left for the next call to meet.
static int64_t fill(wy_stream *stream, size_t wanted) {
  size_t enough = stream->descriptor.is_regular ? wanted : 1;
  int64_t count = 1;
  while (count > 0 && buffered(&stream->input) < enough) count = read_more(stream);
  return buffered(&stream->input) ? (int64_t)smaller(buffered(&stream->input), wanted) : count;
}

int64_t wy_stream_available(wy_ref reference, int64_t most) {
  wy_stream *stream = enter(reference);
  return leave(stream, fill(stream, smaller((size_t)most, LONGEST_READ)));
}

int64_t wy_stream_size_hint(wy_ref reference) {
  wy_stream *stream = enter(reference);
  int number = stream->descriptor.number;
  struct stat status;
  off_t offset = stream->descriptor.is_regular ? lseek(number, 0, SEEK_CUR) : -1;
  bool has_more = offset >= 0 && fstat(number, &status) == 0 && status.st_size > offset;
  return leave(stream,
               (int64_t)buffered(&stream->input) + (has_more ? status.st_size - offset : 0));
}

int64_t wy_stream_read(wy_ref reference, uint8_t *out, int64_t length, int64_t from) {
  wy_stream *stream = enter(reference);
  wy_input *input = &stream->input;
  size_t room = (size_t)(length - from);
  input->lines_taken = -1;
  if (buffered(input) == 0) return leave(stream, read_descriptor(stream, out + from, room));
  size_t count = smaller(buffered(input), room);
  memcpy(out + from, input->bytes + input->start, count);
  consume(input, count);
  return leave(stream, (int64_t)count);
}

// ---- Lines ----

// Leaves `line` at 0 if the input has ended.
static int64_t find_line(wy_stream *stream) {
  wy_input *input = &stream->input;
  while (input->line == 0) {
    if (input->searched < buffered(input)) {
      const char *start = input->bytes + input->start;
      const char *end = memchr(start + input->searched, '\n', buffered(input) - input->searched);
      if (end) input->line = (size_t)(end - start) + 1;
      input->searched = buffered(input);
      continue;
    }
    int64_t count = read_more(stream);
    if (count == 0) input->line = buffered(input);
    if (count <= 0) return count;
  }
  return 0;
}

// A lone `\r` is no line ending.
static int64_t length_without_ending(const wy_input *input) {
  const char *line = input->bytes + input->start;
  size_t length = input->line;
  if (line[length - 1] != '\n') return (int64_t)length;
  return (int64_t)length - (length >= 2 && line[length - 2] == '\r' ? 2 : 1);
}

int64_t wy_stream_measure_line(wy_ref reference) {
  wy_stream *stream = enter(reference);
  int64_t outcome = find_line(stream);
  return leave(stream, stream->input.line ? length_without_ending(&stream->input) + 1 : outcome);
}

int64_t wy_stream_take_line(wy_ref reference, uint8_t *out, int64_t length) {
  wy_stream *stream = enter(reference);
  wy_input *input = &stream->input;
  if (input->line == 0 || length_without_ending(input) != length) return leave(stream, -1);
  if (length > 0) memcpy(out, input->bytes + input->start, (size_t)length);
  consume(input, input->line);
  return leave(stream, input->lines_taken < 0 ? 0 : ++input->lines_taken);
}
