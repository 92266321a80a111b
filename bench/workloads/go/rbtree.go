// rbtree COUNT: Okasaki's red-black insertion, in place, of the keys COUNT-1 down to 0.
package main

import "fmt"

type node struct {
	left, right *node
	key         int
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

func place(n *node, key int, marked bool) *node {
	if n == nil {
		return &node{key: key, red: true, marked: marked}
	}
	switch {
	case key < n.key:
		left := place(n.left, key, marked)
		n.left = left
		if left.red && left.left.isRed() {
			return rotate(left.left, left.left.right, left, left.right, n)
		}
		if left.red && left.right.isRed() {
			return rotate(left, left.right.left, left.right, left.right.right, n)
		}
	case key > n.key:
		right := place(n.right, key, marked)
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
	var root *node
	for key := intArgument(0) - 1; key >= 0; key-- {
		root = place(root, key, key%10 == 0)
		root.red = false
	}
	fmt.Println(root.countMarked())
}
