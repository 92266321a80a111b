// tree_radix DEPTH: sorts 2^DEPTH keys by uniting one-key tries, in place.
package main

import "fmt"

const keyBits = 24

// An empty rope is nil.
type rope struct {
	left, right *rope
	key         uint32
	single      bool
}

// An empty trie is nil, and the path of every key ends at present.
type trie struct{ zero, one *trie }

var present = &trie{}

// The summary of an empty rope is the zero value.
type summary struct {
	first, last, count, sum uint32
	ascending               bool
}

func randomKeys(depth int, index uint32) *rope {
	if depth == 0 {
		return &rope{single: true, key: xorshift((index+1)*golden) % (1 << keyBits)}
	}
	return &rope{left: randomKeys(depth-1, 2*index), right: randomKeys(depth-1, 2*index+1)}
}

func singleton(key uint32) *trie {
	path := present
	for bit := 0; bit < keyBits; bit++ {
		var zero, one *trie
		if key>>bit&1 == 0 {
			zero = path
		} else {
			one = path
		}
		path = &trie{zero, one}
	}
	return path
}

// unite builds the union from the nodes of a and b.
func unite(a, b *trie) *trie {
	if a == nil {
		return b
	}
	if b != nil && a != present {
		a.zero, a.one = unite(a.zero, b.zero), unite(a.one, b.one)
	}
	return a
}

func toTrie(keys *rope) *trie {
	switch {
	case keys == nil:
		return nil
	case keys.single:
		return singleton(keys.key)
	default:
		left, right := keys.left, keys.right
		return unite(toTrie(left), toTrie(right))
	}
}

func toRope(t *trie, prefix uint32) *rope {
	switch t {
	case nil:
		return nil
	case present:
		return &rope{single: true, key: prefix}
	default:
		// Reading both first lets the collector take the part of the trie that is done.
		zero, one := t.zero, t.one
		return &rope{left: toRope(zero, 2*prefix), right: toRope(one, 2*prefix+1)}
	}
}

func summarise(keys *rope) summary {
	if keys == nil {
		return summary{}
	}
	if keys.single {
		return summary{keys.key, keys.key, 1, keys.key, true}
	}
	a, b := summarise(keys.left), summarise(keys.right)
	if a.count == 0 {
		return b
	}
	if b.count == 0 {
		return a
	}
	ascending := a.ascending && b.ascending && a.last < b.first
	return summary{a.first, b.last, a.count + b.count, a.sum + b.sum, ascending}
}

func main() {
	s := summarise(toRope(toTrie(randomKeys(intArgument(0), 0)), 0))
	checksum := (s.sum + s.count*golden) ^ (s.last + s.first*340573321)
	if s.ascending {
		checksum += 2246822519
	}
	fmt.Println(checksum)
}
