#include "ir/clone.h"

typedef struct {
  IrBuilder *builder;
  IrSite *call_site; // null unless inlining
  IrValue **values;  // by the source's ids
  IrBlock **blocks;
} Cloner;

// The library's frames are never shown, so its code takes the site of its caller.
static IrSite *inlined_site(IrProgram *program, IrSite *site, IrSite *call_site) {
  if (!site) return call_site;
  IrSite *outer = inlined_site(program, site->inlined_at, call_site);
  if (site->span.source->is_std) return outer;
  return ir_site(program, site->span, site->function, outer);
}

static IrSite *clone_site(const Cloner *cloner, IrSite *site) {
  if (!cloner->call_site) return site;
  return inlined_site(cloner->builder->program, site, cloner->call_site);
}

static IrValue *clone_operand(const Cloner *cloner, IrValue *value) {
  if (ir_is_variable(value)) return cloner->values[value->id];
  if (value->kind != VALUE_SITE) return value;
  return ir_site_value(cloner->builder->program, clone_site(cloner, value->site));
}

IrInstruction *ir_clone_instruction(IrBuilder *builder, const IrInstruction *source,
                                    IrValues operands) {
  Arena *arena = builder->program->arena;
  IrInstruction *copy = arena_copy(arena, source, sizeof *source);
  copy->operands = ir_values_copy(arena, operands);
  copy->results = IR_NO_VALUES;
  copy->callees = (IrFunctions){0};
  copy->targets = (IrBlocks){0};
  if (copy->op == IR_STORE) copy->taken = NULL;
  VEC_EACH (i, source->callees) VEC_PUSH(arena, &copy->callees, source->callees.items[i]);
  VEC_EACH (i, source->results) {
    const IrValue *result = source->results.items[i];
    ir_add_result(builder->program, copy, result->type)->name = result->name;
  }
  ir_append(builder, copy);
  return copy;
}

// What a store puts back is not an operand, so the take may be gone.
static IrValue *clone_taken(const Cloner *cloner, const IrInstruction *store) {
  bool still_matters = store->taken && ir_resolve(store->taken) == VEC_LAST(store->operands);
  return still_matters ? clone_operand(cloner, VEC_LAST(store->operands)) : NULL;
}

static void clone_instruction(Cloner *cloner, const IrInstruction *source, IrBlock *exit) {
  Arena *arena = cloner->builder->program->arena;
  IrInstruction *copy = ir_clone_instruction(cloner->builder, source, source->operands);
  copy->site = clone_site(cloner, source->site);
  VEC_EACH (i, copy->operands) {
    copy->operands.items[i] = clone_operand(cloner, source->operands.items[i]);
  }
  VEC_EACH (i, source->results) {
    cloner->values[source->results.items[i]->id] = copy->results.items[i];
  }
  VEC_EACH (i, source->targets) {
    VEC_PUSH(arena, &copy->targets, cloner->blocks[source->targets.items[i]->id]);
  }
  if (source->op == IR_STORE) copy->taken = clone_taken(cloner, source);
  if (source->op == IR_RETURN && exit) {
    copy->op = IR_JUMP;
    VEC_PUSH(arena, &copy->targets, exit);
  }
}

void ir_clone_body(IrBuilder *builder, const IrFunction *source, IrValues arguments,
                   IrBlock *exit) {
  IrProgram *program = builder->program;
  Cloner cloner = {builder, exit ? builder->site : NULL,
                   ARENA_ARRAY(program->arena, IrValue *, source->value_count),
                   ARENA_ARRAY(program->arena, IrBlock *, source->blocks.count)};
  VEC_EACH (b, source->blocks) {
    IrValues parameters = source->blocks.items[b]->parameters;
    IrBlock *block = b == 0 ? builder->block : ir_block_new(program, builder->function);
    cloner.blocks[b] = block;
    VEC_EACH (i, parameters) {
      const IrValue *parameter = parameters.items[i];
      cloner.values[parameter->id] =
          b == 0 ? arguments.items[i]
                 : ir_add_parameter(program, block, parameter->type, parameter->name);
    }
  }
  VEC_EACH (b, source->blocks) {
    IrInstructions instructions = source->blocks.items[b]->instructions;
    builder->block = cloner.blocks[b];
    VEC_EACH (i, instructions) clone_instruction(&cloner, instructions.items[i], exit);
  }
}

IrFunction *ir_clone_header(IrProgram *program, const IrFunction *source) {
  IrFunction *copy = ir_function_new(program, source->name, source->site);
  VEC_EACH (i, source->results) VEC_PUSH(program->arena, &copy->results, source->results.items[i]);
  copy->is_inline = source->is_inline;
  copy->is_noinline = source->is_noinline;
  copy->is_inplace = source->is_inplace;
  copy->is_merged = source->is_merged;
  copy->writes = source->writes;
  return copy;
}

IrFunction *ir_clone_function(IrProgram *program, const IrFunction *source) {
  IrFunction *copy = ir_clone_header(program, source);
  IrBuilder builder = ir_builder(program, copy);
  VEC_EACH (i, *ir_parameters(source)) {
    const IrValue *parameter = ir_parameters(source)->items[i];
    ir_add_parameter(program, builder.block, parameter->type, parameter->name);
  }
  ir_clone_body(&builder, source, *ir_parameters(copy), NULL);
  return copy;
}
