// roots.c: static data, and the ranges that the client adds.
#include "client.h"
#include <link.h>
#include <stdlib.h>

typedef struct Range {
  struct Range *next;
  char *start, *end;
} Range;

static Range *ranges;

void GC_add_roots(void *start, void *end) {
  client_enter();
  if (start >= end) return;
  Range *range = malloc(sizeof *range);
  if (!range) client_fail("there is no memory for a range of roots");
  *range = (Range){.next = ranges, .start = start, .end = end};
  ranges = range;
}

// Removes the ranges that lie wholly inside this one.
void GC_remove_roots(void *start, void *end) {
  client_enter();
  for (Range **link = &ranges; *link;) {
    Range *range = *link;
    if (range->start >= (char *)start && range->end <= (char *)end) {
      *link = range->next;
      free(range);
    } else {
      link = &range->next;
    }
  }
}

static int visit_library(struct dl_phdr_info *library, size_t size, void *visitor) {
  (void)size;
  for (size_t i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
      wgc_visit_words(visitor, (void *)(library->dlpi_addr + segment->p_vaddr), segment->p_memsz);
    } else if (segment->p_type == PT_TLS && library->dlpi_tls_data) {
      wgc_visit_words(visitor, library->dlpi_tls_data, segment->p_memsz);
    }
  }
  return 0;
}

// Libraries come and go, so each collection lists them anew.
void roots_visit(void *context, wgc_visitor *visitor) {
  (void)context;
  dl_iterate_phdr(visit_library, visitor);
  for (const Range *range = ranges; range; range = range->next) {
    wgc_visit_words(visitor, range->start, range->end - range->start);
  }
}
