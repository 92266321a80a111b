// Built into every twin.
package main

import (
	"log"
	"os"
	"strconv"
)

// intArgument gives the command-line argument at index, counting from 0.
func intArgument(index int) int {
	if index+1 >= len(os.Args) {
		log.Fatalf("argument %d is missing", index+1)
	}
	number, err := strconv.Atoi(os.Args[index+1])
	if err != nil {
		log.Fatal(err)
	}
	return number
}
