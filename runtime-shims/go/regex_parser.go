// Reads the structure of a pattern: alternatives, groups, flags and repeats.

package main

import (
	"math"
	"unicode/utf8"
)

type howlRegexFlags struct{ fold, multiline, dotMatchesNewline, lazy bool }

type howlRegexParser struct {
	*howlRegexCursor
	flags      howlRegexFlags
	groups     int
	openGroups int
}

// howlRegexParse respells a pattern for package regexp, or raises INVALID_REGEX.
func howlRegexParse(pattern string, at howlSite) howlRegexFragment {
	if utf8.RuneCountInString(pattern) > howlRegexMaxSize {
		panic(howlError{"INVALID_REGEX", howlRegexTooLarge, at})
	}
	parser := howlRegexParser{howlRegexCursor: howlRegexCursorOf(pattern, at)}
	root := parser.choice()
	if parser.eat(")") {
		panic(parser.fault("unmatched", parser.position-1))
	}
	if parser.groups > howlRegexMaxGroupedSize/max(root.size, 1) {
		panic(howlError{"INVALID_REGEX", howlRegexTooManyGroups, at})
	}
	return root
}

func (parser *howlRegexParser) choice() howlRegexFragment {
	alternatives := []howlRegexFragment{parser.sequence()}
	for parser.eat("|") {
		alternatives = append(alternatives, parser.sequence())
	}
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	return howlRegexAdmit(howlRegexChoice(alternatives), parser.at)
}

func (parser *howlRegexParser) sequence() howlRegexFragment {
	var parts []howlRegexFragment
	for afterRepeat := false; parser.peek(0) != howlRegexEnd && !parser.sees(0, "|)"); {
		start := parser.position
		count, repeats := parser.count()
		switch {
		case repeats && afterRepeat:
			panic(parser.fault("a repeat cannot be followed by", start))
		case repeats && len(parts) == 0:
			panic(parser.fault("nothing to repeat before", start))
		case repeats:
			parts[len(parts)-1] = parser.repeat(count, parts[len(parts)-1], start)
		case parser.eat(`\Q`):
			for !parser.eat(`\E`) && parser.peek(0) != howlRegexEnd {
				parts = append(parts, parser.literal(parser.take()))
			}
		case parser.eat("("):
			if group, ok := parser.group(start); ok {
				parts = append(parts, group)
			}
		default:
			parts = append(parts, howlRegexAdmit(parser.atom(), parser.at))
		}
		afterRepeat = repeats
	}
	return howlRegexAdmit(howlRegexJoin(parts, ""), parser.at)
}

// count reads a repeat operator, if one comes next. A "{" that starts none is plain text.
func (parser *howlRegexParser) count() (count howlRegexCount, ok bool) {
	start := parser.position
	switch parser.take() {
	case '*':
		count.min, count.max, ok = 0, -1, true
	case '+':
		count.min, count.max, ok = 1, -1, true
	case '?':
		count.min, count.max, ok = 0, 1, true
	case '{':
		count.min, count.max, ok = parser.bounds()
	}
	if !ok {
		parser.position = start
		return count, false
	}
	count.greedy = parser.eat("?") == parser.flags.lazy
	return count, true
}

func (parser *howlRegexParser) bounds() (least, most int, ok bool) {
	if least, ok = parser.number(); !ok || parser.eat(",}") {
		return least, -1, ok
	}
	most = least
	if parser.eat(",") {
		most, ok = parser.number()
	}
	return least, most, ok && parser.eat("}")
}

func (parser *howlRegexParser) number() (number int, ok bool) {
	if parser.eat("0") {
		return 0, true
	}
	value, count := parser.digits(10, math.MaxInt)
	return int(value), count > 0
}

func (parser *howlRegexParser) repeat(count howlRegexCount, body howlRegexFragment, start int) howlRegexFragment {
	if count.max >= 0 && count.max < count.min {
		panic(parser.fault("backward repeat count", start))
	}
	repeat := howlRegexRepeat(count, body)
	if repeat.copies > howlRegexMaxCopies {
		panic(parser.fault("more than 1000 copies from", start))
	}
	return howlRegexAdmit(repeat, parser.at)
}

func (parser *howlRegexParser) literal(code rune) howlRegexFragment {
	return howlRegexSet(howlRegexSetOf([]howlRegexRange{{code, code}}, parser.flags.fold, false))
}

func (parser *howlRegexParser) atom() howlRegexFragment {
	start, flags := parser.position, parser.flags
	switch {
	case parser.eat("["):
		return howlRegexSet(howlRegexBracketClass(parser.howlRegexCursor, start, flags.fold))
	case flags.dotMatchesNewline && parser.eat("."):
		return howlRegexSet(howlRegexComplement(nil))
	case parser.eat("."):
		return howlRegexSet(howlRegexComplement([]howlRegexRange{{'\n', '\n'}}))
	case flags.multiline && parser.sees(0, "^$"):
		return howlRegexAssertion("(?m:" + string(parser.take()) + ")")
	case parser.eat("^"), parser.eat("$"), parser.eat(`\A`), parser.eat(`\z`), parser.eat(`\b`), parser.eat(`\B`):
		return howlRegexAssertion(string(parser.text[start:parser.position]))
	}
	if set := howlRegexPerlClass(parser.howlRegexCursor, flags.fold); set != nil {
		return howlRegexSet(set)
	}
	return parser.literal(howlRegexCodePoint(parser.howlRegexCursor))
}

// group reads a group whose "(" at start has been read. It gives nothing for one like (?i), whose
// flags hold to the end of the enclosing group.
func (parser *howlRegexParser) group(start int) (group howlRegexFragment, ok bool) {
	outerFlags, opening := parser.flags, "("
	switch {
	case parser.eat("?="), parser.eat("?!"), parser.eat("?<="), parser.eat("?<!"):
		panic(parser.fault("unsupported look-around", start))
	case parser.eat("?P<"), parser.eat("?<"):
		parser.groupName(start)
	case parser.eat("?"):
		if parser.changeFlags(start) == ')' {
			return group, false
		}
		opening = "(?:"
	}
	if opening == "(" {
		parser.groups++
	}

	if parser.openGroups++; parser.openGroups > howlRegexMaxDepth {
		panic(howlError{"INVALID_REGEX", howlRegexTooDeep, parser.at})
	}
	body := parser.choice()
	if !parser.eat(")") {
		panic(parser.fault("unclosed group", start))
	}
	parser.openGroups--
	parser.flags = outerFlags
	return howlRegexAdmit(howlRegexGroup(opening, body), parser.at), true
}

// groupName checks a name and forgets it, for groups are only ever known by number.
func (parser *howlRegexParser) groupName(start int) {
	first := parser.position
	for parser.peek(0) == '_' || howlRegexIsAlphanumeric(parser.peek(0)) {
		parser.position++
	}
	if parser.take() != '>' || parser.position == first+1 {
		panic(parser.fault("invalid group name", start))
	}
}

// changeFlags reads flags like "im-s", and gives the ":" or ")" that ends them.
func (parser *howlRegexParser) changeFlags(start int) rune {
	for setting := true; ; {
		switch letter := parser.take(); {
		case letter == 'i':
			parser.flags.fold = setting
		case letter == 'm':
			parser.flags.multiline = setting
		case letter == 's':
			parser.flags.dotMatchesNewline = setting
		case letter == 'U':
			parser.flags.lazy = setting
		case letter == '-' && setting && !parser.sees(0, ":)"):
			setting = false
		case letter == ':' || letter == ')':
			return letter
		default:
			panic(parser.fault("invalid flags", start))
		}
	}
}
