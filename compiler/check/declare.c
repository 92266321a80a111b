#include "check/declare.h"
#include "check/actors.h"
#include "check/annotation.h"
#include "check/inquiry/notes.h"
#include "check/signature.h"
#include "check/symbols.h"
#include "check/traits.h"
#include "check/types.h"

// Names

static Type *new_parameter(Checker *checker, uint32_t index, const char *name) {
  return types_new(checker->arena, (Type){TYPE_PARAMETER, .index = index, .name = name});
}

static TypeDecl *new_decl(Checker *checker, DeclKind kind, AstName name) {
  TypeDecl *decl = ARENA_NEW(checker->arena, TypeDecl);
  *decl = (TypeDecl){kind, name.text, name.span, .info = ARENA_NEW(checker->arena, DeclInfo)};
  if (kind == DECL_TRAIT) {
    Type *self = new_parameter(checker, 0, checker_name(checker, "Self"));
    VEC_PUSH(checker->arena, &decl->info->parameters, self);
  }
  VEC_PUSH(checker->arena, &checker->program->decls, decl);
  return decl;
}

static Type *self_type(Checker *checker, TypeDecl *decl, TypeVec parameters) {
  if (decl->kind == DECL_TRAIT) return parameters.items[0];
  return types_named(checker->arena, decl, parameters);
}

static void set_parameters(Checker *checker, TypeDecl *decl, TypeVec parameters) {
  decl->info->parameters = parameters;
  decl->info->self = self_type(checker, decl, parameters);
  decl->parameter_count = parameters.count - (decl->kind == DECL_TRAIT);
}

TypeDecl *declare_built_in(Checker *checker, DeclKind kind, const char *name) {
  TypeDecl *decl = new_decl(checker, kind, (AstName){.text = checker_name(checker, name)});
  decl->is_public = true;
  TypeVec parameters = decl->info->parameters;
  if (kind != DECL_SCALAR) {
    Type *parameter = new_parameter(checker, parameters.count, checker_name(checker, "T"));
    VEC_PUSH(checker->arena, &parameters, parameter);
  }
  set_parameters(checker, decl, parameters);
  return decl;
}

static MemberBlock *new_block(Checker *checker, TypeDecl *decl, const AstItem *item,
                              TypeScope scope) {
  MemberBlock *block = ARENA_NEW(checker->arena, MemberBlock);
  *block = (MemberBlock){.decl = decl, .item = item, .scope = scope};
  block->scope.self = self_type(checker, decl, scope.parameters);
  VEC_PUSH(checker->arena, &checker->blocks, block);
  return block;
}

static void name_variants(Checker *checker, TypeDecl *decl, const AstItemVec *members) {
  // The table points into the vector, so that must never move.
  decl->variants.items = ARENA_ARRAY(checker->arena, Variant, members->count);
  decl->variants.capacity = members->count;
  VEC_EACH (i, *members) {
    const AstItem *member = members->items[i];
    if (member->kind != AST_ITEM_VARIANT) continue;
    const Variant *first = table_get_pointer(&decl->info->variants, member->name.text);
    if (first) {
      checker_report_duplicate(checker, "the variant", member->name, first->span);
      continue;
    }
    if (!checker_is_capitalised(member->name.text)) {
      Diag *diag = diag_error(checker->diags, DIAG_LOWER_CASE_VARIANT, member->name.span,
                              "the variant `%s` must start with a capital", member->name.text);
      diag_hint(diag, "in a pattern, any other name is a new variable");
    }
    VEC_PUSH(checker->arena, &decl->variants,
             (Variant){.name = member->name.text, .span = member->name.span});
    table_put_pointer(checker->arena, &decl->info->variants, member->name.text,
                      &VEC_LAST(decl->variants));
  }
}

