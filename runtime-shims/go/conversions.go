// Conversions between numbers and text.

package main

import (
	"math"
	"strconv"
	"strings"
)

// howlDecisiveDigits is the most digits that decide which way a decimal rounds to a float.
const howlDecisiveDigits = 770

func howlToString(value howlValue, at howlSite) howlString {
	switch value := value.(type) {
	case howlString:
		return value
	case int64:
		return howlIntToString(value)
	}
	return howlStringOf(string(howlAppendTextForm(nil, value, at)))
}

func howlIntToString(value int64) howlString {
	return howlString{text: strconv.FormatInt(value, 10)}
}

func howlToInt(value howlValue, at howlSite) int64 {
	switch value := value.(type) {
	case int64:
		return value
	case float64:
		if -(1<<63) <= value && value < 1<<63 {
			return int64(value)
		}
	case howlString:
		if number, err := strconv.ParseInt(strings.TrimSpace(value.text), 10, 64); err == nil {
			return number
		}
	}
	panic(howlUnconvertible("to_int expected a 64-bit integer", value, at))
}

func howlToFloat(value howlValue, at howlSite) float64 {
	switch value := value.(type) {
	case int64:
		return float64(value)
	case float64:
		return value
	case howlString:
		if number, ok := howlReadFloat(strings.TrimSpace(value.text)); ok {
			return number
		}
	}
	panic(howlUnconvertible("to_float expected a finite decimal number", value, at))
}

func howlFloatFixed(value float64, places int64) howlString {
	text := strconv.FormatFloat(value, 'f', int(places), 64)
	if math.Signbit(value) && strings.Trim(text, "-0.") == "" {
		text = text[1:]
	}
	return howlString{text: text}
}

// howlReadFloat gives the float nearest to a decimal, unless that is malformed or too large.
func howlReadFloat(text string) (value float64, ok bool) {
	// Without other characters, ParseFloat's grammar is Howl's.
	for offset := 0; offset < len(text); offset++ {
		if next := text[offset]; next-'0' > 9 && next != '.' && next != '-' && next != '+' && next|0x20 != 'e' {
			return 0, false
		}
	}
	if len(text) > howlDecisiveDigits {
		text = howlShortenDecimal(text)
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

// howlShortenDecimal gives a short decimal that rounds as a long one does, or "" for a malformed
// one. ParseFloat caps the exponent that it reads, which is wrong when as many digits make up for it.
func howlShortenDecimal(text string) string {
	sign, unsigned := howlSplitSign(strings.ToLower(text))
	mantissa, exponent, found := strings.Cut(unsigned, "e")
	if !found {
		exponent = "0"
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := whole + fraction
	if _, magnitude := howlSplitSign(exponent); !howlIsDigits(digits) || !howlIsDigits(magnitude) {
		return ""
	}
	// An exponent that is out of range comes back clamped, which is as good.
	scale, _ := strconv.ParseInt(exponent, 10, 32)
	digits = strings.TrimLeft(digits, "0")
	scale += int64(len(digits) - len(fraction))
	if digits = strings.TrimRight(digits, "0"); len(digits) > howlDecisiveDigits {
		digits = digits[:howlDecisiveDigits] + "1"
	}
	return sign + "0." + digits + "e" + strconv.FormatInt(scale, 10)
}

func howlSplitSign(text string) (sign, rest string) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[:1], text[1:]
	}
	return "", text
}

func howlIsDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}

func howlUnconvertible(expectation string, value howlValue, at howlSite) howlError {
	found := howlTypeName(value)
	switch value := value.(type) {
	case howlString:
		found = howlExcerpt(value.text)
	case float64:
		found = string(howlAppendFloat(nil, value))
	}
	return howlError{"CONVERSION_ERROR", expectation + ", got " + found, at}
}
