// Errors travel as panics. Those that a program cannot catch are raised by howlAbort.

package main

import "strings"

// howlSite is an index into the program's table of source positions.
type howlSite int32

const howlNowhere howlSite = -1

// howlFault is what the runtime panics with. Besides howlError there are types that are only a
// howlSite, because a conversion leaves a function cheap enough to inline and a call does not.
type howlFault interface{ describe() howlError }

// howlError is raised by `panic(howlError{class, message, at})`.
type howlError struct {
	class   string
	message string
	at      howlSite
}

func (raised howlError) describe() howlError { return raised }

// howlMismatch is the TYPE_ERROR "expectation, got TYPE", or expectation with the type for its {}.
type howlMismatch struct {
	expectation string
	value       howlValue
	at          howlSite
}

func (raised howlMismatch) describe() howlError {
	before, after, placed := strings.Cut(raised.expectation, "{}")
	if !placed {
		before += ", got "
	}
	return howlError{"TYPE_ERROR", before + howlTypeName(raised.value) + after, raised.at}
}

// howlMismatchedPair is the TYPE_ERROR "expectation, got TYPE and TYPE".
func howlMismatchedPair(expectation string, left, right howlValue, at howlSite) howlError {
	return howlError{"TYPE_ERROR", expectation + ", got " + howlTypeName(left) + " and " + howlTypeName(right), at}
}

// howlRecovered gives the error behind a recovered panic, and passes on one that is not Howl's.
func howlRecovered(recovered any) howlError {
	fault, ok := recovered.(howlFault)
	if !ok {
		panic(recovered)
	}
	return fault.describe()
}

// howlAborting tells each howlTry to let the panic pass, which is far cheaper than raising it again.
var howlAborting bool

// howlAbort raises an error that nothing can catch. Only the task that has the turn may call it.
//
//go:noinline
func howlAbort(class, message string, at howlSite) {
	howlAborting = true
	panic(howlError{class, message, at})
}

// howlTry runs body, and gives "CLASS: message" if it raises an error.
func howlTry(body func()) (message howlString, failed bool) {
	defer func() {
		if failed && !howlAborting {
			raised := howlRecovered(recover())
			message = howlStringOf(raised.class + ": " + raised.message)
		}
	}()
	failed = true
	body()
	return howlString{}, false
}
