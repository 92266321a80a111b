// regex.h: the C functions behind `std.regex`, which need PCRE2.
// Each is given the pattern and its hash, and finds the compiled form in the thread's own cache. So
// a `Regex` owns nothing outside the heap, and no search takes a lock. Text is valid UTF-8.
// A negative answer is a failure, for `wy_regex_describe`.
#ifndef WITHY_REGEX_H
#define WITHY_REGEX_H
#include <stdint.h>

// The number of groups, with the whole match. A failure sets the one element of `fault_offset`.
int64_t wy_regex_compile(const uint8_t *pattern, int64_t pattern_length, uint64_t hash,
                         int64_t *fault_offset, int64_t room);
// Writes the name at `index`, with a NUL, and returns its group. Past the last name it returns 0.
int64_t wy_regex_name(const uint8_t *pattern, int64_t pattern_length, uint64_t hash, int64_t index,
                      char *out, int64_t room);
// Returns 1 if there is a match from `start` on, and else 0. `bounds` gets the start and end of as
// many groups as fit, or -1 for a group that took no part.
int64_t wy_regex_search(const uint8_t *pattern, int64_t pattern_length, uint64_t hash,
                        const uint8_t *text, int64_t text_length, int64_t start, int64_t *bounds,
                        int64_t room);
// Writes a message, and returns its length.
int64_t wy_regex_describe(int64_t failure, char *out, int64_t room);

#endif
