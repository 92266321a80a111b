// snapshot.c: what the running actor's heap holds, and why, in the program's own names.
// A report is made in native memory, so nothing moves while it is written.
#include "actors/actor.h"
#include "process.h"
#include "services.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
  USUAL_STEPS = 256,
  LINKS_AT_EACH_END = 12, // of a path that is too long to show whole
};

static _Thread_local struct {
  char *text;
  size_t length;
} report;

static FILE *begin_report(void) {
  FILE *out = open_memstream(&report.text, &report.length);
  if (!out) wy_panic_at_once("out of memory: the system gives no more");
  return out;
}

static int64_t end_report(FILE *out) {
  if (fclose(out) != 0) wy_panic_at_once("out of memory: the system gives no more");
  return (int64_t)report.length;
}

void wy_take_report(uint8_t *out, int64_t length) {
  memcpy(out, report.text, (size_t)length);
  free(report.text);
}

// ---- Paths ----

static const wy_kind *kind_at(uint32_t number) { return &wy_process.program->kinds[number]; }

static void print_field(FILE *out, const wy_kind *kind, size_t reference) {
  const char *name = kind->fields;
  if (!name) return;
  for (; reference > 0; reference--) name = strchr(name, ',') + 1;
  if (*name != ',') fprintf(out, ".%.*s", (int)strcspn(name, ","), name);
}

static void print_root_slot(FILE *out, const char *object) {
  const wy_actor *actor = wy_now.actor;
  for (uint32_t i = 0; i < actor->type->references; i++) {
    if (actor->fields[i] != object) continue;
    fputs(kind_at(actor->type->kind)->name, out);
    print_field(out, kind_at(actor->type->kind), i);
    return;
  }
  bool is_action = false;
  for (size_t i = 0; actor->extras && i < actor->extras->actions.count; i++)
    is_action |= actor->extras->actions.items[i] == object;
  fputs(is_action ? "a waiting action" : "a constant", out);
}

// Names what holds the object of `step`: a root, or else a place in the object of the step before.
static void print_holder(FILE *out, const wgc_step *step) {
  switch (step->hold) {
  case WGC_HELD_BY_STACK: fputs("the stack", out); return;
  case WGC_HELD_BY_ROOT: print_root_slot(out, step->object); return;
  case WGC_HELD_BY_PIN: fputs("a pin", out); return;
  case WGC_HELD_BY_QUEUE: fputs("an on_collect action that is due", out); return;
  case WGC_HELD_BY_NATIVE: fprintf(out, "the memory of %s", kind_at(step[-1].kind)->name); return;
  case WGC_HELD_BY_ENTRY: fprintf(out, "an entry of %s", kind_at(step[-1].kind)->name); return;
  case WGC_HELD_BY_FINALIZER:
    fprintf(out, "on_collect of %s", kind_at(step[-1].kind)->name);
    return;
  case WGC_HELD_BY_FIELD: break;
  }
  const wy_kind *holder = kind_at(step[-1].kind);
  fputs(holder->name, out);
  if (holder->is_buffer) {
    fprintf(out, "[%zu]", (step->offset - WY_BUFFER_DATA) / holder->size);
  } else {
    print_field(out, holder, (step->offset - WY_HEADER_SIZE) / sizeof(wy_ref));
  }
}

// The end of the run of steps from `first` on that all go through the same field of the same kind.
static size_t end_of_run(const wgc_step *steps, size_t first, size_t count) {
  size_t end = first + 1;
  while (first > 0 && end < count && steps[end].hold == steps[first].hold &&
         steps[end].offset == steps[first].offset && steps[end - 1].kind == steps[first - 1].kind)
    end++;
  return end;
}

static void print_steps(FILE *out, const wgc_step *steps, size_t count) {
  size_t links = 0;
  for (size_t first = 0; first < count; first = end_of_run(steps, first, count)) links++;
  for (size_t first = 0, end = 0, link = 0; first < count; first = end, link++) {
    end = end_of_run(steps, first, count);
    if (link >= LINKS_AT_EACH_END && link + LINKS_AT_EACH_END < links) {
      if (link == LINKS_AT_EACH_END) fputs("... -> ", out);
      continue;
    }
    print_holder(out, &steps[first]);
    if (end - first > 1) fprintf(out, " (%zu times)", end - first);
    fputs(" -> ", out);
  }
  fputs(kind_at(steps[count - 1].kind)->name, out);
}

// Each search reads the stack anew, so the path may have another length the second time.
static void print_path(FILE *out, const char *object) {
  wgc_step *steps = NULL;
  size_t count = USUAL_STEPS;
  for (size_t capacity = 0; capacity < count;) {
    capacity = count;
    steps = wy_reallocate(steps, capacity * sizeof *steps);
    count = wgc_path_to(&wy_self.mutator, object, steps, capacity);
  }
  if (count > 0) print_steps(out, steps, count);
  free(steps);
}

int64_t wy_report_path(wy_ref object) {
  FILE *out = begin_report();
  print_path(out, object);
  return end_report(out);
}

// ---- Sizes ----

typedef struct {
  uint32_t kind;
  wgc_usage usage;
} row;

static int compare_rows(const void *a, const void *b) {
  const row *left = a;
  const row *right = b;
  if (left->usage.bytes != right->usage.bytes)
    return left->usage.bytes > right->usage.bytes ? -1 : 1;
  return strcmp(kind_at(left->kind)->name, kind_at(right->kind)->name);
}

int64_t wy_report_types(int64_t path_count) {
  uint32_t count = wy_process.program->kind_count;
  wgc_usage *usages = wy_reallocate(NULL, count * sizeof *usages);
  row *rows = wy_reallocate(NULL, count * sizeof *rows);
  wy_actor_heap();
  wgc_census(&wy_self.mutator, usages);
  for (uint32_t kind = 0; kind < count; kind++) rows[kind] = (row){kind, usages[kind]};
  qsort(rows, count, sizeof *rows, compare_rows);
  FILE *out = begin_report();
  for (uint32_t i = 0; i < count && rows[i].usage.objects > 0; i++) {
    fprintf(out, "%s\t%" PRIu64 "\t%" PRIu64 "\t", kind_at(rows[i].kind)->name,
            rows[i].usage.objects, rows[i].usage.bytes);
    if (i < path_count) print_path(out, rows[i].usage.example);
    fputc('\n', out);
  }
  free(rows);
  free(usages);
  return end_report(out);
}
