// Buffered stdout, and stderr kept in order with it.

package main

import (
	"errors"
	"os"
	"syscall"
)

const howlOutputBytes = 32 << 10

// howlClosedStdout is what a shell reports for a process that SIGPIPE ended.
const howlClosedStdout = 141

// howlOutput holds whole lines only.
var howlOutput []byte

var howlOnTerminal = howlIsTerminal(os.Stdout)

// howlIsTerminal takes any character device but the null device for a terminal.
func howlIsTerminal(file *os.File) bool {
	device, err := file.Stat()
	if err != nil || device.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	null, err := os.Stat(os.DevNull)
	return err != nil || !os.SameFile(device, null)
}

// howlPrint writes a line, or nothing if one of the values has no text form.
func howlPrint(values []howlValue, at howlSite) {
	buffer := howlOutput
	for index, value := range values {
		if index > 0 {
			buffer = append(buffer, ' ')
		}
		buffer = howlAppendTextForm(buffer, value, at)
		howlAdmitBytes(len(buffer)-len(howlOutput), at)
	}
	howlOutput = append(buffer, '\n')
	if howlOnTerminal || len(howlOutput) >= howlOutputBytes {
		howlFlush()
	}
}

func howlStderr(value howlValue, at howlSite) {
	text := howlAppendTextForm(nil, value, at)
	howlFlush()
	os.Stderr.Write(text)
}

// howlFlush ends the program if stdout takes no more.
func howlFlush() {
	if len(howlOutput) == 0 {
		return
	}
	_, err := os.Stdout.Write(howlOutput)
	if errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) {
		os.Exit(howlCleanUp(howlClosedStdout))
	} else if err != nil {
		os.Stderr.WriteString("error[IO_ERROR]: cannot write to stdout\n")
		os.Exit(howlCleanUp(1))
	}
	howlOutput = howlOutput[:0]
	if cap(howlOutput) > 8*howlOutputBytes {
		howlOutput = nil
	}
}
