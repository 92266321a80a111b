// nqueens SIZE: all placements, row by row, as lists that share their tails.
package main

import "fmt"

// A board is its queens' columns, newest row first.
type board struct {
	older  *board
	column int
}

type boardList struct {
	board *board
	rest  *boardList
}

func isSafe(column int, b *board) bool {
	for distance := 1; b != nil; b, distance = b.older, distance+1 {
		if column == b.column || column == b.column+distance || column == b.column-distance {
			return false
		}
	}
	return true
}

func addRow(boards *boardList, size int) *boardList {
	var longer *boardList
	for ; boards != nil; boards = boards.rest {
		for column := 0; column < size; column++ {
			if isSafe(column, boards.board) {
				longer = &boardList{&board{boards.board, column}, longer}
			}
		}
	}
	return longer
}

func main() {
	size := intArgument(0)
	boards := &boardList{}
	for row := 0; row < size; row++ {
		boards = addRow(boards, size)
	}
	count := 0
	for ; boards != nil; boards = boards.rest {
		count++
	}
	fmt.Println(count)
}
