// fan_in PRODUCERS EACH: many goroutines and one channel.
package main

import "fmt"

// Without a buffer, each message would cost a switch between goroutines.
const inboxCapacity = 1024

func runCollector(inbox <-chan int, expected int, done chan<- struct{}) {
	sum := 0
	for received := 0; received < expected; received++ {
		sum += <-inbox
	}
	fmt.Printf("%d messages, sum %d\n", expected, sum)
	close(done)
}

func runProducer(id int, collector chan<- int, count int) {
	for i := 0; i < count; i++ {
		collector <- id * i % 1000
	}
}

func main() {
	producers, each := intArgument(0), intArgument(1)
	collector := make(chan int, inboxCapacity)
	done := make(chan struct{})
	go runCollector(collector, producers*each, done)
	for id := 1; id <= producers; id++ {
		go runProducer(id, collector, each)
	}
	<-done
}
