package term

import (
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// A findingQueue is the part of a view that passes findings on while the input is
// read. A new kind of failure goes at once. Its repeats, warnings and denials wait
// for the end of their turn, and go as one group.
type findingQueue struct {
	render.Base
	guard safe.Guard
	show  func(*phrase.Group)

	waiting []filters.Finding
	latest  filters.Finding // the last failure that went at once
	shown   map[findingKind]int
}

type findingKind struct {
	check filters.Check
	level filters.Level
}

const (
	// maxWaiting bounds the memory that a flood of findings takes.
	maxWaiting = filters.MaxFindings - 1
	// maxShown is how many groups of one kind are printed for people to read.
	maxShown = 100
)

func newFindingQueue(guard safe.Guard, show func(*phrase.Group)) *findingQueue {
	return &findingQueue{guard: guard, show: show, shown: map[findingKind]int{}}
}

func (q *findingQueue) Want() render.Want { return render.Want{Findings: true} }

func (q *findingQueue) Finding(f filters.Finding) {
	if q.shown[findingKind{f.Check, f.Level}] > maxShown {
		return
	}
	q.waiting = append(q.waiting, f)
	isRepeat := f.Check == q.latest.Check && f.Run == q.latest.Run
	if f.Level == filters.LevelFail && f.Check != filters.Denied && !isRepeat {
		q.latest = f
		q.release()
	} else if len(q.waiting) == maxWaiting {
		q.release()
	}
}

func (q *findingQueue) Observe(u *runs.Update) {
	if len(q.waiting) > 0 && (u.Kind == runs.TurnEnded || u.Kind == runs.RunEnded) {
		q.release()
	}
}

func (q *findingQueue) Finish(filters.Verdict) { q.release() }

func (q *findingQueue) release() {
	for _, group := range phrase.Groups(q.guard, q.waiting) {
		kind := findingKind{group.Check, group.Level}
		q.shown[kind]++
		if q.shown[kind] <= maxShown {
			q.show(group)
		} else if q.shown[kind] == maxShown+1 {
			const message = "there are more of these, which gate --json lists"
			last := filters.Finding{Check: group.Check, Level: group.Level, Message: message}
			q.show(phrase.Groups(q.guard, []filters.Finding{last})[0])
		}
	}
	q.waiting = q.waiting[:0]
}
