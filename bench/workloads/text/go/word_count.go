// Counts the words of a file without regard to case, and lists the commonest.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"sort"
	"strings"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	counts := map[string]int{}
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<16), 1<<30)
	for lines.Scan() {
		for _, word := range strings.Fields(lines.Text()) {
			counts[strings.ToLower(word)]++
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
	total := 0
	ranking := make([]string, 0, len(counts))
	for word, count := range counts {
		ranking = append(ranking, word)
		total += count
	}
	sort.Slice(ranking, func(i, j int) bool {
		a, b := ranking[i], ranking[j]
		return counts[a] > counts[b] || counts[a] == counts[b] && a < b
	})
	for i := 0; i < 10 && i < len(ranking); i++ {
		fmt.Println(counts[ranking[i]], ranking[i])
	}
	fmt.Printf("%d words, %d different\n", total, len(counts))
}
