// Sending requests: no proxy, no decompression and no second use of a connection.

package main

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

type howlResponse struct {
	status int
	// headers are by lower-case name, repeated ones joined with commas.
	headers map[string]string
	body    howlBytes
}

const howlMaxRedirects = 10

// howlRequestTime is for a request with all its redirects and the whole of its answer.
const howlRequestTime = 30 * time.Second

var howlTransport = &http.Transport{
	DisableCompression:     true,
	DisableKeepAlives:      true,
	MaxResponseHeaderBytes: 64 << 10,
	// Being empty, it turns HTTP/2 off.
	TLSNextProto: map[string]func(string, *tls.Conn) http.RoundTripper{},
}

func howlFrameFetch(url, method howlString, body, headers howlValue, at howlSite) howlBytes {
	return howlFollow(howlAllowedRequest("fetch", url, method, body, headers, at), at).body
}

func howlFrameHttpRequest(url, method howlString, body, headers howlValue, at howlSite) *howlDict {
	response := howlFollow(howlAllowedRequest("http_request", url, method, body, headers, at), at)
	received := &howlDict{entries: map[string]howlValue{}}
	for name, value := range response.headers {
		received.entries[name] = howlStringOf(value)
	}
	return &howlDict{entries: map[string]howlValue{"status": int64(response.status), "headers": received, "body": response.body}}
}

// howlFollow sends a request and follows its redirects, each of which the grants must allow.
func howlFollow(request howlRequest, at howlSite) (response howlResponse) {
	limit, cancel := context.WithTimeout(context.Background(), howlRequestTime)
	defer cancel()
	for redirects := 0; redirects <= howlMaxRedirects; redirects++ {
		var err error
		var length atomic.Int64
		howlGiveWay(at, func() { response, err = howlExchange(limit, request, &length, at) })
		howlAdmitLength(length.Load(), at)
		if err != nil {
			panic(howlRequestFailure(howlNetworkReason(err), at))
		}
		if !howlIsRedirect(response) {
			return response
		}
		howlRedirect(&request, response.status, response.headers["location"], at)
	}
	panic(howlRequestFailure("too many redirects", at))
}

func howlIsRedirect(response howlResponse) bool {
	_, located := response.headers["location"]
	return located && slices.Contains([]int{301, 302, 303, 307, 308}, response.status)
}

// howlExchange sends one request. It does not read the body of a redirect, or one too long.
func howlExchange(limit context.Context, request howlRequest, length *atomic.Int64, at howlSite) (response howlResponse, err error) {
	address := howlOrigin(request.url) + request.url.target
	outgoing, err := http.NewRequestWithContext(limit, request.method, address, strings.NewReader(request.body))
	if err != nil {
		return response, err
	}
	outgoing.Header = http.Header{"Accept": {"*/*"}, "User-Agent": {"howlframe"}}
	for name, value := range request.headers {
		outgoing.Header.Set(name, value)
	}
	answer, err := howlTransport.RoundTrip(outgoing)
	if err != nil {
		return response, err
	}
	defer answer.Body.Close()
	if answer.StatusCode == http.StatusSwitchingProtocols {
		return response, errors.ErrUnsupported
	}
	response = howlResponse{status: answer.StatusCode, headers: map[string]string{}}
	for name, values := range answer.Header {
		if name = howlLowerASCII(name); !slices.Contains(howlFramingHeaders, name) {
			response.headers[name] = howlDecodeText(strings.Join(values, ", "), at).text
		}
	}
	if howlIsRedirect(response) || answer.Body == http.NoBody {
		return response, nil
	}
	if answer.ContentLength > howlMaxBytes {
		length.Store(answer.ContentLength)
		return response, nil
	}
	body, err := howlReadAll(answer.Body, length)
	response.body = howlBytes(body)
	return response, err
}

func howlNetworkReason(err error) string {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "timed out"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "connection refused"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "certificate not trusted"
	case errors.As(err, new(*net.DNSError)):
		return "host not found"
	}
	return "connection failed"
}
