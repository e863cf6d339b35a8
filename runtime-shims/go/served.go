// One request to a server, and the response that its handler makes.

package main

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const howlMaxResponseHeaders = 100

// howlServed is the payload of a request handle.
type howlServed struct {
	request *http.Request
	writer  http.ResponseWriter
	id      string
	body    string
	// parameters is nil until the library asks for it.
	parameters *howlDict
	draft      howlDraft
}

type howlDraft struct {
	// status is 0 until the handler has responded.
	status  int
	headers []howlHeader
	body    string
}

// howlHeader has its name in net/http's spelling.
type howlHeader struct{ name, text string }

var howlRoutes = howlNewDict(nil)

func howlRouter() *howlDict {
	return howlRoutes
}

func howlCurrentRequest() howlValue {
	if howlCurrentTask == nil {
		return nil
	}
	return howlCurrentTask.local
}

func howlRequestTarget(request howlValue, caller howlString, at howlSite) howlString {
	if handle, ok := request.(*howlHandle); ok {
		if served, ok := handle.payload.(*howlServed); ok {
			return howlString{text: served.request.RequestURI}
		}
	}
	panic(howlMismatch{caller.text + " expected request", request, at})
}

func howlPathParameters(request howlValue, at howlSite) *howlDict {
	served := howlPayload[*howlServed](request, "req_path expected request", at)
	if served.parameters == nil {
		served.parameters = howlNewDict(nil)
	}
	return served.parameters
}

func howlReqMethod(request howlValue, at howlSite) howlString {
	return howlString{text: howlPayload[*howlServed](request, "req_method expected request", at).request.Method}
}

func howlReqId(request howlValue, at howlSite) howlString {
	return howlString{text: howlPayload[*howlServed](request, "req_id expected request", at).id}
}

func howlReqHeader(request howlValue, name howlString, at howlSite) howlString {
	received := howlPayload[*howlServed](request, "req_header expected request", at).request
	// net/http takes these two out of the headers.
	switch key := http.CanonicalHeaderKey(name.text); key {
	case "Host":
		return howlDecodeText(received.Host, at)
	case "Transfer-Encoding":
		return howlString{text: strings.Join(received.TransferEncoding, ", ")}
	default:
		return howlDecodeText(received.Header.Get(key), at)
	}
}

func howlReqBody(request howlValue, at howlSite) howlString {
	return howlDecodeText(howlPayload[*howlServed](request, "req_body expected request", at).body, at)
}

// howlOwnDraft is the response of the running task's request.
func howlOwnDraft(at howlSite) *howlDraft {
	handle, ok := howlCurrentRequest().(*howlHandle)
	if !ok {
		panic(howlError{"RUNTIME_ERROR", "only a request's handler can respond", at})
	}
	return &handle.payload.(*howlServed).draft
}

func howlResHeader(name howlString, value howlValue, at howlSite) {
	draft := howlOwnDraft(at)
	if key, text, isOwn := howlCheckedHeader(name.text, value, at); isOwn {
		howlSetHeader(draft, howlHeader{http.CanonicalHeaderKey(key), text}, at)
	}
}

func howlSetHeader(draft *howlDraft, header howlHeader, at howlSite) {
	if header.name != "Set-Cookie" {
		draft.headers = slices.DeleteFunc(draft.headers, func(old howlHeader) bool { return old.name == header.name })
	}
	howlInsist(len(draft.headers) < howlMaxResponseHeaders, "a response has at most 100 headers", at)
	draft.headers = append(draft.headers, header)
}

func howlRespond(status int64, contentType howlString, body howlValue, at howlSite) {
	contents, draft := howlContents("respond", body, at), howlOwnDraft(at)
	if draft.status != 0 {
		panic(howlError{"RUNTIME_ERROR", "the request has a response already", at})
	}
	if status < 200 || status > 599 {
		panic(howlError{"VALUE_ERROR", "a response has a status from 200 to 599, not " + strconv.FormatInt(status, 10), at})
	}
	if contentType.text != "" {
		howlSetHeader(draft, howlHeader{"Content-Type", howlHeaderText("content-type", contentType.text, at)}, at)
	}
	draft.status, draft.body = int(status), contents
}

// howlErrorDraft is the response `{"error":"reason"}`, with more fields if they are given.
func howlErrorDraft(status int, reason, fields string) howlDraft {
	return howlDraft{status, []howlHeader{{"Content-Type", "application/json"}}, `{"error":"` + reason + `"` + fields + "}\n"}
}

func howlPercentDecode(text howlString, at howlSite) howlString {
	if !strings.Contains(text.text, "%") {
		return text
	}
	decoded := make([]byte, 0, len(text.text))
	for rest := text.text; rest != ""; rest = rest[1:] {
		code := rest[0]
		if code == '%' && len(rest) > 2 {
			if escaped, err := strconv.ParseUint(rest[1:3], 16, 8); err == nil {
				code, rest = byte(escaped), rest[2:]
			}
		}
		decoded = append(decoded, code)
	}
	return howlDecodeText(string(decoded), at)
}
