// ping_pong TRIPS: two goroutines and one message in flight.
package main

import "fmt"

type ping struct {
	from   chan<- int
	serial int
}

func runPong(pings <-chan ping) {
	for message := range pings {
		message.from <- message.serial % 7
	}
}

func runPing(partner chan<- ping, trips int, done chan<- struct{}) {
	answers := make(chan int, 1)
	sum := 0
	for serial := 0; serial < trips; serial++ {
		partner <- ping{from: answers, serial: serial}
		sum += <-answers
	}
	fmt.Printf("%d round trips, sum %d\n", trips, sum)
	close(done)
}

func main() {
	pings := make(chan ping, 1)
	done := make(chan struct{})
	go runPong(pings)
	go runPing(pings, intArgument(0), done)
	<-done
}
