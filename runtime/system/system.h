// system.h: the operating system, as `std/` reaches it through `@native`.
// A string or an array arrives as a pointer and a length. A failure is a negated `errno`.
// "Answers" means that the native returns a length, and leaves the bytes as answer.h says.
#ifndef WITHY_RUNTIME_SYSTEM_H
#define WITHY_RUNTIME_SYSTEM_H
#include "withy_runtime.h"

// Bytes that end in their only NUL, and so need no length.
#define WY_PATH(name) const char *name, int64_t name##_length __attribute__((unused))

// errors.c

// An index into KINDS_OF_CODES in std/io/error.wy.
int64_t wy_error_kind(int64_t code);
// Returns the length of as much as fits.
int64_t wy_error_text(int64_t code, char *out, int64_t room);

// clock.c, in nanoseconds

int64_t wy_clock_monotonic(void);
int64_t wy_clock_real(void);

// own_process.c

_Noreturn void wy_exit(int64_t status);
int64_t wy_process_id(void);
// These answer. In a list, each item ends in a NUL.
int64_t wy_environment_get(WY_PATH(name));
int64_t wy_environment_list(void);
int64_t wy_current_folder(void);
int64_t wy_home_of_user(void);
int64_t wy_backtrace(void);

// answer.c

void wy_answer_take(uint8_t *out, int64_t length);

// open.c

// A safepoint. Returns a descriptor.
int64_t wy_file_open(WY_PATH(path), int64_t access, int64_t permissions);

// stream.c. The library calls nothing but wy_stream_close on a stream that it has closed.

// The stream owns the descriptor. `name` is for a failure that nobody is left to be told of.
wy_ref wy_stream_new(int64_t descriptor, const char *name, int64_t length);
int64_t wy_stream_write(wy_ref reference, const uint8_t *bytes, int64_t length);
int64_t wy_stream_flush(wy_ref reference);
int64_t wy_stream_seek(wy_ref reference, int64_t offset);
int64_t wy_stream_sync(wy_ref reference);
int64_t wy_stream_close(wy_ref reference);

// stream_input.c. Each count is 0 at the end of the input.

// Not counted, so it must not be stored in a heap.
wy_ref wy_standard_input(void);
// Waits for input, and returns how many bytes can be read at once. `most` is positive.
int64_t wy_stream_available(wy_ref reference, int64_t most);
// How many bytes are known to be left.
int64_t wy_stream_size_hint(wy_ref reference);
// Reads into `from..length`, which is not empty, and returns how many bytes.
int64_t wy_stream_read(wy_ref reference, uint8_t *out, int64_t length, int64_t from);
// Waits for a whole line, and returns one more than its length without the ending.
int64_t wy_stream_measure_line(wy_ref reference);
// Returns the line's number, or 0 if that is not known, or -1 if another actor has taken the line.
int64_t wy_stream_take_line(wy_ref reference, uint8_t *out, int64_t length);

// paths.c

// Writes the seven numbers that `inspect` in std/fs/metadata.wy reads.
int64_t wy_path_inspect(WY_PATH(path), bool follows_links, int64_t *out, int64_t room);
int64_t wy_path_set_permissions(WY_PATH(path), int64_t permissions);
int64_t wy_path_rename(WY_PATH(from), WY_PATH(to));
int64_t wy_path_remove_file(WY_PATH(path));
int64_t wy_path_link(WY_PATH(target), WY_PATH(link));
// These two answer.
int64_t wy_path_read_link(WY_PATH(path));
int64_t wy_path_resolve(WY_PATH(path));
int64_t wy_folder_create(WY_PATH(path));
// Replaces the six X's before the NUL.
int64_t wy_folder_create_unique(char *pattern, int64_t length);
int64_t wy_folder_remove(WY_PATH(path));

// folders.c. Both are safepoints.

// Answers with a list of names. That of a folder, but not of a link to one, ends in a slash.
int64_t wy_folder_list(WY_PATH(path));
// Writes 0 or the failure, and answers with the path that it was at.
int64_t wy_folder_remove_all(WY_PATH(path), int64_t *failure, int64_t room);

#endif
