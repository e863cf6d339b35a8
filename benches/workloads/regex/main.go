// Testing, capturing from, searching and rewriting lines with regular expressions.
package main

import (
	"fmt"
	"log"
	"regexp"
	"strconv"
)

var (
	failure = regexp.MustCompile(`ERROR .* \d+ms`)
	date    = regexp.MustCompile(`^(\d+)-(\d+)-(\d+)`)
	number  = regexp.MustCompile(`\d+`)
	address = regexp.MustCompile(`[a-z0-9]+@([a-z.]+)`)
)

func makeLine(i int) string {
	level := "INFO"
	if i%5 == 0 {
		level = "ERROR"
	}
	return fmt.Sprintf("2026-%d-%d %s user%d@example.org took %dms on shard %d",
		10+i%3, 10+i%19, level, i%997, i%800, i%16)
}

func main() {
	errors, days, numbers, length := 0, 0, 0, 0
	for i := range 160_000 {
		line := makeLine(i)
		if failure.MatchString(line) {
			errors++
		}
		day, err := strconv.Atoi(date.FindStringSubmatch(line)[3])
		if err != nil {
			log.Fatal(err)
		}
		days += day
		numbers += len(number.FindAllString(line, -1))
		length += len(address.ReplaceAllString(line, "someone at $1"))
	}
	fmt.Println(errors, days, numbers, length)
}