static DeclKind kind_of(AstDeclKind kind) {
  switch (kind) {
  case AST_DECL_STRUCT: return DECL_STRUCT;
  case AST_DECL_CLASS:
  case AST_DECL_ACTOR: return DECL_CLASS;
  case AST_DECL_ENUM: return DECL_ENUM;
  case AST_DECL_TRAIT:
  case AST_DECL_ACTOR_TRAIT: return DECL_TRAIT;
  case AST_DECL_EXTEND: break;
  }
  UNREACHABLE("this item declares no type");
}

TypeDecl *declare_type(Checker *checker, Module *module, const AstItem *item) {
  TypeDecl *decl = new_decl(checker, kind_of(item->decl.kind), item->name);
  decl->module = module;
  decl->is_actor = item->decl.kind == AST_DECL_ACTOR || item->decl.kind == AST_DECL_ACTOR_TRAIT;
  decl->is_public = item->modifiers.is_pub;
  TypeScope scope = {.module = module, .parameters = decl->info->parameters};
  annotation_add_parameters(checker, &scope, &item->decl.generics);
  set_parameters(checker, decl, scope.parameters);
  decl->info->block = new_block(checker, decl, item, scope);
  if (decl->kind == DECL_ENUM) {
    name_variants(checker, decl, &item->decl.members);
  } else if (decl->kind != DECL_TRAIT) {
    VEC_PUSH(checker->arena, &decl->variants, (Variant){.name = decl->name, .span = decl->span});
  }
  return decl;
}

// Extensions

static TypeDecl *find_extended(Checker *checker, Module *module, AstName name) {
  const Symbol *symbol = symbols_find(checker, module, name.text);
  notes_use_symbol(checker, name, symbol);
  if (symbol && symbol->kind == SYMBOL_TYPE) return symbol->decl;
  AstType written = {AST_TYPE_NAMED, name.span, .named.path = {&name, 1, 1}};
  Type *type = annotation_resolve(checker, &(TypeScope){.module = module}, &written);
  if (type->kind == TYPE_NAMED && type->arguments.count == 0) return type->decl;
  if (type->kind == TYPE_ERROR) return NULL;
  Diag *diag = diag_error(checker->diags, DIAG_BAD_EXTENSION, name.span,
                          "the alias `%s` cannot be extended", name.text);
  diag_hint(diag, "it stands for `%s`; extend a declared type by its own name",
            types_show(checker->arena, type));
  return NULL;
}

// In `extend Array[Int]` the name in brackets is a type, which the parameter must then be.
static const Symbol *find_fixed_argument(Checker *checker, Module *module,
                                         const AstGeneric *generic, const Type *parameter) {
  if (generic->bounds.count > 0 || generic->name.text == parameter->name) return NULL;
  const Symbol *symbol = symbols_find(checker, module, generic->name.text);
  return symbol && (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_ALIAS) ? symbol : NULL;
}

static void open_extension(Checker *checker, Module *module, const AstItem *item) {
  Arena *arena = checker->arena;
  TypeDecl *decl = find_extended(checker, module, item->name);
  if (!decl) return;
  const AstGenericVec *generics = &item->decl.generics;
  if (generics->count > 0 && generics->count != decl->parameter_count) {
    diag_error(checker->diags, DIAG_TYPE_ARGUMENTS, item->name.span,
               "`%s` has %u type parameter%s, not %u", decl->name, decl->parameter_count,
               checker_plural(decl->parameter_count), generics->count);
    decl->info->has_unknown_trait = true;
    return;
  }
  TypeVec parameters =
      types_list(arena, decl->info->parameters.items, decl->info->parameters.count);
  BoundVec conditions = {0};
  VEC_EACH (i, *generics) {
    const AstGeneric *generic = &generics->items[i];
    uint32_t index = i + (decl->kind == DECL_TRAIT);
    const Symbol *symbol = find_fixed_argument(checker, module, generic, parameters.items[index]);
    parameters.items[index] = new_parameter(checker, index, generic->name.text);
    notes_declare_type_parameter(checker, generic->name, parameters.items[index], symbol);
    if (!symbol) continue;
    Type *fixed = annotation_apply(checker, symbol, (TypeVec){0}, generic->name.span);
    Type *is = types_named(arena, checker->known.is, TYPES_LIST(arena, fixed));
    VEC_PUSH(arena, &conditions, (Bound){parameters.items[index], is, generic->name.span});
  }
  TypeScope scope = {.module = module, .parameters = parameters};
  new_block(checker, decl, item, scope)->conditions = conditions;
}

