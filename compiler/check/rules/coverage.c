// The patterns form a matrix, with a row for each arm and a column for each part of the value that
// is still to be looked at (Maranget, "Warnings for pattern matching", 2007). One search answers
// both questions: it splits the values by the first column into groups that every row treats alike,
// and goes on in each group with the rows that accept it.
//
// Every constructor is a number here: a variant's index, an array's length, an integer itself, or a
// serial number for a string. So a pattern's head is an interval, and there is one way to split.
#include "check/rules/coverage.h"
#include "check/rules/witness.h"
#include "check/types.h"
#include <stdlib.h>

// The question is NP-complete. This much work takes about a tenth of a second.
enum { FUEL = 4 << 20, FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF };

// Rows share their tails. A null pattern is a wildcard.
typedef struct Cell {
  const Pattern *pattern;
  const struct Cell *next;
} Cell;

typedef struct {
  const Cell *cells;
  uint32_t arm;
  uint32_t tests; // cells that are not wildcards
  bool is_guarded;
} Row;
typedef VEC(Row) RowVec;

typedef struct {
  Interval values;
  RowVec rows;
  bool is_named; // by some row, and not only taken in by wildcards
} Group;

typedef struct {
  const Pattern *sample; // any head that is no wildcard
  Table strings;         // bytes -> its serial number
  uint32_t long_length;  // an array of this length stands for all longer ones too
  VEC(Group) groups;
} Column;

typedef struct {
  Arena *arena;
  int64_t fuel;
  bool *is_reached;
} Search;

// One pattern for each column of the matrix. Null stands for any number of wildcards.
typedef struct Witness {
  const char *text;
  const struct Witness *next;
} Witness;

typedef struct {
  bool exists;
  const Witness *columns;
} Gap;

// Rows

static const Pattern *without_bindings(const Pattern *pattern) {
  while (pattern && pattern->kind == PATTERN_BIND) {
    pattern = pattern->children.count > 0 ? pattern->children.items[0] : NULL;
  }
  return pattern && pattern->kind != PATTERN_WILDCARD ? pattern : NULL;
}

static Row push_cell(Search *search, Row row, const Pattern *pattern) {
  Cell *cell = ARENA_NEW(search->arena, Cell);
  *cell = (Cell){without_bindings(pattern), row.cells};
  row.cells = cell;
  row.tests += cell->pattern != NULL;
  search->fuel--;
  return row;
}

static Row pop_cell(Row row) {
  row.tests -= row.cells->pattern != NULL;
  row.cells = row.cells->next;
  return row;
}

// A float or a constant: we cannot tell what it matches, which makes it as good as a guard.
static bool is_opaque(const Pattern *pattern) {
  return pattern->kind == PATTERN_BETWEEN ||
         (pattern->kind == PATTERN_EQUAL && pattern->value->kind != EXPR_STRING);
}

// Adds the row in a form whose head is a wildcard or a constructor.
static void add_simplified(Search *search, RowVec *rows, Row row) {
  const Pattern *head = row.cells->pattern;
  if (head && head->kind == PATTERN_OR) {
    VEC_EACH (index, head->children) {
      add_simplified(search, rows, push_cell(search, pop_cell(row), head->children.items[index]));
    }
    return;
  }
  if (head && is_opaque(head)) {
    row = push_cell(search, pop_cell(row), NULL);
    row.is_guarded = true;
  }
  search->fuel--;
  VEC_PUSH(search->arena, rows, row);
}

// Columns

static __int128 string_number(Search *search, Column *column, const Expr *string) {
  uint32_t *number = table_get(&column->strings, string->string.bytes, string->string.length);
  if (number) return *number;
  number = arena_copy(search->arena, &column->strings.count, sizeof *number);
  table_put(search->arena, &column->strings, string->string.bytes, string->string.length, number);
  return *number;
}

static Interval head_values(Search *search, Column *column, const Pattern *head) {
  __int128 number = head->kind == PATTERN_VARIANT ? head->variant : 0;
  if (head->kind == PATTERN_RANGE) return (Interval){head->low, head->high};
  if (head->kind == PATTERN_EQUAL) number = string_number(search, column, head->value);
  if (head->kind == PATTERN_ARRAY) number = head->children.count - head->has_rest;
  bool is_open = head->kind == PATTERN_ARRAY && head->has_rest;
  return (Interval){number, is_open ? column->long_length : number};
}

