// Multiplying matrices of floats, held as arrays of rows.
package main

import "fmt"

const size = 400

func makeMatrix(shift int) [][]float64 {
	rows := make([][]float64, size)
	for i := range rows {
		rows[i] = make([]float64, size)
		for j := range size {
			rows[i][j] = float64(i-j+shift) / float64(i+j+1)
		}
	}
	return rows
}

func multiply(a, b [][]float64) [][]float64 {
	product := make([][]float64, size)
	for i, left := range a {
		row := make([]float64, size)
		for k, scale := range left {
			for j, value := range b[k] {
				row[j] += scale * value
			}
		}
		product[i] = row
	}
	return product
}

func main() {
	trace := 0.0
	for i, row := range multiply(makeMatrix(1), makeMatrix(2)) {
		trace += row[i]
	}
	fmt.Printf("%.4f\n", trace)
}
