// A first client: it keeps a list of a thousand squares, among ten million cells of garbage.
#include <inttypes.h>
#include <stdio.h>
#include <wgc.h>

typedef struct Cell {
  wgc_header header;
  struct Cell *next; // references come first
  int64_t value;
} Cell;

enum { KIND_CELL };
static const wgc_kind kinds[] = {{.name = "Cell", .size = sizeof(Cell), .references = 1}};
static wgc_mutator mutator;

static Cell *new_cell(int64_t value) {
  Cell *cell = (Cell *)wgc_alloc(&mutator, WGC_HEADER(KIND_CELL), sizeof(Cell));
  cell->next = NULL;
  cell->value = value;
  return cell;
}

// Local variables need no registering: the collector reads the stack.
__attribute__((noinline)) static int64_t sum_squares(void) {
  Cell *first = new_cell(0);
  Cell *last = first;
  for (int64_t n = 1; n <= 1000; n++) {
    for (int i = 0; i < 10000; i++) new_cell(i);
    last->next = new_cell(n * n);
    wgc_write_barrier(&mutator, last); // `last` may be old by now
    last = last->next;
  }
  int64_t sum = 0;
  for (const Cell *cell = first; cell; cell = cell->next) sum += cell->value;
  return sum;
}

int main(void) {
  wgc_config config = {.kinds = kinds, .kind_count = 1, .max_bytes = 8 << 20};
  wgc_heap *heap = wgc_heap_create(&config);
  if (!heap) return 1;
  wgc_attach(heap, &mutator, __builtin_frame_address(0));
  printf("The sum is %" PRId64 ".\n", sum_squares());
  wgc_detach(&mutator);
  wgc_stats stats = wgc_heap_stats(heap);
  printf("%" PRIu64 " MB went through a heap of 8 MB.\n", stats.allocated_bytes >> 20);
  wgc_heap_destroy(heap);
  return 0;
}
