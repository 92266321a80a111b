// stream.h: a descriptor with a buffer for each direction: an open file, or standard input.
//
// The buffers lie outside every heap, so that whichever thread ends the program can flush them.
// One actor at a time uses a file, and any number use standard input.
#ifndef WITHY_RUNTIME_STREAM_H
#define WITHY_RUNTIME_STREAM_H
#include "actors/resource.h"
#include "system/descriptor.h"
#include <pthread.h>

enum { WY_STREAM_BUFFER = 1 << 16 };

// What has been read from the descriptor, and not yet by the program, is `start..end`.
typedef struct {
  char *bytes;
  size_t start, end, capacity;
  size_t searched;     // so many bytes from `start` hold no newline
  size_t line;         // the length of the next line with its ending, or 0 if that is not yet known
  int64_t lines_taken; // negative once the count is lost
} wy_input;

typedef struct wy_stream {
  wy_descriptor descriptor; // its number is negative once it is closed
  bool is_shared;
  pthread_mutex_t lock; // over the output, and over the input of a shared stream
  wy_input input;
  char *output;
  size_t unwritten;
  char *name;
  struct wy_stream *previous, *next; // among the open files
} wy_stream;

static inline wy_stream *wy_stream_of(wy_ref reference) { return wy_resource_payload(reference); }

// Each returns 0 or a negated errno. Output that could not be written is dropped.
int64_t wy_stream_send_output(wy_stream *stream);
// Moves the descriptor back over the input that the program has not seen.
int64_t wy_stream_unread(wy_stream *stream);

// Says whether any file is open, and so whether a collection might free a descriptor.
bool wy_stream_any_are_open(void);

#endif
