// `base.name`: a field or a method of a value, a variant or a member of a type, or a module's item.
#include "check/body/forms.h"
#include "check/body/meaning.h"
#include "check/inquiry/notes.h"
#include "check/members.h"
#include "check/symbols.h"
#include "check/traits.h"

static Meaning mistake(Body *body, Span span) { return meaning_of_value(nodes_error(body, span)); }

// Members

static TypeVec owner_arguments(Body *body, Type *self, const Function *member, Span span) {
  TypeDecl *owner = member->owner;
  if (owner->kind != DECL_TRAIT) return self->arguments;
  Type *trait = NULL;
  if (types_is_a(self, DECL_TRAIT) && traits_is_dispatched(member)) {
    trait = traits_of_object(body->checker, self, owner);
  }
  if (!trait) trait = body_require_trait(body, self, owner, span, member->name);
  return types_trait_list(body->arena, self, trait);
}

static const char *trait_name_of(const Function *member) {
  const Function *declared = member->info->implements ? member->info->implements : member;
  return declared->owner->name;
}

static Meaning instantiate(Body *body, Type *self, Member member, AstName name) {
  if (member.rival) {
    const char *first = trait_name_of(member.function);
    Diag *diag = diag_error(body->diags, DIAG_AMBIGUOUS_NAME, name.span,
                            "`%s` is a method of both `%s` and `%s`", name.text, first,
                            trait_name_of(member.rival));
    diag_hint(diag, "say which, as in `%s.%s(value)`", first, name.text);
    return mistake(body, name.span);
  }
  TypeVec list = owner_arguments(body, self, member.function, name.span);
  return meaning_of_function(body, member.function, list, name);
}

static Member find_member(Body *body, const Type *type, const char *name) {
  return members_find(&body->inference, type, name, body->scope.module);
}

// A method that a literal has at every type it could take leaves that type open.
static Member find_for_literal(Body *body, const Type *type, const char *name) {
  bool is_integer = infer_is_open(type, VARIABLE_INTEGER);
  if (!is_integer && !infer_is_open(type, VARIABLE_FLOAT)) return (Member){0};
  Member member = find_member(body, body_scalar(body, is_integer ? SCALAR_I64 : SCALAR_F64), name);
  if (!member.function || !member.function->module->is_std) return (Member){0};
  const TypeDecl *family = is_integer ? body->known->integer : body->known->floating;
  const TypeDecl *owner = member.function->owner;
  return owner == family || traits_find_ancestor(family, owner) ? member : (Member){0};
}

bool selection_find_method(Body *body, Expr *receiver, AstName name, Meaning *method) {
  Type *type = body_current(body, receiver->type);
  Member member = find_for_literal(body, type, name.text);
  if (!member.function) {
    type = body_known_type(body, receiver);
    if (type->kind == TYPE_ERROR) {
      *method = mistake(body, name.span);
      return true;
    }
    member = find_member(body, type, name.text);
  }
  if (!member.function || !member.function->has_self) return false;
  *method = instantiate(body, type, member, name);
  if (method->kind == MEANING_FUNCTION) method->value = receiver;
  return true;
}

// Of values

static const Field *find_field(const Body *body, const Type *type, const char *name) {
  if (type->kind != TYPE_NAMED) return NULL;
  const Field *field = table_get_pointer(&type->decl->info->fields, name);
  return field && (!field->is_private || body->scope.module->is_std) ? field : NULL;
}

static Meaning read_field(Body *body, Expr *base, Type *type, const Field *field, Span span) {
  uint32_t index = (uint32_t)(field - type->decl->variants.items[0].fields.items);
  Type *field_type = types_substitute(body->arena, field->type, type->arguments);
  base->type = type;
  notes_use_field(body->checker, (AstName){field->name, span}, type->decl,
                  &type->decl->variants.items[0], field, field_type);
  return meaning_of_value(nodes_field(body, span, base, index, field_type));
}

// In a call, a field that holds a function hides every method but the type's own.
static bool prefers_field(const Body *body, const Type *type, const Field *field, Usage usage) {
  if (!usage.arguments) return true;
  return field->type->kind == TYPE_FUNCTION &&
         !members_find_declared(type->decl, field->name, body->scope.module);
}

