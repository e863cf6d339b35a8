// Files and folders, under the filesystem grants.

package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
)

// howlWithPath hands action the path that the grants allow for the use that verb names.
func howlWithPath(sort, verb string, written howlString, at howlSite, action func(path string) error) {
	unscoped := howlAdmitEffect(sort, at)
	path := written.text
	if strings.Contains(path, "\x00") {
		panic(howlError{"VALUE_ERROR", "a path may not hold NUL", at})
	}
	// Only the kernel can follow a link such as /dev/stdin, so it has the path where no check is
	// needed. But libraries differ on how to make "missing/../folder".
	if path != "" && (!unscoped || verb == "make") {
		resolved, deadEnd := howlResolve(path, verb == "remove")
		howlRequire(howlGrant{sort: sort, scope: resolved}, at)
		// Failing at a dead end outside the grants would tell what exists there.
		if deadEnd != "" && verb != "make" && howlCovered(howlGrant{sort: sort, scope: deadEnd}) {
			path = deadEnd + "/."
		} else if resolved != "" {
			path = resolved
		}
	}
	var err error
	howlWait(at, func() { err = action(path) })
	if err != nil {
		panic(howlFailure("cannot "+verb+` "`+written.text+`"`, err, at))
	}
}

func howlFrameReadFile(path howlString, at howlSite) (data howlBytes) {
	howlWithPath("filesystem:read", "read", path, at, func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		stated, err := file.Stat()
		if err != nil {
			return err
		}
		howlAdmitLength(stated.Size(), at)
		var start strings.Builder
		start.Grow(int(stated.Size()))
		if _, err := io.Copy(&start, io.LimitReader(file, stated.Size())); err != nil {
			return err
		}
		// A device or a pipe holds more than its size says.
		var total atomic.Int64
		total.Store(int64(start.Len()))
		rest, err := howlReadAll(file, &total)
		howlAdmitLength(total.Load(), at)
		data = howlBytes(start.String() + rest)
		return err
	})
	return data
}

func howlFrameListDir(path howlString, at howlSite) howlList {
	var names []string
	howlWithPath("filesystem:read", "list", path, at, func(path string) error {
		entries, err := os.ReadDir(path)
		howlAdmitItems(len(entries), at)
		for _, entry := range entries {
			names = append(names, howlDecodeText(entry.Name(), at).text)
		}
		return err
	})
	slices.Sort(names)
	return howlDecodeAll(names)
}

func howlFrameFileExists(path howlString, at howlSite) (exists bool) {
	howlWithPath("filesystem:read", "look for", path, at, func(path string) error {
		_, err := os.Stat(path)
		if exists = err == nil; errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return nil
		}
		return err
	})
	return exists
}

func howlFrameWriteFile(path howlString, data howlValue, at howlSite) {
	howlStoreFile("write_file", os.O_TRUNC, path, data, at)
}

func howlFrameAppendFile(path howlString, data howlValue, at howlSite) {
	howlStoreFile("append_file", os.O_APPEND, path, data, at)
}

func howlStoreFile(operation string, mode int, path howlString, data howlValue, at howlSite) {
	howlWithPath("filesystem:write", "write", path, at, func(path string) error {
		contents := howlContents(operation, data, at)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
		if err != nil {
			return err
		}
		_, err = file.WriteString(contents)
		return errors.Join(err, file.Close())
	})
}

func howlFrameMkdir(path howlString, at howlSite) {
	howlWithPath("filesystem:write", "make", path, at, func(path string) error { return os.MkdirAll(path, 0o777) })
}

func howlFrameRemoveFile(path howlString, at howlSite) {
	// os.Remove would take an empty folder too.
	howlWithPath("filesystem:write", "remove", path, at, syscall.Unlink)
}
