// Where a path leads, worked out one component at a time as the kernel does it.

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const howlMaxLinks = 40

const howlMaxPathBytes = 4095

var howlGrantsResolved bool

// howlResolve gives an absolute path with forward slashes and no ".", ".." or link in it, but for a
// last link that is kept. It gives "" for a path that is too long or whose links go round. deadEnd is
// the first place that the walk treated as a folder though it is none: the kernel stops there.
func howlResolve(path string, keepLastLink bool) (resolved, deadEnd string) {
	howlResolveGrants()
	// Unlike os.Getwd, this does not believe $PWD, which may hold links.
	current, err := syscall.Getwd()
	if len(path) > howlMaxPathBytes || err != nil && !filepath.IsAbs(path) {
		return "", ""
	}
	current, pending := howlEnterPath(current, path, nil)
	for links := 0; len(pending) > 0; {
		name := pending[0]
		pending = pending[1:]
		next := filepath.Join(current, name)
		if name == "" || name == "." || name == ".." {
			if folder, err := os.Stat(current); deadEnd == "" && (err != nil || !folder.IsDir()) {
				deadEnd = current
			}
		} else if target, err := os.Readlink(next); err == nil && (!keepLastLink || len(pending) > 0) {
			if links++; links > howlMaxLinks {
				return "", ""
			}
			next, pending = howlEnterPath(current, target, pending)
		}
		current = next
	}
	return filepath.ToSlash(current), filepath.ToSlash(deadEnd)
}

// howlEnterPath gives the folder from which path starts, and its components in front of rest.
func howlEnterPath(folder, path string, rest []string) (string, []string) {
	volume := filepath.VolumeName(path)
	path = filepath.ToSlash(path[len(volume):])
	if volume != "" {
		folder = volume + string(filepath.Separator)
	} else if strings.HasPrefix(path, "/") {
		folder = filepath.VolumeName(folder) + string(filepath.Separator)
	}
	return folder, append(strings.Split(path, "/"), rest...)
}

// howlResolveGrants resolves the paths of the grants, once. It comes before the first look at a path
// and before the first child, so the program cannot have changed any link.
func howlResolveGrants() {
	if !howlGrantsResolved {
		howlGrantsResolved = true
		for index := range howlGrants {
			howlResolveScope(&howlGrants[index])
		}
	}
}

func howlResolveScope(grant *howlGrant) {
	switch grant.sort {
	case "filesystem:read", "filesystem:write":
		grant.scope, _ = howlResolve(grant.scope, false)
	case "process:exec":
		// Links to one file can be different programs, so the last one is part of a program's identity.
		grant.scope, _ = howlResolve(grant.scope, true)
	}
}
