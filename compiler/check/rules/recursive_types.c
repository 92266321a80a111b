// Two ways in which a recursive type has no layout: it holds itself with nothing in between that
// could end the recursion, or it holds itself at ever larger type arguments.
#include "check/rules/context.h"
#include "check/rules/cycles.h"

typedef struct {
  uint32_t first_vertex; // of its parameters, in the graph of how arguments are passed on
  bool is_open, is_done;
  bool *is_held; // for each parameter: whether a struct holds a value of it directly
} Summary;

// A parameter of `decl` is passed on inside a larger type.
typedef struct {
  uint32_t from, to;
  TypeDecl *decl;
  const Field *field;
} Growth;

typedef struct {
  Rules *rules;
  Table summaries; // TypeDecl -> Summary
  Successors *passes_to;
  VEC(Growth) growths;
} Search;

static Summary *summary_of(const Search *search, const TypeDecl *decl) {
  return table_get_pointer(&search->summaries, decl);
}

// Structs that hold themselves

static void summarise_struct(Search *search, const TypeDecl *decl);

static void report_containment(Rules *rules, const TypeDecl *owner, const Field *field,
                               Type *inner) {
  Diag *diag = diag_error(rules->diags, DIAG_INFINITE_TYPE, field->span,
                          "`%s` contains itself, so it would never end", inner->decl->name);
  if (owner != inner->decl)
    diag_label(diag, field->span, "through this field of `%s`", owner->name);
  diag_hint(diag, "hold an `Option[%s]` or an array, or make one of the types a `class`",
            types_show(rules->arena, inner));
}

static void hold(Search *search, const TypeDecl *owner, const Field *field, Type *type) {
  if (type->kind == TYPE_PARAMETER) summary_of(search, owner)->is_held[type->index] = true;
  const Summary *inner = types_is_a(type, DECL_STRUCT) ? summary_of(search, type->decl) : NULL;
  if (inner && inner->is_open) {
    report_containment(search->rules, owner, field, type);
    return;
  }
  if (inner) summarise_struct(search, type->decl);
  VEC_EACH (index, type->arguments) {
    if (type->kind == TYPE_TUPLE || (inner && inner->is_held[index])) {
      hold(search, owner, field, type->arguments.items[index]);
    }
  }
}

static void summarise_struct(Search *search, const TypeDecl *decl) {
  Summary *summary = summary_of(search, decl);
  if (summary->is_done || decl->variants.count == 0) return;
  summary->is_open = true;
  const Variant *variant = &decl->variants.items[0];
  VEC_EACH (index, variant->fields) {
    hold(search, decl, &variant->fields.items[index], variant->fields.items[index].type);
  }
  summary->is_open = false;
  summary->is_done = true;
}

// Types that grow

static void pass_parameters(Search *search, Growth edge, const Type *type, bool is_inside) {
  if (type->kind == TYPE_PARAMETER) {
    edge.from = summary_of(search, edge.decl)->first_vertex + type->index;
    VEC_PUSH(search->rules->arena, &search->passes_to[edge.from], edge.to);
    if (is_inside) VEC_PUSH(search->rules->arena, &search->growths, edge);
  }
  VEC_EACH (index, type->arguments)
    pass_parameters(search, edge, type->arguments.items[index], true);
  if (type->result) pass_parameters(search, edge, type->result, true);
}

static void add_edges(Search *search, Growth edge, const Type *type) {
  const Summary *target = type->kind == TYPE_NAMED ? summary_of(search, type->decl) : NULL;
  VEC_EACH (index, type->arguments) {
    if (target && type->decl->variants.count > 0) {
      edge.to = target->first_vertex + index;
      pass_parameters(search, edge, type->arguments.items[index], false);
    }
    add_edges(search, edge, type->arguments.items[index]);
  }
  if (type->result) add_edges(search, edge, type->result);
}

static void add_decl_edges(Search *search, TypeDecl *decl) {
  if (decl->parameter_count == 0) return;
  VEC_EACH (variant, decl->variants) {
    VEC_EACH (index, decl->variants.items[variant].fields) {
      const Field *field = &decl->variants.items[variant].fields.items[index];
      add_edges(search, (Growth){.decl = decl, .field = field}, field->type);
    }
  }
}

static void report_growth(Rules *rules, Growth growth) {
  if (table_get_pointer(&rules->endless_decls, growth.decl)) return;
  table_put_pointer(rules->arena, &rules->endless_decls, growth.decl, growth.decl);
  Diag *diag =
      diag_error(rules->diags, DIAG_GROWING_TYPE, growth.field->span,
                 "`%s` holds itself at ever larger types, so it cannot be compiled per type",
                 growth.decl->name);
  diag_hint(diag, "pass its type parameters on unchanged");
}

void recursive_types_check(Rules *rules) {
  Search search = {.rules = rules};
  const Program *program = rules->program;
  uint32_t vertex_count = 0;
  VEC_EACH (index, program->decls) {
    const TypeDecl *decl = program->decls.items[index];
    Summary *summary = ARENA_NEW(rules->arena, Summary);
    summary->first_vertex = vertex_count;
    summary->is_held = ARENA_ARRAY(rules->arena, bool, decl->parameter_count);
    table_put_pointer(rules->arena, &search.summaries, decl, summary);
    vertex_count += decl->parameter_count;
  }
  search.passes_to = ARENA_ARRAY(rules->arena, Successors, vertex_count);
  VEC_EACH (index, program->decls) {
    TypeDecl *decl = program->decls.items[index];
    if (decl->kind == DECL_STRUCT) summarise_struct(&search, decl);
    add_decl_edges(&search, decl);
  }
  const uint32_t *components = cycles_find_components(rules->arena, search.passes_to, vertex_count);
  VEC_EACH (index, search.growths) {
    Growth growth = search.growths.items[index];
    if (components[growth.from] == components[growth.to]) report_growth(rules, growth);
  }
}
