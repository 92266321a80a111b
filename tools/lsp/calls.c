#include "calls.h"
#include "check/types.h"
#include "describe.h"
#include <string.h>

typedef struct {
  uint32_t token;  // the index of the bracket
  uint32_t before; // that of the token before it, or before the type arguments there
  uint32_t argument_start, commas;
  bool is_in_bars; // among a closure's parameters, whose commas are its own
} Opener;
typedef VEC(Opener) Openers;

// A closer also ends the brackets that were left open inside its own.
static Opener close_bracket(const TokenVec *tokens, Openers *open, TokenKind closer) {
  while (open->count > 0) {
    Opener opener = open->items[--open->count];
    if (token_closer_of(tokens->items[opener.token].kind) == closer) return opener;
  }
  return (Opener){0};
}

static void pass_token(const TokenVec *tokens, uint32_t index, Opener *opener) {
  TokenKind kind = tokens->items[index].kind;
  if (kind == TOKEN_BAR) {
    bool starts_value =
        index == opener->argument_start || tokens->items[index - 1].kind == TOKEN_COLON;
    opener->is_in_bars = !opener->is_in_bars && starts_value;
  } else if (kind == TOKEN_COMMA && !opener->is_in_bars) {
    opener->commas++;
    opener->argument_start = index + 1;
  }
}

static Openers find_openers(Arena *arena, const TokenVec *tokens, uint32_t offset) {
  Openers open = {0};
  Opener last_closed = {0};
  for (uint32_t i = 1; i < tokens->count && tokens->items[i].start < offset; i++) {
    TokenKind kind = tokens->items[i].kind;
    if (token_is_opener(kind)) {
      bool follows_types = tokens->items[i - 1].kind == TOKEN_CLOSE_BRACKET;
      uint32_t before = follows_types ? last_closed.before : i - 1;
      VEC_PUSH(arena, &open, (Opener){i, before, .argument_start = i + 1});
    } else if (token_is_closer(kind)) {
      last_closed = close_bracket(tokens, &open, kind);
    } else if (open.count > 0) {
      pass_token(tokens, i, &VEC_LAST(open));
    }
  }
  return open;
}

// Parameters

static void read_function(Arena *arena, Call *call, bool is_through_type) {
  const AstFunction *written = &call->callee->item->function;
  if (written->has_self && is_through_type) {
    VEC_PUSH(arena, &call->parameters, (CallParameter){.label = "self"});
  }
  VEC_EACH (i, written->parameters) {
    const AstField *parameter = &written->parameters.items[i];
    VEC_PUSH(arena, &call->parameters,
             (CallParameter){parameter->name.text, describe_span(arena, parameter->span)});
  }
  if (written->result) call->result = describe_span(arena, written->result->span);
}

static void read_fields(Arena *arena, Call *call, const Variant *variant) {
  VEC_EACH (i, variant->fields) {
    const Field *field = &variant->fields.items[i];
    if (field->is_private) continue;
    const char *type = types_show(arena, field->type);
    const char *label = field->name ? arena_format(arena, "%s: %s", field->name, type) : type;
    VEC_PUSH(arena, &call->parameters, (CallParameter){field->name, label});
  }
}

static bool read_function_type(Arena *arena, Call *call, Type *type) {
  type = types_follow(type);
  if (type->kind != TYPE_FUNCTION) return false;
  VEC_EACH (i, type->arguments) {
    const char *label = arena_format(arena, "%s%s", types_is_inout_at(type, i) ? "inout " : "",
                                     types_show(arena, type->arguments.items[i]));
    VEC_PUSH(arena, &call->parameters, (CallParameter){.label = label});
  }
  if (!types_is_unit(types_follow(type->result))) call->result = types_show(arena, type->result);
  return true;
}

static bool read_callee(Arena *arena, Call *call, bool is_through_type) {
  const Referent *callee = call->callee;
  if (callee->local) return read_function_type(arena, call, callee->local->type);
  if (callee->field) return read_function_type(arena, call, callee->field->type);
  const TypeDecl *type = callee->kind == REFERENT_TYPE ? callee->decl : NULL;
  if (callee->variant) {
    read_fields(arena, call, callee->variant);
  } else if (type && (type->kind == DECL_STRUCT || type->kind == DECL_CLASS)) {
    read_fields(arena, call, &type->variants.items[0]);
  } else if (callee->function && callee->item->kind == AST_ITEM_FUNCTION) {
    read_function(arena, call, is_through_type);
  } else {
    return false;
  }
  return true;
}

static uint32_t find_active(const TokenVec *tokens, Opener opener, const Call *call) {
  const Token *first = &tokens->items[opener.argument_start];
  if (first->kind != TOKEN_NAME || first[1].kind != TOKEN_COLON) return opener.commas;
  VEC_EACH (i, call->parameters) {
    const char *name = call->parameters.items[i].name;
    if (name && strcmp(name, first->name) == 0) return i;
  }
  return call->parameters.count;
}

static bool follows_type(const Analysis *analysis, const TokenVec *tokens, uint32_t name) {
  if (name < 2 || tokens->items[name - 1].kind != TOKEN_DOT) return false;
  const Token *base = &tokens->items[name - 2];
  const Use *use = base->kind == TOKEN_NAME ? analysis_use_at(analysis, base->start) : NULL;
  return use && (use->referent->kind == REFERENT_TYPE || use->referent->kind == REFERENT_ALIAS);
}

bool calls_find_open(Arena *arena, const Analysis *analysis, uint32_t offset, Call *call) {
  if (!analysis->tree) return false;
  TokenVec tokens = analysis_lex(arena, analysis->tree->source);
  Openers open = find_openers(arena, &tokens, offset);
  // A tuple or an array is a part of the argument around it, and a block is a place of its own.
  while (open.count > 0 && tokens.items[VEC_LAST(open).token].kind != TOKEN_OPEN_BRACE) {
    Opener opener = open.items[--open.count];
    const Token *name = &tokens.items[opener.before];
    if (tokens.items[opener.token].kind != TOKEN_OPEN_PARENTHESIS) continue;
    if (name->kind != TOKEN_NAME) continue;
    const Use *use = analysis_use_at(analysis, name->start);
    if (!use) return false;
    Span declared = use->referent->declared;
    if (declared.source == use->span.source && declared.start == use->span.start) return false;
    *call = (Call){.callee = use->referent};
    if (!read_callee(arena, call, follows_type(analysis, &tokens, opener.before))) return false;
    call->active = find_active(&tokens, opener, call);
    return true;
  }
  return false;
}
