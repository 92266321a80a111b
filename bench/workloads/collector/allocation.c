// allocation: makes pairs and boxes, of which only the newest are live.
#include "client.h"

enum { ROUNDS = 25000000 };

typedef struct {
  OBJECT_HEADER
  uint64_t value;
} Box;

typedef struct {
  OBJECT_HEADER
  Box *first, *second;
} Pair;

enum { BOX, PAIR, KIND_COUNT };
static const Kind kinds[] = {[BOX] = FIXED(Box, 0), [PAIR] = FIXED(Pair, 2)};

static uint64_t work(void) {
  uint64_t checksum = 0;
  Box *previous = new_object(kinds, BOX);
  previous->value = 0;
  for (uint64_t round = 0; round < ROUNDS; round++) {
    Box *box = new_object(kinds, BOX);
    box->value = round;
    Pair *pair = new_object(kinds, PAIR);
    pair->first = previous;
    pair->second = box;
    __asm__ volatile("" : : "r"(pair) : "memory"); // or the compiler may leave out the stores
    checksum += pair->first->value ^ pair->second->value;
    previous = box;
  }
  return checksum;
}

int main(void) { return run_client(kinds, KIND_COUNT, LIVE_SIZE(Pair) + 2 * LIVE_SIZE(Box), work); }
