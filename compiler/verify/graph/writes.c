// writes.c: which fields a call may assign, so that what is known of the others outlives it.
#include "verify/graph/graph.h"

enum { MOST_WRITES = 16 };

typedef struct {
  Arena *arena;
  Table seen; // the set of vertices
  FieldWrites writes;
} Gathering;

static void add_write(Gathering *gathering, FieldWrite write) {
  VEC_EACH (i, gathering->writes) {
    FieldWrite known = gathering->writes.items[i];
    bool is_same_field = known.owner == write.owner && known.index == write.index;
    if (is_same_field && (!known.object || known.object == write.object)) return;
  }
  VEC_PUSH(gathering->arena, &gathering->writes, write);
}

// A callee's parameters may be any objects.
static void gather_from_callees(Gathering *gathering, const Vertex *vertex) {
  for (uint32_t i = 0; i < vertex->edges.count && gathering->writes.count <= MOST_WRITES; i++) {
    const Vertex *callee = vertex->edges.items[i].to;
    if (!(callee->deeds & DOES_WRITE) || table_get_pointer(&gathering->seen, callee)) continue;
    table_put_pointer(gathering->arena, &gathering->seen, callee, gathering);
    VEC_EACH (k, callee->writes) {
      FieldWrite write = callee->writes.items[k];
      add_write(gathering, (FieldWrite){write.owner, write.index, NULL});
    }
    gather_from_callees(gathering, callee);
  }
}

const FieldWrites *graph_field_writes(Graph *graph, const Vertex *vertex) {
  if (vertex->deeds & DOES_WRITE_ANYWHERE) return NULL;
  Arena *arena = graph->logic->arena;
  FieldWrites *writes = table_get_pointer(&graph->field_writes, vertex);
  if (!writes) {
    Gathering gathering = {.arena = arena};
    gather_from_callees(&gathering, vertex);
    VEC_EACH (i, vertex->writes) add_write(&gathering, vertex->writes.items[i]);
    writes = arena_copy(arena, &gathering.writes, sizeof *writes);
    table_put_pointer(arena, &graph->field_writes, vertex, writes);
  }
  return writes->count <= MOST_WRITES ? writes : NULL;
}