static void open_extensions(Checker *checker, Module *module) {
  VEC_EACH (i, module->items) {
    const AstItem *item = module->items.items[i];
    bool is_decl = item->kind == AST_ITEM_DECL;
    if (is_decl || item->kind == AST_ITEM_ALIAS) signature_check_plain_modifiers(checker, item);
    if (is_decl && item->decl.kind == AST_DECL_EXTEND) open_extension(checker, module, item);
  }
}

// Bounds and supertraits

static bool is_extension(const MemberBlock *block) { return block != block->decl->info->block; }

static void read_header(Checker *checker, MemberBlock *block) {
  TypeDecl *decl = block->decl;
  const AstDecl *written = &block->item->decl;
  annotation_add_bounds(checker, &block->scope, &written->generics,
                        is_extension(block) ? &block->conditions : &decl->bounds);
  VEC_EACH (i, written->traits) {
    const AstType *named = written->traits.items[i];
    Type *trait = annotation_resolve_trait(checker, &block->scope, named, block->scope.self);
    if (trait && decl->kind == DECL_TRAIT && is_extension(block)) {
      Diag *diag = diag_error(checker->diags, DIAG_BAD_EXTENSION, named->span,
                              "`extend` cannot give the trait `%s` a supertrait", decl->name);
      diag_hint(diag, "name `%s` where `%s` is declared", trait->decl->name, decl->name);
      trait = NULL;
    }
    if (trait && trait->decl == checker->known.class_bound) {
      Diag *diag = diag_error(checker->diags, DIAG_BAD_EXTENSION, named->span,
                              "`Class` can only be a bound");
      diag_hint(diag, "every class has it already, and no other type can");
      trait = NULL;
    }
    if (trait && actors_admit_trait(checker, decl, trait->decl, named->span)) {
      VEC_PUSH(checker->arena, &block->traits, (Bound){block->scope.self, trait, named->span});
    }
    decl->info->has_unknown_trait |= !trait;
  }
}

static void add_ancestor(Checker *checker, TypeDecl *trait, Type *ancestor, Span span) {
  if (traits_find_ancestor(trait, ancestor->decl)) return;
  if (ancestor->size > CHECKER_MAX_TYPE_SIZE) {
    checker_report_huge_type(checker, span);
  } else if (trait->info->ancestors.count < CHECKER_MAX_DEPENDENCIES) {
    VEC_PUSH(checker->arena, &trait->info->ancestors, ancestor);
    return;
  } else if (!trait->info->has_unknown_trait) {
    diag_error(checker->diags, DIAG_LIMIT, span, "`%s` has more than %d supertraits", trait->name,
               CHECKER_MAX_DEPENDENCIES);
  }
  trait->info->has_unknown_trait = true;
}

static bool can_inherit(Checker *checker, const TypeDecl *trait, Bound parent) {
  if (parent.trait->decl->info->ancestry == PROGRESS_STARTED) {
    diag_error(checker->diags, DIAG_CIRCULAR_DEFINITION, parent.span,
               "`%s` is its own supertrait, through `%s`", trait->name, parent.trait->decl->name);
    return false;
  }
  if (checker->depth < CHECKER_MAX_DEPENDENCIES) return true;
  diag_error(checker->diags, DIAG_LIMIT, parent.span, "supertraits are nested more than %d deep",
             CHECKER_MAX_DEPENDENCIES);
  return false;
}

