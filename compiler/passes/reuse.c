#include "passes/reuse.h"
#include "ir/build.h"
#include "ir/graph.h"

// The oldest spare cells are forgotten first.
enum { MAX_SPARES = 32 };

// The memory of a cell that was taken apart: by one `open`, or by another on each way into a block.
typedef struct Spare Spare;
struct Spare {
  IrBlock *block;
  IrInstruction *open; // one of them, if all open the same cell as the same variant
  Spare **sources;     // of a merged one, by predecessor; null where there is none
  uint32_t size;
  bool is_certain; // no path lacks it
  IrValue *value;  // once something uses it
};

// Those that nothing has taken over yet.
typedef struct {
  Spare *items[MAX_SPARES];
  uint32_t count;
} Spares;

typedef struct {
  Arena *arena;
  IrProgram *program;
  Spares *at_end;           // by block
  uint32_t *visited, stamp; // by block
  IrBlocks pending;
} Pairing;

static const IrValue *cell_of(const IrInstruction *open) { return open->operands.items[0]; }

static bool holds_leaf(const IrInstruction *open, const IrInstruction *made, uint32_t leaf) {
  const IrInstruction *load = ir_defined_by(made->operands.items[leaf], IR_LOAD);
  return load && load->operands.items[0] == cell_of(open) && load->layout == open->layout &&
         load->layout->offsets[load->leaf] == made->layout->offsets[leaf];
}

bool reuse_keeps_leaf(const IrInstruction *made, uint32_t leaf) {
  return made->reused && holds_leaf(made->reused, made, leaf);
}

static void remove_spare(Spares *spares, uint32_t position) {
  spares->count--;
  for (uint32_t i = position; i < spares->count; i++) spares->items[i] = spares->items[i + 1];
}

static void add_spare(Pairing *pairing, Spares *spares, Spare spare) {
  if (spares->count == MAX_SPARES) remove_spare(spares, 0);
  spares->items[spares->count++] = arena_copy(pairing->arena, &spare, sizeof spare);
}

// Spares are followed only along forward edges. So one cannot be taken in a block from which a loop
// leads back to where it would still seem free.
static bool can_take_in(Pairing *pairing, const Spare *spare, IrBlock *taker) {
  if (taker == spare->block) return true;
  pairing->stamp++;
  pairing->pending.count = 0;
  VEC_PUSH(pairing->arena, &pairing->pending, taker);
  while (pairing->pending.count) {
    const IrBlock *from = pairing->pending.items[--pairing->pending.count];
    VEC_EACH (t, ir_terminator(from)->targets) {
      IrBlock *to = ir_terminator(from)->targets.items[t];
      if (to == spare->block || !ir_dominates(spare->block, to)) continue;
      bool closes_later_loop = ir_dominates(to, from) && !ir_dominates(to, taker);
      if (to->id <= from->id && !closes_later_loop) return false;
      if (pairing->visited[to->id] != pairing->stamp)
        VEC_PUSH(pairing->arena, &pairing->pending, to);
      pairing->visited[to->id] = pairing->stamp;
    }
  }
  return true;
}

typedef bool Likeness(const Spare *a, const Spare *b);

static bool is_same_spare(const Spare *a, const Spare *b) { return a == b; }

static bool is_same_cell(const Spare *a, const Spare *b) {
  return a->open && b->open && cell_of(a->open) == cell_of(b->open) &&
         a->open->layout == b->open->layout;
}

static bool is_certain_of_size(const Spare *a, const Spare *b) {
  return a->size == b->size && a->is_certain && b->is_certain;
}

static bool is_same_size(const Spare *a, const Spare *b) { return a->size == b->size; }

static int32_t find_like(const Spares *spares, const Spare *model, Likeness *is_like) {
  for (uint32_t i = 0; i < spares->count; i++) {
    if (is_like(spares->items[i], model)) return (int32_t)i;
  }
  return -1;
}

// The spares that are still to be placed, for each forward edge into a block.
typedef struct {
  IrBlock *block;
  Spares *incoming;
  uint32_t count;
  Spares merged;
} Meeting;

static bool all_have(const Meeting *meeting, const Spare *model, Likeness *is_like) {
  for (uint32_t p = 0; p < meeting->count; p++) {
    if (find_like(&meeting->incoming[p], model, is_like) < 0) return false;
  }
  return true;
}

