//go:build unix

package agent

import (
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
)

// A tree is the agent and its descendants, whatever group or session they have moved to.
//
// With a terminal, the agent stays in our process group, as a shell's pipeline
// does: it can then prompt there, in the foreground or after fg. Without one it
// gets a group of its own, so that a signal for us reaches it only as an interrupt.
type tree struct {
	root int
	// strangers are the children that we had before, such as a shell's >(…).
	strangers []process
	witness   *witness
	closed    chan struct{}

	mu sync.Mutex
	// known holds when each member started, since process ids are reused.
	known map[int]string
}

// A process is a row of the system's process table.
type process struct {
	pid, parent, group int
	started            string
	isZombie           bool
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	t := &tree{closed: make(chan struct{}), known: make(map[int]string)}
	sharesGroup := hasTerminal()
	if sharesGroup {
		t.witness = startWitness()
	}
	t.strangers = slices.DeleteFunc(processTable(), func(p process) bool { return p.parent != os.Getpid() })
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: !sharesGroup}
	adoptOrphans(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		t.close()
		return nil, err
	}
	t.root = cmd.Process.Pid
	go t.watch()
	return t, nil
}

// members returns the living members, parents first, and reaps the dead orphans.
func (t *tree) members() []process {
	t.mu.Lock()
	defer t.mu.Unlock()
	if isClosed(t.closed) {
		return nil
	}
	var members []process
	children := make(map[int][]process)
	self := os.Getpid()
	for _, p := range processTable() {
		isStranger := slices.ContainsFunc(t.strangers, p.isSame)
		isOurChild := p.parent == self && (p.pid == t.root || adoptsOrphans && !isStranger)
		if isOurChild || p.group == t.root || t.known[p.pid] == p.started {
			members = append(members, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	clear(t.known)
	for i := 0; i < len(members); i++ {
		p := members[i]
		members = append(members, children[p.pid]...)
		t.known[p.pid] = p.started
		if p.isZombie && p.parent == self && p.pid != t.root {
			_, _ = syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil) // Nobody asks how an orphan ended.
		}
	}
	return slices.DeleteFunc(members, func(p process) bool { return p.isZombie })
}

func (p process) isSame(other process) bool { return p.pid == other.pid && p.started == other.started }

// signal sends each signal to the members, but for those in the spared group.
func (t *tree) signal(sparedGroup int, signals ...syscall.Signal) {
	members := t.members()
	// A group that a member leads is signalled as a whole, which also reaches what has
	// been started in it since the list was made.
	var targets []int
	for _, p := range members {
		target := -p.group
		if !slices.ContainsFunc(members, func(leader process) bool { return leader.pid == p.group }) {
			target = p.pid
		}
		if p.group != sparedGroup && !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}
	for _, signal := range signals {
		for _, target := range targets {
			_ = syscall.Kill(target, signal) // It may be gone, or not ours to signal.
		}
	}
}

const noGroup = -1

// interrupt reports whether the members now have an interrupt to act on.
func (t *tree) interrupt(received os.Signal) bool {
	spared := noGroup
	if received == os.Interrupt && t.witness.sawSignal() {
		spared = syscall.Getpgrp() // Ctrl-C went to all of it.
	}
	// A stopped process must run to notice.
	t.signal(spared, syscall.SIGINT, syscall.SIGCONT)
	return true
}

func (t *tree) terminate()    { t.signal(noGroup, syscall.SIGTERM, syscall.SIGCONT) }
func (t *tree) kill()         { t.signal(noGroup, syscall.SIGKILL) }
func (t *tree) isEmpty() bool { return len(t.members()) == 0 }

func (t *tree) close() {
	close(t.closed)
	t.witness.close()
}

func hasTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	return err == nil && terminal.Close() == nil
}