static void find_ancestors(Checker *checker, TypeDecl *trait) {
  DeclInfo *info = trait->info;
  if (info->ancestry != PROGRESS_WAITING || !info->block) return;
  info->ancestry = PROGRESS_STARTED;
  checker->depth++;
  VEC_EACH (i, info->block->traits) {
    Bound parent = info->block->traits.items[i];
    if (!can_inherit(checker, trait, parent)) {
      info->has_unknown_trait = true;
      continue;
    }
    const DeclInfo *inherited = parent.trait->decl->info;
    find_ancestors(checker, parent.trait->decl);
    info->has_unknown_trait |= inherited->has_unknown_trait;
    VEC_PUSH(checker->arena, &trait->supertraits, parent.trait);
    add_ancestor(checker, trait, parent.trait, parent.span);
    TypeVec list = types_trait_list(checker->arena, info->self, parent.trait);
    VEC_EACH (j, inherited->ancestors) {
      Type *ancestor = types_substitute(checker->arena, inherited->ancestors.items[j], list);
      add_ancestor(checker, trait, ancestor, parent.span);
    }
  }
  checker->depth--;
  info->ancestry = PROGRESS_DONE;
}

// Fields

static void add_field(Checker *checker, const MemberBlock *block, Variant *variant, Table *names,
                      const AstField *written, bool is_private) {
  const char *name = written->name.text;
  const AstField *first = name ? table_get_pointer(names, name) : NULL;
  if (first) {
    checker_report_duplicate(checker, "the field", written->name, first->name.span);
    return;
  }
  if (name) table_put_pointer(checker->arena, names, name, (void *)written);
  Field field = {name, name ? written->name.span : written->span,
                 annotation_resolve(checker, &block->scope, written->type),
                 .is_private = is_private};
  // A field of type `Map[K, V]` says by itself that `K: Hash`.
  BoundVec needs = {0};
  annotation_add_needs(checker, field.type, written->type->span, &needs);
  traits_add_implied(checker, &block->decl->bounds, needs);
  VEC_PUSH(checker->arena, &variant->fields, field);
  if (!written->default_value) return;
  FieldDefault pending = {variant, variant->fields.count - 1, written->default_value};
  VEC_PUSH(checker->arena, &block->decl->info->defaults, pending);
}

static void read_payload(Checker *checker, const MemberBlock *block, const AstItem *member) {
  Variant *variant = table_get_pointer(&block->decl->info->variants, member->name.text);
  if (variant->span.start != member->name.span.start) return;
  signature_check_plain_modifiers(checker, member);
  Table names = {0};
  VEC_EACH (i, member->payload) {
    add_field(checker, block, variant, &names, &member->payload.items[i], false);
  }
}

static void read_fields(Checker *checker, const MemberBlock *block) {
  TypeDecl *decl = block->decl;
  if (is_extension(block) || decl->kind == DECL_TRAIT) return;
  Table names = {0};
  VEC_EACH (i, block->item->decl.members) {
    const AstItem *member = block->item->decl.members.items[i];
    if (member->kind == AST_ITEM_VARIANT) read_payload(checker, block, member);
    if (member->kind != AST_ITEM_FIELD) continue;
    bool is_private = signature_check_field_modifiers(checker, decl->module, member);
    add_field(checker, block, &decl->variants.items[0], &names, &member->field, is_private);
  }
  VEC_EACH (i, decl->info->defaults) {
    FieldDefault pending = decl->info->defaults.items[i];
    Field *field = &pending.variant->fields.items[pending.field];
    table_put_pointer(checker->arena, &decl->info->defaulted, field, field);
  }
  if (decl->kind == DECL_ENUM) return;
  VEC_EACH (i, decl->variants.items[0].fields) {
    Field *field = &decl->variants.items[0].fields.items[i];
    table_put_pointer(checker->arena, &decl->info->fields, field->name, field);
  }
}

// Methods, constants and invariants

static bool has_method(const TypeDecl *trait, const char *name) {
  return table_get_pointer(&trait->info->methods, name) != NULL;
}

