// rbtree_shared COUNT EVERY: red-black insertion that keeps every EVERY-th version of the tree.
package main

import "fmt"

// A node may change only while the version that made it is the newest. A later one copies it.
type node struct {
	left, right *node
	key         int
	version     int32
	red, marked bool
}

func (n *node) isRed() bool { return n != nil && n.red }

// rotate links low < middle < high as a red node over two black ones, with inner subtrees b and c.
func rotate(low, b, middle, c, high *node) *node {
	low.right, low.red = b, false
	high.left, high.red = c, false
	middle.left, middle.right, middle.red = low, high, true
	return middle
}

func (n *node) countMarked() int {
	if n == nil {
		return 0
	}
	count := n.left.countMarked() + n.right.countMarked()
	if n.marked {
		count++
	}
	return count
}

// place rotates only nodes on the path of the insertion, which are all of this version by then.
func place(n *node, key int, marked bool, version int32) *node {
	if n == nil {
		return &node{key: key, version: version, red: true, marked: marked}
	}
	if n.version != version {
		fresh := *n
		fresh.version = version
		n = &fresh
	}
	switch {
	case key < n.key:
		left := place(n.left, key, marked, version)
		n.left = left
		if left.red && left.left.isRed() {
			return rotate(left.left, left.left.right, left, left.right, n)
		}
		if left.red && left.right.isRed() {
			return rotate(left, left.right.left, left.right, left.right.right, n)
		}
	case key > n.key:
		right := place(n.right, key, marked, version)
		n.right = right
		if right.red && right.left.isRed() {
			return rotate(n, right.left.left, right.left, right.left.right, right)
		}
		if right.red && right.right.isRed() {
			return rotate(n, right.left, right, right.right.left, right.right)
		}
	default:
		n.marked = marked
	}
	return n
}

func main() {
	count, keepEvery := intArgument(0), intArgument(1)
	var root *node
	versions := make([]*node, 0, count/keepEvery)
	for key := count; key > 0; key-- {
		root = place(root, key, key%10 == 0, int32(len(versions)))
		root.red = false
		if key%keepEvery == 0 {
			versions = append(versions, root)
		}
	}
	rootKeys := 0
	for _, version := range versions {
		rootKeys += version.key
	}
	fmt.Printf("%d versions, root keys %d\n%d\n", len(versions), rootKeys, root.countMarked())
}
