// Printing a million lines.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
)

func main() {
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	for i := range 1_000_000 {
		fmt.Fprintf(out, "line %d of the report: %d\n", i, i*37%1009)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}
