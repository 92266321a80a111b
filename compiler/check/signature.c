#include "check/signature.h"
#include "base/suggest.h"
#include "check/annotation.h"
#include "check/capabilities.h"
#include "check/linkage.h"
#include "check/traits.h"
#include "check/types.h"
#include <string.h>

Function *signature_new_function(Checker *checker, Module *module, const AstItem *item) {
  Function *function = ARENA_NEW(checker->arena, Function);
  *function = (Function){
      .kind = item->kind == AST_ITEM_CONST ? FUNCTION_CONSTANT : FUNCTION_PLAIN,
      .name = item->name.text,
      .span = item->kind == AST_ITEM_INVARIANT ? item->span : item->name.span,
      .is_public = item->modifiers.is_pub,
      .is_test = item->kind == AST_ITEM_TEST,
      .module = module,
      .info = ARENA_NEW(checker->arena, FunctionInfo),
  };
  *function->info = (FunctionInfo){.item = item, .scope = {.module = module}};
  VEC_PUSH(checker->arena, &checker->program->functions, function);
  return function;
}

// Modifiers

static bool is_named(const AstAttribute *attribute, const char *name) {
  return strcmp(attribute->name.text, name) == 0;
}

static void report_misplaced(Checker *checker, const AstAttribute *attribute) {
  diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span, "`@%s` has no meaning here",
             attribute->name.text);
}

void signature_check_plain_modifiers(Checker *checker, const AstItem *item) {
  linkage_refuse(checker, &item->modifiers);
  VEC_EACH (i, item->modifiers.attributes) {
    report_misplaced(checker, &item->modifiers.attributes.items[i]);
  }
}

bool signature_check_field_modifiers(Checker *checker, const Module *module, const AstItem *item) {
  linkage_refuse(checker, &item->modifiers);
  bool is_private = false;
  VEC_EACH (i, item->modifiers.attributes) {
    const AstAttribute *attribute = &item->modifiers.attributes.items[i];
    if (module->is_std && is_named(attribute, "private")) {
      is_private = true;
    } else {
      report_misplaced(checker, attribute);
    }
  }
  return is_private;
}

// Whatever any other module does is taken to reach outside, so that a new native is safe unmarked.
static bool keeps_within_process(const Checker *checker, const Module *module) {
  return module == checker->prelude || strcmp(module->name, "std.runtime") == 0;
}

static bool read_library_attribute(const Checker *checker, Function *function,
                                   const AstAttribute *attribute) {
  const AstArgumentVec *arguments = &attribute->arguments;
  if (is_named(attribute, "intrinsic")) {
    function->kind = FUNCTION_INTRINSIC;
  } else if (is_named(attribute, "impure")) {
    function->is_impure = true;
    function->reaches_outside = !keeps_within_process(checker, function->module);
  } else if (is_named(attribute, "ties")) {
    function->ties_to_heap = true;
  } else if (is_named(attribute, "reenters")) {
    function->runs_actions = true;
  } else if (is_named(attribute, "total")) {
    function->is_total = true;
  } else if (is_named(attribute, "private")) {
    function->info->is_private = true;
  } else if (is_named(attribute, "native") && arguments->count == 1 &&
             arguments->items[0].value->kind == AST_EXPR_STRING) {
    function->kind = FUNCTION_NATIVE;
    function->symbol = arguments->items[0].value->string.bytes;
  } else {
    return false;
  }
  return true;
}

static void report_unknown_attribute(Checker *checker, const AstAttribute *attribute) {
  Diag *diag = diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span,
                          "there is no attribute `@%s`", attribute->name.text);
  static const char *const known[] = {"inline", "noinline", "inplace", "link", "symbol", "host"};
  Suggestion suggestion = suggest_start(attribute->name.text);
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) suggest_consider(&suggestion, known[i]);
  if (!suggest_hint(&suggestion, diag))
    diag_hint(diag, "a function may be `@inline`, `@noinline` or `@inplace`");
}

