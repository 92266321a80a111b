// binary_trees DEPTH: builds and drops many perfect trees while one large tree stays alive.
package main

import "fmt"

const minDepth = 4

type tree struct{ left, right *tree }

func build(depth int) *tree {
	if depth == 0 {
		return &tree{}
	}
	return &tree{build(depth - 1), build(depth - 1)}
}

func (t *tree) count() int {
	if t.left == nil {
		return 1
	}
	return 1 + t.left.count() + t.right.count()
}

func main() {
	maxDepth := intArgument(0)
	if maxDepth < minDepth+2 {
		maxDepth = minDepth + 2
	}
	fmt.Printf("stretch tree of depth %d\t check: %d\n", maxDepth+1, build(maxDepth+1).count())

	longLived := build(maxDepth)
	for depth := minDepth; depth <= maxDepth; depth += 2 {
		trees, nodes := 1<<(maxDepth-depth+minDepth), 0
		for i := 0; i < trees; i++ {
			nodes += build(depth).count()
		}
		fmt.Printf("%d\t trees of depth %d\t check: %d\n", trees, depth, nodes)
	}
	fmt.Printf("long lived tree of depth %d\t check: %d\n", maxDepth, longLived.count())
}
