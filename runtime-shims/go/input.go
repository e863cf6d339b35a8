// What a program takes in without a grant: stdin, its arguments, the clock and chance.

package main

import (
	"crypto/rand"
	"encoding/hex"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"time"
)

const howlByteOrderMark = "\uFEFF"

// howlInput is what has been read from stdin and not yet given to the program.
var howlInput string

var howlInputBegun bool

var howlInputEnded bool

var howlInputBuffer [64 << 10]byte

func howlNextLine(at howlSite) howlValue {
	end := strings.IndexByte(howlInput, '\n')
	if end < 0 {
		howlReadInput(true, at)
		end = strings.IndexByte(howlInput, '\n')
	}
	line := howlInput
	switch {
	case end >= 0:
		line, howlInput = strings.TrimSuffix(line[:end], "\r"), line[end+1:]
	case line == "":
		return nil
	default:
		howlInput = ""
	}
	// A copy, so that a line that is kept does not keep all that was read with it.
	return howlDecodeText(strings.Clone(line), at)
}

func howlReadStdin(at howlSite) howlString {
	howlReadInput(false, at)
	rest := howlInput
	howlInput = ""
	return howlDecodeText(rest, at)
}

// howlReadInput extends howlInput to the end of stdin, or only until it holds a whole line.
func howlReadInput(oneLine bool, at howlSite) {
	pieces, length := []string{howlInput}, len(howlInput)
	for !howlInputEnded && !(oneLine && strings.Contains(pieces[len(pieces)-1], "\n")) {
		// A byte-order mark and a carriage return may yet be dropped.
		howlAdmitBytes(length-len(howlByteOrderMark)-1, at)
		var count int
		var err error
		howlWait(at, func() { count, err = os.Stdin.Read(howlInputBuffer[:]) })
		if howlInputEnded = err == io.EOF; err != nil && !howlInputEnded {
			panic(howlFailure("cannot read stdin", err, at))
		}
		pieces, length = append(pieces, string(howlInputBuffer[:count])), length+count
	}
	howlInput = strings.Join(pieces, "")
	if !howlInputBegun {
		howlInput, howlInputBegun = strings.TrimPrefix(howlInput, howlByteOrderMark), true
	}
}

var howlArgumentList = howlDecodeAll(os.Args[1:])

func howlArguments() howlList {
	return howlArgumentList
}

// howlDecodeAll makes a list of texts from the system, which keeps each far below the size limit.
func howlDecodeAll(texts []string) howlList {
	items := make([]howlValue, len(texts))
	for index, text := range texts {
		items[index] = howlDecodeText(text, 0)
	}
	return howlList{items: items}
}

func howlTimeNow() int64 {
	return time.Now().Unix()
}

func howlTimeMs() int64 {
	return time.Now().UnixMilli()
}

func howlSleep(milliseconds int64, at howlSite) {
	const longest = int64(math.MaxInt64 / time.Millisecond)
	delay := time.Duration(min(max(milliseconds, 0), longest)) * time.Millisecond
	if howlYield != nil {
		howlYield(at, delay, nil)
	} else if delay > 0 {
		howlWait(at, func() { time.Sleep(delay) })
	}
}

func howlRandHex(count int64, at howlSite) howlString {
	if count < 1 || count > 64 {
		panic(howlError{"VALUE_ERROR", "rand_hex expected a count from 1 to 64, got " + strconv.FormatInt(count, 10), at})
	}
	random := make([]byte, count)
	if _, err := rand.Read(random); err != nil {
		panic(howlFailure("rand_hex failed", err, at))
	}
	return howlString{text: hex.EncodeToString(random)}
}

// howlExportGlobal has nothing to do: only a page has callers outside the program.
func howlExportGlobal(howlString, *howlFunction) {}