// The trait named by the member's own braces that asks for a method of its name.
static const TypeDecl *trait_served(const Function *member) {
  const BoundVec *traits = &member->info->block->traits;
  VEC_EACH (i, *traits) {
    const TypeDecl *trait = traits->items[i].trait->decl;
    if (has_method(trait, member->name)) return trait;
  }
  return NULL;
}

// A program's member hides one of the library, and two traits may each be given a method of one
// name.
static bool may_share_name(const Function *earlier, const Function *later) {
  if (earlier->module->is_std && !later->module->is_std) return true;
  if (earlier->info->block == later->info->block || later->owner->kind == DECL_TRAIT) return false;
  return trait_served(earlier) && trait_served(later);
}

static void add_method(Checker *checker, TypeDecl *decl, Function *method) {
  Function *earlier = table_get_pointer(&decl->info->methods, method->name);
  const Variant *variant = table_get_pointer(&decl->info->variants, method->name);
  method->method_index = decl->methods.count;
  VEC_PUSH(checker->arena, &decl->methods, method);
  if (variant || (earlier && !may_share_name(earlier, method))) {
    checker_report_duplicate(checker, "the member", (AstName){method->name, method->span},
                             variant ? variant->span : earlier->span);
    method->has_errors = true;
    return;
  }
  method->info->namesake = earlier;
  table_put_pointer(checker->arena, &decl->info->methods, method->name, method);
  const TypeDecl *trait = decl->kind == DECL_TRAIT ? NULL : trait_served(method);
  if (trait && trait->module == checker->prelude && !trait->is_public)
    method->info->is_private = true;
}

static void add_member(Checker *checker, MemberBlock *block, const AstItem *item) {
  TypeDecl *decl = block->decl;
  bool is_invariant = item->kind == AST_ITEM_INVARIANT;
  bool is_named = item->kind == AST_ITEM_FUNCTION || item->kind == AST_ITEM_CONST;
  if (!is_invariant && !is_named && item->kind != AST_ITEM_INIT) return;
  if (is_invariant && (is_extension(block) || decl->kind == DECL_TRAIT)) {
    diag_error(
        checker->diags, DIAG_MISPLACED_CONTRACT, item->name.span,
        "an `invariant` belongs in the declaration of a struct, an enum, a class or an actor");
    return;
  }
  Function *member = signature_new_function(checker, block->scope.module, item);
  member->owner = decl;
  member->info->block = block;
  member->info->scope = block->scope;
  signature_read(checker, member);
  actors_check_member(checker, member);
  if (is_invariant) {
    VEC_PUSH(checker->arena, &decl->invariants, member);
  } else if (is_named) {
    add_method(checker, decl, member);
  } else if (decl->init) {
    checker_report_duplicate(checker, "the block", item->name, decl->init->span);
  } else {
    decl->init = member;
  }
}

static void add_members(Checker *checker, bool of_traits) {
  VEC_EACH (i, checker->blocks) {
    MemberBlock *block = checker->blocks.items[i];
    if ((block->decl->kind == DECL_TRAIT) != of_traits) continue;
    const AstItemVec *members = &block->item->decl.members;
    VEC_EACH (j, *members) add_member(checker, block, members->items[j]);
  }
}

void declare_contents(Checker *checker) {
  Program *program = checker->program;
  VEC_EACH (i, checker->aliases) annotation_resolve_alias(checker, checker->aliases.items[i]);
  VEC_EACH (i, checker->modules) open_extensions(checker, checker->modules.items[i]);
  VEC_EACH (i, checker->blocks) read_header(checker, checker->blocks.items[i]);
  VEC_EACH (i, program->decls) {
    if (program->decls.items[i]->kind == DECL_TRAIT)
      find_ancestors(checker, program->decls.items[i]);
  }
  VEC_EACH (i, checker->blocks) read_fields(checker, checker->blocks.items[i]);
  VEC_EACH (i, program->functions) signature_read(checker, program->functions.items[i]);
  add_members(checker, true);
  add_members(checker, false);
}
