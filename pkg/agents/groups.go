package agents

import (
	"maps"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// Sources that are open at once come in groups: a log with its rotations, or a saved
// session with its subagents. Each group is routed as if it were the whole input.

// A group is the router's memory of one while another has its turn.
type group struct {
	recognised *events.Dialect
	sessions   sessions
	writers    writers
}

// turnToGroup gives the turn to the group with a number.
func (r *router) turnToGroup(number int32) {
	if number == r.group {
		return
	}
	numbered := r.numbered
	put(&r.groups, r.group, group{r.recognised, r.sessions, r.writers})
	next := r.groups[number]
	delete(r.groups, number)
	r.group = number
	r.recognised = next.recognised
	r.sessions = next.sessions
	r.writers = next.writers
	r.numbered = numbered
}

// endPart ends one source of a group, which another may continue.
func (r *router) endPart(err error, endsGroup bool) {
	if err != nil {
		r.emitSourceEnd(err)
	}
	if !endsGroup {
		return
	}
	r.endWriters()
	r.endSaved()
	r.emitSourceEnd(nil)
	ended := r.group
	r.turnToGroup(0)
	delete(r.groups, ended)
}

// endInput ends the sessions that are left, in every group.
func (r *router) endInput() {
	for _, number := range append(slices.Sorted(maps.Keys(r.groups)), r.group) {
		r.turnToGroup(number)
		r.endWriters()
		r.endSaved()
	}
}