static void read_attribute(Checker *checker, Function *function, const AstAttribute *attribute) {
  if (function->module->is_std && read_library_attribute(checker, function, attribute)) return;
  if (linkage_read_attribute(checker, function, attribute)) return;
  if (is_named(attribute, "inline")) {
    function->is_inline = true;
  } else if (is_named(attribute, "noinline")) {
    function->is_noinline = true;
  } else if (is_named(attribute, "inplace")) {
    function->is_inplace = true;
  } else {
    report_unknown_attribute(checker, attribute);
    function->has_errors = true;
    return;
  }
  if (function->kind == FUNCTION_CONSTANT) {
    report_misplaced(checker, attribute);
  } else if (attribute->arguments.count > 0) {
    diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span, "`@%s` takes no arguments",
               attribute->name.text);
  } else if (function->is_inline && function->is_noinline) {
    diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span,
               "`%s` cannot be both `@inline` and `@noinline`", function->name);
  }
}

// Parameters and results

static void add_parameter(Checker *checker, Function *function, AstName name, Type *type,
                          bool is_inout) {
  Local *local = ARENA_NEW(checker->arena, Local);
  *local = (Local){name.text, name.span, type, .is_mutable = is_inout, .is_inout = is_inout};
  VEC_PUSH(checker->arena, &function->parameters, (Parameter){.local = local});
  function->has_errors |= type->has_error;
}

static void add_self(Checker *checker, Function *function, Span span, bool is_inout) {
  Type *type = function->info->scope.self;
  if (!type) {
    Diag *diag = diag_error(checker->diags, DIAG_MISPLACED_SELF, span,
                            "`%s` takes `self`, but is not inside a type", function->name);
    diag_hint(diag,
              "move it into its type or an `extend`, or give the parameter a name and a type");
    type = checker->error;
  }
  function->has_self = function->owner != NULL;
  // An actor's fields are changed through the reference, which itself stays as it is.
  if (function->owner && function->owner->is_actor) {
    function->info->changes_actor = is_inout || function->is_behaviour;
    is_inout = false;
  }
  add_parameter(checker, function, (AstName){checker_name(checker, "self"), span}, type, is_inout);
}

// All of a behaviour's signature must be fit to cross, with or without `val`. The rules see to
// that.
static TypeScope scope_with_capabilities(Checker *checker, Function *function) {
  TypeScope scope = function->info->scope;
  scope.shared =
      function->is_behaviour ? ARENA_NEW(checker->arena, BoundVec) : &function->info->needs;
  return scope;
}

static void read_parameters(Checker *checker, Function *function, const AstFunction *written) {
  FunctionInfo *info = function->info;
  if (written->has_self) {
    add_self(checker, function, written->self_span, written->is_self_inout);
  } else if (function->is_behaviour) {
    add_self(checker, function, function->span, false);
  }
  TypeScope scope = scope_with_capabilities(checker, function);
  Table names = {0};
  VEC_EACH (i, written->parameters) {
    const AstField *parameter = &written->parameters.items[i];
    const AstField *first = table_get_pointer(&names, parameter->name.text);
    if (first)
      checker_report_duplicate(checker, "the parameter", parameter->name, first->name.span);
    table_put_pointer(checker->arena, &names, parameter->name.text, (void *)parameter);
    bool is_inout = false;
    Type *type = annotation_resolve_parameter(checker, &scope, parameter->type, &is_inout);
    annotation_add_needs(checker, type, parameter->type->span, &info->needs);
    add_parameter(checker, function, parameter->name, type, is_inout);
    if (!type->has_error) {
      VEC_LAST(function->parameters).capabilities =
          annotation_find_capabilities(checker, &scope, parameter->type);
    }
    if (is_inout && parameter->default_value) {
      diag_error(checker->diags, DIAG_MISPLACED_INOUT, parameter->default_value->span,
                 "the `inout` parameter `%s` cannot have a default", parameter->name.text);
    }
  }
}

