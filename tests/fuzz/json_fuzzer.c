// `std.json` accepts the same texts as Jansson does, and reads back what it writes.
#include "fuzz.h"
#include <jansson.h>
#include <stdbool.h>
#include <string.h>

// From json_round_trip.wy.
bool json_round_trip(const uint8_t *bytes, size_t length);

// RFC 8259 leaves these open, and the two differ: a byte-order mark, depth, and NUL in a key.
static bool is_left_open(const uint8_t *data, size_t size, const json_error_t *error) {
  enum { MAX_DEPTH = 512 };
  size_t openers = 0;
  for (size_t i = 0; i < size; i++) openers += data[i] == '[' || data[i] == '{';
  return openers > MAX_DEPTH || (size >= 3 && memcmp(data, "\xEF\xBB\xBF", 3) == 0) ||
         json_error_code(error) == json_error_null_byte_in_key;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  bool is_accepted = json_round_trip(data, size);
  json_error_t error = {0};
  json_t *value = json_loadb((const char *)data, size,
                             JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
  // Jansson overlooks a zero byte after a number or a word.
  bool is_json = value && !memchr(data, 0, size);
  json_decref(value);
  ASSERT(is_accepted == is_json || is_left_open(data, size, &error), "Jansson disagrees");
  return 0;
}

// A panic ends the process with `_exit`, which libFuzzer would not notice.
_Noreturn void __wrap__exit(int status);
_Noreturn void __wrap__exit(int status) {
  (void)status;
  UNREACHABLE("the library panicked");
}
