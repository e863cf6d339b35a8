// Dicts, and structs where they are read as dicts.

package main

import (
	"maps"
	"slices"
)

// howlStruct gives the operand of a reader of dicts that turned out not to be one.
func howlStruct(name string, source howlValue, at howlSite) howlRecord {
	record, ok := source.(howlRecord)
	if !ok {
		panic(howlMismatch{name + " expected dict", source, at})
	}
	return record
}

func howlNewDict(entries []howlValue) *howlDict {
	dict := &howlDict{entries: make(map[string]howlValue, len(entries)/2)}
	for index := 0; index+1 < len(entries); index += 2 {
		dict.entries[entries[index].(howlString).text] = entries[index+1]
	}
	return dict
}

func howlMapGet(source howlValue, key howlString, at howlSite) howlValue {
	if dict, ok := source.(*howlDict); ok {
		return howlDictGet(dict, key)
	}
	record := howlStruct("map_get", source, at)
	if index := slices.Index(record.shape().fields, key.text); index >= 0 {
		return record.values()[index]
	}
	return nil
}

func howlDictGet(source *howlDict, key howlString) howlValue {
	return source.entries[key.text]
}

func howlMapHas(source howlValue, key howlString, at howlSite) bool {
	if dict, ok := source.(*howlDict); ok {
		_, found := dict.entries[key.text]
		return found
	}
	return slices.Contains(howlStruct("map_has", source, at).shape().fields, key.text)
}

func howlMapSet(target *howlDict, key howlString, value howlValue, at howlSite) {
	target.entries[key.text] = value
	howlAdmitEntries(len(target.entries), at)
}

// howlMapDelete remakes a map that is mostly empty, so that a walk costs no more than what it finds.
func howlMapDelete(target *howlDict, key howlString) {
	delete(target.entries, key.text)
	target.removed++
	if target.removed > max(256, 8*len(target.entries)) {
		entries := make(map[string]howlValue, len(target.entries))
		maps.Copy(entries, target.entries)
		*target = howlDict{entries: entries}
	}
}

func howlMapLen(source howlValue, at howlSite) int64 {
	if dict, ok := source.(*howlDict); ok {
		return int64(len(dict.entries))
	}
	return int64(len(howlStruct("map_len", source, at).shape().fields))
}

func howlMapKeys(source howlValue, at howlSite) howlList {
	var texts []string
	if dict, ok := source.(*howlDict); ok {
		texts = howlSortedKeys(dict)
	} else {
		texts = slices.Clone(howlStruct("map_keys", source, at).shape().fields)
		slices.Sort(texts)
	}
	keys := make([]howlValue, len(texts))
	for index, text := range texts {
		keys[index] = howlStringOf(text)
	}
	return howlList{keys}
}
