// ownership_test.c: plants faults in the IR, and sees the ownership checker catch each of them.
#include "check/check.h"
#include "compile.h"
#include "fixture.h"
#include "ir/build.h"
#include "ir/graph.h"
#include "ir/verify.h"

// A function that is being built, with one owned parameter: a list, known to be a `Cons`.
typedef struct {
  Arena *arena;
  IrProgram *program;
  IrBuilder builder;
  IrLayout *cons;
  IrValue *list, *tail;
} Sketch;

static IrLayout *one_cell_layout(IrProgram *program, IrLayoutForm form) {
  IrLayout *layout = ir_layout_new(program, form, "Cons");
  IrType leaf = IR_CELL;
  ir_layout_place(program, layout, (IrTypes){&leaf, 1, 0});
  return layout;
}

static Sketch sketch_new(void **state) {
  Sketch sketch = {.arena = ((Fixture *)*state)->arena};
  sketch.program = ir_program_new(sketch.arena);
  sketch.cons = one_cell_layout(sketch.program, LAYOUT_CELL);
  sketch.builder = ir_builder(sketch.program, ir_function_new(sketch.program, "sketch", NULL));
  sketch.list = ir_add_parameter(sketch.program, sketch.builder.block, IR_CELL, "list");
  sketch.list->is_owned = true;
  sketch.tail =
      ir_build_reads(&sketch.builder, IR_LOAD, sketch.cons, IR_VALUES(sketch.list), 0, 1).items[0];
  return sketch;
}

static IrInstruction *add(Sketch *sketch, IrOp op, IrValue *operand) {
  return ir_build(&sketch->builder, op, IR_VALUES(operand));
}

static IrFunction *borrower(Sketch *sketch) {
  IrFunction *function = ir_function_new(sketch->program, "length", NULL);
  ir_add_parameter(sketch->program, function->blocks.items[0], IR_CELL, "list");
  return function;
}

static void lend_to_call(Sketch *sketch, IrValue *value) {
  ir_build_call(&sketch->builder, borrower(sketch), IR_VALUES(value));
}

static void lend_to_jump(Sketch *sketch, IrValue *value) {
  IrBlock *target = ir_block_new(sketch->program, sketch->builder.function);
  IrValue *parameter = ir_add_parameter(sketch->program, target, IR_CELL, "rest");
  ir_build_jump(&sketch->builder, target, IR_VALUES(value));
  sketch->builder.block = target;
  lend_to_call(sketch, parameter);
}

static IrInstruction *open_for_reuse(Sketch *sketch) {
  IrInstruction *open =
      ir_build_on(&sketch->builder, IR_OPEN, sketch->cons, 0, IR_VALUES(sketch->list));
  ir_add_result(sketch->program, open, IR_ADDRESS);
  return open;
}

static void build_in(Sketch *sketch, IrInstruction *open) {
  IrValue *made =
      ir_build_new(&sketch->builder, sketch->cons, IR_VALUES(ir_hole(sketch->program, IR_CELL)));
  made->definer->spare = open->results.items[0];
  add(sketch, IR_DROP, made);
}

static const char *fault_of(Sketch *sketch) {
  IrFunction *function = sketch->builder.function;
  ir_build(&sketch->builder, IR_RETURN, IR_NO_VALUES);
  ir_refresh(sketch->program, function);
  assert_null(verify_structure(sketch->arena, function));
  return verify_ownership(sketch->arena, function);
}

static void assert_fault(Sketch *sketch, const char *expected) {
  const char *fault = fault_of(sketch);
  assert_non_null(fault);
  fixture_assert_contains(fault, expected);
}

static void a_lent_value_must_outlive_the_jump(void **state) {
  Sketch right = sketch_new(state);
  lend_to_jump(&right, right.tail);
  add(&right, IR_DROP, right.list);
  assert_null(fault_of(&right));

  Sketch wrong = sketch_new(state);
  add(&wrong, IR_DROP, wrong.list);
  lend_to_jump(&wrong, wrong.tail);
  assert_fault(&wrong, "used after its owner has let go of it, in block0 at `jump");
}

static void a_borrowed_parameter_ends_with_its_lender(void **state) {
  Sketch wrong = sketch_new(state);
  lend_to_jump(&wrong, wrong.tail);
  add(&wrong, IR_DROP, wrong.list);
  lend_to_call(&wrong, wrong.builder.block->parameters.items[0]);
  assert_fault(&wrong, "used after its owner has let go of it, in block1");
}

static void a_reused_cell_must_not_be_read_by_the_call(void **state) {
  Sketch right = sketch_new(state);
  lend_to_call(&right, right.list);
  build_in(&right, open_for_reuse(&right));
  assert_null(fault_of(&right));

  Sketch wrong = sketch_new(state);
  build_in(&wrong, open_for_reuse(&wrong));
  lend_to_call(&wrong, wrong.list);
  assert_fault(&wrong, "used after its owner has let go of it, in block0 at `call length");
}

static void a_field_outlives_its_cell_only_if_it_is_taken(void **state) {
  Sketch right = sketch_new(state);
  VEC_PUSH(right.arena, &open_for_reuse(&right)->operands, right.tail);
  lend_to_call(&right, right.tail);
  add(&right, IR_DROP, right.tail);
  assert_null(fault_of(&right));

  Sketch wrong = sketch_new(state);
  open_for_reuse(&wrong);
  lend_to_call(&wrong, wrong.tail);
  assert_fault(&wrong, "used after its owner has let go of it");
}

