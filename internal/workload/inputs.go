package workload

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Inputs are made as they are needed, and never held in memory: the peak of a
// child process starts from that of its parent.
type Inputs struct {
	// Fixtures is the folder of recordings that they are made from, and Folder the one that they are kept in.
	Fixtures, Folder string
	// Size is that of each, in bytes. Seed decides the order of its runs.
	Size int
	Seed uint64
}

// sources are the fixtures that each input repeats. The others use claude's.
var sources = map[string]string{
	"claude":        "claude/{coding,rich,mcp-ok,hooks,schema-ok,subagent-one,subagent-parallel-forward,subagent-background}.jsonl",
	"partial":       "claude/{rich,plain,tools-overlap,drop-reset,subagent-one,coding}-partial.jsonl",
	"qwen":          "qwen/{coding,partials,subagent-single,schema-ok,multiturn}.jsonl",
	"gemini":        "gemini/{coding,plain,mcp,subagent}.jsonl",
	"codex":         "codex/{coding,plain,mcp,subagent}.jsonl",
	"opencode":      "opencode/{coding,plain,mcp,subagent,v2-coding}.jsonl",
	"copilot":       "copilot/{coding,plain,mcp,subagent}.jsonl",
	"pi":            "pi/{coding,plain,mcp-codemode,subagent}.jsonl",
	"cursor":        "cursor/{coding,partial}.jsonl",
	"amp":           "amp/{coding,subagent}.jsonl",
	"codex-saved":   "transcripts/codex/{coding,plain,resume}.jsonl",
	"gemini-saved":  "transcripts/gemini/{coding,resume}.jsonl",
	"copilot-saved": "copilot/{subagent}.saved.jsonl",
	"saved":         "transcripts/claude/{coding,subagent-one,resume}/*.jsonl",
	"qwen-saved":    "transcripts/qwen/{coding,subagent-single}/chats/*.jsonl",
}

const smallFiles = 5000

// Build returns the path of an input, and how many bytes of JSON it stands for.
func (in *Inputs) Build(name string) (path string, size int, err error) {
	path, size = filepath.Join(in.Folder, fmt.Sprintf("%s-%d-%d", name, in.Size, in.Seed)), in.Size
	if name == "record" {
		size = 100e6
	}
	if _, err := os.Stat(path); err != nil {
		err = in.write(name, path, size)
		if err != nil {
			return "", 0, errors.Join(err, os.RemoveAll(path))
		}
	}
	if info, err := os.Stat(path); err == nil && name == "calls" {
		size = int(info.Size())
	}
	return path, size, nil
}

func (in *Inputs) write(name, path string, size int) error {
	runs, err := newRunMaker(in.Fixtures, cmp.Or(sources[name], sources["claude"]), in.Seed)
	if err != nil {
		return err
	}
	if name != "files" {
		return create(path, func(w *bufio.Writer) error { return writeForm(w, name, runs, size) })
	}
	err = os.MkdirAll(path, 0o777)
	for i, written := 1, 0; i <= smallFiles && err == nil; i++ {
		err = create(filepath.Join(path, fmt.Sprintf("%04d.jsonl", i)), func(w *bufio.Writer) error {
			// Whole runs would be too uneven, so a file takes lines up to its share.
			for line := range runs.lines {
				n, _ := w.Write(line)
				written += n
				if written >= size/smallFiles*i {
					break
				}
			}
			return nil
		})
	}
	return err
}

// create lets fill ignore write errors, which stay with the writer.
func create(path string, fill func(*bufio.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	return errors.Join(fill(w), w.Flush(), file.Close())
}

func writeForm(w *bufio.Writer, name string, runs *runMaker, size int) error {
	const call = `{"type":"assistant","message":{"id":"m%d","content":[{"type":"tool_use",` +
		`"id":"t%[1]d","name":"Bash","input":{"command":"make step-%[1]d"}}]}}` + "\n"
	const output = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%[1]d","content":"`
	switch name {
	case "record":
		fmt.Fprintf(w, call+output, 0)
		for line := strings.Repeat("x", 98) + `\n`; size > 0; size -= len(line) {
			fmt.Fprint(w, line)
		}
		fmt.Fprintln(w, `"}]}}`)
	case "calls":
		for i := range 100_000 {
			fmt.Fprintf(w, call+output+"done\"}]}}\n", i)
		}
	case "array":
		separator := "["
		runs.write(size, func(line []byte) int {
			n, _ := fmt.Fprintf(w, "%s%s", separator, bytes.TrimSpace(line))
			separator = ","
			return n
		})
		fmt.Fprintln(w, "]")
	case "indented":
		runs.write(size, func(line []byte) int {
			var indented bytes.Buffer
			_ = json.Indent(&indented, line, "", "  ") // The fixtures are valid.
			n, _ := w.Write(indented.Bytes())
			return n
		})
	case "gzip":
		return compress(gzip.NewWriter(w), runs, size)
	case "zstd":
		encoder, err := zstd.NewWriter(w, zstd.WithWindowSize(2<<20), zstd.WithEncoderConcurrency(1))
		if err != nil {
			return err
		}
		return compress(encoder, runs, size)
	default:
		runs.write(size, func(line []byte) int { _, _ = w.Write(line); return len(line) })
	}
	return nil
}

func compress(w io.WriteCloser, runs *runMaker, size int) error {
	runs.write(size, func(line []byte) int { _, _ = w.Write(line); return len(line) })
	return w.Close()
}
