// Built into every compute twin.
package main

const golden = 2654435761

func xorshift(x uint32) uint32 {
	x ^= x << 13
	x ^= x >> 17
	return x ^ x<<5
}
