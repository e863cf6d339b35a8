// Reading strict JSON (RFC 8259).

package main

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

type howlJSONParser struct {
	text   string
	offset int
	// items holds what the open arrays have so far, so that each is allocated once, at its size.
	items []howlValue
	at    howlSite
}

func howlJsonParse(text howlString, at howlSite) howlValue {
	parser := howlJSONParser{text: strings.TrimPrefix(text.text, "\uFEFF"), at: at}
	value := parser.value(0)
	if parser.nextToken(); parser.offset < len(parser.text) {
		panic(parser.expected("the end of the text"))
	}
	return value
}

// peek gives the next byte, or 0 at the end.
func (parser *howlJSONParser) peek() byte {
	if parser.offset < len(parser.text) {
		return parser.text[parser.offset]
	}
	return 0
}

func (parser *howlJSONParser) take(next byte) bool {
	if parser.peek() != next {
		return false
	}
	parser.offset++
	return true
}

// nextToken skips white space, and gives the byte after it.
func (parser *howlJSONParser) nextToken() byte {
	for ; ; parser.offset++ {
		if next := parser.peek(); next != ' ' && next != '\n' && next != '\t' && next != '\r' {
			return next
		}
	}
}

func (parser *howlJSONParser) takeToken(next byte) bool {
	parser.nextToken()
	return parser.take(next)
}

func (parser *howlJSONParser) value(depth int) howlValue {
	switch parser.nextToken() {
	case '"':
		return howlStringOf(parser.string())
	case '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return parser.number()
	case '[':
		return parser.array(depth)
	case '{':
		return parser.object(depth)
	case 't':
		return parser.word("true", true)
	case 'f':
		return parser.word("false", false)
	}
	return parser.word("null", nil)
}

func (parser *howlJSONParser) word(word string, value howlValue) howlValue {
	if !strings.HasPrefix(parser.text[parser.offset:], word) {
		panic(parser.expected("a value"))
	}
	parser.offset += len(word)
	return value
}

// open enters an array or an object, and tells whether anything comes before its closing bracket.
func (parser *howlJSONParser) open(closing byte, depth int) bool {
	howlAdmitNesting(depth, parser.at)
	parser.offset++
	return !parser.takeToken(closing)
}

// continues tells whether a comma comes next, rather than the closing bracket.
func (parser *howlJSONParser) continues(closing byte) bool {
	if parser.takeToken(',') {
		return true
	}
	if !parser.take(closing) {
		panic(parser.expected(`"," or "` + string(closing) + `"`))
	}
	return false
}

func (parser *howlJSONParser) array(depth int) howlValue {
	first := len(parser.items)
	for more := parser.open(']', depth); more; more = parser.continues(']') {
		howlAdmitItems(len(parser.items)-first+1, parser.at)
		item := parser.value(depth + 1)
		parser.items = append(parser.items, item)
	}
	items := make([]howlValue, len(parser.items)-first)
	copy(items, parser.items[first:])
	parser.items = parser.items[:first]
	return howlList{items: items}
}

func (parser *howlJSONParser) object(depth int) howlValue {
	entries, members := map[string]howlValue{}, 0
	for more := parser.open('}', depth); more; more = parser.continues('}') {
		members++
		howlAdmitEntries(members, parser.at)
		if parser.nextToken() != '"' {
			panic(parser.expected("a string key"))
		}
		key := parser.string()
		if !parser.takeToken(':') {
			panic(parser.expected(`":"`))
		}
		entries[key] = parser.value(depth + 1)
	}
	return &howlDict{entries: entries}
}

func (parser *howlJSONParser) number() howlValue {
	start := parser.offset
	parser.take('-')
	if !parser.take('0') {
		parser.digits()
	}
	integerEnd := parser.offset
	if parser.take('.') {
		parser.digits()
	}
	if parser.take('e') || parser.take('E') {
		if !parser.take('+') {
			parser.take('-')
		}
		parser.digits()
	}
	token := parser.text[start:parser.offset]
	if parser.offset == integerEnd {
		if value, err := strconv.ParseInt(token, 10, 64); err == nil {
			return value
		}
	}
	value, ok := howlReadFloat(token)
	if !ok {
		panic(parser.fail(start, "number is too large"))
	}
	return value
}

func (parser *howlJSONParser) digits() {
	start := parser.offset
	for parser.peek()-'0' <= 9 {
		parser.offset++
	}
	if parser.offset == start {
		panic(parser.expected("a digit"))
	}
}

func (parser *howlJSONParser) string() string {
	parser.offset++
	var unescaped []byte
	for {
		text, start, end := parser.text, parser.offset, parser.offset
		for end < len(text) && text[end] >= ' ' && text[end] != '"' && text[end] != '\\' {
			end++
		}
		parser.offset = end
		if parser.take('"') {
			// Joining to an empty string copies nothing.
			return string(unescaped) + text[start:end]
		}
		if !parser.take('\\') {
			panic(parser.expected("a closing quote"))
		}
		unescaped = utf8.AppendRune(append(unescaped, text[start:end]...), parser.escape())
	}
}

// escape reads what follows a backslash. It may give a lone surrogate, which encodes as U+FFFD.
func (parser *howlJSONParser) escape() rune {
	if !parser.take('u') {
		index := strings.IndexByte(`"\/bfnrt`, parser.peek())
		if index < 0 {
			panic(parser.expected("an escape"))
		}
		parser.offset++
		return rune("\"\\/\b\f\n\r\t"[index])
	}
	code := parser.codeUnit()
	if second := parser.offset; utf16.IsSurrogate(code) && strings.HasPrefix(parser.text[second:], `\u`) {
		parser.offset += 2
		if pair := utf16.DecodeRune(code, parser.codeUnit()); pair != utf8.RuneError {
			return pair
		}
		parser.offset = second
	}
	return code
}

func (parser *howlJSONParser) codeUnit() (unit rune) {
	for end := parser.offset + 4; parser.offset < end; parser.offset++ {
		switch next := rune(parser.peek()); {
		case '0' <= next && next <= '9':
			unit = unit<<4 | (next - '0')
		case 'a' <= next|0x20 && next|0x20 <= 'f':
			unit = unit<<4 | ((next | 0x20) - 'a' + 10)
		default:
			panic(parser.expected("a hex digit"))
		}
	}
	return unit
}

func (parser *howlJSONParser) expected(what string) howlError {
	found := "the end of the text"
	if code, width := utf8.DecodeRuneInString(parser.text[parser.offset:]); width > 0 {
		found = howlExcerpt(string(code))
	}
	return parser.fail(parser.offset, "expected "+what+", got "+found)
}

func (parser *howlJSONParser) fail(offset int, reason string) howlError {
	before := parser.text[:offset]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	place := "line " + strconv.Itoa(line) + ", column " + strconv.Itoa(column)
	return howlError{"CONVERSION_ERROR", "invalid JSON at " + place + ": " + reason, parser.at}
}