static Interval all_values(const Column *column) {
  const Pattern *sample = column->sample;
  if (sample->kind == PATTERN_VARIANT) return (Interval){0, sample->type->decl->variants.count - 1};
  if (sample->kind == PATTERN_ARRAY) return (Interval){0, column->long_length};
  if (sample->kind == PATTERN_EQUAL) return (Interval){0, column->strings.count}; // one is unnamed
  if (sample->kind != PATTERN_RANGE) return (Interval){0, 0};
  if (!types_is_a(sample->type, DECL_SCALAR)) return (Interval){INT64_MIN, UINT64_MAX};
  ScalarLimits limits = types_limits(sample->type->decl->scalar);
  return (Interval){limits.low, limits.high};
}

// Past the longest fixed length, and past the longest prefix and suffix, no pattern tells arrays
// apart.
static uint32_t find_long_length(RowVec rows) {
  uint32_t past_fixed = 0;
  uint32_t prefix = 0;
  uint32_t suffix = 0;
  VEC_EACH (index, rows) {
    const Pattern *head = rows.items[index].cells->pattern;
    if (!head) continue;
    uint32_t count = head->children.count;
    if (!head->has_rest && count >= past_fixed) past_fixed = count + 1;
    if (head->has_rest && head->rest_index > prefix) prefix = head->rest_index;
    if (head->has_rest && count - head->rest_index - 1 > suffix)
      suffix = count - head->rest_index - 1;
  }
  return past_fixed > prefix + suffix ? past_fixed : prefix + suffix;
}

static int compare_cuts(const void *left_item, const void *right_item) {
  __int128 left = *(const __int128 *)left_item;
  __int128 right = *(const __int128 *)right_item;
  return (left > right) - (left < right);
}

typedef VEC(__int128) CutVec;

static void cut_around(Search *search, CutVec *cuts, Interval values) {
  VEC_PUSH(search->arena, cuts, values.low);
  VEC_PUSH(search->arena, cuts, values.high + 1);
  search->fuel--;
}

static void make_groups(Search *search, Column *column, RowVec rows) {
  CutVec cuts = {0};
  if (column->sample->kind == PATTERN_ARRAY) {
    column->long_length = find_long_length(rows);
    for (uint32_t length = 0; length < column->long_length; length++) {
      cut_around(search, &cuts, (Interval){length, length});
    }
  }
  VEC_EACH (index, rows) {
    const Pattern *head = rows.items[index].cells->pattern;
    if (head) cut_around(search, &cuts, head_values(search, column, head));
  }
  bool is_char = types_is_scalar(column->sample->type, SCALAR_CHAR);
  if (is_char) cut_around(search, &cuts, (Interval){FIRST_SURROGATE, LAST_SURROGATE});
  Interval all = all_values(column);
  cut_around(search, &cuts, all);
  qsort(cuts.items, cuts.count, sizeof *cuts.items, compare_cuts);
  for (uint32_t index = 1; index < cuts.count; index++) {
    Interval values = {cuts.items[index - 1], cuts.items[index] - 1};
    bool exists = values.low <= values.high && values.low >= all.low && values.high <= all.high;
    bool is_surrogate = is_char && values.low >= FIRST_SURROGATE && values.low <= LAST_SURROGATE;
    if (exists && !is_surrogate)
      VEC_PUSH(search->arena, &column->groups, (Group){.values = values});
  }
}

