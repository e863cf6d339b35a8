// Building comma-separated text, splitting it again and joining its fields another way.
package main

import (
	"fmt"
	"log"
	"strconv"
	"strings"
)

func makeTable(batch int) string {
	var text strings.Builder
	text.WriteString("id,name,amount")
	for i := range 10_000 {
		fmt.Fprintf(&text, "\n%d,item%d,%d", i, i*batch%1000, (i+batch)%97)
	}
	return text.String()
}

func main() {
	total, length := 0, 0
	for batch := range 40 {
		var labels []string
		for _, line := range strings.Split(makeTable(batch), "\n")[1:] {
			fields := strings.Split(line, ",")
			amount, err := strconv.Atoi(fields[2])
			if err != nil {
				log.Fatal(err)
			}
			total += amount
			labels = append(labels, strings.ToUpper(fields[1])+"#"+fields[0])
		}
		length += len(strings.Join(labels, "; "))
	}
	fmt.Println(total, length)
}
