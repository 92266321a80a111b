// tree_radix DEPTH: sorts 2^DEPTH keys by uniting one-key tries. Each pass frees its input.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define GOLDEN 2654435761u

static uint32_t xorshift(uint32_t x) {
  x ^= x << 13;
  x ^= x >> 17;
  return x ^ (x << 5);
}

// An empty rope is NULL.
typedef struct Rope {
  struct Rope *left, *right;
  uint32_t key;
  bool single;
} Rope;
// An empty trie is NULL, and every stored key ends at &present.
typedef struct Trie {
  struct Trie *zero, *one;
} Trie;
typedef struct {
  uint32_t lowest, highest, count, sum;
  bool sorted;
} Summary;

static Pool ropes, tries;
static Trie present;

static Rope *rope(Rope value) {
  Rope *r = pool_take(&ropes, sizeof *r);
  *r = value;
  return r;
}

static Rope *generate(int depth, uint32_t index) {
  if (depth == 0)
    return rope((Rope){.single = true, .key = xorshift((index + 1) * GOLDEN) & 0xffffff});
  Rope *left = generate(depth - 1, 2 * index);
  Rope *right = generate(depth - 1, 2 * index + 1);
  return rope((Rope){.left = left, .right = right});
}

static Trie *singleton(uint32_t key) {
  Trie *below = &present;
  for (int i = 0; i < 24; i++, key >>= 1) {
    Trie *t = pool_take(&tries, sizeof *t);
    t->zero = key & 1 ? NULL : below;
    t->one = key & 1 ? below : NULL;
    below = t;
  }
  return below;
}

static Trie *unite(Trie *a, Trie *b) {
  if (!a) return b;
  if (!b || a == &present) return a;
  Trie *zero = b->zero, *one = b->one;
  pool_give(&tries, b);
  a->zero = unite(a->zero, zero);
  a->one = unite(a->one, one);
  return a;
}

static Trie *to_trie(Rope *r) {
  if (!r) return NULL;
  Rope cell = *r;
  pool_give(&ropes, r);
  if (cell.single) return singleton(cell.key);
  Trie *left = to_trie(cell.left);
  return unite(left, to_trie(cell.right));
}

static Rope *to_rope(Trie *t, uint32_t prefix) {
  if (!t) return NULL;
  if (t == &present) return rope((Rope){.single = true, .key = prefix});
  Trie cell = *t;
  pool_give(&tries, t);
  Rope *left = to_rope(cell.zero, 2 * prefix);
  Rope *right = to_rope(cell.one, 2 * prefix + 1);
  return rope((Rope){.left = left, .right = right});
}

static Summary summarise(const Rope *r) {
  if (!r) return (Summary){0};
  if (r->single) return (Summary){r->key, r->key, 1, r->key, true};
  Summary a = summarise(r->left), b = summarise(r->right);
  if (a.count == 0) return b;
  if (b.count == 0) return a;
  return (Summary){a.lowest, b.highest, a.count + b.count, a.sum + b.sum,
                   a.sorted && b.sorted && a.highest < b.lowest};
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  Summary s = summarise(to_rope(to_trie(generate(atoi(argv[1]), 0)), 0));
  uint32_t mixed = (s.sum + s.count * GOLDEN) ^ (s.highest + s.lowest * 340573321u);
  printf("%u\n", mixed + (s.sorted ? 2246822519u : 0));
}
