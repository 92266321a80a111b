// lexer LOG2_LINES: writes each line into one buffer, and scans it with a state machine.
package main

import "fmt"

const (
	shape     = "i = ( n o i ) o ( n o i ) o ( n o i ) ;"
	operators = "+-*/"
	fnvBasis  = 2166136261
	fnvPrime  = 16777619
)

type tokenKind uint32

const (
	blank tokenKind = iota
	name
	number
	symbol
)

func record(hash uint32, kind tokenKind, payload uint32) uint32 {
	if kind == blank {
		return hash
	}
	return hash*golden ^ (uint32(kind)*40503 + payload)
}

func hashTokens(line []byte) uint32 {
	var hash, payload uint32
	current := blank
	for _, c := range line {
		switch {
		case 'a' <= c && c <= 'z':
			if current != name {
				hash, current, payload = record(hash, current, payload), name, fnvBasis
			}
			payload = (payload ^ uint32(c)) * fnvPrime
		case '0' <= c && c <= '9':
			if current != number {
				hash, current, payload = record(hash, current, payload), number, 0
			}
			payload = payload*10 + uint32(c-'0')
		case c == ' ':
			hash, current = record(hash, current, payload), blank
		default:
			hash, current, payload = record(hash, current, payload), symbol, uint32(c)
		}
	}
	return record(hash, current, payload)
}

// appendWord adds between 1 and longest random characters, of the choices that start at low.
func appendWord(line []byte, seed, longest uint32, low byte, choices uint32) []byte {
	for left := 1 + seed%longest; left > 0; left-- {
		seed = xorshift(seed)
		line = append(line, low+byte(seed%choices))
	}
	return line
}

func appendLine(line []byte, index uint32) []byte {
	lineSeed := xorshift((index + 1) * golden)
	for position := 0; position < len(shape); position++ {
		seed := xorshift(lineSeed ^ uint32(position)*golden)
		switch c := shape[position]; c {
		case 'i':
			line = appendWord(line, seed, 8, 'a', 26)
		case 'n':
			line = appendWord(line, seed, 6, '0', 10)
		case 'o':
			line = append(line, operators[seed%4])
		default:
			line = append(line, c)
		}
	}
	return line
}

func main() {
	var line []byte
	var sum uint32
	for index, lines := uint32(0), uint32(1)<<intArgument(0); index < lines; index++ {
		line = appendLine(line[:0], index)
		sum += hashTokens(line)
	}
	fmt.Println(sum)
}