static Spare *remove_like(Spares *spares, const Spare *model, Likeness *is_like) {
  int32_t position = find_like(spares, model, is_like);
  if (position < 0) return NULL;
  Spare *found = spares->items[position];
  remove_spare(spares, (uint32_t)position);
  return found;
}

static void merge_like(Pairing *pairing, Meeting *meeting, Spare *model, Likeness *is_like) {
  Spare merged = {.block = meeting->block,
                  .open = model->open,
                  .sources = ARENA_ARRAY(pairing->arena, Spare *, meeting->count),
                  .size = model->size,
                  .is_certain = true};
  bool has_source = false;
  for (uint32_t p = 0; p < meeting->count; p++) {
    Spare *source = remove_like(&meeting->incoming[p], model, is_like);
    if (source && !can_take_in(pairing, source, meeting->block->predecessors.items[p]))
      source = NULL;
    merged.sources[p] = source;
    merged.is_certain &= source && source->is_certain;
    if (source && !is_same_cell(source, model)) merged.open = NULL;
    has_source |= source != NULL;
  }
  if (has_source) add_spare(pairing, &meeting->merged, merged);
}

static void merge_common(Pairing *pairing, Meeting *meeting, Likeness *is_like) {
  const Spares models = meeting->incoming[0];
  for (uint32_t i = 0; i < models.count; i++) {
    Spare *model = models.items[i];
    if (!all_have(meeting, model, is_like)) continue;
    if (is_like != is_same_spare) {
      merge_like(pairing, meeting, model, is_like);
      continue;
    }
    for (uint32_t p = 0; p < meeting->count; p++)
      remove_like(&meeting->incoming[p], model, is_like);
    meeting->merged.items[meeting->merged.count++] = model;
  }
}

// Predecessors are in order, so those that close a loop come last. They bring no spares.
static Spares spares_at_start(Pairing *pairing, IrBlock *block) {
  IrBlocks from = block->predecessors;
  if (from.count <= 1) return from.count ? pairing->at_end[from.items[0]->id] : (Spares){0};
  Meeting meeting = {.block = block, .incoming = ARENA_ARRAY(pairing->arena, Spares, from.count)};
  for (; meeting.count < from.count && from.items[meeting.count]->id < block->id; meeting.count++) {
    meeting.incoming[meeting.count] = pairing->at_end[from.items[meeting.count]->id];
  }
  merge_common(pairing, &meeting, is_same_spare);
  if (meeting.count < from.count) return meeting.merged;
  merge_common(pairing, &meeting, is_same_cell);
  merge_common(pairing, &meeting, is_certain_of_size);
  for (uint32_t p = 0; p < meeting.count; p++) {
    const Spares *left = &meeting.incoming[p];
    while (left->count) merge_like(pairing, &meeting, left->items[0], is_same_size);
  }
  return meeting.merged;
}

// Makes the spare a value: the result of its `open`, or a parameter of its block.
static IrValue *value_of(IrProgram *program, Spare *spare) {
  if (!spare) return ir_zero(program, IR_ADDRESS);
  if (spare->value) return spare->value;
  if (!spare->sources) return spare->value = ir_add_result(program, spare->open, IR_ADDRESS);
  VEC_EACH (p, spare->block->predecessors) {
    IrValue *argument = value_of(program, spare->sources[p]);
    VEC_PUSH(program->arena, &ir_terminator(spare->block->predecessors.items[p])->operands,
             argument);
  }
  return spare->value = ir_add_parameter(program, spare->block, IR_ADDRESS, "spare");
}

static bool lay_inside(const IrValue *cell, const IrValue *outer) {
  while (cell != outer && ir_defined_by(cell, IR_LOAD)) cell = cell->definer->operands.items[0];
  return cell == outer;
}

// A spare that is certain to be there comes first, and then one that needs fewer stores.
static uint32_t merit(const Spare *spare, const IrInstruction *made) {
  uint32_t points = spare->is_certain ? made->operands.count + 2 : 0;
  if (!spare->open) return points;
  points += spare->open->layout == made->layout;
  VEC_EACH (leaf, made->operands) points += holds_leaf(spare->open, made, leaf);
  return points;
}

