// build.h: appends instructions to a block.
// After a terminator the builder has no block, and what is added then is dropped as unreachable.
#ifndef WITHY_IR_BUILD_H
#define WITHY_IR_BUILD_H
#include "ir/ir.h"

typedef struct {
  IrProgram *program;
  IrFunction *function;
  IrBlock *block;
  IrSite *site;
} IrBuilder;

// At the end of the function's entry block.
IrBuilder ir_builder(IrProgram *program, IrFunction *function);
void ir_append(IrBuilder *builder, IrInstruction *instruction);
// Empties `block` so that a pass can fill it again, and returns what it held.
IrInstructions ir_rebuild(IrBuilder *builder, IrBlock *block);

// Removes the instructions for which `is_unwanted` holds.
void ir_remove_instructions(IrFunction *function, bool is_unwanted(const IrInstruction *));

IrInstruction *ir_build(IrBuilder *builder, IrOp op, IrValues operands);
IrValue *ir_build_value(IrBuilder *builder, IrOp op, IrType type, IrValues operands);
// The result has the type of `left`, or is a Bool for a comparison.
IrValue *ir_build_binary(IrBuilder *builder, IrOp op, IrValue *left, IrValue *right);
IrValue *ir_build_not(IrBuilder *builder, IrValue *value);
IrValue *ir_build_convert(IrBuilder *builder, IrType type, IrValue *value);
IrInstruction *ir_build_on(IrBuilder *builder, IrOp op, IrLayout *layout, uint32_t leaf,
                           IrValues operands);
IrValue *ir_build_new(IrBuilder *builder, IrLayout *layout, IrValues leaves);
// `op` is a load or a take, of the leaves first..first+count at `slot`.
IrValues ir_build_reads(IrBuilder *builder, IrOp op, IrLayout *layout, IrValues slot,
                        uint32_t first, uint32_t count);
IrInstruction *ir_build_store(IrBuilder *builder, IrLayout *layout, IrValues slot, uint32_t leaf,
                              IrValue *value);
IrValues ir_build_call(IrBuilder *builder, IrFunction *callee, IrValues arguments);
// Gives a call, a fork or a constant one more callee, and that callee's results.
void ir_add_callee(IrProgram *program, IrInstruction *instruction, IrFunction *callee);

void ir_build_jump(IrBuilder *builder, IrBlock *target, IrValues arguments);
// Goes on in the block for true, and returns the block for false (null in unreachable code).
IrBlock *ir_build_if(IrBuilder *builder, IrValue *condition);
// Returns a block for each case, and then the default. They are null in unreachable code.
IrBlock **ir_build_switch(IrBuilder *builder, IrValue *value, const __int128 *cases,
                          uint32_t count);

IrValues ir_values_copy(Arena *arena, IrValues values);
void ir_values_append(Arena *arena, IrValues *values, IrValues more);
IrValues ir_values_slice(IrValues values, uint32_t first, uint32_t count);
bool ir_values_contain(IrValues values, const IrValue *value);

#endif
