// The files of a file:// store, and the order of writes that lets them survive a crash.

package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const howlJournalSuffix = ".journal"

const howlLockSuffix = ".lock"

// howlDraftSuffix names what is about to be renamed. Only the owner of the lock writes it.
const howlDraftSuffix = ".journal.new"

type howlDisk struct {
	// written is the path as the program wrote it, for messages.
	written, path string
	ownsLock      bool
	// lines is nil, and nothing is folded, until the whole store has been read.
	lines *howlDict
	// hasAppended tells that this process has added to the journal since the last fold.
	hasAppended bool
}

func (disk *howlDisk) claim(text string, at howlSite) howlBytes {
	if text != "" {
		// A rename would replace even a file that may not be written.
		probe := disk.withFile("", os.O_WRONLY, func(*os.File) error { return nil })
		disk.check("write", "", howlUnlessMissing(probe), at)
		err := disk.withFile(howlLockSuffix, os.O_WRONLY|os.O_APPEND|os.O_CREATE, func(lock *os.File) error {
			_, err := lock.WriteString(text)
			return err
		})
		disk.check("write", howlLockSuffix, err, at)
	}
	return disk.read(howlLockSuffix, at)
}

func (disk *howlDisk) own(text string, at howlSite) {
	disk.ownsLock = true
	if string(disk.read(howlLockSuffix, at)) != text {
		disk.check("write", howlLockSuffix, disk.replace(howlLockSuffix, text), at)
	}
}

func (disk *howlDisk) append(offset int64, text string) error {
	return disk.withFile(howlJournalSuffix, os.O_WRONLY|os.O_CREATE, func(journal *os.File) error {
		length, err := journal.Seek(0, io.SeekEnd)
		offset = min(offset, length)
		if err == nil && offset < length {
			err = journal.Truncate(offset)
		}
		if err == nil && !disk.hasAppended {
			err = disk.syncFolder()
		}
		if err != nil {
			return err
		}
		if _, err = journal.WriteAt([]byte(text), offset); err == nil {
			err = journal.Sync()
		}
		if err != nil {
			// If this fails too, the next append makes the cut.
			journal.Truncate(offset)
			return err
		}
		disk.hasAppended = true
		return nil
	})
}

// fold has two steps, and a crash between them is harmless: replaying the journal again changes nothing.
func (disk *howlDisk) fold(at howlSite) {
	if disk.lines == nil {
		return
	}
	members := howlSortedKeys(disk.lines)
	for index, key := range members {
		line, _ := disk.lines.entries[key].(howlString)
		members[index] = strings.TrimSuffix(strings.TrimPrefix(line.text, "{"), "}")
	}
	text := "{}\n"
	if len(members) > 0 {
		text = "{\n" + strings.Join(members, ",\n") + "\n}\n"
	}
	disk.check("write", "", disk.replace("", text), at)
	disk.hasAppended = false
	disk.check("remove", howlJournalSuffix, disk.remove(howlJournalSuffix), at)
}

func (disk *howlDisk) close(at howlSite) {
	defer func() {
		if disk.ownsLock {
			// A lock that stays behind names a dead process, and is taken over.
			disk.remove(howlLockSuffix)
		}
		disk.ownsLock, disk.lines = false, nil
	}()
	if _, err := os.Stat(disk.path + howlJournalSuffix); disk.hasAppended || err == nil {
		disk.fold(at)
	}
}

func (disk *howlDisk) read(suffix string, at howlSite) howlBytes {
	var data strings.Builder
	err := disk.withFile(suffix, os.O_RDONLY, func(file *os.File) error {
		stated, err := file.Stat()
		if err != nil {
			return err
		}
		howlAdmitLength(stated.Size(), at)
		data.Grow(int(stated.Size()))
		_, err = io.Copy(&data, file)
		return err
	})
	disk.check("read", suffix, howlUnlessMissing(err), at)
	howlAdmitBytes(data.Len(), at)
	return howlBytes(data.String())
}

func (disk *howlDisk) replace(suffix, text string) error {
	if err := disk.remove(howlDraftSuffix); err != nil {
		return err
	}
	err := disk.withFile(howlDraftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, func(draft *os.File) error {
		if _, err := draft.WriteString(text); err != nil {
			return err
		}
		// The umask must not narrow the mode of the file that this replaces. Some file systems have no
		// modes to set.
		draft.Chmod(disk.mode())
		return draft.Sync()
	})
	if err == nil {
		err = os.Rename(disk.path+howlDraftSuffix, disk.path+suffix)
	}
	if err != nil {
		disk.remove(howlDraftSuffix)
		return err
	}
	return disk.syncFolder()
}

// withFile opens only a plain file: a link could lead out of the grant, and a pipe could block.
func (disk *howlDisk) withFile(suffix string, flags int, use func(*os.File) error) error {
	mode := fs.FileMode(0o600)
	switch found, err := os.Lstat(disk.path + suffix); {
	case errors.Is(err, fs.ErrNotExist):
		mode = disk.mode()
	case err != nil:
		return err
	case found.IsDir():
		return syscall.EISDIR
	case !found.Mode().IsRegular():
		return fs.ErrPermission
	}
	file, err := os.OpenFile(disk.path+suffix, flags, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

// mode makes the files beside the store's as private as it is.
func (disk *howlDisk) mode() fs.FileMode {
	if found, err := os.Stat(disk.path); err == nil {
		return found.Mode() & 0o666
	}
	return 0o600
}

func (disk *howlDisk) remove(suffix string) error {
	// os.Remove would take an empty folder too.
	return howlUnlessMissing(syscall.Unlink(disk.path + suffix))
}

func (disk *howlDisk) syncFolder() error {
	// Windows cannot sync a folder.
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(filepath.Dir(disk.path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

func (disk *howlDisk) check(verb, suffix string, err error, at howlSite) {
	if err != nil {
		panic(howlFailure("cannot "+verb+` "`+disk.written+suffix+`"`, err, at))
	}
}

func howlUnlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
