// The operating system's streams and errors, as every host presents them.

package main

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"
	"syscall"
)

// howlReadAll reads to the end. It fails once the total, which readers may share, is past the size
// limit. Being done off the turn, it leaves the error of that limit to howlAdmitLength.
func howlReadAll(reader io.Reader, total *atomic.Int64) (string, error) {
	var pieces []string
	for buffer := make([]byte, 512); ; {
		count, err := reader.Read(buffer)
		if total.Add(int64(count)) > howlMaxBytes {
			return "", io.ErrShortBuffer
		}
		pieces = append(pieces, string(buffer[:count]))
		if err == io.EOF {
			return strings.Join(pieces, ""), nil
		} else if err != nil {
			return "", err
		}
		if count == len(buffer) && count < 64<<10 {
			buffer = make([]byte, 2*count)
		}
	}
}

// howlAdmitLength admits bytes of a length that need not fit an int.
func howlAdmitLength(length int64, at howlSite) {
	howlAdmitBytes(int(min(length, howlMaxBytes+1)), at)
}

// howlFailure is the IO_ERROR "what: why".
func howlFailure(what string, err error, at howlSite) howlError {
	reason := "input/output error"
	switch {
	// Only mkdir minds that something exists, and only if that is not a folder.
	case errors.Is(err, syscall.ENOTDIR), errors.Is(err, fs.ErrExist):
		reason = "not a folder"
	case errors.Is(err, fs.ErrNotExist):
		reason = "no such file"
	case errors.Is(err, fs.ErrPermission):
		reason = "permission denied"
	case errors.Is(err, syscall.EISDIR):
		reason = "is a folder"
	case errors.Is(err, syscall.ELOOP):
		reason = "too many symbolic links"
	case errors.Is(err, syscall.ENAMETOOLONG):
		reason = "name too long"
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		reason = "no space left"
	case errors.Is(err, syscall.EFBIG):
		reason = "file too large"
	case errors.Is(err, syscall.EROFS):
		reason = "read-only file system"
	case errors.Is(err, syscall.E2BIG):
		reason = "arguments too long"
	case errors.Is(err, syscall.ENOEXEC):
		reason = "not a program"
	case errors.Is(err, syscall.EADDRINUSE):
		reason = "it is in use"
	case errors.Is(err, syscall.EADDRNOTAVAIL), errors.Is(err, syscall.EAFNOSUPPORT):
		reason = "this machine has no such address"
	}
	return howlError{"IO_ERROR", what + ": " + reason, at}
}
