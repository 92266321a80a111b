// lower_message.h: what a message holds, and how each part of it crosses to another heap.
#ifndef WITHY_IR_LOWER_MESSAGE_H
#define WITHY_IR_LOWER_MESSAGE_H
#include "ir/lowerer.h"

// The parameters of a message as one side declares them.
typedef struct {
  const char *text; // its name, and each type with its trace kinds
  const char *key;  // the same, and tells apart types that print alike
  MonoTypes types;
  IrLayout *layout;
  uint8_t *traces; // of each reference, in the order in which they are stored
  uint32_t reference_count;
} MessageShape;

MessageShape lower_message_shape(Lowering *lowering, const char *name, MonoTypes types,
                                 Capabilities *const *capabilities);
// Gives the address of the payload.
IrValue *lower_write_message(Lowerer *lowerer, const MessageShape *shape, IrValues leaves);
IrValues lower_read_message(Lowerer *lowerer, const MessageShape *shape, IrValue *payload);

IrInstruction *lower_runtime_call(Lowerer *lowerer, const char *name, IrValues operands);
IrValue *lower_runtime_value(Lowerer *lowerer, const char *name, IrType type, IrValues operands);

// The values of promises.
IrValue *lower_keep_promise(Lowerer *lowerer, MonoType *type, IrValue *resolver, IrValues value);
IrValues lower_read_promise(Lowerer *lowerer, MonoType *type, IrValue *promise);

// For types that differ only in that `to` has tags where `from` has objects.
IrValues lower_as_tags(Lowerer *lowerer, MonoType *from, MonoType *to, IrValues value);

#endif