static void read_result(Checker *checker, Function *function, const AstType *written) {
  TypeScope scope =
      function->is_behaviour ? scope_with_capabilities(checker, function) : function->info->scope;
  function->result = annotation_resolve(checker, &scope, written);
  annotation_add_needs(checker, function->result, written->span, &function->info->needs);
  function->has_errors |= function->result->has_error;
}

static void check_body_presence(Checker *checker, const Function *function) {
  const FunctionInfo *info = function->info;
  bool is_required_by_trait = function->owner && function->owner->kind == DECL_TRAIT &&
                              info->block == function->owner->info->block;
  if (signature_has_body(function) || is_required_by_trait || function->has_errors) return;
  Diag *diag = diag_error(checker->diags, DIAG_MISSING_BODY, function->span, "`%s` has no body",
                          function->name);
  diag_hint(diag, "add one in braces; only a method in a trait's declaration may do without");
}

static void read_function(Checker *checker, Function *function, const AstFunction *written) {
  FunctionInfo *info = function->info;
  if (written->kind == AST_FUNCTION_LEMMA) function->kind = FUNCTION_LEMMA;
  function->is_behaviour = written->kind == AST_FUNCTION_BEHAVIOUR;
  check_body_presence(checker, function);
  annotation_add_parameters(checker, &info->scope, &written->generics);
  annotation_add_bounds(checker, &info->scope, &written->generics, &info->demands);
  read_parameters(checker, function, written);
  function->result = checker->unit;
  if (written->result) read_result(checker, function, written->result);
  if (written->result && function->kind == FUNCTION_LEMMA) {
    Diag *diag = diag_error(checker->diags, DIAG_MISPLACED_CONTRACT, written->result->span,
                            "a lemma has no result");
    diag_hint(diag, "state what it proves with `ensures`");
  }
}

static void read_constant(Checker *checker, Function *constant, const AstType *written) {
  if (written) {
    read_result(checker, constant, written);
  } else if (constant->owner && constant->owner->kind == DECL_TRAIT) {
    diag_error(checker->diags, DIAG_TYPE_UNKNOWN, constant->span,
               "the trait's constant `%s` needs a written type", constant->name);
    constant->result = checker->error;
  }
}

static void gather_bounds(Checker *checker, Function *function) {
  FunctionInfo *info = function->info;
  if (info->block) {
    function->bounds = traits_assumed_in(checker, info->block);
    VEC_EACH (i, info->block->conditions) {
      VEC_PUSH(checker->arena, &info->demands, info->block->conditions.items[i]);
    }
  }
  VEC_EACH (i, info->demands) traits_assume(checker, &function->bounds, info->demands.items[i]);
  // A parameter of type `Map[K, V]` says by itself that `K: Hash`.
  uint32_t written_count = function->bounds.count;
  traits_add_implied(checker, &function->bounds, info->needs);
  for (uint32_t i = written_count; i < function->bounds.count; i++) {
    VEC_PUSH(checker->arena, &info->demands, function->bounds.items[i]);
  }
  // A value has met the bounds of its type already. A static method has no value to show.
  if (!function->owner || function->has_self || function->owner->kind == DECL_TRAIT) return;
  VEC_EACH (i, function->owner->bounds) {
    VEC_PUSH(checker->arena, &info->demands, function->owner->bounds.items[i]);
  }
}

void signature_read(Checker *checker, Function *function) {
  FunctionInfo *info = function->info;
  const AstItem *item = info->item;
  uint32_t earlier_errors = diag_error_count(checker->diags);
  info->owner_parameter_count = info->scope.parameters.count;
  linkage_read_modifiers(checker, function);
  VEC_EACH (i, item->modifiers.attributes) {
    read_attribute(checker, function, &item->modifiers.attributes.items[i]);
  }
  if (item->kind == AST_ITEM_FUNCTION) {
    read_function(checker, function, &item->function);
  } else if (item->kind == AST_ITEM_CONST) {
    read_constant(checker, function, item->constant.type);
  } else if (item->kind == AST_ITEM_INVARIANT) {
    add_self(checker, function, item->name.span, false);
    function->result = checker_scalar(checker, SCALAR_BOOL);
  } else {
    function->is_behaviour = item->kind == AST_ITEM_INIT;
    if (function->is_behaviour) add_self(checker, function, item->name.span, false);
    function->result = checker->unit;
  }
  function->type_parameter_count = info->scope.parameters.count;
  gather_bounds(checker, function);
  function->has_errors |= diag_error_count(checker->diags) > earlier_errors;
}

