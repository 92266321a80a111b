// chains KEPT: builds 300,000 chains of 8 nodes, each node with an array of 4 numbers, in a ring
// that keeps the last KEPT. The oldest objects die first, which is the worst order for a nursery.
#include "client.h"

enum { CHAIN_COUNT = 300000, CHAIN_LENGTH = 8, ARRAY_LENGTH = 4 };

typedef struct {
  OBJECT_HEADER
  size_t size;
  uint64_t items[];
} Numbers;

typedef struct Node {
  OBJECT_HEADER
  struct Node *next;
  Numbers *numbers;
  uint64_t id;
} Node;

typedef struct {
  OBJECT_HEADER
  size_t size;
  Node *items[];
} Ring;

enum { NUMBERS, NODE, RING, KIND_COUNT };
static const Kind kinds[] = {
    [NUMBERS] = ARRAY(false), [NODE] = FIXED(Node, 2), [RING] = ARRAY(true)};

static size_t kept;

static Node *build_chain(uint64_t id) {
  Node *chain = NULL;
  for (int place = 0; place < CHAIN_LENGTH; place++) {
    Numbers *numbers = new_array(kinds, NUMBERS, ARRAY_LENGTH);
    for (int i = 0; i < ARRAY_LENGTH; i++) numbers->items[i] = id + place * i;
    Node *node = new_object(kinds, NODE);
    node->next = chain;
    node->numbers = numbers;
    node->id = id;
    chain = node;
  }
  return chain;
}

static uint64_t work(void) {
  Ring *ring = new_array(kinds, RING, kept);
  size_t place = 0;
  for (uint64_t id = 0; id < CHAIN_COUNT; id++) {
    Node *chain = build_chain(id);
    ring->items[place] = chain;
    stored_element(ring, place);
    if (++place == kept) place = 0;
  }
  uint64_t checksum = 0;
  for (size_t i = 0; i < kept; i++) {
    for (const Node *node = ring->items[i]; node; node = node->next) {
      checksum = mix(checksum, node->id + node->numbers->items[ARRAY_LENGTH - 1]);
    }
  }
  return checksum;
}

int main(int count, char **words) {
  kept = count == 2 ? strtoul(words[1], NULL, 10) : 0;
  if (kept == 0 || kept > CHAIN_COUNT) {
    fprintf(stderr, "usage: chains KEPT, where KEPT is from 1 to %d\n", CHAIN_COUNT);
    return 2;
  }
  size_t chain_size = CHAIN_LENGTH * (LIVE_SIZE(Node) + LIVE_ARRAY_SIZE(ARRAY_LENGTH));
  return run_client(kinds, KIND_COUNT, LIVE_ARRAY_SIZE(kept) + kept * chain_size, work);
}
