// relay_tree NODES SIZE TRIPS: a pointer to a tree goes round a ring of goroutines, and each
// changes the tree in place.
package main

import "fmt"

type tree struct {
	left, right *tree
	key, count  int
}

type parcel struct {
	root      *tree
	hop, hops int
}

func build(low, high int) *tree {
	if low == high {
		return nil
	}
	mid := (low + high) / 2
	return &tree{left: build(low, mid), key: mid, count: 1, right: build(mid+1, high)}
}

func (node *tree) add(wanted, amount int) {
	switch {
	case node == nil:
	case wanted < node.key:
		node.left.add(wanted, amount)
	case wanted > node.key:
		node.right.add(wanted, amount)
	default:
		node.count += amount
	}
}

func (node *tree) weigh() int {
	if node == nil {
		return 0
	}
	return node.left.weigh() + node.key*node.count + node.right.weigh()
}

func runRelay(id, nodes int, inbox <-chan parcel, next chan<- parcel, done chan<- struct{}) {
	for held := range inbox {
		if held.hop == held.hops {
			fmt.Printf("%d hops, weight %d\n", held.hops, held.root.weigh())
			close(done)
			return
		}
		held.root.add(held.hop*7919%nodes, id)
		held.hop++
		next <- held
	}
}

func main() {
	nodes, size, trips := intArgument(0), intArgument(1), intArgument(2)
	inboxes := make([]chan parcel, size)
	for i := range inboxes {
		inboxes[i] = make(chan parcel, 1)
	}
	done := make(chan struct{})
	for i, inbox := range inboxes {
		go runRelay(i+1, nodes, inbox, inboxes[(i+1)%size], done)
	}
	inboxes[0] <- parcel{root: build(0, nodes), hops: size * trips}
	<-done
}
