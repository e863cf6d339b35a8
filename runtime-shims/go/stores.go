// The operations that the library's stores are made of. Each checks the grants for itself.

package main

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// howlStore is the payload of a store handle.
type howlStore struct {
	state *howlDict
	// disk is nil for a store in memory.
	disk *howlDisk
}

// howlStores holds each store under its URIs and under its resolved path.
var howlStores = map[string]*howlHandle{}

func howlFrameStoreFind(uri howlString, at howlSite) howlValue {
	howlRequire(howlGrant{sort: "database"}, at)
	name := "uri " + uri.text
	if howlStores[name] == nil {
		if written, isFile := strings.CutPrefix(uri.text, "file://"); isFile && written != "" {
			howlStores[name] = howlFindStoreFile(written, at)
		} else if strings.HasPrefix(uri.text, "memory://") {
			howlStores[name] = howlNewStore(nil)
		} else {
			panic(howlError{"VALUE_ERROR", "store_open expected memory://name or file://path, got " + howlExcerpt(uri.text), at})
		}
	}
	return howlStores[name]
}

func howlFindStoreFile(written string, at howlSite) *howlHandle {
	if strings.Contains(written, "\x00") {
		panic(howlError{"VALUE_ERROR", "a path may not hold NUL", at})
	}
	path, _ := howlResolve(written, false)
	howlRequire(howlGrant{sort: "filesystem:read", scope: path}, at)
	if path == "" {
		panic(howlError{"IO_ERROR", `cannot resolve "` + written + `"`, at})
	}
	if howlStores[path] == nil {
		disk := &howlDisk{written: written, path: path}
		howlStores[path] = howlNewStore(disk)
		howlAtExit = append(howlAtExit, func() { disk.close(at) })
	}
	return howlStores[path]
}

func howlNewStore(disk *howlDisk) *howlHandle {
	return &howlHandle{"store", &howlStore{howlNewDict(nil), disk}}
}

// howlAdmitStore gives the store behind a handle, if the grants let the function caller use it so.
func howlAdmitStore(handle howlValue, caller string, writes bool, at howlSite) *howlStore {
	howlRequire(howlGrant{sort: "database"}, at)
	store := howlPayload[*howlStore](handle, caller+" expected store", at)
	if store.disk != nil {
		howlRequire(howlGrant{sort: "filesystem:read", scope: store.disk.path}, at)
		if writes {
			howlRequire(howlGrant{sort: "filesystem:write", scope: store.disk.path}, at)
		}
	}
	return store
}

// howlDiskOf gives a store's files, with stdout flushed first.
func howlDiskOf(handle howlValue, operation string, at howlSite) *howlDisk {
	disk := howlAdmitStore(handle, operation, operation != "store_read", at).disk
	if disk == nil {
		panic(howlMismatch{operation + " expected store", handle, at})
	}
	howlFlush()
	return disk
}

func howlFrameStoreState(store howlValue, caller howlString, writes bool, at howlSite) *howlDict {
	return howlAdmitStore(store, caller.text, writes, at).state
}

func howlFrameStoreRead(store howlValue, journal bool, at howlSite) howlBytes {
	suffix := ""
	if journal {
		suffix = howlJournalSuffix
	}
	return howlDiskOf(store, "store_read", at).read(suffix, at)
}

func howlFrameStoreClaim(store howlValue, text howlString, at howlSite) howlBytes {
	return howlDiskOf(store, "store_claim", at).claim(text.text, at)
}

func howlFrameStoreOwn(store howlValue, text howlString, at howlSite) {
	howlDiskOf(store, "store_own", at).own(text.text, at)
}

func howlFrameStoreAdopt(store howlValue, lines *howlDict, at howlSite) {
	howlDiskOf(store, "store_adopt", at).lines = lines
}

func howlFrameStoreAppend(store howlValue, offset int64, text howlString, at howlSite) {
	disk := howlDiskOf(store, "store_append", at)
	disk.check("write", howlJournalSuffix, disk.append(max(offset, 0), text.text), at)
}

func howlFrameStoreFold(store howlValue, at howlSite) {
	howlDiskOf(store, "store_fold", at).fold(at)
}

func howlFrameStoreClose(store howlValue, at howlSite) {
	howlDiskOf(store, "store_close", at).close(at)
}

func howlFrameStoreProcess(id int64, at howlSite) howlString {
	howlRequire(howlGrant{sort: "database"}, at)
	if id == 0 {
		id = int64(os.Getpid())
	}
	// Windows fails to find a dead process, and the other systems fail to signal one.
	process, err := os.FindProcess(int(id))
	if errors.Is(err, os.ErrPermission) {
		return howlIntToString(id)
	} else if err != nil {
		return howlString{}
	}
	defer process.Release()
	if errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone) {
		return howlString{}
	}
	name := strconv.FormatInt(id, 10)
	status, _ := os.ReadFile("/proc/" + name + "/stat")
	// These follow the command's name, which may hold anything.
	fields := strings.Fields(string(status[strings.LastIndex(string(status), ")")+1:]))
	if len(fields) < 20 {
		return howlString{text: name}
	}
	// A zombie's other threads may still be finishing a write.
	if state, threads := fields[0], fields[17]; state == "Z" && threads == "1" {
		return howlString{}
	}
	return howlString{text: name + " " + fields[19]}
}

func howlStorePause(at howlSite) {
	howlWait(at, func() { time.Sleep(10 * time.Millisecond) })
}
