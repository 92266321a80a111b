// ring SIZE HOPS: one token goes round a ring of goroutines.
package main

import "fmt"

type token struct {
	hopsLeft int
	sum      int
}

func runStation(id int, inbox <-chan token, next chan<- token, done chan<- struct{}) {
	for held := range inbox {
		if held.hopsLeft == 0 {
			fmt.Printf("stopped at %d, sum %d\n", id, held.sum)
			close(done)
			return
		}
		next <- token{hopsLeft: held.hopsLeft - 1, sum: held.sum + id}
	}
}

func main() {
	size, hops := intArgument(0), intArgument(1)
	inboxes := make([]chan token, size)
	for i := range inboxes {
		inboxes[i] = make(chan token, 1)
	}
	done := make(chan struct{})
	for i, inbox := range inboxes {
		go runStation(i+1, inbox, inboxes[(i+1)%size], done)
	}
	inboxes[0] <- token{hopsLeft: hops}
	<-done
}
