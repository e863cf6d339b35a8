// The methods that several kinds of receiver share. Their errors start with a stable tag.

package main

func howlMethodSize(receiver howlValue, at howlSite) int64 {
	switch receiver := receiver.(type) {
	case howlList:
		return int64(len(receiver.items))
	case *howlArray:
		return howlArrayLength(receiver)
	case howlBytes:
		return int64(len(receiver))
	case *howlDict:
		return int64(len(receiver.entries))
	case howlString:
		return int64(howlCodePoints(receiver))
	}
	panic(howlUnsupported("size", receiver, at))
}

func howlMethodGet(receiver, key howlValue, at howlSite) howlValue {
	switch receiver := receiver.(type) {
	case *howlArray:
		return howlArrayGet(receiver, howlStrictIndex(key, at), at)
	case howlList:
		return howlListAt(receiver, howlStrictIndex(key, at), at)
	case howlBytes:
		index := howlStrictIndex(key, at)
		howlCheckBounds("get", index, len(receiver), at)
		return int64(receiver[index])
	case *howlDict:
		return howlDictGet(receiver, howlStrictKey(key, at))
	}
	panic(howlUnsupported("get", receiver, at))
}

func howlMethodSet(receiver, key, value howlValue, at howlSite) {
	switch receiver := receiver.(type) {
	case *howlArray:
		howlArraySet(receiver, howlStrictIndex(key, at), value, at)
	case *howlDict:
		howlMapSet(receiver, howlStrictKey(key, at), value, at)
	default:
		panic(howlUnsupported("set", receiver, at))
	}
}

func howlStrictIndex(index howlValue, at howlSite) int64 {
	return howlExpectInt(index, howlString{text: "[core/array/index_type] expected int index"}, at)
}

func howlStrictKey(key howlValue, at howlSite) howlString {
	return howlExpectString(key, howlString{text: "[core/map/key_type] expected string key"}, at)
}

func howlUnsupported(method string, receiver howlValue, at howlSite) howlError {
	message := "[core/mir_call/method_unsupported] " + howlTypeName(receiver) + " has no method ." + method
	return howlError{"TYPE_ERROR", message, at}
}
