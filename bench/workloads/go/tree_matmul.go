// tree_matmul DEPTH ROUNDS: quad-tree matrix products, each checked against a random vector.
package main

import "fmt"

// A matrix with no quadrants is one entry. Siblings take one allocation, in reading order.
type matrix struct {
	quadrants *[4]matrix
	value     uint32
}

type vector struct {
	halves *[2]vector
	value  uint32
}

func randomMatrix(depth int, seed uint32) matrix {
	if depth == 0 {
		return matrix{value: seed % 100}
	}
	return matrix{quadrants: &[4]matrix{
		randomMatrix(depth-1, seed*1664525+1),
		randomMatrix(depth-1, seed*214013+3),
		randomMatrix(depth-1, seed*16843009+5),
		randomMatrix(depth-1, seed*48271+7),
	}}
}

func randomVector(depth int, seed uint32) vector {
	if depth == 0 {
		return vector{value: seed*golden%100 + 1}
	}
	return vector{halves: &[2]vector{
		randomVector(depth-1, seed*1664525+1),
		randomVector(depth-1, seed*214013+3),
	}}
}

// add builds the sum in a's nodes.
func add(a, b matrix) matrix {
	if a.quadrants == nil {
		return matrix{value: a.value + b.value}
	}
	for i := range a.quadrants {
		a.quadrants[i] = add(a.quadrants[i], b.quadrants[i])
	}
	return a
}

// addVectors builds the sum in a's nodes.
func addVectors(a, b vector) vector {
	if a.halves == nil {
		return vector{value: a.value + b.value}
	}
	for i := range a.halves {
		a.halves[i] = addVectors(a.halves[i], b.halves[i])
	}
	return a
}

func multiply(left, right matrix) matrix {
	if left.quadrants == nil {
		return matrix{value: left.value * right.value}
	}
	a, b := left.quadrants, right.quadrants
	return matrix{quadrants: &[4]matrix{
		add(multiply(a[0], b[0]), multiply(a[1], b[2])),
		add(multiply(a[0], b[1]), multiply(a[1], b[3])),
		add(multiply(a[2], b[0]), multiply(a[3], b[2])),
		add(multiply(a[2], b[1]), multiply(a[3], b[3])),
	}}
}

func apply(m matrix, v vector) vector {
	if m.quadrants == nil {
		return vector{value: m.value * v.value}
	}
	upper, lower := v.halves[0], v.halves[1]
	return vector{halves: &[2]vector{
		addVectors(apply(m.quadrants[0], upper), apply(m.quadrants[1], lower)),
		addVectors(apply(m.quadrants[2], upper), apply(m.quadrants[3], lower)),
	}}
}

func total(m matrix) uint32 {
	if m.quadrants == nil {
		return m.value
	}
	var sum uint32
	for _, quadrant := range m.quadrants {
		sum += total(quadrant)
	}
	return sum
}

func agree(a, b vector) bool {
	if a.halves == nil {
		return a.value == b.value
	}
	return agree(a.halves[0], b.halves[0]) && agree(a.halves[1], b.halves[1])
}

func runRound(depth int, seed uint32) uint32 {
	a, b := randomMatrix(depth, seed+1), randomMatrix(depth, seed+2)
	product := multiply(a, b)
	checksum := total(product) ^ seed*golden
	probe := randomVector(depth, seed+3)
	if agree(apply(product, probe), apply(a, apply(b, probe))) {
		checksum++
	}
	return checksum
}

func main() {
	depth, rounds := intArgument(0), uint32(intArgument(1))
	var sum uint32
	for round := uint32(0); round < rounds; round++ {
		sum += runRound(depth, round*golden)
	}
	fmt.Println(sum)
}
