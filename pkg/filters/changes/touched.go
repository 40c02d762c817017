package changes

import (
	"strings"

	"github.com/streamq/streamq/pkg/runs"
)

// Touched holds the paths that each run has changed, by its number, in the order of
// their first change. It needs nothing to be decoded.
type Touched map[int]*PathSet

// Observe takes the next update.
func (t Touched) Observe(u *runs.Update) {
	if u.Kind == runs.Repeated {
		u = u.Inner
	}
	switch u.Kind {
	case runs.CallEnded:
		for name := range Paths(u.Call) {
			if t[u.Run.Number] == nil {
				t[u.Run.Number] = new(PathSet)
			}
			t[u.Run.Number].add(strings.TrimPrefix(name, "./"))
		}
	case runs.RunEnded:
		if paths := t[u.Run.Number]; paths != nil {
			paths.has = nil
		}
	}
}

// A PathSet holds each path once.
type PathSet struct {
	list []string
	// has is dropped at the run's end, and made again if another record of the run follows.
	has map[string]bool
}

func (p *PathSet) add(name string) {
	if p.has == nil {
		p.has = map[string]bool{}
		for _, earlier := range p.list {
			p.has[earlier] = true
		}
	}
	if !p.has[name] {
		p.has[name] = true
		p.list = append(p.list, name)
	}
}

// List returns the paths. A nil set has none.
func (p *PathSet) List() []string {
	if p == nil {
		return nil
	}
	return p.list
}
