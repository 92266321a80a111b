// idle COUNT: each goroutine gets one value, and all stay alive until each has given it back.
package main

import "fmt"

const batchSize = 1000

// A request with a reply channel gets the value, and one without sets it.
type request struct {
	value int
	reply chan<- int
}

func runCell(inbox <-chan request) {
	value := 0
	for message := range inbox {
		if message.reply == nil {
			value = message.value
		} else {
			message.reply <- value
		}
	}
}

func main() {
	count := intArgument(0)
	var cells []chan request
	for i := 0; i < count; i++ {
		cell := make(chan request, 1)
		go runCell(cell)
		cell <- request{value: i * i % 1009}
		cells = append(cells, cell)
	}

	answers := make(chan int, batchSize)
	sum := 0
	for asked := 0; asked < count; {
		waiting := 0
		for ; asked < count && waiting < batchSize; waiting++ {
			cells[asked] <- request{reply: answers}
			asked++
		}
		for ; waiting > 0; waiting-- {
			sum += <-answers
		}
	}
	fmt.Printf("%d actors, sum %d\n", len(cells), sum)
}
