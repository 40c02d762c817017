package term

import (
	"bufio"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewGate returns the view of the findings, as they become known, and the verdict.
func NewGate(w *bufio.Writer, style Style) render.View {
	v := &gateView{printer: printer{style, w}}
	v.findingQueue = newFindingQueue(style.Guard, v.printEntry)
	return v
}

type gateView struct {
	*findingQueue
	printer
	advice string // that of the entry before
}

func (v *gateView) printEntry(group *phrase.Group) {
	isRepeated := group.Advice == v.advice
	v.advice = group.Advice
	if isRepeated {
		group.Advice = ""
	}
	v.printGroup(group, phrase.RunName(group.Run))
}

func (v *gateView) Observe(u *runs.Update) {
	v.findingQueue.Observe(u)
	if isRetry(u) {
		v.release()
		v.advice = ""
		v.println(v.paint(yellow, retried))
	}
}

func (v *gateView) Finish(verdict filters.Verdict) {
	v.release()
	for _, line := range phrase.NotChecked(v.Guard, verdict) {
		v.printWrapped("", "  ", faint, line)
	}
	v.printHeadline(verdict, "")
}
