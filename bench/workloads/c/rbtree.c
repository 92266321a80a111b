// rbtree COUNT: Okasaki's red-black insertion, in place, of the keys COUNT-1 down to 0.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Node {
  struct Node *left, *right;
  int64_t key;
  bool red, marked;
} Node;

static Pool pool;

static bool is_red(const Node *n) { return n && n->red; }

// Links low < middle < high as a red node over two black ones; b and c are the inner subtrees.
static Node *rotate(Node *low, Node *b, Node *middle, Node *c, Node *high) {
  low->right = b, low->red = false;
  high->left = c, high->red = false;
  middle->left = low, middle->right = high, middle->red = true;
  return middle;
}

static Node *place(Node *n, int64_t key, bool marked) {
  if (!n) {
    n = pool_take(&pool, sizeof *n);
    *n = (Node){.key = key, .red = true, .marked = marked};
  } else if (key < n->key) {
    Node *l = n->left = place(n->left, key, marked);
    if (l->red && is_red(l->left)) return rotate(l->left, l->left->right, l, l->right, n);
    if (l->red && is_red(l->right)) return rotate(l, l->right->left, l->right, l->right->right, n);
  } else if (key > n->key) {
    Node *r = n->right = place(n->right, key, marked);
    if (r->red && is_red(r->left)) return rotate(n, r->left->left, r->left, r->left->right, r);
    if (r->red && is_red(r->right)) return rotate(n, r->left, r, r->right->left, r->right);
  } else {
    n->marked = marked;
  }
  return n;
}

static long count_marked(const Node *n) {
  return n ? count_marked(n->left) + n->marked + count_marked(n->right) : 0;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  Node *root = NULL;
  for (int64_t key = atol(argv[1]) - 1; key >= 0; key--) {
    root = place(root, key, key % 10 == 0);
    root->red = false;
  }
  printf("%ld\n", count_marked(root));
}
