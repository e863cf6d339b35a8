// The regular-expression operations, over a cache of compiled patterns.

package main

import "regexp"

// howlRegexMaxCached is the most patterns that the cache holds.
const howlRegexMaxCached = 1024

// howlRegexMaxCachedWeight is the most that their sizes and lengths add up to, before one more.
const howlRegexMaxCachedWeight = 1000000

// howlRegexCache is emptied when it is full.
var howlRegexCache struct {
	compiled map[string]*regexp.Regexp
	weight   int
	// A loop over one pattern finds it in last, without hashing.
	lastPattern string
	last        *regexp.Regexp
}

func howlRegexOf(pattern string, at howlSite) *regexp.Regexp {
	cache := &howlRegexCache
	if cache.last != nil && pattern == cache.lastPattern {
		return cache.last
	}
	regex := cache.compiled[pattern]
	if regex == nil {
		root := howlRegexParse(pattern, at)
		regex = regexp.MustCompile(root.source)
		if cache.compiled == nil || len(cache.compiled) == howlRegexMaxCached || cache.weight > howlRegexMaxCachedWeight {
			cache.compiled, cache.weight = map[string]*regexp.Regexp{}, 0
		}
		cache.compiled[pattern] = regex
		cache.weight += root.size + len(pattern)
	}
	cache.lastPattern, cache.last = pattern, regex
	return regex
}

func howlRegexPiece(whole howlString, start, end int) howlString {
	if howlIsASCII(whole) {
		return howlString{text: whole.text[start:end]}
	}
	return howlStringOf(whole.text[start:end])
}

// howlRegexGroups lists a match and its groups, given the start and end of each.
func howlRegexGroups(text howlString, bounds []int) howlList {
	groups := make([]howlValue, len(bounds)/2)
	for index := range groups {
		if start := bounds[2*index]; start >= 0 {
			groups[index] = howlRegexPiece(text, start, bounds[2*index+1])
		}
	}
	return howlList{groups}
}

func howlRegexMatch(pattern, text howlString, at howlSite) bool {
	return howlRegexOf(pattern.text, at).MatchString(text.text)
}

func howlRegexFind(pattern, text howlString, at howlSite) howlValue {
	bounds := howlRegexOf(pattern.text, at).FindStringSubmatchIndex(text.text)
	if bounds == nil {
		return nil
	}
	return howlRegexGroups(text, bounds)
}

func howlRegexScan(pattern, text howlString, groups bool, at howlSite) howlList {
	matches := howlRegexOf(pattern.text, at).FindAllStringSubmatchIndex(text.text, howlMaxItems/2)
	howlAdmitItems(2*len(matches)+1, at)
	cuts, end := make([]howlValue, 0, 2*len(matches)+1), 0
	for _, bounds := range matches {
		cuts = append(cuts, howlRegexPiece(text, end, bounds[0]))
		end = bounds[1]
		if groups {
			cuts = append(cuts, howlRegexGroups(text, bounds))
		} else {
			cuts = append(cuts, howlRegexPiece(text, bounds[0], end))
		}
	}
	return howlList{append(cuts, howlRegexPiece(text, end, len(text.text)))}
}
