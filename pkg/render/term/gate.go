package term

import (
	"bufio"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// NewGate returns the view of the findings, each as soon as it is known, and the verdict.
func NewGate(w *bufio.Writer, style Style) render.View {
	return &gateView{printer: printer{style, w}, listed: listing{}}
}

type gateView struct {
	render.Base
	printer
	listed listing
	advice string // that of the finding before
}

func (v *gateView) Want() render.Want { return render.Want{Findings: true} }

func (v *gateView) Finding(f filters.Finding) {
	if f, shown := v.listed.admit(f); shown {
		v.printFinding(f, f.Advice != v.advice)
		v.advice = f.Advice
	}
}

func (v *gateView) Finish(verdict filters.Verdict) {
	for _, line := range phrase.NotChecked(v.Guard, verdict) {
		v.printWrapped("", "  ", faint, line)
	}
	v.printHeadline(verdict)
}
