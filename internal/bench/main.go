//go:build unix

// Bench times streamq beside the jq programs that are installed, on inputs that
// it builds from the fixtures. Run it from the root of the repository.
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/streamq/streamq/internal/workload"
)

type bench struct {
	streamq string
	peers   []string
	inputs  *workload.Inputs
	runs    int
	wrong   int
}

func main() {
	binary := flag.String("streamq", "./streamq", "the program to time")
	megabytes := flag.Int("mb", 128, "the size of each input")
	seed := flag.Uint64("seed", 1, "the seed for the order and the ids of runs")
	only := flag.String("only", "", "a regular expression for the workloads to run")
	runs := flag.Int("runs", 3, "how many runs of streamq to take the best of")
	keep := flag.String("dir", "", "a folder to keep the inputs in")
	flag.Parse()
	log.SetFlags(0)
	chosen, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	folder := *keep
	if folder == "" {
		if folder, err = os.MkdirTemp("", "streamq-bench"); err != nil {
			log.Fatal(err)
		}
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		log.Fatal(err)
	}
	inputs := &workload.Inputs{Fixtures: "fixtures", Folder: folder, Size: *megabytes * 1e6, Seed: *seed}
	b := &bench{streamq: *binary, inputs: inputs, runs: *runs}
	err = b.run(chosen)
	if *keep == "" {
		err = cmp.Or(err, os.RemoveAll(folder))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(chosen *regexp.Regexp) error {
	fmt.Printf("%s/%s, %d CPUs, %d MB inputs, seed %d\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.inputs.Size/1e6, b.inputs.Seed)
	for _, peer := range []string{"jq", "gojq", "jaq", "qj"} {
		if version, err := exec.Command(peer, "--version").Output(); err == nil {
			b.peers = append(b.peers, peer)
			fmt.Printf("%s", version)
		}
	}
	fmt.Printf("\n%-28s%8s%8s%8s%8s", "milliseconds", "file", "MB/s", "pipe", "peak MB")
	for _, peer := range b.peers {
		fmt.Printf("%8s%8s", peer, "pipe")
	}
	fmt.Println()
	for _, w := range workload.All() {
		if chosen.MatchString(w.Name) {
			if err := b.time(w); err != nil {
				return fmt.Errorf("%s: %w", w.Name, err)
			}
		}
	}
	fmt.Println("\n≠ marks a peer whose output differs from streamq's.")
	if chosen.MatchString("start-up") {
		b.startUp()
	}
	if chosen.MatchString("delay") {
		if err := b.delay(); err != nil {
			return err
		}
	}
	if b.wrong > 0 {
		return fmt.Errorf("%d outputs differ from those of jq", b.wrong)
	}
	return nil
}

// time prints one row. Peers run once: they take so much longer that noise matters less.
func (b *bench) time(w workload.Workload) error {
	path, size, err := b.inputs.Build(w.Input)
	if err != nil {
		return err
	}
	ours := append([]string{b.streamq}, w.Args...)
	file, err := best(b.runs, ours, path, false)
	if err != nil {
		return err
	}
	pipe, pipeErr := best(b.runs, ours, path, true)
	fmt.Printf("%-28s%8s%8.0f%8s%8d", w.Name, file.millis(nil), float64(size)/1e6/file.took.Seconds(), pipe.millis(pipeErr), max(file.peak, pipe.peak)>>20)
	var output []byte
	if w.IsFilter() {
		output = digest(ours, path)
	}
	for _, peer := range b.peers {
		if w.PeerArgs == nil {
			break
		}
		theirs, mark := append([]string{peer}, w.PeerArgs...), ""
		if w.IsFilter() && !bytes.Equal(output, digest(theirs, path)) {
			if mark = "≠"; peer == "jq" {
				b.wrong++
			}
		}
		file, fileErr := best(1, theirs, path, false)
		pipe, pipeErr := best(1, theirs, path, true)
		fmt.Printf("%8s%8s", mark+file.millis(fileErr), pipe.millis(pipeErr))
	}
	fmt.Println()
	return nil
}

func (b *bench) startUp() {
	const small, runs = "fixtures/claude/plain.jsonl", 100
	fmt.Printf("\nstart-up on %s, best of %d\n", small, runs)
	commands := [][]string{{b.streamq, ".type"}, {b.streamq, "gate"}, {b.streamq, "watch"}}
	for _, peer := range b.peers {
		commands = append(commands, []string{peer, ".type"})
	}
	for _, command := range commands {
		if m, err := best(runs, command, small, false); err == nil {
			fmt.Printf("  %-26s%6.1f ms\n", strings.Join(command, " "), float64(m.took)/float64(time.Millisecond))
		}
	}
}
