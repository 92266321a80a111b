#include "passes/reuse.h"
#include "ir/build.h"

// The oldest spare cells are forgotten first.
enum { MAX_SPARES = 32 };

// The `open`s whose cells nothing has taken over, on every path to some point.
typedef struct {
  IrInstruction *opens[MAX_SPARES];
  uint32_t count;
} Spares;

// A walk back from a `new` to the `open`s of one cell.
typedef struct {
  Arena *arena;
  const IrInstruction *made;
  IrInstructions opens;
  uint32_t *visited, stamp; // by block
} Search;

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
  for (uint32_t i = position; i < spares->count; i++) spares->opens[i] = spares->opens[i + 1];
}

static bool has_spare(const Spares *spares, const IrInstruction *open) {
  for (uint32_t i = 0; i < spares->count; i++) {
    const IrInstruction *other = spares->opens[i];
    if (cell_of(other) == cell_of(open) && other->layout == open->layout) return true;
  }
  return false;
}

// Edges that close a loop are left to the search.
static Spares spares_at_start(const Spares *at_end, const IrBlock *block) {
  if (block->id == 0) return (Spares){0};
  Spares spares = at_end[block->predecessors.items[0]->id];
  VEC_EACH (p, block->predecessors) {
    uint32_t from = block->predecessors.items[p]->id;
    for (uint32_t i = spares.count; from < block->id && i-- > 0;) {
      if (!has_spare(&at_end[from], spares.opens[i])) remove_spare(&spares, i);
    }
  }
  return spares;
}

// Whether every path to this point has opened the cell, and has not used it since.
static bool is_spare_before(Search *search, const IrInstruction *open, const IrBlock *block,
                            uint32_t position) {
  while (position-- > 0) {
    IrInstruction *earlier = block->instructions.items[position];
    if (earlier->op == IR_OPEN && cell_of(earlier) == cell_of(open)) {
      VEC_PUSH(search->arena, &search->opens, earlier);
      return earlier->layout == open->layout;
    }
    bool takes_it =
        earlier->op == IR_NEW && earlier->reused && cell_of(earlier->reused) == cell_of(open);
    if (takes_it || earlier == search->made) return false;
  }
  VEC_EACH (p, block->predecessors) {
    const IrBlock *from = block->predecessors.items[p];
    if (search->visited[from->id] == search->stamp) continue;
    search->visited[from->id] = search->stamp;
    if (!is_spare_before(search, open, from, from->instructions.count)) return false;
  }
  return block != cell_of(open)->block;
}

static bool lay_inside(const IrValue *cell, const IrValue *outer) {
  while (cell != outer && ir_defined_by(cell, IR_LOAD)) cell = cell->definer->operands.items[0];
  return cell == outer;
}

// The spare that needs the fewest stores, or -1. Ties go the way that values are built, inside out
// and left to right, so that cells keep their places.
static int32_t best_spare(const Spares *spares, const IrInstruction *made) {
  int32_t best = -1;
  uint32_t most_kept = 0;
  for (uint32_t i = 0; i < spares->count; i++) {
    const IrInstruction *open = spares->opens[i];
    if (ir_layout_size(open->layout) != ir_layout_size(made->layout)) continue;
    uint32_t kept = open->layout == made->layout;
    VEC_EACH (leaf, made->operands) kept += holds_leaf(open, made, leaf);
    if (kept < most_kept) continue;
    bool is_tie = best >= 0 && kept == most_kept;
    if (is_tie && !lay_inside(cell_of(open), cell_of(spares->opens[best]))) continue;
    most_kept = kept;
    best = (int32_t)i;
  }
  return best;
}

static void find_cell_for(Search *search, Spares *spares, IrInstruction *made, uint32_t position) {
  Spares untried = *spares;
  for (int32_t best = best_spare(&untried, made); best >= 0; best = best_spare(&untried, made)) {
    IrInstruction *open = untried.opens[best];
    remove_spare(&untried, (uint32_t)best);
    search->made = made;
    search->opens.count = 0;
    search->stamp++;
    if (!is_spare_before(search, open, made->block, position)) continue;
    VEC_EACH (i, search->opens) search->opens.items[i]->is_reused = true;
    made->reused = open;
    uint32_t used = 0;
    while (spares->opens[used] != open) used++;
    remove_spare(spares, used);
    return;
  }
}

static void pair_in_block(Search *search, Spares *spares, const IrBlock *block) {
  VEC_EACH (i, block->instructions) {
    IrInstruction *instruction = block->instructions.items[i];
    if (instruction->op == IR_NEW && instruction->layout->form == LAYOUT_CELL) {
      find_cell_for(search, spares, instruction, i);
    } else if (instruction->op == IR_OPEN) {
      if (spares->count == MAX_SPARES) remove_spare(spares, 0);
      spares->opens[spares->count++] = instruction;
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
static void close_idle_opens(const IrBlock *block) {
  for (uint32_t i = block->instructions.count; i-- > 0;) {
    IrInstruction *open = block->instructions.items[i];
    if (open->op != IR_OPEN) continue;
    leave_dropped_fields(block, i);
    bool has_work = open->is_reused || open->operands.count > 1;
    if (has_work || ir_layout_count(open->layout, IR_BUFFER)) continue;
    open->op = IR_DROP;
    open->layout = NULL;
  }
}

static bool is_cancelled(const IrInstruction *instruction) {
  return instruction->op == IR_DROP && instruction->operands.count == 0;
}

void reuse_pair_cells(IrProgram *program, IrFunction *function) {
  (void)program;
  Arena *scratch = arena_new();
  Search search = {.arena = scratch,
                   .visited = ARENA_ARRAY(scratch, uint32_t, function->blocks.count)};
  Spares *at_end = ARENA_ARRAY(scratch, Spares, function->blocks.count);
  VEC_EACH (b, function->blocks) {
    at_end[b] = spares_at_start(at_end, function->blocks.items[b]);
    pair_in_block(&search, &at_end[b], function->blocks.items[b]);
  }
  VEC_EACH (b, function->blocks) close_idle_opens(function->blocks.items[b]);
  ir_remove_instructions(function, is_cancelled);
  arena_free(scratch);
}
