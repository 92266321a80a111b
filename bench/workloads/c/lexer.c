// lexer LOG2_LINES: generates each line into a buffer and scans it with a three-state machine.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define GOLDEN 2654435761u

static uint32_t xorshift(uint32_t x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

// A state's number is also the kind of the token it is reading.
enum { BETWEEN, NAME, NUMBER, SYMBOL };

static char *put_random(char *out, uint32_t seed, uint32_t count, char first, uint32_t choices) {
  while (count--) {
    seed = xorshift(seed);
    *out++ = (char)(first + seed % choices);
  }
  return out;
}

static char *write_line(char *out, uint32_t index) {
  static const char shape[] = "i = ( n o i ) o ( n o i ) o ( n o i ) ;";
  uint32_t line_seed = xorshift((index + 1) * GOLDEN);
  for (uint32_t at = 0; at < sizeof shape - 1; at++) {
    uint32_t seed = xorshift(line_seed ^ (at * GOLDEN));
    if (shape[at] == 'i')
      out = put_random(out, seed, 1 + seed % 8, 'a', 26);
    else if (shape[at] == 'n')
      out = put_random(out, seed, 1 + seed % 6, '0', 10);
    else if (shape[at] == 'o')
      *out++ = "+-*/"[seed % 4];
    else
      *out++ = shape[at];
  }
  return out;
}

static uint32_t record(uint32_t hash, uint32_t kind, uint32_t payload) {
  return kind == BETWEEN ? hash : (hash * GOLDEN) ^ (kind * 40503 + payload);
}

static uint32_t scan(const char *text, const char *end) {
  uint32_t hash = 0, state = BETWEEN, payload = 0;
  for (; text < end; text++) {
    uint32_t c = (unsigned char)*text;
    if (c >= 'a' && c <= 'z') {
      if (state != NAME) hash = record(hash, state, payload), state = NAME, payload = 2166136261u;
      payload = (payload ^ c) * 16777619u;
    } else if (c >= '0' && c <= '9') {
      if (state != NUMBER) hash = record(hash, state, payload), state = NUMBER, payload = 0;
      payload = payload * 10 + (c - '0');
    } else {
      hash = record(hash, state, payload);
      state = BETWEEN;
      if (c != ' ') hash = record(hash, SYMBOL, c);
    }
  }
  return record(hash, state, payload);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  uint32_t lines = 1u << atoi(argv[1]), sum = 0;
  char line[96]; // the longest line has 82 characters
  for (uint32_t i = 0; i < lines; i++) sum += scan(line, write_line(line, i));
  printf("%u\n", sum);
}
