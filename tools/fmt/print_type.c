// Types and patterns.
#include "print.h"

// Parentheses that only group a type or a pattern are in neither the tree nor its spans.
static uint32_t open_parentheses(Writer *writer, Span span) {
  uint32_t count = 0;
  for (; writer_at(writer, TOKEN_OPEN_PARENTHESIS); count++) {
    if (writer->words.items[writer_next(writer)->closer].start < span.end) break;
    writer_word(writer);
  }
  return count;
}

static void close_parentheses(Writer *writer, uint32_t count) {
  while (count-- > 0) writer_word(writer);
}

void print_path(Writer *writer, AstPath path) {
  VEC_EACH (index, path) {
    if (index > 0) writer_word(writer);
    writer_word(writer);
  }
}

// Types

static void print_types(Writer *writer, AstTypeVec types, List list) {
  list.is_rigid = true;
  writer_open_list(writer, &list);
  VEC_EACH (index, types) {
    writer_item(writer, &list);
    print_type(writer, types.items[index]);
  }
  writer_close_list(writer, &list);
}

void print_type_arguments(Writer *writer, AstTypeVec types) {
  if (types.count > 0) print_types(writer, types, (List){.has_no_last_comma = types.count == 1});
}

void print_annotation(Writer *writer, const AstType *type) {
  if (!type) return;
  writer_word_and_space(writer);
  print_type(writer, type);
}

void print_result(Writer *writer, const AstType *type) {
  if (!type) return;
  writer_spaced_word(writer);
  print_type(writer, type);
}

void print_type(Writer *writer, const AstType *type) {
  uint32_t parentheses = open_parentheses(writer, type->span);
  writer_expect_start(writer, type->span);
  writer_enter(writer, 't', type->kind);
  switch (type->kind) {
  case AST_TYPE_ERROR: break;
  case AST_TYPE_NAMED:
    print_path(writer, type->named.path);
    print_type_arguments(writer, type->named.arguments);
    break;
  case AST_TYPE_TUPLE: print_types(writer, type->items, (List){.is_tuple = true}); break;
  case AST_TYPE_FUNCTION:
    if (type->function.is_pure) writer_word_and_space(writer);
    writer_word(writer);
    print_types(writer, type->function.parameters, (List){0});
    print_result(writer, type->function.result);
    break;
  case AST_TYPE_CAPABILITY:
    writer_word_and_space(writer);
    print_type(writer, type->capability.inner);
    break;
  }
  writer_leave(writer);
  close_parentheses(writer, parentheses);
}

// Patterns

static void print_patterns(Writer *writer, AstPatternVec patterns, List list) {
  writer_open_list(writer, &list);
  VEC_EACH (index, patterns) {
    writer_item(writer, &list);
    print_pattern(writer, patterns.items[index]);
  }
  writer_close_list(writer, &list);
}

static void print_field_patterns(Writer *writer, const AstPattern *pattern) {
  List list = {0};
  writer_open_list(writer, &list);
  for (uint32_t index = 0; index <= pattern->path.fields.count; index++) {
    if (pattern->path.has_rest && index == pattern->path.rest_position) {
      writer_item(writer, &list);
      writer_word(writer);
    }
    if (index == pattern->path.fields.count) break;
    AstFieldPattern field = pattern->path.fields.items[index];
    writer_item(writer, &list);
    if (field.name.text) {
      writer_word(writer);
      writer_word_and_space(writer);
    }
    print_pattern(writer, field.pattern);
  }
  writer_close_list(writer, &list);
}

static void print_alternatives(Writer *writer, AstPatternVec alternatives) {
  VEC_EACH (index, alternatives) {
    if (index > 0) {
      BreakRule rule = writer_kept_break(writer, BREAK_IF_NEEDED);
      writer_space(writer);
      writer_word(writer);
      writer_gap(writer, (Gap){.rule = writer_kept_break(writer, rule), .unbroken = " "});
    }
    print_pattern(writer, alternatives.items[index]);
  }
}

static void print_binding(Writer *writer, const AstPattern *pattern) {
  if (pattern->bind.is_var) writer_word_and_space(writer);
  writer_word(writer);
  if (!pattern->bind.inner) return;
  writer_spaced_word(writer);
  print_pattern(writer, pattern->bind.inner);
}

static void print_words_of(Writer *writer, Span span) {
  while (writer_next(writer)->start < span.end) writer_word(writer);
}

void print_pattern(Writer *writer, const AstPattern *pattern) {
  writer_open(writer);
  uint32_t parentheses = open_parentheses(writer, pattern->span);
  if (pattern->kind != AST_PATTERN_OR) writer_expect_start(writer, pattern->span);
  writer_enter(writer, 'p', pattern->kind);
  switch (pattern->kind) {
  case AST_PATTERN_ERROR:
  case AST_PATTERN_WILDCARD:
  case AST_PATTERN_LITERAL:
  case AST_PATTERN_RANGE:
  case AST_PATTERN_REST: print_words_of(writer, pattern->span); break;
  case AST_PATTERN_BIND: print_binding(writer, pattern); break;
  case AST_PATTERN_TUPLE: print_patterns(writer, pattern->items, (List){.is_tuple = true}); break;
  case AST_PATTERN_ARRAY: print_patterns(writer, pattern->items, (List){0}); break;
  case AST_PATTERN_PATH:
    print_path(writer, pattern->path.path);
    if (pattern->path.has_parentheses) print_field_patterns(writer, pattern);
    break;
  case AST_PATTERN_OR: print_alternatives(writer, pattern->items); break;
  }
  writer_leave(writer);
  close_parentheses(writer, parentheses);
  writer_close(writer);
}
