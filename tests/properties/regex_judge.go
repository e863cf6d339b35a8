// The judge of regex.rs. For each JSON list on stdin, a pattern and then texts, it prints the line
// that the Howl program must print.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
)

func find(regex *regexp.Regexp, text string) (groups []any) {
	bounds := regex.FindStringSubmatchIndex(text)
	for ; len(bounds) > 0; bounds = bounds[2:] {
		if bounds[0] < 0 {
			groups = append(groups, nil)
		} else {
			groups = append(groups, text[bounds[0]:bounds[1]])
		}
	}
	return groups
}

func verdict(pattern string, texts []string) string {
	regex, err := regexp.Compile(pattern)
	if err != nil {
		return "INVALID_REGEX"
	}
	var results [][]any
	for _, text := range texts {
		all := append([]string{}, regex.FindAllString(text, -1)...)
		replaced := regex.ReplaceAllString(text, "[${0}|${1}|${2}]")
		results = append(results, []any{regex.MatchString(text), find(regex, text), all, replaced})
	}
	line, err := json.Marshal(results)
	if err != nil {
		log.Fatal(err)
	}
	return string(line)
}

func main() {
	for input := json.NewDecoder(os.Stdin); ; {
		var sample []string
		if err := input.Decode(&sample); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		fmt.Println(verdict(sample[0], sample[1:]))
	}
}
