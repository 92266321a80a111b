// fannkuch SIZE: counts the prefix reversals of every order of SIZE cards, at most 16.
package main

import "fmt"

type cards [16]int32

// countFlips plays the game on its own copy of the cards.
func countFlips(deck cards) int {
	flips := 0
	for ; deck[0] != 0; flips++ {
		for low, high := 0, int(deck[0]); low < high; low, high = low+1, high-1 {
			deck[low], deck[high] = deck[high], deck[low]
		}
	}
	return flips
}

// advance steps to the next order like an odometer, and reports whether there is one.
func advance(order []int32, turns []int) bool {
	for last := 1; last < len(order); last++ {
		for i := 0; i < last; i++ {
			order[i], order[i+1] = order[i+1], order[i]
		}
		turns[last]++
		if turns[last] <= last {
			return true
		}
		turns[last] = 0
	}
	return false
}

func main() {
	size := intArgument(0)
	var order cards
	for i := range order[:size] {
		order[i] = int32(i)
	}
	turns := make([]int, size)
	checksum, most := 0, 0
	for sign, more := 1, true; more; sign, more = -sign, advance(order[:size], turns) {
		flips := countFlips(order)
		checksum += sign * flips
		if flips > most {
			most = flips
		}
	}
	fmt.Printf("%d\nPfannkuchen(%d) = %d\n", checksum, size, most)
}
