// program.c: the constants, the tables that the runtime reads, and `main`.
#include "emit/emit.h"
#include "emit/emitter.h"
#include "ir/graph.h"
#include <string.h>

// References lie among the roots, where the collector updates them.
static void place_constant(Emitter *emitter, const IrFunction *constant) {
  const char **places = ARENA_ARRAY(emitter->arena, const char *, constant->results.count);
  VEC_EACH (i, constant->results) {
    IrType type = constant->results.items[i];
    if (ir_is_reference(type)) {
      places[i] = arena_format(emitter->arena, "wy_the_roots[%u]", emitter->root_count++);
      continue;
    }
    places[i] =
        arena_format(emitter->arena, "%sr%u", emit_function_name(emitter, constant, 'c'), i);
    text_format(&emitter->declarations, "static %s %s;\n", emit_type(type), places[i]);
  }
  emitter->constants[constant->id] = places;
}

static void emit_initialiser(Emitter *emitter, const IrFunction *constant) {
  const char *call =
      arena_format(emitter->arena, "%s()", emit_function_name(emitter, constant, 'f'));
  const char **places = emitter->constants[constant->id];
  IrTypes results = constant->results;
  emit_open(emitter, "static void %s(void)", emit_function_name(emitter, constant, 'i'));
  if (constant->is_lazy) {
    emit_line(emitter, "static bool is_ready;");
    emit_line(emitter, "if (is_ready) return;");
  }
  if (results.count > 1) {
    emit_line(emitter, "%s all = %s;", emit_results_type(emitter, results), call);
    VEC_EACH (i, results) emit_line(emitter, "%s = all.r%u;", places[i], i);
  } else {
    emit_line(emitter, "%s%s%s;", results.count ? places[0] : "", results.count ? " = " : "", call);
  }
  if (constant->is_lazy) emit_line(emitter, "is_ready = true;");
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

// The references of one sort are stored in the order of their leaves.
static const char *name_fields(Emitter *emitter, const IrLayout *layout) {
  Text names = {.arena = emitter->arena};
  for (IrType type = IR_CELL; layout->leaf_names && ir_is_reference(type); type++) {
    VEC_EACH (i, layout->leaves) {
      if (layout->leaves.items[i] == type) text_format(&names, "%s,", layout->leaf_names[i] ?: "");
    }
  }
  return names.length ? emit_string(emitter, text_string(&names)) : "0";
}

static void emit_kinds(Emitter *emitter, const IrProgram *program) {
  emit_open(emitter, "static const wy_kind wy_the_kinds[] =");
  VEC_EACH (i, program->layouts) {
    const IrLayout *layout = program->layouts.items[i];
    emit_line(emitter, "{%s, %u, %u, %u, %u, %s, %s, %s},", emit_string(emitter, layout->name),
              ir_layout_size(layout), ir_layout_count(layout, IR_CELL),
              ir_layout_count(layout, IR_BUFFER), ir_layout_count(layout, IR_OBJECT),
              layout->form == LAYOUT_BUFFER ? "true" : "false",
              layout->form == LAYOUT_OBJECT ? "true" : "false", name_fields(emitter, layout));
  }
  emitter->indent--;
  emit_line(emitter, "};\n");
}

// In a cell, the buffers follow the header and the cells.
static void emit_drop_wrapper(Emitter *emitter) {
  emit_open(emitter, "static void wy_drop_wrapper(wy_ref cell)");
  emit_line(emitter, "if (wy_is_immediate(cell) || wy_is_shared(cell)) return;");
  emit_line(emitter, "const wy_kind *kind = &wy_the_kinds[wy_kind_of(cell)];");
  emit_open(emitter, "for (uint32_t i = kind->cells; i < kind->cells + kind->buffers; i++)");
  emit_line(emitter, "wy_release(WY_AT(wy_ref, cell, WY_HEADER_SIZE + i * sizeof cell));");
  emit_close(emitter);
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

static void emit_sites(Emitter *emitter, const IrProgram *program) {
  emit_open(emitter, "static const wy_site wy_the_sites[] =");
  emit_line(emitter, "{0},");
  VEC_EACH (i, emitter->sites) {
    const IrSite *site = emitter->sites.items[i];
    const Source *source = site->span.source;
    Position position = source_position(source, site->span.start);
    if (program->locates_by_offsets)
      position = (Position){site->span.start + 1, site->span.end + 1};
    emit_line(emitter, "{%s, %s, %u, %u, %u, %s},", emit_string(emitter, source->path),
              emit_string(emitter, site->function), position.line, position.column,
              emit_site_number(emitter, site->inlined_at), source->is_std ? "true" : "false");
  }
  emitter->indent--;
  emit_line(emitter, "};\n");
}

static void emit_calls(Emitter *emitter) {
  emit_open(emitter, "static const wy_call wy_the_calls[] =");
  VEC_EACH (i, emitter->calls)
    emit_line(emitter, "{%s, %u},", emit_string(emitter, emitter->calls.items[i].function),
              emitter->calls.items[i].site);
  emitter->indent--;
  emit_line(emitter, "};\n");
}

static void emit_entries(Emitter *emitter, const IrProgram *program, const IrActor *actor) {
  emit_open(emitter, "static const wy_entry wy_entries_e%u[] =", actor->index);
  VEC_EACH (i, actor->entries) {
    const IrEntry *entry = &actor->entries.items[i];
    emit_line(emitter, "[%s] = {%s, %u},", emit_value(emitter, &entry->selector->number),
              emit_function_name(emitter, program->handlers.items[entry->handler], 'f'),
              entry->traces);
  }
  emitter->indent--;
  emit_line(emitter, "};\n");
}

// Any actor may have any action for a turn.
static bool actor_reads_input(const IrProgram *program, const IrActor *actor) {
  Arena *scratch = arena_new();
  IrFunctions turns = {0};
  VEC_EACH (i, actor->entries)
    VEC_PUSH(scratch, &turns, program->handlers.items[actor->entries.items[i].handler]);
  if (program->action_runner >= 0)
    VEC_PUSH(scratch, &turns, program->handlers.items[program->action_runner]);
  IrFunctions reached = ir_reachable_from(scratch, program, turns);
  bool reads = false;
  VEC_EACH (i, reached) {
    IR_EACH_INSTRUCTION (call, reached.items[i])
      reads |= call->op == IR_NATIVE && strcmp(call->text, "wy_standard_input") == 0;
  }
  arena_free(scratch);
  return reads;
}

static void emit_actor_types(Emitter *emitter, const IrProgram *program) {
  VEC_EACH (i, program->actors) emit_entries(emitter, program, program->actors.items[i]);
  emit_open(emitter, "static const wy_actor_type wy_the_actor_types[] =");
  VEC_EACH (i, program->actors) {
    const IrLayout *layout = program->actors.items[i]->layout;
    uint32_t references = ir_layout_count(layout, IR_CELL) + ir_layout_count(layout, IR_BUFFER) +
                          ir_layout_count(layout, IR_OBJECT);
    emit_line(emitter, "{%u, %u, wy_entries_e%u, %u, %d},", ir_layout_size(layout), references, i,
              layout->kind, actor_reads_input(program, program->actors.items[i]));
  }
  emitter->indent--;
  emit_line(emitter, "};\n");
}

static void emit_start(Emitter *emitter, const IrProgram *program) {
  emit_open(emitter, "static void wy_start(void)");
  VEC_EACH (i, program->initialisers)
    emit_line(emitter, "%s();", emit_function_name(emitter, program->initialisers.items[i], 'i'));
  if (program->actors.count || program->is_library) emit_line(emitter, "wy_share_constants();");
  if (program->entry) emit_line(emitter, "%s();", emit_function_name(emitter, program->entry, 'f'));
  emit_close(emitter);
  const char *runner =
      program->action_runner < 0
          ? "0"
          : emit_function_name(emitter, program->handlers.items[program->action_runner], 'f');
  emit_line(emitter,
            "\nstatic const wy_program wy_the_program = {wy_the_kinds, %u, wy_the_sites, "
            "wy_the_calls, %u, wy_the_roots, %u, wy_start, wy_the_actor_types, %s};\n",
            program->layouts.count, emitter->calls.count, emitter->root_count, runner);
}

static void emit_main(Emitter *emitter, const IrProgram *program) {
  // A debug build is linked with `--wrap=main`, so that `break main` finds only the program's.
  emit_open(emitter, "int %smain(int argc, char **argv)", program->is_debug ? "__wrap_" : "");
  if (emitter->is_profiled)
    emit_line(emitter, "wy_profile_start(wy_the_lines, %u);", emitter->profile_lines.count + 1);
  emit_line(emitter, "return %s(&wy_the_program, argc, argv);",
            program->is_for_tests ? "wy_test_main" : "wy_main");
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

// The bodies come last, since `#line` cannot be undone.
void emit_program(const IrProgram *program, bool is_profiled, Text *out) {
  Arena *arena = arena_new();
  Emitter emitter = {.arena = arena,
                     .program = program,
                     .is_profiled = is_profiled,
                     .declarations.arena = arena,
                     .helpers.arena = arena,
                     .bodies.arena = arena};
  IrFunctions functions = ir_reachable(arena, program);
  emit_note_symbols(&emitter, program, functions);
  emitter.constants = ARENA_ARRAY(arena, const char **, program->functions.count);
  VEC_EACH (i, program->initialisers) place_constant(&emitter, program->initialisers.items[i]);
  text_format(&emitter.declarations, "static wy_ref wy_the_roots[%u];\n",
              emitter.root_count ? emitter.root_count : 1);

  emitter.out = &emitter.bodies;
  VEC_EACH (i, functions) emit_function(&emitter, functions.items[i]);

  emitter.out = &emitter.helpers;
  VEC_EACH (i, program->initialisers) emit_initialiser(&emitter, program->initialisers.items[i]);
  emit_kinds(&emitter, program);
  if (emitter.drops_wrappers) emit_drop_wrapper(&emitter);
  emit_sites(&emitter, program);
  emit_calls(&emitter);
  if (is_profiled) emit_profile_table(&emitter);
  emit_actor_types(&emitter, program);
  emit_start(&emitter, program);
  VEC_EACH (i, program->entrances) emit_entrance(&emitter, program, program->entrances.items[i]);
  if (!program->is_library) emit_main(&emitter, program);
  if (program->is_debug) text_add(out, "#include \"withy_debug.h\"\n");
  if (is_profiled) text_add(out, "#include \"withy_profile.h\"\n");
  text_format(out, "#include \"withy_runtime.h\"\n\n%s\n%s%s", text_string(&emitter.declarations),
              text_string(&emitter.helpers), text_string(&emitter.bodies));
  arena_free(arena);
}
