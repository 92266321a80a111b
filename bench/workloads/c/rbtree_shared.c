// rbtree_shared COUNT EVERY: red-black insertion that keeps every EVERY-th version of the tree.
// A node is copied before a change if it has more than one owner. No version is ever dropped.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Node {
  struct Node *left, *right;
  int64_t key;
  uint32_t owners;
  bool red, marked;
} Node;

static Pool pool;

static bool is_red(const Node *n) { return n && n->red; }

static Node *unshare(Node *n) {
  if (n->owners == 1) return n;
  n->owners--;
  Node *copy = pool_take(&pool, sizeof *copy);
  *copy = *n;
  copy->owners = 1;
  if (copy->left) copy->left->owners++;
  if (copy->right) copy->right->owners++;
  return copy;
}

// Links low < middle < high as a red node over two black ones; b and c are the inner subtrees.
// All three lie on the path of the insertion, so they are already unshared.
static Node *rotate(Node *low, Node *b, Node *middle, Node *c, Node *high) {
  low->right = b, low->red = false;
  high->left = c, high->red = false;
  middle->left = low, middle->right = high, middle->red = true;
  return middle;
}

static Node *place(Node *n, int64_t key, bool marked) {
  if (!n) {
    n = pool_take(&pool, sizeof *n);
    *n = (Node){.key = key, .owners = 1, .red = true, .marked = marked};
    return n;
  }
  n = unshare(n);
  if (key < n->key) {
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
  if (argc != 3) return 2;
  long count = atol(argv[1]), every = atol(argv[2]), kept = 0, root_keys = 0;
  Node *root = NULL, **versions = malloc((count / every + 1) * sizeof *versions);
  if (!versions) abort();
  for (long key = count; key > 0; key--) {
    root = place(root, key, key % 10 == 0);
    root->red = false;
    if (key % every == 0) {
      root->owners++;
      versions[kept++] = root;
    }
  }
  for (long i = 0; i < kept; i++) root_keys += versions[i]->key;
  printf("%ld versions, root keys %ld\n%ld\n", kept, root_keys, count_marked(root));
  free(versions);
}