// `xs.max()` means the greatest element, which `Ord.max` does not give.
static bool is_misread_extreme(Body *body, const Type *type, AstName name, Usage usage) {
  if (!usage.arguments || usage.arguments->count > 0 || type->kind != TYPE_NAMED) return false;
  if (!traits_find_impl(type->decl, body->known->iterable)) return false;
  const Function *method = find_member(body, type, name.text).function;
  return method && method->owner == body->known->ord;
}

static Meaning select_from_value(Body *body, Expr *base, AstName name, Usage usage) {
  Type *type = body_current(body, base->type);
  const Field *field = find_field(body, type, name.text);
  if (field && prefers_field(body, type, field, usage)) {
    return read_field(body, base, type, field, name.span);
  }
  Meaning method;
  if (!is_misread_extreme(body, type, name, usage) &&
      selection_find_method(body, base, name, &method)) {
    return method;
  }
  if (field) return read_field(body, base, type, field, name.span);
  missing_report_on_value(body, body_current(body, type), name, usage.arguments != NULL);
  return mistake(body, name.span);
}

Expr *selection_check_tuple_field(Body *body, const AstExpr *written) {
  Expr *base = expression_check(body, written->tuple_field.base, NULL);
  Type *type = body_known_type(body, base);
  uint32_t index = written->tuple_field.index;
  if (type->kind == TYPE_TUPLE && index < type->arguments.count) {
    return nodes_field(body, written->span, base, index, type->arguments.items[index]);
  }
  if (type->kind == TYPE_ERROR) return nodes_error(body, written->span);
  Diag *diag = diag_error(body->diags, DIAG_UNKNOWN_MEMBER, written->tuple_field.index_span,
                          "%s has no field `%u`", types_describe(body->arena, type), index);
  if (type->kind == TYPE_TUPLE && type->arguments.count > 0) {
    diag_hint(diag, "its last is `.%u`", type->arguments.count - 1);
  } else if (types_is(type, body->known->array)) {
    diag_hint(diag, "an element is written `[%u]`", index);
  }
  return nodes_error(body, written->span);
}

// Of types and modules

static Meaning select_from_type(Body *body, Type *type, AstName name) {
  type = body_current(body, type);
  if (types_is_a(type, DECL_ENUM)) {
    const Variant *variant = table_get_pointer(&type->decl->info->variants, name.text);
    if (variant) {
      return meaning_of_variant(type, (uint32_t)(variant - type->decl->variants.items), name);
    }
  }
  Member member = find_member(body, type, name.text);
  if (!member.function) {
    missing_report_on_type(body, type, name);
    return mistake(body, name.span);
  }
  if (!types_is_a(type, DECL_TRAIT)) return instantiate(body, type, member, name);
  // `Shape.area(x)` is the method of whatever type `x` has.
  Type *self = body_fresh(body);
  if (type->arguments.count > 0) body_require(body, self, type, name.span, name.text);
  return instantiate(body, self, member, name);
}

static Meaning select_from_module(Body *body, const Module *module, AstName name) {
  const VariantName *variant = table_get_pointer(&module->variants, name.text);
  bool is_variant = variant && !variant->next && variant->decl->module == module &&
                    variant->decl->is_public &&
                    !table_get_pointer(&module->symbols_by_name, name.text);
  if (is_variant) {
    Type *type = infer_fresh_instance(&body->inference, variant->decl);
    return meaning_of_variant(type, variant->index, name);
  }
  const Symbol *symbol = symbols_find_export(body->checker, body->scope.module, module, name);
  return symbol ? meaning_of_symbol(body, symbol, name) : mistake(body, name.span);
}

static Meaning select_from(Body *body, const Meaning *base, AstName name, Usage usage) {
  if (base->kind == MEANING_MODULE) return select_from_module(body, base->symbol->module, name);
  if (base->kind == MEANING_TYPE) return select_from_type(body, base->type, name);
  return select_from_value(body, meaning_to_value(body, base, NULL), name, usage);
}

Meaning selection_find(Body *body, const Meaning *base, AstName name, Usage usage) {
  notes_offer_members(body, name, base);
  Meaning meaning = select_from(body, base, name, usage);
  notes_use_meaning(body->checker, name, &meaning);
  return meaning;
}
