// cfold DEPTH: nests a sum of 2^DEPTH terms to the right and folds its constants, in place.
package main

import "fmt"

type kind uint8

const (
	constant kind = iota
	variable
	sum
	product
)

type expr struct {
	left, right *expr
	value       int
	kind        kind
}

func (e *expr) isLeaf() bool { return e.kind == constant || e.kind == variable }

func (operator kind) apply(a, b int) int {
	if operator == sum {
		return a + b
	}
	return a * b
}

func generate(depth, seed int) *expr {
	switch {
	case depth > 0 && seed > 0:
		return &expr{kind: sum, left: generate(depth-1, seed+1), right: generate(depth-1, seed-1)}
	case depth > 0:
		return &expr{kind: sum, left: generate(depth-1, 1), right: generate(depth-1, 0)}
	case seed > 0:
		return &expr{kind: constant, value: seed}
	default:
		return &expr{kind: variable, value: 1}
	}
}

// nestRight turns (a + b) + c into a + (b + c) everywhere, and the same for products.
func nestRight(e *expr) *expr {
	if e.isLeaf() {
		return e
	}
	chain := nestRight(e.left)
	e.right = nestRight(e.right)
	end := &chain
	for (*end).kind == e.kind {
		end = &(*end).right
	}
	e.left, *end = *end, e
	return chain
}

// fold merges neighbouring constants, from the bottom up.
func fold(e *expr) *expr {
	if e.isLeaf() {
		return e
	}
	a, b := fold(e.left), fold(e.right)
	e.left, e.right = a, b
	if a.kind != constant {
		return e
	}
	switch {
	case b.kind == constant:
		a.value = e.kind.apply(a.value, b.value)
		return a
	case b.kind == e.kind && b.right.kind == constant:
		a.value = e.kind.apply(a.value, b.right.value)
		e.right = b.left
	case b.kind == e.kind && b.left.kind == constant:
		a.value = e.kind.apply(a.value, b.left.value)
		e.right = b.right
	}
	return e
}

// evaluate gives the value when every variable is zero.
func evaluate(e *expr) int {
	switch e.kind {
	case constant:
		return e.value
	case variable:
		return 0
	default:
		return e.kind.apply(evaluate(e.left), evaluate(e.right))
	}
}

func main() {
	e := generate(intArgument(0), 1)
	fmt.Println(evaluate(e))
	fmt.Println(evaluate(fold(nestRight(e))))
}
