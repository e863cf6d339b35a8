// Environment variables and child processes.

package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
)

// howlChildren are the processes that the program is waiting for. None outlives it.
var howlChildren map[*os.Process]bool

func howlFrameEnv(name howlString, at howlSite) howlString {
	howlRequire(howlGrant{sort: "environment:read", scope: name.text}, at)
	return howlDecodeText(os.Getenv(name.text), at)
}

func howlFrameExec(program howlValue, arguments []howlValue, at howlSite) howlBytes {
	command := howlAllowedCommand(program, arguments, at)
	howlFlush()
	output, err := howlAwaitOutput(command, at)
	var ended *exec.ExitError
	if errors.As(err, &ended) {
		reason := "exit status " + strconv.Itoa(ended.ExitCode())
		if status := ended.Sys().(syscall.WaitStatus); status.Signaled() {
			reason = "killed by signal " + strconv.Itoa(int(status.Signal()))
		}
		panic(howlError{"IO_ERROR", "exec failed: " + reason, at})
	} else if err != nil {
		panic(howlFailure("exec failed", err, at))
	}
	return howlBytes(output)
}

func howlAllowedCommand(program howlValue, arguments []howlValue, at howlSite) *exec.Cmd {
	unscoped := howlAdmitEffect("process:exec", at)
	howlResolveGrants()
	words := howlCommandLine(program, arguments, at)
	path := howlLookUp(words[0])
	if !unscoped {
		wanted := howlGrant{sort: "process:exec", scope: path}
		for _, word := range words[1:] {
			wanted.patterns = append(wanted.patterns, "="+word)
		}
		if path != "" {
			howlResolveScope(&wanted)
		}
		howlRequire(wanted, at)
		path, words[0] = wanted.scope, wanted.scope
	} else if path == "" {
		panic(howlFailure("exec failed", fs.ErrNotExist, at))
	}
	return &exec.Cmd{Path: path, Args: words, Env: howlChildVariables()}
}

// howlChildVariables is sorted by name. It is never nil, which would stand for all variables.
func howlChildVariables() []string {
	name := func(variable string) string { return variable[:max(strings.IndexByte(variable, '='), 0)] }
	variables := slices.DeleteFunc(append([]string{}, os.Environ()...), func(variable string) bool {
		return !howlCovered(howlGrant{sort: "process:env", scope: name(variable)})
	})
	slices.SortFunc(variables, func(left, right string) int { return strings.Compare(name(left), name(right)) })
	return variables
}

func howlCommandLine(program howlValue, arguments []howlValue, at howlSite) (words []string) {
	first, ok := howlItems(program)
	if _, isName := program.(howlString); isName {
		first = []howlValue{program}
	} else if !ok {
		panic(howlMismatch{"exec expected string, list or array", program, at})
	}
	total := 0
	for _, value := range append(slices.Clip(first), arguments...) {
		word := string(howlAppendTextForm(nil, value, at))
		total += len(word)
		howlAdmitBytes(total, at)
		if strings.Contains(word, "\x00") {
			panic(howlError{"VALUE_ERROR", "a command may not hold NUL", at})
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		panic(howlError{"VALUE_ERROR", "exec expected a program to run", at})
	}
	return words
}

// howlLookUp looks for a bare name in the absolute folders of PATH, so never in the current one.
func howlLookUp(name string) string {
	if strings.Contains(filepath.ToSlash(name), "/") {
		return name
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(folder + "/" + name); err == nil && filepath.IsAbs(folder) {
			return path
		}
	}
	return ""
}

// howlAwaitOutput runs the command, and gives its stdout and then its stderr.
func howlAwaitOutput(command *exec.Cmd, at howlSite) (output string, err error) {
	stdout, err := command.StdoutPipe()
	if err != nil {
		return "", err
	}
	stderr, err := command.StderrPipe()
	if err != nil {
		return "", err
	}
	if err := command.Start(); err != nil {
		return "", err
	}
	var total atomic.Int64
	read := func(pipe io.Reader) (string, error) {
		text, err := howlReadAll(pipe, &total)
		if err != nil {
			// Neither the child nor the reader of the other pipe may be left waiting.
			command.Process.Kill()
			stdout.Close()
			stderr.Close()
		}
		return text, err
	}
	if howlChildren == nil {
		howlChildren, howlAtExit = map[*os.Process]bool{}, append(howlAtExit, howlKillChildren)
	}
	howlChildren[command.Process] = true
	howlGiveWay(at, func() {
		var complaints string
		done := make(chan error)
		go func() {
			text, err := read(stderr)
			complaints = text
			done <- err
		}()
		output, err = read(stdout)
		err = errors.Join(err, <-done, command.Wait())
		output += complaints
	})
	delete(howlChildren, command.Process)
	howlAdmitLength(total.Load(), at)
	return output, err
}

func howlKillChildren() {
	for child := range howlChildren {
		child.Kill()
		child.Wait()
	}
}
