// lower_foreign.h: calls to C and from it, and C's memory.
//
// A pointer is an IR_U64. A callback is passed as the address of an entrance, which is a C function
// around a handler.
#ifndef WITHY_IR_LOWER_FOREIGN_H
#define WITHY_IR_LOWER_FOREIGN_H
#include "ir/lowerer.h"

// lower_memory.c
// `type` is plain or `()`.
IrCLayout lower_c_layout(Lowering *lowering, MonoType *type);
// As in GNU C, a `Ptr[()]` counts in bytes.
uint32_t lower_c_size(Lowering *lowering, MonoType *type);
IrValues lower_read_memory(Lowerer *lowerer, MonoType *type, IrValue *address);
void lower_write_memory(Lowerer *lowerer, MonoType *type, IrValue *address, IrValues value);

// lower_extern.c
// The body of an extern's instance, between its contracts.
IrValues lower_extern_body(Lowerer *lowerer);
IrValues lower_extern_call(Lowerer *lowerer, const Expr *expr);

// lower_entrance.c
IrValue *lower_callback(Lowerer *lowerer, const Expr *function_value);
void lower_exports(Lowering *lowering);

#endif
