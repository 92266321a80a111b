// Totals the sales of each item in a file of lines `order,item,quantity,price`.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"sort"
	"strconv"
	"strings"
)

type sales struct {
	quantity int
	takings  float64
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	file, err := os.Open(os.Args[1])
	check(err)
	totals := map[string]*sales{}
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<16), 1<<30)
	for lines.Scan() {
		fields := strings.Split(lines.Text(), ",")
		if len(fields) != 4 {
			log.Fatal("a line must have four fields")
		}
		quantity, err := strconv.Atoi(fields[2])
		check(err)
		price, err := strconv.ParseFloat(fields[3], 64)
		check(err)
		total := totals[fields[1]]
		if total == nil {
			total = &sales{}
			totals[fields[1]] = total
		}
		total.quantity += quantity
		total.takings += float64(quantity) * price
	}
	check(lines.Err())
	items := make([]string, 0, len(totals))
	for item := range totals {
		items = append(items, item)
	}
	sort.Strings(items)
	out := bufio.NewWriter(os.Stdout)
	for _, item := range items {
		fmt.Fprintf(out, "%s %d %.2f\n", item, totals[item].quantity, totals[item].takings)
	}
	check(out.Flush())
}
