// Helpers for what compiled code cannot say in one expression.

package main

// howlNewCell holds a variable that a closure or a try_let shares.
func howlNewCell[T any](value T) *T {
	return &value
}

// howlHolds reports whether the value is a struct of that type.
func howlHolds[T any](value howlValue) bool {
	_, holds := value.(T)
	return holds
}
