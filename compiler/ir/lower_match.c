// lower_match.c: patterns, compiled as a backtracking automaton, so that code stays linear in size.
// Neighbouring rows that test one column in one way share a switch. When all of them fail, the rows
// after them are tried.
#include "ir/lower_place.h"

typedef struct {
  MonoType *type;
  IrValues value;
} Column;
typedef VEC(Column) Columns;

typedef struct Capture {
  const Local *local;
  IrValues value;
  const struct Capture *earlier;
} Capture;

// Where a row that has matched goes, with the leaves of `locals`.
typedef struct {
  LocalVec locals;
  const Expr *guard;
  Join join;
} Target;

typedef struct {
  VEC(const Pattern *) patterns; // by column; null matches anything
  const Capture *captures;
  Target *target;
} Row;
typedef VEC(Row) Rows;

static void match_rows(Lowerer *lowerer, Columns columns, Rows rows, Join *otherwise);

static void collect_locals(Arena *arena, const Pattern *pattern, LocalVec *locals) {
  if (pattern->kind == PATTERN_BIND) VEC_PUSH(arena, locals, pattern->local);
  VEC_EACH (i, pattern->children) {
    if (i == 0 || pattern->kind != PATTERN_OR)
      collect_locals(arena, pattern->children.items[i], locals);
  }
}

LocalVec lower_pattern_locals(Lowerer *lowerer, const Pattern *pattern) {
  LocalVec locals = {0};
  collect_locals(lowerer->arena, pattern, &locals);
  return locals;
}

static Target new_target(Lowerer *lowerer, const Pattern *pattern, const Expr *guard) {
  return (Target){lower_pattern_locals(lowerer, pattern), guard, lower_join(lowerer)};
}

static void capture(Lowerer *lowerer, Row *row, const Local *local, IrValues value) {
  Capture added = {local, value, row->captures};
  row->captures = arena_copy(lowerer->arena, &added, sizeof added);
}

static bool tests_nothing(const Pattern *pattern) {
  return pattern->kind == PATTERN_WILDCARD || pattern->kind == PATTERN_BIND;
}

// Adds a column's pattern to the row, less the names that it binds at its top.
static void add_pattern(Lowerer *lowerer, Row *row, const Pattern *pattern, IrValues value) {
  while (pattern && tests_nothing(pattern)) {
    if (pattern->kind == PATTERN_BIND) capture(lowerer, row, pattern->local, value);
    pattern = pattern->children.count ? pattern->children.items[0] : NULL;
  }
  VEC_PUSH(lowerer->arena, &row->patterns, pattern);
}

// The columns, with `parts` in place of the one at `index`.
static Columns split_column(Lowerer *lowerer, Columns columns, uint32_t index, Columns parts) {
  Columns split = {0};
  VEC_EACH (i, columns) {
    if (i != index) VEC_PUSH(lowerer->arena, &split, columns.items[i]);
    if (i != index) continue;
    VEC_EACH (part, parts) VEC_PUSH(lowerer->arena, &split, parts.items[part]);
  }
  return split;
}

// The row, with the children of its pattern at `index` in place of that pattern.
static Row split_row(Lowerer *lowerer, const Row *row, uint32_t index, Columns parts) {
  Row split = {.captures = row->captures, .target = row->target};
  VEC_EACH (i, row->patterns) {
    const Pattern *pattern = row->patterns.items[i];
    if (i != index) VEC_PUSH(lowerer->arena, &split.patterns, pattern);
    if (i != index) continue;
    VEC_EACH (part, parts) {
      add_pattern(lowerer, &split, pattern ? pattern->children.items[part] : NULL,
                  parts.items[part].value);
    }
  }
  return split;
}

static void match_parts(Lowerer *lowerer, Columns columns, Rows rows, uint32_t index, Columns parts,
                        Join *otherwise) {
  Rows split = {0};
  VEC_EACH (i, rows)
    VEC_PUSH(lowerer->arena, &split, split_row(lowerer, &rows.items[i], index, parts));
  match_rows(lowerer, split_column(lowerer, columns, index, parts), split, otherwise);
}

static Columns variant_columns(Lowerer *lowerer, Column column, uint32_t variant) {
  IrValues leaves = lower_unpack(lowerer, column.type, variant, column.value);
  const Payload *payload = mono_payload(lowerer->mono, column.type, variant);
  MonoTypes fields = mono_fields(lowerer->mono, column.type, variant);
  Columns parts = {0};
  VEC_EACH (i, fields) {
    IrValues field = lowerer->mono->too_large ? lower_zeros(lowerer, fields.items[i])
                                              : lower_payload_field(payload, leaves, i);
    VEC_PUSH(lowerer->arena, &parts, (Column){fields.items[i], field});
  }
  return parts;
}

