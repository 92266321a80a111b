#include "check/linkage.h"
#include <ctype.h>
#include <string.h>

void linkage_refuse(Checker *checker, const AstModifiers *modifiers) {
  if (!modifiers->is_extern && !modifiers->is_export) return;
  diag_error(checker->diags, DIAG_BAD_LINKAGE, modifiers->span, "only a top-level `fn` can be `%s`",
             modifiers->is_extern ? "extern" : "export");
}

void linkage_read_modifiers(Checker *checker, Function *function) {
  const AstItem *item = function->info->item;
  const AstModifiers *modifiers = &item->modifiers;
  if (!modifiers->is_extern && !modifiers->is_export) return;
  bool is_plain = item->kind == AST_ITEM_FUNCTION && item->function.kind == AST_FUNCTION_PLAIN;
  if (!is_plain || function->owner || function->info->scope.outer) {
    linkage_refuse(checker, modifiers);
    function->has_errors = true;
  } else if (modifiers->is_extern && modifiers->is_export) {
    diag_error(checker->diags, DIAG_BAD_LINKAGE, modifiers->span,
               "`%s` cannot be both `extern` and `export`", function->name);
    function->has_errors = true;
  } else if (modifiers->is_export) {
    function->is_export = true;
    function->symbol = function->name;
  } else if (item->function.body) {
    Diag *diag = diag_error(checker->diags, DIAG_BAD_LINKAGE, function->span,
                            "`%s` is `extern`, so its body is C's", function->name);
    diag_hint(diag, "remove the body, or write `export fn` to let C call this one");
  } else {
    function->kind = FUNCTION_EXTERN;
    function->symbol = function->name;
    // C may have kept a callback from an earlier call.
    function->is_impure = function->runs_actions = true;
  }
}

// Null, after a report, unless it is a literal with no control character in it.
static const char *read_text(Checker *checker, const AstAttribute *attribute, uint32_t position) {
  const AstArgument *argument = &attribute->arguments.items[position];
  const AstExpr *value = argument->value;
  bool is_text = value->kind == AST_EXPR_STRING && !argument->name.text;
  for (uint32_t i = 0; is_text && i < value->string.length; i++)
    is_text = !iscntrl((unsigned char)value->string.bytes[i]);
  if (is_text) return value->string.bytes;
  diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, value->span, "`@%s` takes a name in quotes",
             attribute->name.text);
  return NULL;
}

static bool is_library_name(const char *name) {
  for (const char *at = name; *at; at++) {
    if (!isalnum((unsigned char)*at) && !strchr("_.+-", *at)) return false;
  }
  return *name && *name != '-';
}

static bool is_library_path(const char *path) {
  const char *file = strrchr(path, '/');
  const char *suffix = file ? strrchr(file, '.') : NULL;
  return suffix && (strcmp(suffix, ".a") == 0 || strcmp(suffix, ".o") == 0 ||
                    strcmp(suffix, ".so") == 0 || strstr(file, ".so."));
}

static void read_libraries(Checker *checker, Function *function, const AstAttribute *attribute) {
  if (attribute->arguments.count == 0)
    diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span,
               "`@link` takes a name in quotes");
  VEC_EACH (i, attribute->arguments) {
    Library library = {read_text(checker, attribute, i), attribute->arguments.items[i].value->span};
    if (!library.name) continue;
    if (is_library_name(library.name) || is_library_path(library.name)) {
      VEC_PUSH(checker->arena, &function->libraries, library);
      continue;
    }
    Diag *diag = diag_error(checker->diags, DIAG_UNKNOWN_LIBRARY, library.span,
                            "this does not name a library");
    diag_hint(diag, "write `\"z\"` for libz, or a path such as `\"./libz.a\"` that ends in "
                    "`.a`, `.so` or `.o`");
  }
}

static void read_symbol(Checker *checker, Function *function, const AstAttribute *attribute) {
  if (attribute->arguments.count == 1) {
    function->symbol = read_text(checker, attribute, 0) ?: function->symbol;
  } else {
    diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span,
               "`@symbol` takes one name in quotes");
  }
}

bool linkage_read_attribute(Checker *checker, Function *function, const AstAttribute *attribute) {
  const char *name = attribute->name.text;
  const AstModifiers *modifiers = &function->info->item->modifiers;
  bool is_link = strcmp(name, "link") == 0;
  bool is_symbol = strcmp(name, "symbol") == 0;
  if (!is_link && !is_symbol && strcmp(name, "host") != 0) return false;
  if (!modifiers->is_extern && !(is_symbol ? modifiers->is_export : function->module->is_std)) {
    diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span,
               "`@%s` is only for an `extern fn`%s", name, is_symbol ? " or an `export fn`" : "");
  } else if (is_link) {
    read_libraries(checker, function, attribute);
  } else if (is_symbol) {
    read_symbol(checker, function, attribute);
  } else if (attribute->arguments.count > 0) {
    diag_error(checker->diags, DIAG_BAD_ATTRIBUTE, attribute->span, "`@host` takes no arguments");
  } else {
    function->is_from_host = true;
  }
  return true;
}
