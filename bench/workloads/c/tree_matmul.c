// tree_matmul DEPTH ROUNDS: quad-tree matrix products, each checked against a random vector.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define GOLDEN 2654435761u

// A leaf has no first part.
typedef struct Matrix {
  struct Matrix *part[4];
  uint32_t value;
} Matrix;
typedef struct Vector {
  struct Vector *top, *bottom;
  uint32_t value;
} Vector;

static Pool matrices, vectors;

static Matrix *entry(uint32_t value) {
  Matrix *m = pool_take(&matrices, sizeof *m);
  m->part[0] = NULL;
  m->value = value;
  return m;
}

static Vector *vector(Vector *top, Vector *bottom, uint32_t value) {
  Vector *v = pool_take(&vectors, sizeof *v);
  *v = (Vector){top, bottom, value};
  return v;
}

static void free_matrix(Matrix *m) {
  if (m->part[0])
    for (int i = 0; i < 4; i++) free_matrix(m->part[i]);
  pool_give(&matrices, m);
}

static void free_vector(Vector *v) {
  if (v->top) {
    free_vector(v->top);
    free_vector(v->bottom);
  }
  pool_give(&vectors, v);
}

static Matrix *random_matrix(int depth, uint32_t seed) {
  static const uint32_t factor[4] = {1664525, 214013, 16843009, 48271};
  if (depth == 0) return entry(seed % 100);
  Matrix *m = pool_take(&matrices, sizeof *m);
  for (uint32_t i = 0; i < 4; i++)
    m->part[i] = random_matrix(depth - 1, seed * factor[i] + 2 * i + 1);
  return m;
}

static Vector *random_vector(int depth, uint32_t seed) {
  if (depth == 0) return vector(NULL, NULL, seed * GOLDEN % 100 + 1);
  Vector *top = random_vector(depth - 1, seed * 1664525 + 1);
  return vector(top, random_vector(depth - 1, seed * 214013 + 3), 0);
}

// Adds b to a, and frees b.
static void add_matrix(Matrix *a, Matrix *b) {
  if (a->part[0])
    for (int i = 0; i < 4; i++) add_matrix(a->part[i], b->part[i]);
  else
    a->value += b->value;
  pool_give(&matrices, b);
}

// Adds b to a, and frees b.
static void add_vector(Vector *a, Vector *b) {
  if (a->top) {
    add_vector(a->top, b->top);
    add_vector(a->bottom, b->bottom);
  } else {
    a->value += b->value;
  }
  pool_give(&vectors, b);
}

static Matrix *multiply(const Matrix *a, const Matrix *b) {
  if (!a->part[0]) return entry(a->value * b->value);
  Matrix *m = pool_take(&matrices, sizeof *m);
  for (int row = 0; row < 2; row++)
    for (int column = 0; column < 2; column++) {
      Matrix *sum = multiply(a->part[2 * row], b->part[column]);
      add_matrix(sum, multiply(a->part[2 * row + 1], b->part[2 + column]));
      m->part[2 * row + column] = sum;
    }
  return m;
}

static Vector *apply(const Matrix *m, const Vector *v) {
  if (!m->part[0]) return vector(NULL, NULL, m->value * v->value);
  Vector *top = apply(m->part[0], v->top);
  add_vector(top, apply(m->part[1], v->bottom));
  Vector *bottom = apply(m->part[2], v->top);
  add_vector(bottom, apply(m->part[3], v->bottom));
  return vector(top, bottom, 0);
}

static uint32_t total(const Matrix *m) {
  if (!m->part[0]) return m->value;
  uint32_t sum = 0;
  for (int i = 0; i < 4; i++) sum += total(m->part[i]);
  return sum;
}

static bool agree(const Vector *a, const Vector *b) {
  return a->top ? agree(a->top, b->top) && agree(a->bottom, b->bottom) : a->value == b->value;
}

static uint32_t run_round(int depth, uint32_t seed) {
  Matrix *a = random_matrix(depth, seed + 1), *b = random_matrix(depth, seed + 2);
  Vector *probe = random_vector(depth, seed + 3);
  Matrix *product = multiply(a, b);
  Vector *direct = apply(product, probe), *half = apply(b, probe), *stepwise = apply(a, half);
  uint32_t checksum = (total(product) ^ (seed * GOLDEN)) + agree(direct, stepwise);
  free_matrix(a), free_matrix(b), free_matrix(product);
  free_vector(probe), free_vector(direct), free_vector(half), free_vector(stepwise);
  return checksum;
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  int depth = atoi(argv[1]);
  uint32_t rounds = atoi(argv[2]), sum = 0;
  for (uint32_t i = 0; i < rounds; i++) sum += run_round(depth, i * GOLDEN);
  printf("%u\n", sum);
}
