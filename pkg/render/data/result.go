package data

import (
	"bufio"
	"io"
	"strings"

	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// ResultOptions are the settings of [NewResult].
type ResultOptions struct {
	// Structured leaves out an answer that is no payload.
	Structured bool
	// JSON prints an answer as a JSON string, so that each run gives one JSON line.
	JSON bool
	// Defused keeps a CI runner from obeying the output.
	Defused bool
	// Masker, unless nil, hides secrets.
	Masker *safe.Masker
}

// NewResult returns the view of each run's payload, or else its final answer.
func NewResult(w *bufio.Writer, options ResultOptions) render.View {
	return &resultView{w: w, ResultOptions: options}
}

type resultView struct {
	render.Base
	w *bufio.Writer
	ResultOptions
}

func (v *resultView) Observe(u *runs.Update) {
	if u.Kind != runs.RunEnded {
		return
	}
	var line []byte
	isJSON := v.JSON || u.Run.Payload != nil
	switch r := u.Run; {
	case r.Payload != nil:
		line = safe.AppendJSON(nil, r.Payload, v.Masker)
	case v.Structured || r.Answer == "":
		return
	case v.JSON:
		line = safe.AppendString(nil, v.Masker.MaskData(r.Answer))
	default:
		line = []byte(strings.TrimSuffix(v.Masker.Mask(safe.Clean(r.Answer)), "\n"))
	}
	var w io.Writer = v.w
	if v.Defused {
		w = safe.Defuse(w, isJSON)
	}
	_, _ = w.Write(line)
	_, _ = io.WriteString(w, "\n")
}
