// kmeans LOG2_POINTS RESTARTS ROUNDS: Lloyd's algorithm; the chunks' tallies merge as small trees.
package main

import (
	"fmt"
	"math"
)

const (
	clusters = 8
	chunk    = 64
)

type point struct{ x, y int }

type tally struct{ x, y, count int }

// A tree with no halves is a leaf. Two siblings take one allocation.
type tallyTree struct {
	halves *[2]tallyTree
	tally
}

func randomPoint(seed uint32) point {
	bits := xorshift(seed)
	return point{int(bits & 1023), int(bits >> 16 & 1023)}
}

// nearest gives the index of the closest centre. The first one wins a tie. Go would branch on the
// comparison if its result chose an address here, so this must stay a call of its own.
//
//go:noinline
func nearest(p point, centres *[clusters]point) int {
	best, shortest := 0, math.MaxInt
	for i := range centres {
		dx, dy := p.x-centres[i].x, p.y-centres[i].y
		if distance := dx*dx + dy*dy; distance < shortest {
			best, shortest = i, distance
		}
	}
	return best
}

func toTree(tallies []tally) tallyTree {
	if len(tallies) == 1 {
		return tallyTree{tally: tallies[0]}
	}
	half := len(tallies) / 2
	return tallyTree{halves: &[2]tallyTree{toTree(tallies[:half]), toTree(tallies[half:])}}
}

func (t *tallyTree) add(other *tallyTree) {
	if t.halves != nil {
		t.halves[0].add(&other.halves[0])
		t.halves[1].add(&other.halves[1])
		return
	}
	t.x += other.x
	t.y += other.y
	t.count += other.count
}

// assign gives each of count points, numbered from first, to its nearest centre.
func assign(first, count int, centres *[clusters]point) tallyTree {
	if count > chunk {
		half := count / 2
		front, back := assign(first, half, centres), assign(first+half, count-half, centres)
		front.add(&back)
		return front
	}
	var tallies [clusters]tally
	for i := first; i < first+count; i++ {
		p := randomPoint(uint32(i+1) * golden)
		t := &tallies[nearest(p, centres)]
		t.x += p.x
		t.y += p.y
		t.count++
	}
	return toTree(tallies[:])
}

// recentre moves each centre that has points to their mean.
func recentre(centres []point, t tallyTree) {
	if t.halves != nil {
		half := len(centres) / 2
		recentre(centres[:half], t.halves[0])
		recentre(centres[half:], t.halves[1])
	} else if t.count > 0 {
		centres[0] = point{t.x / t.count, t.y / t.count}
	}
}

func runRestart(restart, points, rounds int) uint32 {
	var centres [clusters]point
	for i := range centres {
		centres[i] = randomPoint(uint32(12346 + restart*clusters + i))
	}
	for round := 0; round < rounds; round++ {
		recentre(centres[:], assign(0, points, &centres))
	}
	var hash uint32
	for _, centre := range centres {
		hash = hash*golden + uint32(centre.x|centre.y<<16)
	}
	return hash
}

func main() {
	points, restarts, rounds := 1<<intArgument(0), intArgument(1), intArgument(2)
	var sum uint32
	for restart := 0; restart < restarts; restart++ {
		sum += runRestart(restart, points, rounds)
	}
	fmt.Println(sum)
}
