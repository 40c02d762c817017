package runs

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// An answer is the main agent's text since it last used a tool or was prompted:
// its latest reply, and any cut ones that this continues.
type answer struct {
	blocks    []events.Block
	continued bool
}

func (a *answer) reset() { *a = answer{blocks: a.blocks[:0]} }

func (a *answer) add(block events.Block) {
	n := len(a.blocks)
	isNewReply := n > 0 && (a.blocks[n-1].Reply != block.Reply || block.Reply == "")
	// A model that is asked to go on may start over instead.
	if isNewReply && (!a.continued || strings.HasPrefix(block.Text, a.blocks[0].Text)) {
		a.reset()
	}
	a.blocks = append(a.blocks, block)
	a.continued = false
}

// withdraw removes the block with an id, or all for none, and reports whether
// there was any.
func (a *answer) withdraw(id string) bool {
	before := len(a.blocks)
	if id == "" {
		a.blocks = a.blocks[:0]
		return before > 0
	}
	from := max(before-searchLimit, 0)
	kept := slices.DeleteFunc(a.blocks[from:], func(b events.Block) bool { return b.ID == id })
	a.blocks = a.blocks[:from+len(kept)]
	return len(a.blocks) < before
}

// text joins the blocks as the API means them: with nothing between.
func (a *answer) text() string {
	if len(a.blocks) == 1 {
		return a.blocks[0].Text
	}
	var joined strings.Builder
	for _, block := range a.blocks {
		joined.WriteString(block.Text)
	}
	return joined.String()
}