static void a_cell_is_reused_once(void **state) {
  Sketch wrong = sketch_new(state);
  IrInstruction *open = open_for_reuse(&wrong);
  build_in(&wrong, open);
  build_in(&wrong, open);
  assert_fault(&wrong, "not spare");
}

static void an_owned_value_is_consumed_once_on_each_path(void **state) {
  Sketch leaks = sketch_new(state);
  assert_fault(&leaks, "never consumed");

  Sketch borrowed = sketch_new(state);
  add(&borrowed, IR_DROP, borrowed.tail);
  assert_fault(&borrowed, "consumed without being owned");

  Sketch lopsided = sketch_new(state);
  IrBuilder *builder = &lopsided.builder;
  IrBlock *join = ir_block_new(lopsided.program, builder->function);
  IrBlock *otherwise =
      ir_build_if(builder, ir_build_value(builder, IR_FORK_WANTED, IR_BOOL, IR_NO_VALUES));
  add(&lopsided, IR_DROP, lopsided.list);
  ir_build_jump(builder, join, IR_NO_VALUES);
  builder->block = otherwise;
  ir_build_jump(builder, join, IR_NO_VALUES);
  builder->block = join;
  assert_fault(&lopsided, "paths that meet own different values");
}

static void a_fork_keeps_all_its_operands_until_the_join(void **state) {
  Sketch wrong = sketch_new(state);
  IrFunction *consumer = borrower(&wrong);
  ir_parameters(consumer)->items[0]->is_owned = true;
  IrInstruction *fork = ir_build(&wrong.builder, IR_FORK, IR_VALUES(wrong.tail, wrong.list));
  ir_add_callee(wrong.program, fork, borrower(&wrong));
  ir_add_callee(wrong.program, fork, consumer);
  assert_fault(&wrong, "used after its owner has let go of it, in block0 at `fork");
}

static void a_class_field_is_not_borrowed_across_a_write(void **state) {
  Sketch wrong = sketch_new(state);
  IrLayout *holder = one_cell_layout(wrong.program, LAYOUT_OBJECT);
  IrClassField field = {.bit = 1};
  holder->leaf_fields = (IrClassField *[]){&field};
  IrValue *object = ir_build_new(&wrong.builder, holder, IR_VALUES(wrong.list));
  IrValue *read = ir_build_reads(&wrong.builder, IR_LOAD, holder, IR_VALUES(object), 0, 1).items[0];
  ir_build_store(&wrong.builder, holder, IR_VALUES(object), 0, ir_zero(wrong.program, IR_CELL));
  lend_to_call(&wrong, read);
  assert_fault(&wrong, "used after its owner has let go of it");
}

static bool may_return(const IrBlock *block) {
  IrBlocks targets = ir_terminator(block)->targets;
  VEC_EACH (i, targets) {
    if (targets.items[i]->id <= block->id || may_return(targets.items[i])) return true;
  }
  return ir_terminator(block)->op == IR_RETURN;
}

// Returns how many instructions it tried the function without.
static uint32_t assert_each_count_matters(Arena *arena, const IrFunction *function) {
  uint32_t planted = 0;
  assert_null(verify_ownership(arena, function));
  IR_EACH_INSTRUCTION (instruction, function) {
    IrOp op = instruction->op;
    if (op < IR_DUP || op > IR_OPEN || !may_return(instruction->block)) continue;
    instruction->op = IR_KEEP_ALIVE;
    assert_non_null(verify_ownership(arena, function));
    instruction->op = op;
    planted++;
  }
  return planted;
}

static void no_count_can_be_left_out_of_a_real_program(void **state) {
  Fixture *fixture = *state;
  CheckInput input = {WITHY_STD_FOLDER, "",
                      .main_path =
                          WITHY_SOURCE_FOLDER "/tests/programs/reuse/hole_question_mark_exit.wy"};
  const Program *program = check_program(fixture->arena, fixture->diags, &input);
  assert_string_equal(fixture_take_report(fixture), "");
  CompileOptions options = {
      .goal = COMPILE_IR, .lowering.checks_contracts = true, .verify_ir = true};
  IrFunctions functions =
      ir_reachable(fixture->arena, compile_to_ir(fixture->arena, fixture->diags, program, options));
  uint32_t planted = 0;
  VEC_EACH (i, functions) planted += assert_each_count_matters(fixture->arena, functions.items[i]);
  assert_true(planted > 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_lent_value_must_outlive_the_jump),
      FIXTURE_TEST(a_borrowed_parameter_ends_with_its_lender),
      FIXTURE_TEST(a_reused_cell_must_not_be_read_by_the_call),
      FIXTURE_TEST(a_field_outlives_its_cell_only_if_it_is_taken),
      FIXTURE_TEST(a_cell_is_reused_once),
      FIXTURE_TEST(an_owned_value_is_consumed_once_on_each_path),
      FIXTURE_TEST(a_fork_keeps_all_its_operands_until_the_join),
      FIXTURE_TEST(a_class_field_is_not_borrowed_across_a_write),
      FIXTURE_TEST(no_count_can_be_left_out_of_a_real_program),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
