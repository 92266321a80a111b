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

typedef struct DebugFunction DebugFunction;

typedef struct {
  Arena *arena;
  const IrProgram *program;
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
  const char *function;              // the traced name of the one being written
  const IrFunction *source_function; // what that is made from; null between functions
  const IrSite *site;                // of the instruction being written
  bool drops_wrappers;
  // For a debug build.
  DebugFunction *debug;
  const IrSite
      *last_marked; // of the step or call that the code being written goes on from, or null
  Table debug_functions, debug_types, temporaries;
  uint32_t shown_count;
  // For the profiler.
  bool is_profiled;
  Table profile_numbers;
  VEC(const IrSite *) profile_lines; // from number 1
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
// A line that only a debugger may stop at: a step, or a check, whose panic names its own site.
void emit_stop(Emitter *emitter, const IrInstruction *instruction, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// As emit_line_at, for a statement that allocates an object of `size` bytes with no call.
void emit_allocation(Emitter *emitter, const IrSite *site, uint32_t size, const char *statement);
// The first line of a function.
void emit_head(Emitter *emitter, const IrSite *site, const char *head);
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
// What a debugger and a stack trace call the function.
const char *emit_traced_name(Emitter *emitter, const IrFunction *function);
// A new name in C that a debugger knows as `text`.
const char *emit_shown_name(Emitter *emitter, const char *text);
// For a local of our own, which a debugger is not to show.
const char *emit_temporary(Emitter *emitter, const char *name);
// `void`, the one type, or a struct with the fields `r0`, `r1` and so on.
const char *emit_results_type(Emitter *emitter, IrTypes results);
// True the first time that it is given this name.
bool emit_is_undeclared(Emitter *emitter, const char *name);

// ---- Instructions, each in the file of its name ----

void emit_scalar(Emitter *emitter, const IrInstruction *instruction);
void emit_object(Emitter *emitter, const IrInstruction *instruction);
const char *emit_local_hole(Emitter *emitter, const IrInstruction *hole);
void emit_buffer(Emitter *emitter, const IrInstruction *instruction);
void emit_call(Emitter *emitter, const IrInstruction *instruction);
void emit_fork(Emitter *emitter, const IrInstruction *fork);
void emit_function(Emitter *emitter, const IrFunction *function);
// Writes nothing and gives false, unless the choice only picks a few words for one block.
bool emit_as_selection(Emitter *emitter, const IrInstruction *choice);

// ---- debug.c and debug_types.c ----

enum { EMIT_TWIN_STRIDE = 8 }; // between the leaves of a variable that a debugger reads

// Adds what a function of a debug build takes after its IR's parameters, or is given for that.
void emit_debug_parameters(Emitter *emitter, const IrFunction *function, Text *list);
void emit_debug_arguments(Emitter *emitter, const IrFunction *callee, Text *list);
// Between these two, `out` is the text of one scope.
void emit_debug_begin(Emitter *emitter, const IrFunction *function);
void emit_debug_end(Emitter *emitter);
void emit_debug_enter_block(Emitter *emitter, const IrBlock *block);
void emit_debug_leave_block(Emitter *emitter, const IrBlock *block);
void emit_debug(Emitter *emitter, const IrInstruction *instruction);
// Goes before any other instruction, and marks the variables whose value it may change in place.
void emit_debug_changes(Emitter *emitter, const IrInstruction *instruction);
const char *emit_debug_type(Emitter *emitter, struct MonoType *type);

// ---- profile.c: all but the last do nothing in a build that is not profiled ----

// Of the site's line in the profile. It is 0 in the library.
uint32_t emit_profile_number(Emitter *emitter, const IrSite *site);
void emit_profile_begin(Emitter *emitter);
// These go around a call or an allocation.
void emit_profile_before(Emitter *emitter, const IrSite *site);
void emit_profile_after(Emitter *emitter, const IrSite *site);
void emit_profile_table(Emitter *emitter);

// ---- foreign.c ----

// Before any function is named.
void emit_note_symbols(Emitter *emitter, const IrProgram *program, IrFunctions functions);
void emit_extern(Emitter *emitter, const IrInstruction *call);
const char *emit_entrance_name(Emitter *emitter, const IrCFunction *signature);
void emit_entrance(Emitter *emitter, const IrProgram *program, const IrEntrance *entrance);

// The expression that calls a Withy function.
const char *emit_call_of(Emitter *emitter, const IrFunction *callee, const char *arguments);
// Assigns the value of `call` to the instruction's results.
void emit_receive(Emitter *emitter, const IrInstruction *instruction, const char *call);

#endif
