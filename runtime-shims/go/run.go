// The start and the end of a program: what the runner asks for, and how an error is reported.

package main

import (
	"math"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"sync"
	"syscall"
)

type howlPlace struct {
	file         string
	line, column int
}

type howlProgram struct {
	sites []howlPlace
	// maxSteps is 0 in a program that is not metered.
	maxSteps int64
}

var howlRunning howlProgram

var howlReportsJSON bool

// howlListening is where the runner wants a server to listen.
var howlListening struct{ host, port string }

// howlAfterMain is set by a program that has tasks. It lets them run, and does not return.
var howlAfterMain = func() {}

// howlEnding is taken for good by the first goroutine that ends the program.
var howlEnding sync.Mutex

// howlRun runs main under the runner's policy, and ends the process.
func howlRun(program howlProgram, main func()) {
	howlRunning = program
	howlStepsLeft = program.maxSteps
	howlReportsJSON = howlTakeVariable("HOWLFRAME_ERROR_FORMAT") == "json"
	howlGrants = howlParseGrants(howlTakeVariable("HOWLFRAME_ALLOW_CAPS"))
	howlSetDeadline(howlTakeVariable("HOWLFRAME_DEADLINE_MS"))
	howlListening.host = howlTakeVariable("HOWLFRAME_LISTEN_HOST")
	howlListening.port = howlTakeVariable("HOWLFRAME_PORT")
	debug.SetMaxStack(math.MaxInt32)
	// A write to a closed stdout then fails, where it would have killed the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	defer func() {
		howlFlush()
		howlEnd(howlRecovered(recover()))
	}()
	main()
	howlAfterMain()
	howlExit(0)
}

// howlTakeVariable reads a variable of the runner's, and hides it from the program and its children.
func howlTakeVariable(name string) string {
	defer os.Unsetenv(name)
	return os.Getenv(name)
}

// howlRefuse ends a run that was asked for wrongly, before it starts.
func howlRefuse(message string) {
	os.Stderr.WriteString("error: " + message + "\n")
	os.Exit(2)
}

func howlExit(code int64) {
	howlFlush()
	os.Exit(howlCleanUp(int(code & 255)))
}

// howlEnd ends the program with an error. Another goroutine may call it while no task has the turn,
// or while the one that has is inside howlWait.
func howlEnd(raised howlError) {
	howlEnding.Lock()
	howlFlush()
	howlCleanUp(1)
	howlReport(raised)
	os.Exit(1)
}

func howlReport(raised howlError) {
	howlFlush()
	class, message, place := raised.class, raised.message, howlPlace{}
	if raised.at != howlNowhere {
		place = howlRunning.sites[raised.at]
	}
	line, column := strconv.Itoa(place.line), strconv.Itoa(place.column)
	if howlReportsJSON {
		os.Stderr.WriteString(`{"phase":"runtime","code":"` + class + `","message":` + howlReportString(message) +
			`,"file":` + howlReportString(place.file) + `,"line":` + line + `,"column":` + column + "}\n")
	} else if raised.at == howlNowhere {
		os.Stderr.WriteString("error[" + class + "]: " + message + "\n")
	} else {
		os.Stderr.WriteString("error[" + class + "]: " + message + "\n  at " + place.file + ":" + line + ":" + column + "\n")
	}
}

// howlReportString writes a JSON string with no more escapes than JSON demands.
func howlReportString(text string) string {
	const digits = "0123456789abcdef"
	quoted := []byte{'"'}
	for _, code := range []byte(text) {
		switch {
		case code == '"' || code == '\\':
			quoted = append(quoted, '\\', code)
		case code >= '\b' && code <= '\r' && code != '\v':
			quoted = append(quoted, '\\', "btn fr"[code-'\b'])
		case code < ' ':
			quoted = append(quoted, '\\', 'u', '0', '0', digits[code>>4], digits[code&15])
		default:
			quoted = append(quoted, code)
		}
	}
	return string(append(quoted, '"'))
}