// Ties go the way that values are built, inside out and left to right, so that cells keep their
// places.
static bool is_better(const Spare *spare, const Spare *best, const IrInstruction *made) {
  uint32_t points = merit(spare, made);
  uint32_t to_beat = merit(best, made);
  if (points != to_beat) return points > to_beat;
  return spare->open && best->open && lay_inside(cell_of(spare->open), cell_of(best->open));
}

static void find_cell_for(Pairing *pairing, Spares *spares, IrInstruction *made) {
  Spare *best = NULL;
  for (uint32_t i = 0; i < spares->count; i++) {
    Spare *spare = spares->items[i];
    if (spare->size != ir_layout_size(made->layout)) continue;
    if (best && !is_better(spare, best, made)) continue;
    if (can_take_in(pairing, spare, made->block)) best = spare;
  }
  if (!best) return;
  remove_like(spares, best, is_same_spare);
  made->spare = value_of(pairing->program, best);
  made->reused = best->open;
  made->is_proved = best->is_certain;
}

static void pair_in_block(Pairing *pairing, IrBlock *block) {
  Spares *spares = &pairing->at_end[block->id];
  *spares = spares_at_start(pairing, block);
  VEC_EACH (i, block->instructions) {
    IrInstruction *instruction = block->instructions.items[i];
    if (instruction->op == IR_NEW && instruction->layout->form == LAYOUT_CELL) {
      find_cell_for(pairing, spares, instruction);
    } else if (instruction->op == IR_OPEN) {
      uint32_t size = ir_layout_size(instruction->layout);
      add_spare(pairing, spares,
                (Spare){.block = block, .open = instruction, .size = size, .is_certain = true});
    }
  }
}

// The drop of `field` among the endings that directly follow `position`; else null.
static IrInstruction *drop_after(const IrBlock *block, uint32_t position, const IrValue *field) {
  for (;;) {
    IrInstruction *next = block->instructions.items[++position];
    if (next->op != IR_DROP && next->op != IR_OPEN) return NULL;
    if (next->op == IR_DROP && ir_values_contain(next->operands, field)) return next;
  }
}

// A cell that would be taken out only to be dropped stays where it is. Its drop is cancelled.
static void leave_dropped_fields(const IrBlock *block, uint32_t position) {
  IrValues *operands = &block->instructions.items[position]->operands;
  uint32_t kept = 1;
  for (uint32_t i = 1; i < operands->count; i++) {
    IrValue *field = operands->items[i];
    IrInstruction *drop = field->type == IR_CELL ? drop_after(block, position, field) : NULL;
    if (drop) {
      drop->operands.count = 0;
    } else {
      operands->items[kept++] = field;
    }
  }
  operands->count = kept;
}

// A cell may have been opened only in the hope of its reuse.
static void close_idle_opens(const IrProgram *program, const IrBlock *block) {
  for (uint32_t i = block->instructions.count; i-- > 0;) {
    IrInstruction *open = block->instructions.items[i];
    if (open->op != IR_OPEN) continue;
    leave_dropped_fields(block, i);
    if (program->fault == FAULT_IDLE_OPENS && !ir_is_reused(open)) open->operands.count = 1;
    bool has_work = ir_is_reused(open) || open->operands.count > 1;
    if (has_work || ir_layout_count(open->layout, IR_BUFFER)) continue;
    open->op = IR_DROP;
    open->layout = NULL;
  }
}

static bool is_cancelled(const IrInstruction *instruction) {
  return instruction->op == IR_DROP && instruction->operands.count == 0;
}

void reuse_pair_cells(IrProgram *program, IrFunction *function) {
  Arena *scratch = arena_new();
  Pairing pairing = {.arena = scratch,
                     .program = program,
                     .at_end = ARENA_ARRAY(scratch, Spares, function->blocks.count),
                     .visited = ARENA_ARRAY(scratch, uint32_t, function->blocks.count)};
  VEC_EACH (b, function->blocks) pair_in_block(&pairing, function->blocks.items[b]);
  VEC_EACH (b, function->blocks) close_idle_opens(program, function->blocks.items[b]);
  ir_remove_instructions(function, is_cancelled);
  ir_refresh(program, function);
  arena_free(scratch);
}
