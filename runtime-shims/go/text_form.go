// The text form of values, and the bounded writer that it shares with JSON.

package main

import (
	"math"
	"slices"
	"strconv"
)

// howlWriter appends UTF-8, and fails at the piece that would make it too long for a string. So of
// two faults in a value, every host reports the one that it would write first.
type howlWriter struct {
	buffer []byte
	// start is the length that the buffer came with.
	start int
	at    howlSite
}

func howlWrite(writer *howlWriter, piece string) {
	length := len(writer.buffer) + len(piece) - writer.start
	howlAdmitBytes(length, writer.at)
	if len(piece) > cap(writer.buffer)-len(writer.buffer) {
		// Left to itself, append grows a large buffer by only a quarter.
		writer.buffer = slices.Grow(writer.buffer, len(piece)+min(len(writer.buffer)+32, howlMaxBytes-length))
	}
	writer.buffer = append(writer.buffer, piece...)
}

// howlAppendTextForm appends the text form of value.
func howlAppendTextForm(buffer []byte, value howlValue, at howlSite) []byte {
	writer := howlWriter{buffer, len(buffer), at}
	howlWriteTextForm(&writer, value)
	return writer.buffer
}

func howlWriteTextForm(writer *howlWriter, value howlValue) {
	if value != nil {
		howlWriteItem(writer, value, 0)
	}
}

// howlWriteItem writes a value as it appears inside depth collections.
func howlWriteItem(writer *howlWriter, value howlValue, depth int) {
	var digits [32]byte
	switch value := value.(type) {
	case nil:
		howlWrite(writer, "nil")
	case howlString:
		howlWrite(writer, value.text)
	case int64:
		howlWrite(writer, string(strconv.AppendInt(digits[:0], value, 10)))
	case float64:
		howlWrite(writer, string(howlAppendFloat(digits[:0], value)))
	case bool:
		howlWrite(writer, strconv.FormatBool(value))
	case howlBytes:
		howlWrite(writer, howlDecodeText(string(value), writer.at).text)
	case howlList:
		howlWriteSequence(writer, value.items, depth)
	case *howlArray:
		howlWriteSequence(writer, howlArrayItems(value), depth)
	case *howlDict:
		keys, values := howlSortedMembers(value)
		howlWriteMembers(writer, "map", "[]", keys, values, depth)
	case howlRecord:
		howlWriteMembers(writer, value.shape().name, "{}", value.shape().fields, value.values(), depth)
	case *howlFunction:
		howlWrite(writer, "<function>")
	case *howlHandle:
		howlWrite(writer, "<"+value.name+">")
	}
}

func howlSortedMembers(dict *howlDict) (keys []string, values []howlValue) {
	keys = howlSortedKeys(dict)
	values = make([]howlValue, len(keys))
	for index, key := range keys {
		values[index] = dict.entries[key]
	}
	return keys, values
}

func howlWriteSequence(writer *howlWriter, items []howlValue, depth int) {
	howlWriteMembers(writer, "", "[]", nil, items, depth)
}

// howlWriteMembers writes a collection. A sequence has no keys.
func howlWriteMembers(writer *howlWriter, name, brackets string, keys []string, values []howlValue, depth int) {
	howlAdmitNesting(depth, writer.at)
	howlWrite(writer, name)
	howlWrite(writer, brackets[:1])
	for index, value := range values {
		if index > 0 {
			howlWrite(writer, " ")
		}
		if keys != nil {
			howlWrite(writer, keys[index])
			howlWrite(writer, ":")
		}
		howlWriteItem(writer, value, depth+1)
	}
	howlWrite(writer, brackets[1:])
}

// howlAppendFloat appends a float as ECMAScript's Number::toString writes it.
func howlAppendFloat(buffer []byte, value float64) []byte {
	switch magnitude := math.Abs(value); {
	case magnitude == 0:
		return append(buffer, '0')
	case 1e-6 <= magnitude && magnitude < 1e21:
		return strconv.AppendFloat(buffer, value, 'f', -1, 64)
	}
	buffer = strconv.AppendFloat(buffer, value, 'e', -1, 64)
	// Go pads an exponent to two digits.
	if last := len(buffer) - 1; buffer[last-2] == '-' && buffer[last-1] == '0' {
		return append(buffer[:last-1], buffer[last])
	}
	return buffer
}
