// deriv TIMES: repeated symbolic derivatives of x^x, on reference-counted shared terms.
// The constructors consume their arguments; derive and leaves only borrow.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { CONSTANT, VARIABLE, SUM, PRODUCT, POWER, LOG } Kind;

typedef struct Expr {
  Kind kind;
  uint32_t owners;
  union {
    int64_t value;
    const char *name;
    struct Expr *left;
  };
  struct Expr *right;
} Expr;

static Pool pool;

static Expr *keep(Expr *e) {
  e->owners++;
  return e;
}

static void drop(Expr *e) {
  while (e && --e->owners == 0) {
    Expr *next = e->right;
    if (e->kind >= SUM) drop(e->left);
    pool_give(&pool, e);
    e = next;
  }
}

static Expr *node(Kind kind, Expr *left, Expr *right) {
  Expr *e = pool_take(&pool, sizeof *e);
  *e = (Expr){.kind = kind, .owners = 1, .left = left, .right = right};
  return e;
}

static Expr *constant(int64_t value) {
  Expr *e = node(CONSTANT, NULL, NULL);
  e->value = value;
  return e;
}

static bool equals(const Expr *e, int64_t n) { return e->kind == CONSTANT && e->value == n; }

// Consumes a binary node and hands over its operands.
static void split(Expr *e, Expr **left, Expr **right) {
  *left = e->left, *right = e->right;
  if (e->owners == 1)
    pool_give(&pool, e);
  else
    e->owners--, keep(*left), keep(*right);
}

static Expr *instead(Expr *answer, Expr *a, Expr *b) {
  drop(a), drop(b);
  return answer;
}

// A SUM or a PRODUCT: nested to the right, with one constant at most, in front.
static Expr *chain(Kind op, Expr *a, Expr *b) {
  Expr *first, *rest;
  if (b->kind == CONSTANT) {
    if (a->kind == CONSTANT)
      return instead(constant(op == SUM ? a->value + b->value : a->value * b->value), a, b);
    first = b, b = a, a = first;
  }
  if (equals(a, op == SUM ? 0 : 1)) return instead(b, a, NULL);
  if (op == PRODUCT && equals(a, 0)) return instead(a, b, NULL);
  if (b->kind == op && b->left->kind == CONSTANT) {
    split(b, &first, &rest);
    if (a->kind == CONSTANT) return chain(op, chain(op, a, first), rest);
    return chain(op, first, chain(op, a, rest));
  }
  if (a->kind != op) return node(op, a, b);
  split(a, &first, &rest);
  return chain(op, first, chain(op, rest, b));
}

static Expr *power(Expr *base, Expr *exponent) {
  if (base->kind == CONSTANT && exponent->kind == CONSTANT && exponent->value >= 0) {
    int64_t value = 1;
    for (int64_t i = 0; i < exponent->value; i++) value *= base->value;
    return instead(constant(value), base, exponent);
  }
  if (equals(exponent, 0)) return instead(constant(1), base, exponent);
  if (equals(exponent, 1) || equals(base, 0)) return instead(base, exponent, NULL);
  return node(POWER, base, exponent);
}

static Expr *logarithm(Expr *e) {
  return equals(e, 1) ? instead(constant(0), e, NULL) : node(LOG, e, NULL);
}

static Expr *derive(const Expr *e, const char *name) {
  if (e->kind == CONSTANT) return constant(0);
  if (e->kind == VARIABLE) return constant(strcmp(e->name, name) == 0);
  Expr *u = e->left, *v = e->right, *du = derive(u, name);
  if (e->kind == LOG) return chain(PRODUCT, du, power(keep(u), constant(-1)));
  Expr *dv = derive(v, name);
  if (e->kind == SUM) return chain(SUM, du, dv);
  if (e->kind == PRODUCT)
    return chain(SUM, chain(PRODUCT, keep(u), dv), chain(PRODUCT, keep(v), du));
  Expr *via_base = chain(PRODUCT, chain(PRODUCT, keep(v), du), power(keep(u), constant(-1)));
  Expr *via_exponent = chain(PRODUCT, logarithm(keep(u)), dv);
  return chain(PRODUCT, power(keep(u), keep(v)), chain(SUM, via_base, via_exponent));
}

static long leaves(const Expr *e) {
  if (e->kind < SUM) return 1;
  return e->kind == LOG ? leaves(e->left) : leaves(e->left) + leaves(e->right);
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  Expr *x = node(VARIABLE, NULL, NULL);
  x->name = "x";
  Expr *e = power(keep(x), x);
  for (int i = 1, times = atoi(argv[1]); i <= times; i++) {
    e = instead(derive(e, "x"), e, NULL);
    printf("%d count: %ld\n", i, leaves(e));
  }
}