static bool is_case(const Pattern *pattern) {
  if (!pattern) return false;
  return pattern->kind == PATTERN_VARIANT ||
         (pattern->kind == PATTERN_RANGE && pattern->low == pattern->high);
}

static uint32_t match_record(Lowerer *lowerer, Columns columns, Rows rows, uint32_t index,
                             Join *otherwise) {
  PatternKind kind = rows.items[0].patterns.items[index]->kind;
  uint32_t count = 0;
  for (; count < rows.count; count++) {
    const Pattern *pattern = rows.items[count].patterns.items[index];
    if (pattern && pattern->kind != kind) break;
  }
  rows.count = count;
  Columns parts = variant_columns(lowerer, columns.items[index], 0);
  match_parts(lowerer, columns, rows, index, parts, otherwise);
  return count;
}

static uint32_t match_cases(Lowerer *lowerer, Columns columns, Rows rows, uint32_t index,
                            Join *otherwise) {
  Column column = columns.items[index];
  bool is_enum = mono_is(column.type, DECL_ENUM);
  VEC(__int128) cases = {0};
  VEC(Rows *) groups = {0};
  Table by_case = {0};
  uint32_t count = 0;
  for (; count < rows.count && is_case(rows.items[count].patterns.items[index]); count++) {
    const Pattern *pattern = rows.items[count].patterns.items[index];
    __int128 key = is_enum ? pattern->variant : pattern->low;
    Rows *group = table_get(&by_case, &key, sizeof key);
    if (!group) {
      group = ARENA_NEW(lowerer->arena, Rows);
      table_put(lowerer->arena, &by_case, &key, sizeof key, group);
      VEC_PUSH(lowerer->arena, &cases, key);
      VEC_PUSH(lowerer->arena, &groups, group);
    }
    VEC_PUSH(lowerer->arena, group, rows.items[count]);
  }
  // When every variant has a case, the last one is the default.
  bool is_complete = is_enum && cases.count == mono_variant_count(column.type);
  IrValue *key = is_enum ? lower_tag(lowerer, column.type, column.value) : column.value.items[0];
  IrBlock **blocks =
      ir_build_switch(&lowerer->builder, key, cases.items, cases.count - is_complete);
  IrValues slots = ir_values_copy(lowerer->arena, lowerer->slots);
  lowerer->builder.block = is_complete ? NULL : blocks[cases.count];
  lower_arrive(lowerer, otherwise, IR_NO_VALUES);
  VEC_EACH (i, cases) {
    lowerer->builder.block = blocks[i];
    lowerer->slots = ir_values_copy(lowerer->arena, slots);
    Columns parts =
        is_enum ? variant_columns(lowerer, column, (uint32_t)cases.items[i]) : (Columns){0};
    match_parts(lowerer, columns, *groups.items[i], index, parts, otherwise);
  }
  return count;
}

static void require_order(Lowerer *lowerer, Operator op, Column column, const Expr *bound,
                          Join *otherwise) {
  if (!bound) return;
  IrValues other = lower_as(lowerer, bound, column.type);
  lower_require(lowerer, lower_compare(lowerer, op, column.type, column.value, other), otherwise);
}

static void require_bound(Lowerer *lowerer, Operator op, IrValue *value, __int128 bound,
                          Join *otherwise) {
  IrValue *limit = ir_integer(lowerer->ir, value->type, bound);
  lower_require(lowerer, lower_compare_scalars(lowerer, op, value, limit), otherwise);
}

static Columns test_array(Lowerer *lowerer, const Pattern *pattern, Column column,
                          Join *otherwise) {
  MonoType *element = column.type->arguments.items[0];
  IrValue *length = column.value.items[ARRAY_LENGTH];
  uint32_t count = pattern->children.count;
  require_bound(lowerer, pattern->has_rest ? OPERATOR_GREATER_EQUAL : OPERATOR_EQUAL, length,
                count - pattern->has_rest, otherwise);
  Columns parts = {0};
  VEC_EACH (i, pattern->children) {
    IrValue *from_start = lower_int(lowerer, i);
    Column part = {element, {0}};
    if (!pattern->has_rest || i < pattern->rest_index) {
      part.value = lower_element(lowerer, element, column.value, from_start);
    } else {
      bool is_rest = i == pattern->rest_index;
      IrValue *remaining = lower_int(lowerer, count - i - is_rest);
      IrValue *from_end = ir_build_binary(&lowerer->builder, IR_SUBTRACT, length, remaining);
      if (is_rest) part.type = column.type;
      part.value = is_rest ? lower_slice(lowerer, element, column.value, from_start, from_end)
                           : lower_element(lowerer, element, column.value, from_end);
    }
    VEC_PUSH(lowerer->arena, &parts, part);
  }
  return parts;
}

