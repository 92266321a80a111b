#include "suspects.h"
#include <stdlib.h>

enum {
  WINDOW_WORDS = 2048, // read at each native address
  LINK_WORDS = 32,     // the first of them, which may lead on: to a chunk, or to the next in a list
  LINK_COST = 64,      // following a link makes a lead as doubtful as reading this many words does
  MAX_LEADS = 1 << 15,
  RECENT_LEADS = 1 << 12,
};

// A native address that the word at `offset` in `object` leads to.
typedef struct {
  const char *address;
  char *object;
  size_t offset, cost;
} Lead;

typedef struct {
  const wgc_heap *heap;
  const char *value;
  Lead leads[MAX_LEADS];
  size_t lead_count;
  const char *recent[RECENT_LEADS]; // a cache, against following the same address again
  char *window[WINDOW_WORDS];
  // The end of a native block is unknown, so a window may run into its neighbours. The lead that
  // finds the address soonest is the likeliest.
  Suspect best;
  size_t best_cost;
} Search;

static bool is_culprit(const Search *search, const char *word) {
  if ((uintptr_t)search->value != POISON_WORD) return word == search->value;
  return gc_space_contains(&search->heap->space, word) && (uintptr_t)word % WGC_ALIGNMENT == 0 &&
         *(const wgc_word *)word == POISON_WORD;
}

static void add_lead(Search *search, Lead lead) {
  uintptr_t address = (uintptr_t)lead.address;
  if (address < UINT16_MAX || address > INT64_MAX || address % WGC_ALIGNMENT != 0) return;
  if (gc_space_contains(&search->heap->space, lead.address)) return;
  const char **recent = &search->recent[address / WGC_ALIGNMENT % RECENT_LEADS];
  if (*recent == lead.address || search->lead_count == MAX_LEADS) return;
  *recent = lead.address;
  search->leads[search->lead_count++] = lead;
}

static bool is_surely_untraced(const wgc_kind *kind, size_t offset) {
  if (kind->trace || kind->placement == WGC_CONSERVATIVE) return false;
  size_t traced_bytes = kind->references * sizeof(Slot);
  if (!kind->is_buffer) return offset >= WGC_HEADER_SIZE + traced_bytes;
  if (offset < WGC_BUFFER_DATA) return false;
  return traced_bytes == 0 || (offset - WGC_BUFFER_DATA) % kind->size >= traced_bytes;
}

static void search_object(Search *search, char *object) {
  const wgc_kind *kind = gc_kind_of(search->heap, object);
  size_t size = gc_object_size(kind, object);
  for (size_t offset = WGC_HEADER_SIZE; offset < size; offset += sizeof(Slot)) {
    const char *word = *(const Slot *)(object + offset);
    if (is_surely_untraced(kind, offset) && is_culprit(search, word)) {
      search->best = (Suspect){.object = object, .offset = offset};
      search->best_cost = 0;
    }
    add_lead(search, (Lead){.address = word, .object = object, .offset = offset});
  }
}

static void follow_lead(Search *search, Lead lead) {
  size_t count = gc_memory_peek(lead.address, search->window, sizeof search->window) / sizeof(Slot);
  for (size_t i = 0; i < count && lead.cost + i < search->best_cost; i++) {
    if (is_culprit(search, search->window[i])) {
      search->best = (Suspect){lead.object, lead.offset, lead.address + i * sizeof(Slot)};
      search->best_cost = lead.cost + i;
    } else if (i < LINK_WORDS) {
      add_lead(search,
               (Lead){search->window[i], lead.object, lead.offset, lead.cost + i + LINK_COST});
    }
  }
}

Suspect gc_find_suspect(const wgc_heap *heap, const Vector *objects, const char *value) {
  Search *search = gc_calloc(1, sizeof *search);
  search->heap = heap;
  search->value = value;
  search->best_cost = WINDOW_WORDS;
  for (size_t i = 0; i < objects->count; i++) search_object(search, objects->items[i]);
  for (size_t i = 0; i < search->lead_count; i++) {
    if (search->leads[i].cost < search->best_cost) follow_lead(search, search->leads[i]);
  }
  Suspect best = search->best;
  free(search);
  return best;
}
