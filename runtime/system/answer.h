// answer.h: how a native gives back bytes whose number the library cannot know beforehand.
// The native leaves them with its thread and returns their number. The library makes an array of
// that length, and wy_answer_take fills it.
#ifndef WITHY_RUNTIME_ANSWER_H
#define WITHY_RUNTIME_ANSWER_H
#include <stdint.h>
#include <stdio.h>

// Starts an answer, which is whatever is written to the result.
FILE *wy_answer_begin(void);
// Closes `answer`, and returns its length.
int64_t wy_answer_end(FILE *answer);

int64_t wy_answer_with(const char *text);

#endif