// An `|` beside other tests is matched alone, since spreading several would multiply the rows.
static void test_alternatives(Lowerer *lowerer, Row *row, const Pattern *pattern, Column column,
                              Join *otherwise) {
  Target target = new_target(lowerer, pattern, NULL);
  Row alone = {.target = &target};
  add_pattern(lowerer, &alone, pattern, column.value);
  match_rows(lowerer, (Columns){&column, 1, 0}, (Rows){&alone, 1, 0}, otherwise);
  IrValues leaves = lower_finish_join(lowerer, &target.join);
  if (!lower_is_live(lowerer)) return;
  VEC_EACH (i, target.locals) {
    const Local *local = target.locals.items[i];
    uint32_t count = lower_leaf_count(lowerer, lower_type(lowerer, local->type));
    capture(lowerer, row, local, lower_shift(&leaves, count));
  }
}

static void match_single(Lowerer *lowerer, Columns columns, Row row, uint32_t index,
                         Join *otherwise) {
  const Pattern *pattern = row.patterns.items[index];
  Column column = columns.items[index];
  Columns parts = {0};
  switch (pattern->kind) {
  case PATTERN_RANGE:
    require_bound(lowerer, OPERATOR_GREATER_EQUAL, column.value.items[0], pattern->low, otherwise);
    require_bound(lowerer, OPERATOR_LESS_EQUAL, column.value.items[0], pattern->high, otherwise);
    break;
  case PATTERN_EQUAL:
    require_order(lowerer, OPERATOR_EQUAL, column, pattern->value, otherwise);
    break;
  case PATTERN_BETWEEN:
    require_order(lowerer, OPERATOR_GREATER_EQUAL, column, pattern->value, otherwise);
    require_order(lowerer, pattern->is_inclusive ? OPERATOR_LESS_EQUAL : OPERATOR_LESS, column,
                  pattern->high_value, otherwise);
    break;
  case PATTERN_ARRAY: parts = test_array(lowerer, pattern, column, otherwise); break;
  case PATTERN_OR: test_alternatives(lowerer, &row, pattern, column, otherwise); break;
  case PATTERN_WILDCARD:
  case PATTERN_BIND:
  case PATTERN_TUPLE:
  case PATTERN_VARIANT: UNREACHABLE("these patterns are matched with their neighbours");
  }
  match_parts(lowerer, columns, (Rows){&row, 1, 0}, index, parts, otherwise);
}

static IrValues captured(const Row *row, const Local *local) {
  for (const Capture *capture = row->captures; capture; capture = capture->earlier) {
    if (capture->local == local) return capture->value;
  }
  UNREACHABLE("every alternative binds all the names of its pattern");
}

static void finish_row(Lowerer *lowerer, const Row *row, Join *otherwise) {
  Target *target = row->target;
  const IrVariable *outside = lowerer->visible;
  IrValues leaves = {0};
  VEC_EACH (i, target->locals) {
    IrValues value = captured(row, target->locals.items[i]);
    ir_values_append(lowerer->arena, &leaves, value);
    if (target->guard) lower_bind(lowerer, target->locals.items[i], value);
  }
  if (target->guard) lower_condition(lowerer, target->guard, otherwise);
  lower_arrive(lowerer, &target->join, leaves);
  lowerer->visible = outside;
}

// The first column that the row tests, or the number of columns.
static uint32_t first_test(const Row *row, uint32_t from) {
  while (from < row->patterns.count && !row->patterns.items[from]) from++;
  return from;
}

// Adds the row, or one for each alternative if its only test is an `|`.
static void add_row(Lowerer *lowerer, Rows *rows, const Row *row, Columns columns) {
  uint32_t index = first_test(row, 0);
  if (index == columns.count || row->patterns.items[index]->kind != PATTERN_OR ||
      first_test(row, index + 1) != columns.count) {
    VEC_PUSH(lowerer->arena, rows, *row);
    return;
  }
  const Pattern *pattern = row->patterns.items[index];
  VEC_EACH (alternative, pattern->children) {
    Row spread = {.captures = row->captures, .target = row->target};
    VEC_EACH (i, columns) {
      add_pattern(lowerer, &spread, i == index ? pattern->children.items[alternative] : NULL,
                  columns.items[i].value);
    }
    add_row(lowerer, rows, &spread, columns);
  }
}

// Tries some of the first rows, and returns how many.
static uint32_t match_group(Lowerer *lowerer, Columns columns, Rows rows, Join *otherwise) {
  uint32_t index = first_test(&rows.items[0], 0);
  if (index == columns.count) {
    finish_row(lowerer, &rows.items[0], otherwise);
    return 1;
  }
  const Pattern *pattern = rows.items[0].patterns.items[index];
  bool is_variant = pattern->kind == PATTERN_VARIANT;
  if (pattern->kind == PATTERN_TUPLE ||
      (is_variant && !mono_is(columns.items[index].type, DECL_ENUM))) {
    return match_record(lowerer, columns, rows, index, otherwise);
  }
  if (is_case(pattern)) return match_cases(lowerer, columns, rows, index, otherwise);
  match_single(lowerer, columns, rows.items[0], index, otherwise);
  return 1;
}

