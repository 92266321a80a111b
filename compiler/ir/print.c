#include "ir/print.h"
#include "base/invariant.h"
#include "ir/graph.h"
#include <inttypes.h>
#include <string.h>

void ir_print_integer(Text *out, __int128 integer) {
  if (integer < 0) text_add(out, "-");
  unsigned __int128 magnitude =
      integer < 0 ? -(unsigned __int128)integer : (unsigned __int128)integer;
  const uint64_t part = 10000000000000000000U;
  uint64_t high = (uint64_t)(magnitude / part);
  uint64_t low = (uint64_t)(magnitude % part);
  if (high) {
    text_format(out, "%" PRIu64 "%019" PRIu64, high, low);
  } else {
    text_format(out, "%" PRIu64, low);
  }
}

void ir_print_string(Text *out, const char *bytes, size_t length) {
  text_add(out, "\"");
  for (size_t i = 0; i < length; i++) {
    unsigned char byte = (unsigned char)bytes[i];
    if (byte == '"' || byte == '\\' || byte == '?') {
      text_format(out, "\\%c", byte);
    } else if (byte >= ' ' && byte <= '~') {
      text_append(out, &bytes[i], 1);
    } else {
      text_format(out, "\\%03o", byte);
    }
  }
  text_add(out, "\"");
}

static void print_value(Text *out, const IrValue *value) {
  switch (value->kind) {
  case VALUE_VARIABLE:
    text_format(out, "%%%s%s%u", value->name ? value->name : "", value->name ? "." : "", value->id);
    return;
  case VALUE_BITS:
    if (ir_is_float(value->type)) {
      text_format(out, "%.17g", value->real);
    } else {
      ir_print_integer(out, value->integer);
    }
    return;
  case VALUE_HOLE: text_add(out, "hole"); return;
  case VALUE_BYTES: ir_print_string(out, value->bytes, value->length); return;
  case VALUE_STATIC_CELL: text_format(out, "static %s", value->layout->name); return;
  case VALUE_SITE: {
    Span span = value->site->span;
    text_format(out, "@%u", source_position(span.source, span.start).line);
    return;
  }
  }
  UNREACHABLE("corrupt value kind");
}

static void print_values(Text *out, IrValues values) {
  VEC_EACH (i, values) {
    text_add(out, i ? ", " : "");
    print_value(out, values.items[i]);
  }
}

static void print_definitions(Text *out, IrValues values) {
  VEC_EACH (i, values) {
    const IrValue *value = values.items[i];
    text_add(out, i ? ", " : "");
    print_value(out, value);
    text_format(out, ": %s%s", value->is_owned ? "owned " : "", ir_type_name(value->type));
    if (!value->lenders.count) continue;
    text_add(out, " from (");
    print_values(out, value->lenders);
    text_add(out, ")");
  }
}

static void print_details(Text *out, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  VEC_EACH (i, instruction->callees) {
    const IrFunction *callee = instruction->callees.items[i];
    text_format(out, " %s#%u", callee->name, callee->id);
  }
  if (instruction->layout) text_format(out, " %s", instruction->layout->name);
  if (op == IR_DECLARE || op == IR_SHOW) text_format(out, " %s", instruction->variable->name);
  bool names_leaf = op == IR_LOAD || op == IR_TAKE || op == IR_STORE || op == IR_UNIQUE_SLOT;
  if (names_leaf || op == IR_FIELD_HOLE || op == IR_SHOW)
    text_format(out, ".%u", instruction->leaf);
  if (op == IR_EXTERN || op == IR_CALLBACK)
    text_format(out, " %s", instruction->c_function->symbol);
  if (op == IR_CHECK || op == IR_NATIVE || op == IR_RUNTIME) {
    text_add(out, " ");
    ir_print_string(out, instruction->text, strlen(instruction->text));
  }
}

void ir_print_instruction(Text *out, const IrInstruction *instruction) {
  print_definitions(out, instruction->results);
  text_format(out, "%s%s", instruction->results.count ? " = " : "", ir_op_name(instruction->op));
  print_details(out, instruction);
  if (instruction->operands.count) text_add(out, " ");
  print_values(out, instruction->operands);
  if (instruction->spare) {
    text_add(out, " reusing ");
    print_value(out, instruction->spare);
  }
  VEC_EACH (i, instruction->targets) {
    text_add(out, i ? ", " : " -> ");
    if (instruction->op == IR_SWITCH && i + 1 < instruction->targets.count) {
      ir_print_integer(out, instruction->cases[i]);
      text_add(out, ": ");
    }
    text_format(out, "block%u", instruction->targets.items[i]->id);
  }
}

void ir_print_function(Text *out, const IrFunction *function) {
  text_format(out, "fn %s#%u(", function->name, function->id);
  print_definitions(out, *ir_parameters(function));
  text_add(out, ") -> (");
  VEC_EACH (i, function->results) {
    text_format(out, "%s%s", i ? ", " : "", ir_type_name(function->results.items[i]));
  }
  text_add(out, ")\n");
  VEC_EACH (b, function->blocks) {
    const IrBlock *block = function->blocks.items[b];
    if (b > 0) {
      text_format(out, "block%u(", block->id);
      print_definitions(out, block->parameters);
      text_add(out, "):\n");
    }
    VEC_EACH (i, block->instructions) {
      text_add(out, "  ");
      ir_print_instruction(out, block->instructions.items[i]);
      text_add(out, "\n");
    }
  }
}

void ir_print_program(Text *out, const IrProgram *program) {
  IrFunctions functions = ir_reachable(out->arena, program);
  VEC_EACH (i, functions) {
    text_add(out, i ? "\n" : "");
    ir_print_function(out, functions.items[i]);
  }
}
