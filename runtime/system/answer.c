#include "system/answer.h"
#include "panic.h"
#include "system/system.h"
#include <stdlib.h>
#include <string.h>

static _Thread_local char *own_bytes;
static _Thread_local size_t own_length;

static _Noreturn void fail(void) { wy_panic_at_once("out of memory: the system gives no more"); }

FILE *wy_answer_begin(void) {
  free(own_bytes);
  FILE *answer = open_memstream(&own_bytes, &own_length);
  if (!answer) fail();
  return answer;
}

int64_t wy_answer_end(FILE *answer) {
  if (ferror(answer) || fclose(answer) != 0) fail();
  return (int64_t)own_length;
}

int64_t wy_answer_with(const char *text) {
  FILE *answer = wy_answer_begin();
  fputs(text, answer);
  return wy_answer_end(answer);
}

void wy_answer_take(uint8_t *out, int64_t length) {
  if (length > 0) memcpy(out, own_bytes, (size_t)length);
  free(own_bytes);
  own_bytes = NULL;
}