static void match_rows(Lowerer *lowerer, Columns columns, Rows rows, Join *otherwise) {
  Rows spread = {0};
  VEC_EACH (i, rows) add_row(lowerer, &spread, &rows.items[i], columns);
  for (uint32_t tried = 0; tried < spread.count && lower_is_live(lowerer);) {
    Join failed = lower_join(lowerer);
    tried += match_group(lowerer, columns, (Rows){spread.items + tried, spread.count - tried, 0},
                         &failed);
    lower_finish_join(lowerer, &failed);
  }
  if (otherwise) lower_arrive(lowerer, otherwise, IR_NO_VALUES);
  ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
}

static void enter_target(Lowerer *lowerer, Target *target) {
  IrValues leaves = lower_finish_join(lowerer, &target->join);
  if (!lower_is_live(lowerer)) return;
  VEC_EACH (i, target->locals) {
    const Local *local = target->locals.items[i];
    uint32_t count = lower_leaf_count(lowerer, lower_type(lowerer, local->type));
    lower_bind(lowerer, local, lower_shift(&leaves, count));
  }
}

void lower_pattern(Lowerer *lowerer, const Pattern *pattern, MonoType *type, IrValues value,
                   Join *otherwise) {
  if (!lower_is_live(lowerer)) return;
  if (pattern->kind == PATTERN_BIND && pattern->children.count == 0) {
    lower_bind(lowerer, pattern->local, value);
    return;
  }
  Target target = new_target(lowerer, pattern, NULL);
  Column column = {type, value};
  Row row = {.target = &target};
  add_pattern(lowerer, &row, pattern, value);
  match_rows(lowerer, (Columns){&column, 1, 0}, (Rows){&row, 1, 0}, otherwise);
  enter_target(lowerer, &target);
}

// The arm was chosen by reading the place, which is opened only now. A guard may have called
// something that changes it, so then its keys are looked up and its pattern is tested again.
static IrValues lower_lending_arm(Lowerer *lowerer, Path place, bool had_guard, const Arm *arm,
                                  MonoType *type) {
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  const Cleanup *outer = lowerer->cleanups;
  lower_lend_parts(lowerer, &place, arm->pattern, had_guard);
  lower_step(lowerer, arm->body);
  IrValues value = lower_as(lowerer, arm->body, type);
  lower_run_cleanups(lowerer, outer);
  lowerer->cleanups = outer;
  return value;
}

IrValues lower_match(Lowerer *lowerer, const Expr *expr) {
  const Expr *subject = expr->match.subject;
  bool lends = expr->match.is_inout;
  const Path written = lends ? lower_path(lowerer, subject) : (Path){0};
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  Path resolved = written;
  resolved.steps.capacity = 0;
  Column column = {lower_type(lowerer, subject->type),
                   lends ? lower_read_path(lowerer, &resolved) : lower_expr(lowerer, subject)};
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  Join done = lower_join(lowerer);
  Target *targets = ARENA_ARRAY(lowerer->arena, Target, expr->match.arms.count);
  Rows rows = {0};
  VEC_EACH (i, expr->match.arms) {
    const Arm *arm = &expr->match.arms.items[i];
    targets[i] = new_target(lowerer, arm->pattern, arm->guard);
    Row row = {.target = &targets[i]};
    add_pattern(lowerer, &row, arm->pattern, column.value);
    VEC_PUSH(lowerer->arena, &rows, row);
  }
  match_rows(lowerer, (Columns){&column, 1, 0}, rows, NULL);
  MonoType *type = lower_type(lowerer, expr->type);
  bool had_guard = false;
  const IrVariable *outside = lowerer->visible;
  VEC_EACH (i, expr->match.arms) {
    const Arm *arm = &expr->match.arms.items[i];
    lowerer->visible = outside;
    had_guard |= arm->guard != NULL;
    if (lends && targets[i].locals.count > 0) {
      lower_finish_join(lowerer, &targets[i].join);
      lower_arrive(
          lowerer, &done,
          lower_lending_arm(lowerer, had_guard ? written : resolved, had_guard, arm, type));
    } else {
      enter_target(lowerer, &targets[i]);
      lower_step(lowerer, arm->body);
      lower_arrive(lowerer, &done, lower_as(lowerer, arm->body, type));
    }
  }
  return lower_finish_join(lowerer, &done);
}
