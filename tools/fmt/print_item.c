// A module, its items, and the members of its types.
#include "print.h"

// Attributes may stand on their item's line or above it. They make way for a bare signature.
static void print_modifiers(Writer *writer, const AstItem *item) {
  const AstModifiers *modifiers = &item->modifiers;
  bool is_signature = item->kind == AST_ITEM_FUNCTION && !item->function.body;
  uint32_t attributes = 0;
  while (writer_next(writer)->start < modifiers->span.end) {
    bool is_attribute = writer_at(writer, TOKEN_AT) && attributes < modifiers->attributes.count;
    writer_word(writer);
    if (is_attribute) {
      AstAttribute attribute = modifiers->attributes.items[attributes++];
      writer_word(writer);
      if (writer_next(writer)->start < attribute.span.end) {
        print_arguments(writer, attribute.arguments);
      }
    }
    bool makes_way = is_signature && is_attribute && attributes == modifiers->attributes.count;
    BreakRule rule = makes_way ? BREAK_IF_NEEDED : BREAK_NEVER;
    if (is_attribute) rule = writer_kept_break(writer, rule);
    writer_gap(writer, (Gap){.rule = rule, .unbroken = " "});
  }
}

// `: A + B` or `: A, B`.
static void print_bounds(Writer *writer, AstTypeVec bounds) {
  VEC_EACH (index, bounds) {
    if (index == 0) {
      writer_word_and_space(writer);
    } else if (writer_at(writer, TOKEN_PLUS)) {
      writer_spaced_word(writer);
    } else {
      writer_comma(writer);
    }
    print_type(writer, bounds.items[index]);
  }
}

static void print_name_and_generics(Writer *writer, AstGenericVec generics) {
  writer_word(writer);
  if (!writer_at(writer, TOKEN_OPEN_BRACKET)) return;
  List list = {0};
  writer_open_list(writer, &list);
  VEC_EACH (index, generics) {
    writer_item(writer, &list);
    writer_word(writer);
    print_bounds(writer, generics.items[index].bounds);
  }
  writer_close_list(writer, &list);
}

static void print_field(Writer *writer, const AstField *field) {
  if (!field->name.text) {
    print_type(writer, field->type);
    return;
  }
  writer_word(writer);
  print_annotation(writer, field->type);
  if (field->default_value) print_assigned(writer, field->default_value);
}

static void print_fields(Writer *writer, List *list, AstFieldVec fields) {
  VEC_EACH (index, fields) {
    writer_item(writer, list);
    print_field(writer, &fields.items[index]);
  }
  writer_close_list(writer, list);
}

static void print_function(Writer *writer, const AstFunction *function) {
  writer_open(writer);
  writer_word_and_space(writer);
  print_name_and_generics(writer, function->generics);
  List list = {0};
  writer_open_list(writer, &list);
  if (function->has_self) {
    writer_item(writer, &list);
    if (function->is_self_inout) writer_word_and_space(writer);
    writer_word(writer);
  }
  print_fields(writer, &list, function->parameters);
  print_result(writer, function->result);
  print_clauses_and_body(writer, function->clauses, function->body);
  if (!function->body) writer->signature_end = writer->at;
}

static void print_variant(Writer *writer, const AstItem *item) {
  writer_word(writer);
  if (writer_next(writer)->start >= item->span.end) return;
  List list = {0};
  writer_open_list(writer, &list);
  print_fields(writer, &list, item->payload);
}

static void print_decl(Writer *writer, const AstDecl *decl) {
  if (decl->kind == AST_DECL_ACTOR_TRAIT) writer_word_and_space(writer);
  writer_word_and_space(writer);
  print_name_and_generics(writer, decl->generics);
  print_bounds(writer, decl->traits);
  writer_space(writer);
  bool follows_data = false;
  VEC_EACH (index, decl->members) {
    const AstItem *member = decl->members.items[index];
    bool is_data = member->kind == AST_ITEM_VARIANT || member->kind == AST_ITEM_FIELD;
    writer_entry(writer, index, follows_data && is_data ? ", " : "; ");
    print_item(writer, member);
    follows_data = is_data;
  }
  writer_end_entries(writer, decl->members.count);
}

static void print_renaming(Writer *writer, AstName alias) {
  if (!alias.text) return;
  writer_spaced_word(writer);
  writer_word(writer);
}

static void print_import(Writer *writer, const AstImport *import) {
  writer_word_and_space(writer);
  print_path(writer, import->path);
  print_renaming(writer, import->alias);
  if (!import->has_names) return;
  writer_word(writer);
  List list = {.is_packed = true};
  writer_open_list(writer, &list);
  VEC_EACH (index, import->names) {
    writer_item(writer, &list);
    writer_word(writer);
    print_renaming(writer, import->names.items[index].alias);
  }
  writer_close_list(writer, &list);
}

static void print_alias(Writer *writer, const AstItem *item) {
  writer_word_and_space(writer);
  print_name_and_generics(writer, item->alias.generics);
  writer_space(writer);
  writer_word(writer);
  writer_open_hanging(writer);
  print_type(writer, item->alias.type);
  writer_close_hanging(writer, HUG_IF_NEEDED);
}

static void print_constant(Writer *writer, const AstItem *item) {
  writer_word_and_space(writer);
  writer_word(writer);
  print_annotation(writer, item->constant.type);
  print_assigned(writer, item->constant.value);
}

static void print_keyword_and_body(Writer *writer, const AstItem *item) {
  writer_word_and_space(writer);
  if (item->kind == AST_ITEM_TEST) writer_word_and_space(writer);
  print_expr(writer, item->body);
}

void print_item(Writer *writer, const AstItem *item) {
  writer_expect_start(writer, item->span);
  writer_enter(writer, item->doc ? 'I' : 'i', item->kind);
  writer_open(writer);
  print_modifiers(writer, item);
  writer_open(writer);
  switch (item->kind) {
  case AST_ITEM_ERROR: break;
  case AST_ITEM_IMPORT: print_import(writer, &item->import); break;
  case AST_ITEM_ALIAS: print_alias(writer, item); break;
  case AST_ITEM_DECL: print_decl(writer, &item->decl); break;
  case AST_ITEM_CONST: print_constant(writer, item); break;
  case AST_ITEM_FUNCTION: print_function(writer, &item->function); break;
  case AST_ITEM_FIELD: print_field(writer, &item->field); break;
  case AST_ITEM_VARIANT: print_variant(writer, item); break;
  case AST_ITEM_TEST:
  case AST_ITEM_INIT:
  case AST_ITEM_INVARIANT: print_keyword_and_body(writer, item); break;
  }
  writer_close(writer);
  writer_close(writer);
  writer_leave(writer);
}

void print_module(Writer *writer, const AstModule *module) {
  Gap between = {BREAK_ALWAYS, "; ", .keeps_blank_line = true};
  VEC_EACH (index, module->items) {
    Gap gap = between;
    gap.ends_in_semicolon = writer_needs_semicolon(writer);
    writer_gap(writer, gap);
    print_item(writer, module->items.items[index]);
  }
  writer->is_lost |= !writer_at(writer, TOKEN_END);
  writer_gap(writer, between);
  writer_word(writer);
}
