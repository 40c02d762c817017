//go:build unix

package main

import (
	"bufio"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

type measurement struct {
	took time.Duration
	peak int64 // bytes of memory
}

func (m measurement) millis(err error) string {
	if err != nil {
		return "-"
	}
	return strconv.FormatInt(m.took.Milliseconds(), 10)
}

// best returns the shortest time and the highest peak of several runs.
func best(runs int, command []string, path string, piped bool) (best measurement, err error) {
	for i := range runs {
		m, err := measure(command, path, piped)
		if err != nil {
			return best, err
		}
		if best.peak = max(best.peak, m.peak); i == 0 || m.took < best.took {
			best.took = m.took
		}
	}
	return best, nil
}

func measure(command []string, path string, piped bool) (m measurement, err error) {
	cmd, start := exec.Command(command[0], command[1:]...), time.Now()
	if piped {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return m, errors.New("only a file can be piped")
		}
		cat := exec.Command("cat", path)
		pipe, err := cat.StdoutPipe()
		if err = errors.Join(err, cat.Start()); err != nil {
			return m, err
		}
		defer func() { err = errors.Join(err, pipe.Close(), cat.Wait()) }()
		cmd.Stdin = pipe
	} else {
		cmd.Args = append(cmd.Args, path)
	}
	// A failed verdict is no failure to measure.
	if err := cmd.Run(); cmd.ProcessState == nil || !slices.Contains([]int{0, 1, 75}, cmd.ProcessState.ExitCode()) {
		return m, err
	}
	m.took = time.Since(start)
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		if m.peak = int64(usage.Maxrss); runtime.GOOS != "darwin" { //nolint:unconvert // It is narrower on some systems.
			m.peak <<= 10
		}
	}
	return m, nil
}

func digest(command []string, path string) []byte {
	sum := sha256.New()
	cmd := exec.Command(command[0], append(slices.Clone(command[1:]), path)...)
	cmd.Stdout = sum
	_ = cmd.Run() // A failure shows in the output.
	return sum.Sum(nil)
}

// delay measures the time from a line going in to its text coming out. cat
// shows how much of that is the pipes' own.
func (b *bench) delay() error {
	const lines = 2000
	fmt.Printf("\ndelay of a line, over %d lines a millisecond apart\n", lines)
	for _, command := range [][]string{{"cat"}, {b.streamq, "text"}, {b.streamq, "watch"}, {b.streamq, "-r", ".event.delta.text"}} {
		delays, err := delays(command, lines)
		if err != nil {
			return err
		}
		slices.Sort(delays)
		fmt.Printf("  %-34s median %4d µs, 99th percentile %4d µs\n", fmt.Sprint(command), delays[lines/2].Microseconds(), delays[lines*99/100].Microseconds())
	}
	return nil
}

func delays(command []string, lines int) (delays []time.Duration, err error) {
	const delta = `{"type":"stream_event","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":"word!\n"}}}` + "\n"
	cmd := exec.Command(command[0], command[1:]...)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, err
	}
	defer func() {
		_ = stdin.Close()
		_ = cmd.Wait() // A run of deltas alone has no result, and fails.
	}()
	for r := bufio.NewReader(stdout); len(delays) < lines; time.Sleep(time.Millisecond) {
		start := time.Now()
		if _, err := io.WriteString(stdin, delta); err != nil {
			return nil, err
		}
		if _, err := r.ReadSlice('!'); err != nil {
			return nil, err
		}
		delays = append(delays, time.Since(start))
	}
	return delays, nil
}
