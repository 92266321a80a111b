// old_to_young: stores new boxes into old holders that are picked at random. Every store takes the
// barrier, and a box lives until its holder is picked again.
#include "client.h"

enum { HOLDER_COUNT = 1 << 16, STORES = 20000000 };

typedef struct {
  OBJECT_HEADER
  uint64_t value;
} Box;

typedef struct {
  OBJECT_HEADER
  Box *box;
  uint64_t stores;
} Holder;

typedef struct {
  OBJECT_HEADER
  size_t size;
  Holder *items[];
} Holders;

enum { BOX, HOLDER, HOLDERS, KIND_COUNT };
static const Kind kinds[] = {
    [BOX] = FIXED(Box, 0), [HOLDER] = FIXED(Holder, 1), [HOLDERS] = ARRAY(true)};

INLINE void store_new_box(Holder *holder, uint64_t value) {
  Box *box = new_object(kinds, BOX);
  box->value = value;
  holder->box = box;
  stored(holder);
  holder->stores++;
}

static uint64_t work(void) {
  Holders *holders = new_array(kinds, HOLDERS, HOLDER_COUNT);
  for (size_t i = 0; i < HOLDER_COUNT; i++) {
    Holder *holder = new_object(kinds, HOLDER);
    holder->stores = 0;
    holders->items[i] = holder;
    stored_element(holders, i);
  }
  for (size_t i = 0; i < HOLDER_COUNT; i++) store_new_box(holders->items[i], 0);
  uint64_t random = 1;
  for (uint64_t store = 0; store < STORES; store++) {
    random = random * 6364136223846793005 + 1442695040888963407;
    store_new_box(holders->items[(random >> 33) % HOLDER_COUNT], store);
  }
  uint64_t checksum = 0;
  for (size_t i = 0; i < HOLDER_COUNT; i++) {
    checksum = mix(checksum, holders->items[i]->box->value + holders->items[i]->stores);
  }
  return checksum;
}

int main(void) {
  size_t live = LIVE_ARRAY_SIZE(HOLDER_COUNT) + HOLDER_COUNT * (LIVE_SIZE(Holder) + LIVE_SIZE(Box));
  return run_client(kinds, KIND_COUNT, live, work);
}
