// Reading a request whole, and writing its response. None of this has the turn.

package main

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

const howlMaxHeadBytes = 64 << 10

const howlMaxBodyBytes = 10 << 20

// howlCountedBodyBytes is well within what net/http buffers, and so counts more cheaply than we can,
// unless the response is flushed.
const howlCountedBodyBytes = 1024

// howlLingerTime is for a client to stop sending. Closing on unread data would reset the connection,
// response and all.
const howlLingerTime = 5 * time.Second

func howlAnswer(writer http.ResponseWriter, request *http.Request, handle func(*howlServed) (failed bool)) {
	served := &howlServed{request: request, writer: writer, id: howlNewRequestID()}
	if !howlIsSoundTarget(request.RequestURI) {
		served.draft = howlErrorDraft(400, "malformed request", "")
	} else if request.ContentLength != 0 {
		served.draft = howlReadBody(served)
	}
	if served.draft.status != 0 {
		howlRefuseRequest(served)
		return
	}
	if handle(served) && served.draft.status == 0 {
		served.draft = howlErrorDraft(500, "internal server error", `,"request_id":"`+served.id+`"`)
	}
	howlSendDraft(served)
}

// howlSpareDigits holds a *string of unused random digits, since they are cheaper in bulk.
var howlSpareDigits = sync.Pool{New: func() any { return new(string) }}

func howlNewRequestID() (id string) {
	digits := howlSpareDigits.Get().(*string)
	if *digits == "" {
		var random [16 * 32]byte
		rand.Read(random[:])
		*digits = hex.EncodeToString(random[:])
	}
	id, *digits = (*digits)[:32], (*digits)[32:]
	howlSpareDigits.Put(digits)
	return id
}

// howlIsSoundTarget refuses what the other hosts' parsers do.
func howlIsSoundTarget(target string) bool {
	isQuery := false
	for _, code := range []byte(target) {
		isQuery = isQuery || code == '?'
		if code > '~' || code == '<' || code == '>' || (isQuery && code == '"') || (!isQuery && code == '`') {
			return false
		}
	}
	return true
}

// howlReadBody gives the response to a request whose body it cannot read.
func howlReadBody(served *howlServed) (refusal howlDraft) {
	length := served.request.ContentLength
	var err error
	if length <= howlMaxBodyBytes {
		var body strings.Builder
		http.NewResponseController(served.writer).SetReadDeadline(time.Now().Add(howlTransferSeconds * time.Second))
		length, err = io.CopyBuffer(&body, io.LimitReader(served.request.Body, howlMaxBodyBytes+1), make([]byte, 4096))
		served.body = body.String()
	}
	switch {
	case length > howlMaxBodyBytes:
		return howlErrorDraft(413, "request body too large", "")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return howlErrorDraft(408, "request timed out", "")
	case err != nil:
		return howlErrorDraft(400, "malformed request", "")
	}
	return refusal
}

func howlRefuseRequest(served *howlServed) {
	howlSendLast(served)
	if connection, _, err := http.NewResponseController(served.writer).Hijack(); err == nil {
		defer connection.Close()
		connection.(*howlConnection).CloseWrite()
		connection.SetReadDeadline(time.Now().Add(howlLingerTime))
		io.Copy(io.Discard, connection)
	}
}

// howlSendLast sends the response at once, as the last on its connection.
func howlSendLast(served *howlServed) {
	control := http.NewResponseController(served.writer)
	control.EnableFullDuplex()
	served.writer.Header().Set("Connection", "close")
	howlSendDraft(served)
	control.Flush()
}

func howlSendDraft(served *howlServed) {
	draft, fields := &served.draft, served.writer.Header()
	// Without an entry, net/http would guess the type.
	fields["Content-Type"] = nil
	for _, header := range draft.headers {
		fields[header.name] = append(fields[header.name], header.text)
	}
	if fields["X-Request-Id"] == nil {
		fields["X-Request-Id"] = []string{served.id}
	}
	if draft.status == 0 {
		draft.status = http.StatusNoContent
	}
	if draft.status == http.StatusNoContent || draft.status == http.StatusNotModified {
		fields["Content-Type"], draft.body = nil, ""
	} else if draft.body == "" || len(draft.body) > howlCountedBodyBytes || fields["Connection"] != nil {
		fields["Content-Length"] = []string{strconv.Itoa(len(draft.body))}
	}
	served.writer.WriteHeader(draft.status)
	io.WriteString(served.writer, draft.body)
}
