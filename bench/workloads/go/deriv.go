// deriv TIMES: differentiates x^x again and again. Terms are shared, so none is ever changed.
package main

import "fmt"

type kind uint8

const (
	constant kind = iota
	variable
	sum
	product
	power
	logarithm
)

// A variable's name is one letter, which keeps a node to 32 bytes.
type expr struct {
	left, right *expr
	value       int
	name        rune
	kind        kind
}

var zero, one, minusOne = number(0), number(1), number(-1)

func number(value int) *expr { return &expr{kind: constant, value: value} }

func (e *expr) is(value int) bool { return e.kind == constant && e.value == value }

// plus gives a + b, nested to the right, with its constants gathered into one at the front.
func plus(a, b *expr) *expr {
	switch {
	case a.kind == constant && b.kind == constant:
		return number(a.value + b.value)
	case b.kind == constant:
		return plus(b, a)
	case a.is(0):
		return b
	case b.kind == sum && b.left.kind == constant:
		if a.kind == constant {
			return plus(number(a.value+b.left.value), b.right)
		}
		return plus(b.left, plus(a, b.right))
	case a.kind == sum:
		return plus(a.left, plus(a.right, b))
	default:
		return &expr{kind: sum, left: a, right: b}
	}
}

// times gives a * b, in the same form as a sum.
func times(a, b *expr) *expr {
	switch {
	case a.kind == constant && b.kind == constant:
		return number(a.value * b.value)
	case b.kind == constant:
		return times(b, a)
	case a.is(0):
		return a
	case a.is(1):
		return b
	case b.kind == product && b.left.kind == constant:
		if a.kind == constant {
			return times(number(a.value*b.left.value), b.right)
		}
		return times(b.left, times(a, b.right))
	case a.kind == product:
		return times(a.left, times(a.right, b))
	default:
		return &expr{kind: product, left: a, right: b}
	}
}

func raise(base, exponent *expr) *expr {
	switch {
	case base.kind == constant && exponent.kind == constant && exponent.value >= 0:
		value := 1
		for i := 0; i < exponent.value; i++ {
			value *= base.value
		}
		return number(value)
	case exponent.is(0):
		return one
	case exponent.is(1) || base.is(0):
		return base
	default:
		return &expr{kind: power, left: base, right: exponent}
	}
}

func ln(e *expr) *expr {
	if e.is(1) {
		return zero
	}
	return &expr{kind: logarithm, left: e}
}

func derive(e *expr, x rune) *expr {
	u, v := e.left, e.right
	switch e.kind {
	case variable:
		if e.name == x {
			return one
		}
		return zero
	case sum:
		return plus(derive(u, x), derive(v, x))
	case product:
		return plus(times(u, derive(v, x)), times(v, derive(u, x)))
	case logarithm:
		return times(derive(u, x), raise(u, minusOne))
	case power:
		throughBase := times(times(v, derive(u, x)), raise(u, minusOne))
		throughExponent := times(ln(u), derive(v, x))
		return times(raise(u, v), plus(throughBase, throughExponent))
	default:
		return zero
	}
}

func leaves(e *expr) int {
	switch e.kind {
	case constant, variable:
		return 1
	case logarithm:
		return leaves(e.left)
	default:
		return leaves(e.left) + leaves(e.right)
	}
}

func main() {
	x := &expr{kind: variable, name: 'x'}
	e := raise(x, x)
	for order, highest := 1, intArgument(0); order <= highest; order++ {
		e = derive(e, 'x')
		fmt.Printf("%d count: %d\n", order, leaves(e))
	}
}