static uint32_t first_group_from(const Column *column, __int128 value) {
  uint32_t low = 0;
  for (uint32_t high = column->groups.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (column->groups.items[middle].values.high < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static uint32_t arity(const Column *column, const Group *group) {
  const Pattern *sample = column->sample;
  if (sample->kind == PATTERN_ARRAY) return (uint32_t)group->values.low;
  if (sample->kind != PATTERN_VARIANT) return sample->children.count;
  return sample->type->decl->variants.items[group->values.low].fields.count;
}

static const Pattern *part_of(const Pattern *head, uint32_t position, uint32_t count) {
  if (!head) return NULL;
  if (!head->has_rest || position < head->rest_index) return head->children.items[position];
  uint32_t from_end = count - position;
  bool is_in_rest = from_end >= head->children.count - head->rest_index;
  return is_in_rest ? NULL : head->children.items[head->children.count - from_end];
}

static bool takes_everything(Row row) { return row.tests == 0 && !row.is_guarded; }

// Replaces the row's head by its parts.
static void add_to_group(Search *search, const Column *column, Group *group, Row row) {
  search->fuel--;
  if (group->rows.count > 0 && takes_everything(VEC_LAST(group->rows))) return;
  const Pattern *head = row.cells->pattern;
  uint32_t count = arity(column, group);
  row = pop_cell(row);
  for (uint32_t position = count; position-- > 0;) {
    row = push_cell(search, row, part_of(head, position, count));
  }
  VEC_PUSH(search->arena, &group->rows, row);
}

// The first round finds the groups that are named. The second deals the rows out among those.
static void deal_rows(Search *search, Column *column, RowVec rows, bool is_first_round) {
  for (uint32_t index = 0; index < rows.count && search->fuel > 0; index++) {
    const Pattern *head = rows.items[index].cells->pattern;
    if (!head && is_first_round) continue;
    Interval values = head ? head_values(search, column, head) : all_values(column);
    for (uint32_t at = first_group_from(column, values.low); at < column->groups.count; at++) {
      Group *group = &column->groups.items[at];
      if (group->values.low > values.high) break;
      search->fuel--;
      group->is_named |= is_first_round;
      if (!is_first_round && group->is_named)
        add_to_group(search, column, group, rows.items[index]);
    }
  }
}

// The search

static Gap explore(Search *search, RowVec rows);

static Gap prefix_gap(Search *search, const char *text, const Witness *rest) {
  Witness *witness = ARENA_NEW(search->arena, Witness);
  *witness = (Witness){text, rest};
  return (Gap){true, witness};
}

static Gap explore_wildcards(Search *search, RowVec rows) {
  RowVec rest = {0};
  VEC_EACH (index, rows) {
    Row row = rows.items[index];
    if (!row.cells->pattern) VEC_PUSH(search->arena, &rest, pop_cell(row));
  }
  return explore(search, rest);
}

// Folds the first columns of a gap inside a group back into one pattern.
static Gap close_gap(Search *search, const Column *column, const Group *group, Gap inner) {
  uint32_t count = arity(column, group);
  const char **parts = ARENA_ARRAY(search->arena, const char *, count);
  const Witness *rest = inner.columns;
  for (uint32_t position = 0; position < count && rest; position++, rest = rest->next) {
    parts[position] = rest->text;
  }
  search->fuel -= count;
  return prefix_gap(
      search,
      witness_show(search->arena, column->sample, column->long_length, group->values, parts), rest);
}

static Gap explore_column(Search *search, Column *column, RowVec rows) {
  make_groups(search, column, rows);
  deal_rows(search, column, rows, true);
  deal_rows(search, column, rows, false);
  IntervalVec unnamed = {0};
  VEC_EACH (index, column->groups) {
    const Group *group = &column->groups.items[index];
    if (!group->is_named) VEC_PUSH(search->arena, &unnamed, group->values);
  }
  Gap gap = unnamed.count > 0 ? explore_wildcards(search, rows) : (Gap){0};
  if (gap.exists) {
    const char *text =
        witness_show_all(search->arena, column->sample, column->long_length, unnamed);
    gap = prefix_gap(search, text, gap.columns);
  }
  VEC_EACH (index, column->groups) {
    const Group *group = &column->groups.items[index];
    Gap inner = group->is_named ? explore(search, group->rows) : (Gap){0};
    if (inner.exists && !gap.exists) gap = close_gap(search, column, group, inner);
  }
  return gap;
}

static Gap explore(Search *search, RowVec rows) {
  if (search->fuel <= 0) return (Gap){0};
  uint32_t first = 0;
  for (; first < rows.count && rows.items[first].tests == 0; first++) {
    search->is_reached[rows.items[first].arm] = true;
    if (!rows.items[first].is_guarded) return (Gap){0};
  }
  if (first == rows.count) return (Gap){.exists = true};
  RowVec simplified = {0};
  for (uint32_t index = first; index < rows.count; index++) {
    add_simplified(search, &simplified, rows.items[index]);
    if (takes_everything(rows.items[index])) break;
  }
  Column column = {0};
  VEC_EACH (index, simplified) {
    if (!column.sample) column.sample = simplified.items[index].cells->pattern;
  }
  if (column.sample) return explore_column(search, &column, simplified);
  Gap gap = explore_wildcards(search, simplified);
  return gap.exists ? prefix_gap(search, "_", gap.columns) : gap;
}

Coverage coverage_find(Arena *arena, const Arm *arms, uint32_t count) {
  Search search = {arena_new(), FUEL, ARENA_ARRAY(arena, bool, count)};
  RowVec rows = {0};
  for (uint32_t index = 0; index < count; index++) {
    Row row = {.arm = index, .is_guarded = arms[index].guard != NULL};
    VEC_PUSH(search.arena, &rows, push_cell(&search, row, arms[index].pattern));
  }
  Gap gap = explore(&search, rows);
  Coverage coverage = {.is_known = search.fuel > 0, .is_reached = search.is_reached};
  if (gap.exists)
    coverage.witness = arena_format(arena, "%s", gap.columns ? gap.columns->text : "_");
  arena_free(search.arena);
  return coverage;
}
