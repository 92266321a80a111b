// tree_bitonic DEPTH: bitonic sort of the 2^DEPTH leaves of a pointer tree, in place.
package main

import "fmt"

// A leaf has no children.
type tree struct {
	left, right *tree
	key         uint32
}

type summary struct {
	first, last, hash uint32
	ascending         bool
}

// exchange leaves the smaller key of each pair of leaves in low, and the larger in high.
func exchange(low, high *tree) {
	if low.left != nil {
		exchange(low.left, high.left)
		exchange(low.right, high.right)
		return
	}
	x, y := low.key, high.key
	if x > y {
		x, y = y, x
	}
	low.key, high.key = x, y
}

// merge sorts a tree whose leaves form a bitonic sequence.
func merge(t *tree, descending bool) {
	if t.left == nil {
		return
	}
	if descending {
		exchange(t.right, t.left)
	} else {
		exchange(t.left, t.right)
	}
	merge(t.left, descending)
	merge(t.right, descending)
}

func sortedTree(depth int, index uint32, descending bool) *tree {
	if depth == 0 {
		return &tree{key: xorshift((index + 1) * golden)}
	}
	t := &tree{
		left:  sortedTree(depth-1, 2*index+1, false),
		right: sortedTree(depth-1, 2*index, true),
	}
	merge(t, descending)
	return t
}

func summarise(t *tree) summary {
	if t.left == nil {
		return summary{t.key, t.key, t.key, true}
	}
	a, b := summarise(t.left), summarise(t.right)
	ascending := a.ascending && b.ascending && a.last <= b.first
	return summary{a.first, b.last, a.hash*golden + b.hash, ascending}
}

func main() {
	s := summarise(sortedTree(intArgument(0), 0, false))
	checksum := s.hash*golden ^ (s.last + s.first*340573321)
	if s.ascending {
		checksum += 2246822519
	}
	fmt.Println(checksum)
}
