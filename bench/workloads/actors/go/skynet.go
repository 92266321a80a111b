// skynet LEAVES: each goroutine starts ten more, and the leaves report back up the tree.
package main

import "fmt"

const children = 10

func runBranch(parent chan<- int, first, size int) {
	if size == 1 {
		parent <- first
		return
	}
	reports := make(chan int, children)
	part := size / children
	for i := 0; i < children; i++ {
		go runBranch(reports, first+i*part, part)
	}
	sum := 0
	for i := 0; i < children; i++ {
		sum += <-reports
	}
	parent <- sum
}

func main() {
	leaves := intArgument(0)
	total := make(chan int, 1)
	go runBranch(total, 0, leaves)
	fmt.Printf("%d leaves, sum %d\n", leaves, <-total)
}
