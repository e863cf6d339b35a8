// A server's life: it listens, runs a task for each request, and stops at a signal.

package main

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

// howlBallast is never touched, so it takes no memory. Without it the heap of a small server is
// collected every thousand requests or so, for a tenth of its time.
var howlBallast []byte

func howlFrameHttpServerStart(port int64, serialized bool, dispatch *howlFunction, at howlSite) {
	howlRequire(howlGrant{sort: "network:listen"}, at)
	listener := howlListen(howlListenAddress(port, at), at)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	howlUseScheduler()
	howlHoldOpen()
	howlContainsErrors = true
	howlAtExit = append(howlAtExit, howlSendLastResponse)

	grants := howlGrants
	server := howlNewServer(func(served *howlServed) (failed bool) {
		task := howlIndependentTask(grants)
		task.local, task.keepsTurn = &howlHandle{"request", served}, serialized
		return howlRunTask(task, dispatch, at)
	})
	howlBallast = make([]byte, 16<<20)
	go howlWatchConnections()
	go server.Serve(listener)
	go func() {
		<-signals
		patience, cancel := context.WithTimeout(context.Background(), howlTransferSeconds*time.Second)
		defer cancel()
		server.Shutdown(patience)
		exit := func(int, howlSite) howlValue { howlExit(0); return nil }
		howlRunTask(howlIndependentTask(nil), &howlFunction{code: exit}, at)
	}()
	howlOutput = append(howlOutput, "Listening on "+strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)+"\n"...)
	howlFlush()
}

// howlSendLastResponse sends the response of a handler that ends the program, if it has made one.
func howlSendLastResponse() {
	if handle, ok := howlCurrentRequest().(*howlHandle); ok && howlTurns.taken {
		if served := handle.payload.(*howlServed); served.draft.status != 0 {
			howlSendLast(served)
		}
	}
}

// howlListenAddress is what the runner asks for, or else loopback and the program's port.
func howlListenAddress(port int64, at howlSite) netip.AddrPort {
	howlInsist(port >= 0 && port <= 65535, "http_server expected a port from 0 to 65535, got "+strconv.FormatInt(port, 10), at)
	howlFlush()
	host, err := netip.ParseAddr(howlListening.host)
	if howlListening.host == "" || howlListening.host == "localhost" {
		host = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	} else if err != nil {
		howlRefuse("HOWLFRAME_LISTEN_HOST takes an IP address, such as 0.0.0.0 or ::1")
	}
	chosen, err := strconv.ParseUint(howlListening.port, 10, 16)
	if howlListening.port == "" {
		chosen = uint64(port)
	} else if err != nil {
		howlRefuse("HOWLFRAME_PORT takes a whole number from 0 to 65535")
	}
	return netip.AddrPortFrom(host, uint16(chosen))
}

func howlListen(address netip.AddrPort, at howlSite) howlListener {
	// With plain "tcp", 0.0.0.0 would take IPv6 too.
	network := "tcp"
	if address.Addr().Is4() {
		network = "tcp4"
	}
	listener, err := net.ListenTCP(network, net.TCPAddrFromAddrPort(address))
	if err == nil {
		return howlListener{listener}
	}
	panic(howlFailure("cannot listen on port "+strconv.Itoa(int(address.Port())), err, at))
}

func howlNewServer(handle func(*howlServed) (failed bool)) *http.Server {
	server := &http.Server{
		Handler: http.HandlerFunc(func(writer http.ResponseWriter, request *http.Request) {
			howlAnswer(writer, request, handle)
		}),
		ConnState:                    howlNoteConnection,
		MaxHeaderBytes:               howlMaxHeadBytes,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     log.New(io.Discard, "", 0),
	}
	// Shutdown would wait for connections that have yet to send a request.
	server.RegisterOnShutdown(func() {
		howlCloseConnections(func(connection *howlConnection) bool { return !connection.isUsed.Load() })
	})
	return server
}
