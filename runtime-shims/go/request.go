// A request as a program states it, checked, and as a redirect changes it.

package main

import (
	"slices"
	"strings"
)

type howlRequest struct {
	url    howlURL
	method string
	body   string
	// headers are the program's own, by lower-case name.
	headers map[string]string
}

// howlMaxFieldBytes is the most in a method, and in a header's name and value together.
const howlMaxFieldBytes = 32 << 10

// howlFramingHeaders are neither set nor seen by a program: the runtime frames each message itself.
var howlFramingHeaders = []string{"connection", "expect", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"}

func howlAllowedRequest(operation string, url, method howlString, body, headers howlValue, at howlSite) howlRequest {
	howlAdmitEffect("network:fetch", at)
	parsed, flaw := howlParseURL(url.text)
	howlInsist(flaw == "", "invalid URL: "+flaw, at)
	howlRequireURL(parsed, at)
	request := howlRequest{url: parsed, method: strings.ToUpper(method.text)}
	howlInsist(howlIsToken(method.text) && request.method != "CONNECT", "invalid request method", at)
	if body != nil {
		request.body = howlContents(operation, body, at)
	}
	howlInsist(request.method != "HEAD" || request.body == "", "a HEAD request has no body", at)
	if dict, ok := headers.(*howlDict); ok {
		request.headers = howlCheckedHeaders(dict, at)
	} else if headers != nil {
		panic(howlMismatch{operation + " expected dict", headers, at})
	}
	return request
}

func howlInsist(holds bool, message string, at howlSite) {
	if !holds {
		panic(howlError{"VALUE_ERROR", message, at})
	}
}

func howlRequireURL(url howlURL, at howlSite) {
	wanted := howlGrant{sort: "network:fetch", scope: url.host}
	if url.port != howlOwnPort(url) || !howlCovered(wanted) {
		wanted.port = url.port
		howlRequire(wanted, at)
	}
}

func howlCheckedHeaders(dict *howlDict, at howlSite) map[string]string {
	headers := map[string]string{}
	for _, key := range howlSortedKeys(dict) {
		name, text, isOwn := howlCheckedHeader(key, dict.entries[key], at)
		howlInsist(name != "host", "the host header comes from the URL", at)
		if isOwn {
			headers[name] = text
		}
	}
	return headers
}

// howlCheckedHeader gives the lower-case name and the value's text, and whether a program may set it.
func howlCheckedHeader(key string, value howlValue, at howlSite) (name, text string, isOwn bool) {
	name = howlLowerASCII(key)
	howlInsist(howlIsToken(name), "invalid header name", at)
	text = howlHeaderText(name, string(howlAppendTextForm(nil, value, at)), at)
	return name, text, name != "content-length" && !slices.Contains(howlFramingHeaders, name)
}

func howlHeaderText(name, text string, at howlSite) string {
	isPlain := !strings.ContainsFunc(text, func(code rune) bool { return howlIsControl(code) && code != '\t' })
	howlInsist(isPlain, "a header holds a line break or a control character", at)
	howlInsist(len(name)+len(text) <= howlMaxFieldBytes, "a header is too long", at)
	return strings.Trim(text, " \t")
}

func howlIsToken(text string) bool {
	return text != "" && len(text) <= howlMaxFieldBytes && howlMadeOf(text, howlAlphanumerics+"!#$%&'*+-.^_`|~")
}

// howlRedirect turns request into the one that a redirect asks for, if that may be followed.
func howlRedirect(request *howlRequest, status int, location string, at howlSite) {
	url, flaw := howlJoinURL(request.url, location)
	if flaw != "" {
		panic(howlRequestFailure("redirect to an invalid URL", at))
	}
	howlRequireURL(url, at)
	if request.url.scheme == "https" && url.scheme == "http" {
		panic(howlRequestFailure("redirect from https to http", at))
	}
	if status == 303 && request.method != "HEAD" || status < 303 && request.method == "POST" {
		request.method, request.body = "GET", ""
		for name := range request.headers {
			if strings.HasPrefix(name, "content-") {
				delete(request.headers, name)
			}
		}
	}
	if howlOrigin(url) != howlOrigin(request.url) {
		request.headers = nil
	}
	request.url = url
}

// howlRequestFailure leaves out the URL, which may hold a secret.
func howlRequestFailure(reason string, at howlSite) howlError {
	return howlError{"IO_ERROR", "request failed: " + reason, at}
}
