#include "profile_report.h"
#include <inttypes.h>
#include <string.h>

enum { MAX_ROWS = 12, MAX_TEXT_BYTES = 60 };

typedef struct {
  uint32_t line;
  uint64_t weight, count;
} row;

// One table: the heaviest lines, and the sums over all lines.
typedef struct {
  row rows[MAX_ROWS];
  uint32_t row_count, line_count;
  uint64_t weight, count;
} ranking;

static void rank(ranking *table, uint32_t line, uint64_t weight, uint64_t count) {
  if (weight == 0 && count == 0) return;
  table->line_count++;
  table->weight += weight;
  table->count += count;
  uint32_t place = table->row_count;
  if (table->row_count < MAX_ROWS) table->row_count++;
  for (; place > 0 && table->rows[place - 1].weight < weight; place--) {
    if (place < MAX_ROWS) table->rows[place] = table->rows[place - 1];
  }
  if (place < MAX_ROWS) table->rows[place] = (row){line, weight, count};
}

typedef struct {
  char text[24];
} size_text;

static size_text show_size(uint64_t bytes) {
  static const char units[] = "KMGTPE";
  size_text size;
  snprintf(size.text, sizeof size.text, "%" PRIu64 " B", bytes);
  double amount = (double)bytes;
  for (const char *unit = units; amount >= 1024; unit++) {
    amount /= 1024;
    snprintf(size.text, sizeof size.text, "%.1f %cB", amount, *unit);
  }
  return size;
}

static int place_width(const wy_line *line) {
  return line->file ? snprintf(NULL, 0, "%s:%u", line->file, line->number) : 0;
}

static void print_source(const wy_line *lines, const ranking *table, uint32_t index, FILE *out) {
  const wy_line *line = &lines[table->rows[index].line];
  if (!line->file) {
    fputs("  (the runtime, for no one line)\n", out);
    return;
  }
  int widest = 0;
  for (uint32_t i = 0; i < table->row_count; i++) {
    int width = place_width(&lines[table->rows[i].line]);
    if (width > widest) widest = width;
  }
  int length = (int)strnlen(line->text, MAX_TEXT_BYTES);
  while ((line->text[length] & 0xc0) == 0x80) length--; // not within a character
  fprintf(out, "  %s:%u%*s  %.*s%s\n", line->file, line->number, widest - place_width(line), "",
          length, line->text, line->text[length] ? "..." : "");
}

static double percent(uint64_t part, uint64_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_remainder(const ranking *table, FILE *out) {
  uint64_t weight = table->weight;
  for (uint32_t i = 0; i < table->row_count; i++) weight -= table->rows[i].weight;
  uint32_t more = table->line_count - table->row_count;
  if (more > 0)
    fprintf(out, "%7.1f%%  in %u more line%s\n", percent(weight, table->weight), more,
            more == 1 ? "" : "s");
}

static void print_time(const wy_line *lines, const ranking *table, double seconds, FILE *out) {
  fprintf(out, "\nTime: %.2f s of CPU, in %" PRIu64 " sample%s\n", seconds, table->weight,
          table->weight == 1 ? "" : "s");
  for (uint32_t i = 0; i < table->row_count; i++) {
    double share = percent(table->rows[i].weight, table->weight);
    fprintf(out, "%7.1f%% %8.2f s", share, seconds * share / 100);
    print_source(lines, table, i, out);
  }
  print_remainder(table, out);
}

static void print_bytes(const char *title, const wy_line *lines, const ranking *table, FILE *out) {
  fprintf(out, "\n%s: %" PRIu64 ", of %s\n", title, table->count, show_size(table->weight).text);
  for (uint32_t i = 0; i < table->row_count; i++) {
    const row *entry = &table->rows[i];
    fprintf(out, "%7.1f%% %10s %10" PRIu64 "x", percent(entry->weight, table->weight),
            show_size(entry->weight).text, entry->count);
    print_source(lines, table, i, out);
  }
  print_remainder(table, out);
}

void wy_profile_print(const wy_line *lines, const wy_line_costs *costs, uint32_t count,
                      double seconds, FILE *out) {
  ranking time = {0};
  ranking allocations = {0};
  ranking copies = {0};
  for (uint32_t i = 0; i < count; i++) {
    rank(&time, i, costs[i].samples, 0);
    rank(&allocations, i, costs[i].allocated_bytes, costs[i].allocations);
    rank(&copies, i, costs[i].copied_bytes, costs[i].copies);
  }
  print_time(lines, &time, seconds, out);
  print_bytes("Allocations", lines, &allocations, out);
  print_bytes("Copies on write", lines, &copies, out);
}
