// The limits on steps, call depth, time and collections.

package main

import (
	"strconv"
	"time"
)

const howlMaxCallDepth = 16000

// howlTimedSlice is the number of steps between two looks at the clock.
const howlTimedSlice = 64

// howlFuel is what is left of the current slice of steps.
var howlFuel int64

// howlStepsLeft counts the steps that no slice has been given yet.
var howlStepsLeft int64

// howlDeadline is the wall time that the program may take, or 0 for any.
var howlDeadline time.Duration

var howlStarted = time.Now()

func howlStep(at howlSite) {
	howlFuel--
	if howlFuel < 0 {
		howlRefuel(at)
	}
}

// howlRefuel takes the next slice of steps, and spends one of them.
//
//go:noinline
func howlRefuel(at howlSite) {
	if howlStepsLeft == 0 {
		limit := strconv.FormatInt(howlRunning.maxSteps, 10)
		howlAbort("LIMIT_EXCEEDED", "step limit of "+limit+" exceeded; raise it with --max-instructions", at)
	}
	slice := howlStepsLeft
	if howlDeadline != 0 {
		howlTimeLeft(at)
		slice = min(slice, howlTimedSlice)
	}
	howlStepsLeft -= slice
	howlFuel = slice - 1
}

func howlCheckDepth(depth int, at howlSite) {
	if depth > howlMaxCallDepth {
		howlTooDeep(at)
	}
}

//go:noinline
func howlTooDeep(at howlSite) {
	howlAbort("LIMIT_EXCEEDED", "call depth limit of "+strconv.Itoa(howlMaxCallDepth)+" exceeded", at)
}

func howlSetDeadline(text string) {
	milliseconds, err := strconv.ParseUint(text, 10, 31)
	if text != "" && (err != nil || milliseconds == 0) {
		howlRefuse("HOWLFRAME_DEADLINE_MS takes a whole number of milliseconds from 1 to 2147483647")
	}
	howlDeadline = time.Duration(milliseconds) * time.Millisecond
}

// howlTimeLeft gives the time until the deadline, and ends the program if there is none left.
func howlTimeLeft(at howlSite) time.Duration {
	left := howlDeadline - time.Since(howlStarted)
	if left <= 0 {
		howlTooLate(at)
	}
	return left
}

func howlTooLate(at howlSite) {
	limit := strconv.FormatInt(howlDeadline.Milliseconds(), 10)
	howlEnd(howlError{"LIMIT_EXCEEDED", "deadline of " + limit + " ms exceeded; raise it with --deadline", at})
}

// howlWait does work that may block every task, with stdout flushed first. It ends the program at
// the deadline.
func howlWait(at howlSite, work func()) {
	howlFlush()
	if howlDeadline != 0 {
		alarm := time.AfterFunc(howlTimeLeft(at), func() { howlTooLate(at) })
		defer func() {
			if !alarm.Stop() {
				howlTooLate(at)
			}
		}()
	}
	work()
}

// howlYield is the scheduler's howlStandAside, or nil while no other task can be let run.
var howlYield func(at howlSite, delay time.Duration, work func())

// howlGiveWay lets the other tasks run while it does work, which must touch nothing that they can.
func howlGiveWay(at howlSite, work func()) {
	if howlYield == nil {
		howlWait(at, work)
	} else {
		howlYield(at, 0, work)
	}
}

// howlAdmitCollection is compiled in only under --no-collections.
func howlAdmitCollection(value howlValue, at howlSite) {
	switch value.(type) {
	case howlList, *howlArray:
		panic(howlError{"CAPABILITY_DENIED", "[boxes/array_unavailable] --no-collections forbids making a list or an array", at})
	case *howlDict:
		panic(howlError{"CAPABILITY_DENIED", "[boxes/map_unavailable] --no-collections forbids making a dict", at})
	}
}
