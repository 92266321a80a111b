// emitter.h: what the parts of the emitter share.
//
// A local's name ends in `_` and its number. Every other name has a letter before its number, or
// starts with `wy_`, so nothing that a user writes can collide with a name of ours, of C's or of
// the runtime's.
#ifndef WITHY_EMIT_EMITTER_H
#define WITHY_EMIT_EMITTER_H
#include "base/text.h"
#include "ir/ir.h"

typedef struct {
  const char *function;
  uint32_t site;
} EmittedCall;

typedef struct {
  Arena *arena;
  Text declarations; // types, literals and prototypes
  Text helpers;      // functions that stand for no source
  Text bodies;
  Text *out;
  uint32_t indent;
  Table declared; // the names of what `declarations` and `helpers` hold
  Table symbols;  // of the externs and the exports, which no function of ours may be called
  Table site_numbers, seen_calls;
  VEC(const IrSite *) sites; // from number 1
  VEC(EmittedCall) calls;
  const char ***constants; // by function: where each leaf of a constant is stored
  uint32_t root_count;
  const char *function; // the C name of the one being written
  bool drops_wrappers;
} Emitter;

#define EMIT_FORMAT __attribute__((format(printf, 2, 3)))

// ---- writer.c ----

void emit_line(Emitter *emitter, const char *format, ...) EMIT_FORMAT;
// Writes a line and ` {`, and indents what follows.
void emit_open(Emitter *emitter, const char *format, ...) EMIT_FORMAT;
void emit_else(Emitter *emitter);
void emit_close(Emitter *emitter);
// A line that a stack trace may stop at, which then names `site`.
void emit_line_at(Emitter *emitter, const IrSite *site, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
uint32_t emit_site_number(Emitter *emitter, const IrSite *site);
// Joins two parts of a list with a comma, unless the first is empty.
void emit_list_item(Text *list, const char *format, ...) EMIT_FORMAT;

// ---- names.c ----

const char *emit_type(IrType type);
const char *emit_value(Emitter *emitter, const IrValue *value);
const char *emit_operand(Emitter *emitter, const IrInstruction *instruction, uint32_t position);
const char *emit_result(Emitter *emitter, const IrInstruction *instruction, uint32_t position);
const char *emit_values(Emitter *emitter, IrValues values);
const char *emit_string(Emitter *emitter, const char *string);
// `role` is the letter that tells apart the names that stand for one function.
const char *emit_function_name(Emitter *emitter, const IrFunction *function, char role);
// `void`, the one type, or a struct with the fields `r0`, `r1` and so on.
const char *emit_results_type(Emitter *emitter, IrTypes results);
// True the first time that it is given this name.
bool emit_is_undeclared(Emitter *emitter, const char *name);

// ---- Instructions, each in the file of its name ----

void emit_scalar(Emitter *emitter, const IrInstruction *instruction);
void emit_object(Emitter *emitter, const IrInstruction *instruction);
void emit_buffer(Emitter *emitter, const IrInstruction *instruction);
void emit_call(Emitter *emitter, const IrInstruction *instruction);
void emit_fork(Emitter *emitter, const IrInstruction *fork);
void emit_function(Emitter *emitter, const IrFunction *function);

// ---- foreign.c ----

// Before any function is named.
void emit_note_symbols(Emitter *emitter, const IrProgram *program, IrFunctions functions);
void emit_extern(Emitter *emitter, const IrInstruction *call);
const char *emit_entrance_name(Emitter *emitter, const IrCFunction *signature);
void emit_entrance(Emitter *emitter, const IrProgram *program, const IrEntrance *entrance);

// Assigns the value of `call` to the instruction's results.
void emit_receive(Emitter *emitter, const IrInstruction *instruction, const char *call);

#endif
