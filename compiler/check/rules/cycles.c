// Tarjan's algorithm for strongly connected components.
#include "check/rules/cycles.h"

typedef struct {
  const Successors *graph;
  uint32_t *order;      // of discovery, from 1
  uint32_t *components; // 0 while the vertex is on the stack
  uint32_t *stack;
  uint32_t discovered, height;
} Search;

// Gives the earliest vertex on the stack that `vertex` can reach, by its order.
static uint32_t visit(Search *search, uint32_t vertex) {
  uint32_t earliest = search->order[vertex] = ++search->discovered;
  uint32_t floor = search->height;
  search->stack[search->height++] = vertex;
  VEC_EACH (index, search->graph[vertex]) {
    uint32_t next = search->graph[vertex].items[index];
    if (search->components[next]) continue;
    uint32_t reached = search->order[next] ? search->order[next] : visit(search, next);
    if (reached < earliest) earliest = reached;
  }
  if (earliest == search->order[vertex]) {
    while (search->height > floor) search->components[search->stack[--search->height]] = earliest;
  }
  return earliest;
}

uint32_t *cycles_find_components(Arena *arena, const Successors *graph, uint32_t count) {
  Search search = {.graph = graph,
                   .order = ARENA_ARRAY(arena, uint32_t, count),
                   .components = ARENA_ARRAY(arena, uint32_t, count),
                   .stack = ARENA_ARRAY(arena, uint32_t, count)};
  for (uint32_t vertex = 0; vertex < count; vertex++) {
    if (!search.order[vertex]) visit(&search, vertex);
  }
  return search.components;
}
