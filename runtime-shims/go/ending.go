// What has to happen however the program ends.

package main

import (
	"os"
	"sync"
)

// howlAtExit holds the exit hooks. One may raise an error, but must not end the program.
var howlAtExit []func()

// howlCleaning is taken for good, so that no goroutine ends the process while another cleans up.
var howlCleaning sync.Mutex

// howlCleanUp runs the exit hooks in order and reports each failure. It gives the code to exit with,
// which after a failure is not 0.
func howlCleanUp(code int) int {
	howlCleaning.Lock()
	for _, hook := range howlAtExit {
		if !howlRunHook(hook) {
			code = max(code, 1)
		}
	}
	return code
}

func howlRunHook(hook func()) (succeeded bool) {
	defer func() {
		if !succeeded {
			raised := howlRecovered(recover())
			os.Stderr.WriteString("error[" + raised.class + "]: " + raised.message + "\n")
		}
	}()
	hook()
	return true
}
