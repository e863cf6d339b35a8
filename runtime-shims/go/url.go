// The strict reading of URLs that all hosts share. A library only ever sees the result, so it cannot
// disagree with the grant check about which host is meant.

package main

import (
	"slices"
	"strconv"
	"strings"
)

type howlURL struct {
	scheme string
	// host is in lower case; an IPv6 address has its brackets.
	host string
	port int
	// target is the path and the query, percent-encoded.
	target string
}

const howlMaxTargetBytes = 32 << 10

const howlAlphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

const howlHexDigits = "0123456789abcdefABCDEF"

// howlMadeOf tells whether all of text is drawn from the ASCII characters in allowed.
func howlMadeOf(text, allowed string) bool {
	return strings.TrimLeft(text, allowed) == ""
}

func howlIsControl(code rune) bool {
	return code < ' ' || code == 0x7f
}

// howlLowerASCII leaves other characters alone, some of which Unicode would turn into ASCII.
func howlLowerASCII(text string) string {
	lowered := []byte(text)
	for index, code := range lowered {
		if code >= 'A' && code <= 'Z' {
			lowered[index] += 'a' - 'A'
		}
	}
	return string(lowered)
}

func howlSplitBefore(text, marks string) (before, rest string) {
	if offset := strings.IndexAny(text, marks); offset >= 0 {
		return text[:offset], text[offset:]
	}
	return text, ""
}

// howlParseURL gives the URL, or what is wrong with the text.
func howlParseURL(text string) (url howlURL, flaw string) {
	if strings.ContainsFunc(text, howlIsControl) || strings.Contains(text, `\`) {
		return url, "it holds a backslash or a control character"
	}
	scheme, rest, ok := strings.Cut(text, "://")
	if url.scheme = howlLowerASCII(scheme); !ok || url.scheme != "http" && url.scheme != "https" {
		return url, "it must start with http:// or https://"
	}
	rest, _ = howlSplitBefore(rest, "#")
	authority, target := howlSplitBefore(rest, "/?")
	if strings.Contains(authority, "@") {
		return url, "it holds user-info"
	}
	if url.host, url.port, ok = howlParseAuthority(authority); !ok {
		return url, "its host or port is malformed"
	}
	if url.port == 0 {
		url.port = howlOwnPort(url)
	}
	path, query := howlSplitBefore(target, "?")
	if url.target = howlEncodeTarget(howlWithoutDots(path) + query); len(url.target) > howlMaxTargetBytes {
		return url, "it is too long"
	}
	return url, ""
}

// howlJoinURL tells where the Location of an answer from url leads.
func howlJoinURL(url howlURL, location string) (joined howlURL, flaw string) {
	path, _ := howlSplitBefore(url.target, "?")
	start, _ := howlSplitBefore(location, "/?#")
	base := howlOrigin(url)
	switch {
	case strings.Contains(start, ":"):
		base = ""
	case strings.HasPrefix(location, "//"):
		base = url.scheme + ":"
	case location == "" || location[0] == '#':
		base += url.target
	case location[0] == '?':
		base += path
	case location[0] != '/':
		base += path[:strings.LastIndexByte(path, '/')+1]
	}
	return howlParseURL(base + location)
}

func howlOwnPort(url howlURL) int {
	if url.scheme == "https" {
		return 443
	}
	return 80
}

func howlOrigin(url howlURL) string {
	if url.port == howlOwnPort(url) {
		return url.scheme + "://" + url.host
	}
	return url.scheme + "://" + url.host + ":" + strconv.Itoa(url.port)
}

// howlParseAuthority reads HOST[:PORT]. A port that is left out is 0.
func howlParseAuthority(text string) (host string, port int, ok bool) {
	host = howlLowerASCII(text)
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 && !strings.HasSuffix(host, "]") {
		if host, port = host[:colon], howlPlainNumber(host[colon+1:]); port < 1 || port > 65535 {
			return host, 0, false
		}
	}
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		return host, port, howlIsIPv6(host[1 : len(host)-1])
	}
	return host, port, howlIsNameOrIPv4(host)
}

// howlPlainNumber reads a number in its one plain spelling, and is negative for any other text.
func howlPlainNumber(text string) int {
	if number, err := strconv.Atoi(text); err == nil && strconv.Itoa(number) == text {
		return number
	}
	return -1
}

func howlIsNameOrIPv4(host string) bool {
	labels := strings.Split(host, ".")
	// A resolver would read 127.1 or 0x7f000001 as an address.
	if last := labels[len(labels)-1]; strings.HasPrefix(last, "0x") || howlMadeOf(last, "0123456789") {
		return len(labels) == 4 && !slices.ContainsFunc(labels, func(label string) bool {
			return uint(howlPlainNumber(label)) > 255
		})
	}
	return len(host) <= 253 && !slices.ContainsFunc(labels, func(label string) bool {
		return label == "" || len(label) > 63 || !howlMadeOf(label, howlAlphanumerics+"-_")
	})
}

func howlIsIPv6(address string) bool {
	var groups []string
	before, after, shortened := strings.Cut(address, "::")
	for _, half := range []string{before, after} {
		if half != "" {
			groups = append(groups, strings.Split(half, ":")...)
		}
	}
	fits := shortened && len(groups) < 8 || !shortened && len(groups) == 8
	return fits && !slices.ContainsFunc(groups, func(group string) bool {
		return group == "" || len(group) > 4 || !howlMadeOf(group, howlHexDigits)
	})
}

// howlWithoutDots folds the "." and ".." segments of a path.
func howlWithoutDots(path string) string {
	var kept []string
	segments := strings.Split(path, "/")[1:]
	for index, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if index == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

// howlEncodeTarget percent-encodes what may not stand in a request line, and leaves escapes as they are.
func howlEncodeTarget(target string) string {
	const digits = "0123456789ABCDEF"
	var encoded []byte
	for offset, code := range []byte(target) {
		isEscape := code == '%' && offset+2 < len(target) && howlMadeOf(target[offset+1:offset+3], howlHexDigits)
		if isEscape || strings.IndexByte(howlAlphanumerics+"-._~!$&'()*+,;=:@/?[]", code) >= 0 {
			encoded = append(encoded, code)
		} else {
			encoded = append(encoded, '%', digits[code>>4], digits[code&15])
		}
	}
	return string(encoded)
}