bool signature_has_body(const Function *function) {
  const AstItem *item = function->info->item;
  return item->kind != AST_ITEM_FUNCTION || item->function.body ||
         function->kind == FUNCTION_INTRINSIC || function->kind == FUNCTION_NATIVE ||
         function->kind == FUNCTION_EXTERN;
}

Reply signature_reply(const Checker *checker, const Function *behaviour) {
  if (types_is_unit(behaviour->result)) return REPLY_NONE;
  return types_is(behaviour->result, checker->known.promise) ? REPLY_PROMISE : REPLY_VALUE;
}

static const char *keyword_of(const Function *function) {
  if (function->is_behaviour) return "be";
  return function->kind == FUNCTION_LEMMA ? "lemma" : "fn";
}

static void show_generics(Text *out, const Function *function) {
  const FunctionInfo *info = function->info;
  for (uint32_t i = info->owner_parameter_count; i < function->type_parameter_count; i++) {
    const Type *parameter = info->scope.parameters.items[i];
    text_format(out, "%s%s", i == info->owner_parameter_count ? "[" : ", ", parameter->name);
    const char *separator = ": ";
    VEC_EACH (j, info->demands) {
      if (info->demands.items[j].subject != parameter) continue;
      text_format(out, "%s%s", separator, types_show(out->arena, info->demands.items[j].trait));
      separator = " + ";
    }
    if (i + 1 == function->type_parameter_count) text_add(out, "]");
  }
}

const char *signature_show(Checker *checker, const Function *function, TypeVec arguments) {
  Arena *arena = checker->arena;
  Type *result = types_substitute(arena, function->result ?: checker->error, arguments);
  if (function->kind == FUNCTION_CONSTANT) {
    return arena_format(arena, "const %s: %s", function->name, types_show(arena, result));
  }
  Text out = {.arena = arena};
  text_format(&out, "%s %s", keyword_of(function), function->name);
  show_generics(&out, function);
  text_add(&out, "(");
  uint32_t first = function->is_behaviour;
  for (uint32_t i = first; i < function->parameters.count; i++) {
    const Local *local = function->parameters.items[i].local;
    const char *inout = local->is_inout ? "inout " : "";
    if (i == 0 && function->has_self) {
      text_format(&out, "%sself", inout);
      continue;
    }
    Type *type = types_substitute(arena, local->type, arguments);
    text_format(&out, "%s%s: %s%s", i > first ? ", " : "", local->name, inout,
                capabilities_show(arena, type, function->parameters.items[i].capabilities));
  }
  text_add(&out, ")");
  if (!types_is_unit(result)) text_format(&out, " -> %s", types_show(arena, result));
  return text_string(&out);
}

void signature_check_main(Checker *checker) {
  if (!checker->main) return;
  const Symbol *symbol =
      table_get_pointer(&checker->main->symbols_by_name, checker_name(checker, "main"));
  if (!symbol || symbol->kind != SYMBOL_FUNCTION) return;
  Function *main = symbol->function;
  checker->program->main = main;
  if (main->has_errors) return;
  const Type *result = main->result;
  if (result && types_is(result, checker->known.result)) result = result->arguments.items[0];
  bool takes_nothing = main->parameters.count == 0 && main->type_parameter_count == 0;
  if (main->kind == FUNCTION_PLAIN && takes_nothing && result && types_is_unit(result)) return;
  Diag *diag = diag_error(checker->diags, DIAG_BAD_MAIN, main->span,
                          "`main` must be `fn main()` or `fn main() -> Result[(), Error]`");
  if (main->parameters.count > 0) diag_hint(diag, "`args()` gives the command's arguments");
}
