// The sizes that no value may exceed. Each is checked before the memory is taken.

package main

const howlMaxBytes = 256 << 20

const howlMaxItems = 1 << 26

const howlMaxEntries = 1<<24 - 1

const howlMaxNesting = 1000

// howlAdmitBytes admits a string or bytes of that length.
func howlAdmitBytes(length int, at howlSite) {
	if length > howlMaxBytes {
		howlAbort("LIMIT_EXCEEDED", "size limit exceeded: a string or bytes holds at most 256 MiB", at)
	}
}

// howlAdmitItems admits a sequence of that many items.
func howlAdmitItems(count int, at howlSite) {
	if count > howlMaxItems {
		howlAbort("LIMIT_EXCEEDED", "size limit exceeded: a list or array holds at most 67108864 items", at)
	}
}

// howlAdmitEntries admits a dict of that many entries.
func howlAdmitEntries(count int, at howlSite) {
	if count > howlMaxEntries {
		howlAbort("LIMIT_EXCEEDED", "size limit exceeded: a dict holds at most 16777215 entries", at)
	}
}

// howlAdmitNesting admits a collection that lies inside depth others.
func howlAdmitNesting(depth int, at howlSite) {
	if depth >= howlMaxNesting {
		panic(howlError{"VALUE_ERROR", "value is nested more than 1000 deep", at})
	}
}
