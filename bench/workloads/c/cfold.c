// cfold DEPTH: reassociates a sum of 2^DEPTH terms and folds its constants, in place.
// The folding recurses once per term, so the work runs on a thread with a large stack.
#include "pool.h"
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { CONSTANT, VARIABLE, SUM, PRODUCT } Kind;

typedef struct Expr {
  Kind kind;
  union {
    int64_t value;
    struct Expr *left;
  };
  struct Expr *right;
} Expr;

static Pool pool;

static Expr *generate(int depth, int64_t seed) {
  Expr *e = pool_take(&pool, sizeof *e);
  if (depth == 0) {
    e->kind = seed == 0 ? VARIABLE : CONSTANT;
    e->value = seed == 0 ? 1 : seed;
  } else {
    e->kind = SUM;
    e->left = generate(depth - 1, seed + 1);
    e->right = generate(depth - 1, seed > 0 ? seed - 1 : 0);
  }
  return e;
}

static Expr *reassociate(Expr *e) {
  if (e->kind < SUM) return e;
  Expr *head = reassociate(e->left), **last = &head;
  e->right = reassociate(e->right);
  while ((*last)->kind == e->kind) last = &(*last)->right;
  e->left = *last;
  *last = e;
  return head;
}

static Expr *fold(Expr *e) {
  if (e->kind < SUM) return e;
  Expr *a = e->left = fold(e->left), *b = e->right = fold(e->right), *other;
  if (a->kind != CONSTANT) return e;
  if (b->kind == CONSTANT)
    other = b;
  else if (b->kind != e->kind)
    return e;
  else if (b->right->kind == CONSTANT)
    other = b->right, e->right = b->left;
  else if (b->left->kind == CONSTANT)
    other = b->left, e->right = b->right;
  else
    return e;
  a->value = e->kind == SUM ? a->value + other->value : a->value * other->value;
  pool_give(&pool, other);
  pool_give(&pool, other == b ? e : b);
  return other == b ? a : e;
}

static int64_t evaluate(const Expr *e) {
  switch (e->kind) {
  case CONSTANT: return e->value;
  case SUM: return evaluate(e->left) + evaluate(e->right);
  case PRODUCT: return evaluate(e->left) * evaluate(e->right);
  default: return 0;
  }
}

static void *run(void *depth) {
  Expr *e = generate(atoi(depth), 1);
  printf("%lld\n", (long long)evaluate(e));
  printf("%lld\n", (long long)evaluate(fold(reassociate(e))));
  return NULL;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, (size_t)1 << 30);
  if (pthread_create(&thread, &attributes, run, argv[1]) != 0) return 1;
  pthread_join(thread, NULL);
}
