#include "verify/smt/script.h"
#include "verify/logic/theory.h"
#include <ctype.h>
#include <string.h>

Script *script_new(Logic *logic, Arena *arena, ScriptOptions options) {
  Script *script = ARENA_NEW(arena, Script);
  Text empty = {.arena = arena};
  *script = (Script){logic, arena, options, empty, empty, empty, .commands = empty};
  return script;
}

// The number keeps it apart from the solver's own names, and from any other of the script's.
const char *script_new_name(Script *script, const char *wish) {
  enum { LONGEST_NAME = 40 };
  char *stem = arena_format(script->arena, "%.*s", LONGEST_NAME, wish);
  for (char *letter = stem; *letter; letter++) {
    if (!isalnum((unsigned char)*letter) || (letter == stem && isdigit((unsigned char)*letter)))
      *letter = '_';
  }
  uint32_t *count = table_get(&script->name_counts, stem, strlen(stem));
  if (!count) {
    count = ARENA_NEW(script->arena, uint32_t);
    table_put(script->arena, &script->name_counts, stem, strlen(stem), count);
  }
  return arena_format(script->arena, "%s!%u", stem, (*count)++);
}

// Variant `v` of the datatype `D` is `D.v`, and its field `f` is `D.v.f`.
static void declare_datatype(Script *script, LogicType *type, const char *name) {
  Text text = {.arena = script->arena};
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    LogicTypes fields = logic_type_fields(script->logic, type, variant);
    text_format(&text, "(%s.%u", name, variant);
    VEC_EACH (i, fields)
      text_format(&text, " (%s.%u.%u %s)", name, variant, i, script_sort(script, fields.items[i]));
    text_add(&text, ")");
  }
  text_format(&script->datatypes, "(%s 0)", name);
  text_format(&script->constructors, "\n  (%s)", text_string(&text));
}

const char *script_sort(Script *script, LogicType *type) {
  type = type->sort;
  if (type->sort_kind == SORT_INTEGER) return "Int";
  if (type->sort_kind == SORT_BOOL) return "Bool";
  if (type->sort_kind == SORT_FLOAT)
    return type->decl->scalar == SCALAR_F32 ? "Float32" : "Float64";
  const char *name = table_get_pointer(&script->names, type);
  if (name) return name;
  const char *wish = type->kind == TYPE_TUPLE ? "Tuple" : "Function";
  if (type->decl || type->opaque) wish = type->decl ? type->decl->name : type->opaque->name;
  name = script_new_name(script, wish);
  table_put_pointer(script->arena, &script->names, type, (void *)name);
  if (type->sort_kind == SORT_DATA) {
    declare_datatype(script, type, name);
  } else {
    text_format(&script->sorts, "(declare-sort %s 0)\n", name);
  }
  return name;
}

const char *script_symbol(Script *script, LogicSymbol *symbol) {
  if (symbol->is_built_in && (!symbol->rounds || script->options.dialect == DIALECT_FLOATS))
    return symbol->name;
  const char *name = table_get_pointer(&script->names, symbol);
  if (name) return name;
  name = script_new_name(script, symbol->name);
  table_put_pointer(script->arena, &script->names, symbol, (void *)name);
  text_format(&script->commands, "(declare-fun %s (", name);
  VEC_EACH (i, symbol->parameters)
    text_format(&script->commands, "%s%s", i ? " " : "",
                script_sort(script, symbol->parameters.items[i]));
  text_format(&script->commands, ") %s)\n", script_sort(script, symbol->result));
  VEC_PUSH(script->arena, &script->unstated, symbol);
  return name;
}

static const char *template_name(Script *script, LogicSymbol *symbol, const char *word) {
  if (strcmp(word, "A") == 0) return script_sort(script, symbol->array);
  if (strcmp(word, "E") == 0) return script_sort(script, symbol->array->arguments.items[0]);
  if (strcmp(word, "self") == 0) return script_symbol(script, symbol);
  return script_symbol(script, theory_array_symbol(script->logic, word, symbol->array));
}

static const char *fill_template(Script *script, LogicSymbol *symbol, const char *rest) {
  Text text = {.arena = script->arena};
  for (const char *mark = strchr(rest, '$'); mark; mark = strchr(rest, '$')) {
    text_append(&text, rest, (size_t)(mark - rest));
    for (rest = mark + 1; isalpha((unsigned char)*rest);) rest++;
    const char *word = arena_format(script->arena, "%.*s", (int)(rest - mark - 1), mark + 1);
    text_add(&text, template_name(script, symbol, word));
  }
  text_add(&text, rest);
  return text_string(&text);
}

static void state_axioms(Script *script) {
  VEC_EACH (i, script->unstated) {
    LogicSymbol *symbol = script->unstated.items[i];
    VEC_EACH (k, symbol->axioms) {
      const Axiom *axiom = &symbol->axioms.items[k];
      if (!script->options.trusts(script->options.context, axiom->trust)) continue;
      const char *text = axiom->fact ? script_print(script, axiom->fact)
                                     : fill_template(script, symbol, axiom->text);
      text_format(&script->commands, "(assert %s)\n", text);
    }
  }
  script->unstated.count = 0;
}

static const char *print(Script *script, Term *term) {
  if (script->options.dialect == DIALECT_BITS) return script_print_bits(script, term);
  const char *text = script_print(script, term);
  state_axioms(script);
  return text;
}

void script_assume(Script *script, Term *fact) {
  const char *text = print(script, fact);
  text_format(&script->commands, "(assert %s)\n", text);
}

void script_ask(Script *script, Term *fact, Terms probes) {
  Text values = {.arena = script->arena};
  VEC_EACH (i, probes) {
    const char *probe = print(script, probes.items[i]);
    text_format(&values, " %s", probe ? probe : "false");
  }
  const char *text = print(script, fact);
  const char *check =
      script->options.dialect == DIALECT_BITS ? "(check-sat-using qfbv)" : "(check-sat)";
  text_format(&script->commands, "(push)\n(assert %s)\n%s\n(get-info :reason-unknown)\n", text,
              check);
  if (probes.count > 0)
    text_format(&script->commands, "(get-value (%s))\n", text_string(&values) + 1);
  text_add(&script->commands, "(pop)\n");
}

const char *script_text(const Script *script) {
  Text text = {.arena = script->arena};
  text_format(&text,
              "(set-option :auto_config false)\n(set-option :smt.mbqi false)\n"
              "(set-option :smt.arith.solver %d)\n(set-option :rlimit %u)\n%s",
              script->options.dialect == DIALECT_NONLINEAR ? 6 : 2, script->options.effort,
              text_string(&script->sorts));
  if (script->datatypes.length > 0) {
    text_format(&text, "(declare-datatypes (%s) (%s))\n", text_string(&script->datatypes),
                text_string(&script->constructors));
  }
  text_add(&text, text_string(&script->commands));
  return text_string(&text);
}
