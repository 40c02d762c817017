package sources

import "github.com/streamq/streamq/pkg/events"

// A place is where a file stands among one agent's saved sessions.
type place struct {
	agent *events.Agent
	events.SavedFile
}

type conversation struct {
	agent *events.Agent
	key   string
}

// families ties the files of subagents to those of their parents.
type families struct {
	prefaces, children map[*file][]*file
	// tied holds the files that are in either map.
	tied, taken map[*file]bool
}

func newFamilies(files []*file) *families {
	conversations := make(map[conversation]*file, len(files))
	for _, f := range files {
		for _, p := range f.places {
			if c := (conversation{p.agent, p.Key}); p.Role == events.Conversation && conversations[c] == nil {
				conversations[c] = f
			}
		}
	}
	all := &families{
		prefaces: make(map[*file][]*file),
		children: make(map[*file][]*file),
		tied:     make(map[*file]bool),
		taken:    make(map[*file]bool, len(files)),
	}
	for _, f := range files {
		for _, p := range f.places {
			if own := conversations[conversation{p.agent, p.Key}]; own != nil && p.Role == events.Preface {
				all.prefaces[own] = append(all.prefaces[own], f)
				all.tied[f] = true
			} else if parent := conversations[conversation{p.agent, p.Parent}]; parent != nil && p.Parent != "" {
				all.children[parent] = append(all.children[parent], f)
				all.tied[f] = true
			}
		}
	}
	return all
}

// appendFamily appends a file between its prefaces and its descendants, but no file twice.
func (all *families) appendFamily(list []*file, f *file) []*file {
	if all.taken[f] {
		return list
	}
	all.taken[f] = true
	for _, preface := range all.prefaces[f] {
		list = all.appendFamily(list, preface)
	}
	list = append(list, f)
	for _, child := range all.children[f] {
		list = all.appendFamily(list, child)
	}
	return list
}

// withFamiliesTogether moves the files of subagents to right after their parents'.
func withFamiliesTogether(files []*file) []*file {
	all := newFamilies(files)
	var list []*file
	for _, f := range files {
		if !all.tied[f] {
			list = all.appendFamily(list, f)
		}
	}
	// Files that name each other as parents are still read.
	for _, f := range files {
		list = all.appendFamily(list, f)
	}
	return list
}
