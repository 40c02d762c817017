package agent

import (
	"bytes"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptsOrphans is true where a descendant whose parent ends becomes our child.
const adoptsOrphans = true

func adoptOrphans(agent *syscall.SysProcAttr) {
	// Without it, the tree is still followed by parents and by group.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	// This covers the one end that cannot be handled: our being killed.
	agent.Pdeathsig = syscall.SIGTERM
}

// watch reaps the orphans that end while the agent runs.
func (t *tree) watch() {
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, syscall.SIGCHLD)
	defer signal.Stop(ended)
	for {
		select {
		case <-ended:
			t.members()
		case <-t.closed:
			return
		}
	}
}

func processTable() []process {
	entries, _ := os.ReadDir("/proc") // What cannot be listed cannot be ended.
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		// The fields are those of proc_pid_stat(5), after the name in parentheses.
		const state, parent, group, threads, startTime = 0, 1, 2, 17, 19
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // It may have just ended.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) <= startTime {
			continue
		}
		// A process whose first thread alone has ended is shown as a zombie too.
		p := process{pid: pid, started: fields[startTime], isZombie: fields[state] == "Z" && fields[threads] == "1"}
		p.parent, _ = strconv.Atoi(fields[parent])
		p.group, _ = strconv.Atoi(fields[group])
		table = append(table, p)
	}
	return table
}
