// Conversions between bytes and strings, and the digest of either.

package main

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// howlDecodeText decodes UTF-8, with U+FFFD for each maximal invalid subpart.
func howlDecodeText(data string, at howlSite) howlString {
	howlAdmitBytes(len(data), at)
	if utf8.ValidString(data) {
		return howlStringOf(data)
	}
	length := 0
	howlRepairText(data, func(piece string) { length += len(piece) })
	howlAdmitBytes(length, at)
	var text strings.Builder
	text.Grow(length)
	howlRepairText(data, func(piece string) { text.WriteString(piece) })
	return howlStringOf(text.String())
}

// howlRepairText hands write the valid runs of data, and a U+FFFD for each subpart between them.
func howlRepairText(data string, write func(string)) {
	start := 0
	for offset := 0; offset < len(data); {
		code, width := utf8.DecodeRuneInString(data[offset:])
		if code == utf8.RuneError && width == 1 {
			// What is not a full rune is the start of a valid one.
			for offset+width < len(data) && !utf8.FullRuneInString(data[offset:offset+width+1]) {
				width++
			}
			write(data[start:offset])
			write("\uFFFD")
			start = offset + width
		}
		offset += width
	}
	write(data[start:])
}

// howlContents gives the contents of bytes, or the UTF-8 of a string.
func howlContents(operation string, data howlValue, at howlSite) string {
	switch data := data.(type) {
	case howlBytes:
		return string(data)
	case howlString:
		return data.text
	}
	panic(howlMismatch{operation + " expected string or bytes", data, at})
}

func howlBytesToString(data howlValue, at howlSite) howlString {
	if text, ok := data.(howlString); ok {
		return text
	}
	return howlDecodeText(howlContents("bytes_to_string", data, at), at)
}

func howlToBytes(data howlValue, at howlSite) howlBytes {
	return howlBytes(howlContents("to_bytes", data, at))
}

func howlUtf8Valid(data howlValue, at howlSite) bool {
	return utf8.ValidString(howlContents("utf8_valid", data, at))
}

func howlSha256Hex(data howlValue, at howlSite) howlString {
	digest := sha256.Sum256([]byte(howlContents("sha256_hex", data, at)))
	return howlString{text: hex.EncodeToString(digest[:])}
}
