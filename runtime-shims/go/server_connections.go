// A server's connections, and the end of those that keep it waiting. One look at them all each
// second costs far less than net/http's own time-outs, which move three timers for each request.

package main

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// howlHeadSeconds is for a request's head to arrive, on a new connection or an idle one.
const howlHeadSeconds = 10

// howlTransferSeconds is for a body to arrive, a response to be taken, or the requests in flight at
// a signal to end.
const howlTransferSeconds = 30

// howlConnections has every open *howlConnection for a key.
var howlConnections sync.Map

type howlListener struct{ *net.TCPListener }

func (listener howlListener) Accept() (net.Conn, error) {
	accepted, err := listener.AcceptTCP()
	if err != nil {
		return nil, err
	}
	return &howlConnection{TCPConn: accepted}, nil
}

type howlConnection struct {
	*net.TCPConn
	// patience is the number of looks until the one that closes it, or 0 if it is the server's move.
	patience atomic.Int32
	isUsed   atomic.Bool
}

func (connection *howlConnection) Write(data []byte) (int, error) {
	connection.patience.Store(howlTransferSeconds + 1)
	defer connection.patience.Store(0)
	return connection.TCPConn.Write(data)
}

func howlNoteConnection(accepted net.Conn, state http.ConnState) {
	switch connection := accepted.(*howlConnection); state {
	case http.StateNew:
		howlConnections.Store(connection, nil)
		fallthrough
	case http.StateIdle:
		connection.patience.Store(howlHeadSeconds + 1)
	case http.StateActive:
		connection.patience.Store(0)
		connection.isUsed.Store(true)
	case http.StateHijacked, http.StateClosed:
		howlConnections.Delete(connection)
	}
}

func howlCloseConnections(isDue func(*howlConnection) bool) {
	howlConnections.Range(func(key, _ any) bool {
		if connection := key.(*howlConnection); isDue(connection) {
			connection.Close()
		}
		return true
	})
}

func howlWatchConnections() {
	for range time.Tick(time.Second) {
		howlCloseConnections(func(connection *howlConnection) bool {
			left := connection.patience.Load()
			return left > 0 && connection.patience.CompareAndSwap(left, left-1) && left == 1
		})
	}
}
