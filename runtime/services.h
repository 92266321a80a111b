// services.h: what the standard library asks of the runtime, through `@native`.
// Emitted code declares these for itself. A string is a pointer and a length.
#ifndef WITHY_RUNTIME_SERVICES_H
#define WITHY_RUNTIME_SERVICES_H
#include "withy_runtime.h"

// Each writes one whole line, in order with the other.
void wy_print_line(const uint8_t *text, int64_t length);
void wy_eprint_line(const uint8_t *text, int64_t length);
// These return 0 or a negated errno, but end the program if the reader has left.
int64_t wy_stdout_write(const uint8_t *bytes, int64_t length);
int64_t wy_stdout_flush(void);
int64_t wy_stderr_write(const uint8_t *bytes, int64_t length);
bool wy_is_terminal(int64_t descriptor);
// Ends the program because `main` returned an `Err`.
_Noreturn void wy_fail(const uint8_t *text, int64_t length);

// The arguments leave out the program's name. `index` is in range.
int64_t wy_argument_count(void);
int64_t wy_argument_length(int64_t index);
void wy_argument_copy(int64_t index, uint8_t *out, int64_t capacity);

void wy_collect(void);
int64_t wy_allocated_bytes(void);
int64_t wy_live_bytes(void);
int64_t wy_thread_count(void);

// A promise, a resolver, an actor and a closure are each one reference. Those that make a promise
// are safepoints, and so is wy_await.
wy_ref wy_promise_new(void);
wy_ref wy_promise_resolver(wy_ref promise);
int64_t wy_promise_state(wy_ref promise);
// The reply to the message at hand, which the caller then holds.
wy_ref wy_hold_reply(void);
void wy_promise_break(wy_ref resolver, const char *cause, int64_t length);
// Has the closure run, as a turn of the caller, when the promise settles.
void wy_promise_notify(wy_ref promise, wy_ref closure);
// False once the promise has settled. True if an action is due first.
bool wy_await(wy_ref promise);
wy_ref wy_due_action(void);
wy_ref wy_due_promise(void);
// A safepoint, at the end of an action.
void wy_check_invariants(void);
wy_ref wy_watch(wy_ref actor);
// From now on a panic makes a `Restartable` actor start afresh.
void wy_supervise(wy_ref actor);

// A class object is one reference too, and `None` of one is null. None of these is a safepoint.
void wy_weak_set(wy_ref weak, wy_ref target);
wy_ref wy_weak_get(wy_ref weak);
// The address of the table that belongs to `holder`, which the other four take.
int64_t wy_table_of(wy_ref holder);
void wy_table_put(int64_t table, wy_ref key, wy_ref entry);
wy_ref wy_table_get(int64_t table, wy_ref key);
void wy_table_remove(int64_t table, wy_ref key);
int64_t wy_table_count(int64_t table);
// Once `object` has died, wy_due_finalizer gives `finalizer`, and the closure `runner` gets a turn.
void wy_on_collect(wy_ref object, wy_ref finalizer, wy_ref runner);
wy_ref wy_due_finalizer(void);

// Safepoints. Each writes a report on the running actor's heap, and gives its length for
// wy_take_report. That on types has a line for each, with tabs between its name, its objects, its
// bytes and a path.
int64_t wy_report_types(int64_t path_count);
int64_t wy_report_path(wy_ref object);
void wy_take_report(uint8_t *out, int64_t length);

int64_t wy_c_errno(void);

// `type` is any number that is not negative.
uint64_t wy_handle_new(wy_ref held, int64_t type);
// Negative unless the running actor has this handle.
int64_t wy_handle_type(uint64_t raw);
wy_ref wy_handle_get(uint64_t raw);
void wy_handle_release(uint64_t raw);
int64_t wy_handle_count(void);

#endif
