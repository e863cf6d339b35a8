// Allocating and dropping binary trees while a large one stays alive.
package main

import "fmt"

type node struct{ left, right *node }

func grow(depth int) *node {
	if depth == 0 {
		return &node{}
	}
	return &node{grow(depth - 1), grow(depth - 1)}
}

func (n *node) count() int {
	if n.left == nil {
		return 1
	}
	return 1 + n.left.count() + n.right.count()
}

func main() {
	lasting, total := grow(16), 0
	for range 600 {
		total += grow(12).count()
	}
	fmt.Println(total, lasting.count())
}
