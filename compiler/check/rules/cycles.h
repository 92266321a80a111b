// cycles.h: finds the cycles of a directed graph whose vertices are numbered from 0.
#ifndef WITHY_CHECK_RULES_CYCLES_H
#define WITHY_CHECK_RULES_CYCLES_H
#include "base/vec.h"

typedef VEC(uint32_t) Successors;

// A number for each vertex. An edge lies on a cycle exactly if its two ends have the same one.
uint32_t *cycles_find_components(Arena *arena, const Successors *graph, uint32_t count);

#endif
