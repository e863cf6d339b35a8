// Writing values as JSON.

package main

import (
	"strconv"
	"strings"
)

func howlJsonEncode(value howlValue, indent int64, at howlSite) howlString {
	writer := howlWriter{buffer: make([]byte, 0, 64), at: at}
	howlWriteJSON(&writer, value, strings.Repeat(" ", int(indent)), 0)
	return howlStringOf(string(writer.buffer))
}

func howlWriteJSON(writer *howlWriter, value howlValue, indent string, depth int) {
	switch data := value.(type) {
	case nil:
		howlWrite(writer, "null")
	case bool, int64, float64:
		howlWriteItem(writer, value, depth)
	case howlString:
		howlWriteQuoted(writer, data.text)
	case howlBytes:
		howlWriteJSONCollection(writer, "[]", len(data), indent, depth, func(index int) {
			howlWrite(writer, strconv.Itoa(int(data[index])))
		})
	case howlList, *howlArray:
		items, _ := howlItems(value)
		howlWriteJSONCollection(writer, "[]", len(items), indent, depth, func(index int) {
			howlWriteJSON(writer, items[index], indent, depth+1)
		})
	case *howlDict:
		keys, values := howlSortedMembers(data)
		howlWriteJSONObject(writer, keys, values, indent, depth)
	case howlRecord:
		howlWriteJSONObject(writer, data.shape().fields, data.values(), indent, depth)
	default:
		panic(howlMismatch{"encode_json expected data", value, writer.at})
	}
}

func howlWriteJSONObject(writer *howlWriter, keys []string, values []howlValue, indent string, depth int) {
	colon := ": "
	if indent == "" {
		colon = ":"
	}
	howlWriteJSONCollection(writer, "{}", len(keys), indent, depth, func(index int) {
		howlWriteQuoted(writer, keys[index])
		howlWrite(writer, colon)
		howlWriteJSON(writer, values[index], indent, depth+1)
	})
}

func howlWriteJSONCollection(writer *howlWriter, brackets string, count int, indent string, depth int, writeMember func(int)) {
	howlAdmitNesting(depth, writer.at)
	howlWrite(writer, brackets[:1])
	for index := 0; index < count; index++ {
		if index > 0 {
			howlWrite(writer, ",")
		}
		howlBreakLine(writer, indent, depth+1)
		writeMember(index)
	}
	if count > 0 {
		howlBreakLine(writer, indent, depth)
	}
	howlWrite(writer, brackets[1:])
}

func howlBreakLine(writer *howlWriter, indent string, depth int) {
	if indent == "" {
		return
	}
	howlWrite(writer, "\n")
	for ; depth > 0; depth-- {
		howlWrite(writer, indent)
	}
}

// howlWriteQuoted writes text as a JSON string.
func howlWriteQuoted(writer *howlWriter, text string) {
	const digits = "0123456789abcdef"
	howlWrite(writer, `"`)
	start := 0
	for offset, code := range text {
		var escape string
		width := 1
		switch code {
		case '"', '\\':
			escape = string([]byte{'\\', byte(code)})
		case '\b', '\t', '\n', '\f', '\r':
			escape = string([]byte{'\\', "btn fr"[code-'\b']})
		case '\u2028', '\u2029':
			escape, width = string([]byte{'\\', 'u', '2', '0', '2', digits[code&15]}), 3
		default:
			if code >= ' ' && code != '<' && code != '>' && code != '&' {
				continue
			}
			escape = string([]byte{'\\', 'u', '0', '0', digits[code>>4], digits[code&15]})
		}
		howlWrite(writer, text[start:offset])
		howlWrite(writer, escape)
		start = offset + width
	}
	howlWrite(writer, text[start:])
	howlWrite(writer, `"`)
}

// howlExcerptLength is the most code points of a program's text that an error message quotes.
const howlExcerptLength = 40

// howlExcerpt gives the start of text as a JSON string, for an error message.
func howlExcerpt(text string) string {
	var writer howlWriter
	end := min(howlSkipCodePoints(text, 0, howlExcerptLength), len(text))
	howlWriteQuoted(&writer, text[:end])
	if end < len(text) {
		howlWrite(&writer, "...")
	}
	return string(writer.buffer)
}
