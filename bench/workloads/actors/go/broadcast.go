// broadcast RECORDS COUNT ROUNDS: many goroutines share a large slice, read a little of it, and
// keep it until the next one comes.
package main

import (
	"fmt"
	"strconv"
)

type record struct {
	name   string
	scores []int
}

type publication struct {
	records []record
	reply   chan<- int
}

func edition(size, round int) []record {
	records := make([]record, size)
	for i := range records {
		records[i] = record{
			name:   "record " + strconv.Itoa(i),
			scores: []int{i, round, i * round % 1009},
		}
	}
	return records
}

func runSubscriber(id int, inbox <-chan publication) {
	var latest []record
	for message := range inbox {
		sum := 0
		if len(latest) > 0 {
			sum = latest[id%len(latest)].scores[2]
		}
		latest = message.records
		for step := 0; step < 16; step++ {
			sample := &latest[(id*7919+step*104_729)%len(latest)]
			sum += len(sample.name) + sample.scores[2]
		}
		message.reply <- sum
	}
}

func main() {
	size, count, rounds := intArgument(0), intArgument(1), intArgument(2)
	subscribers := make([]chan publication, count)
	for id := range subscribers {
		subscribers[id] = make(chan publication, 1)
		go runSubscriber(id, subscribers[id])
	}
	answers := make(chan int, count)
	total := 0
	for round := 1; round <= rounds; round++ {
		records := edition(size, round)
		for _, subscriber := range subscribers {
			subscriber <- publication{records: records, reply: answers}
		}
		for range subscribers {
			total += <-answers
		}
	}
	fmt.Printf("%d deliveries, sum %d\n", count*rounds, total)
}
