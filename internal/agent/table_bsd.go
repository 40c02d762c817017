//go:build unix && !linux

package agent

import (
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// adoptsOrphans is true where a descendant whose parent ends becomes our child.
const adoptsOrphans = false

func adoptOrphans(*syscall.SysProcAttr) {}

// watch notes each descendant while its parent can still show that it is one.
func (t *tree) watch() {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			t.members()
		case <-t.closed:
			return
		}
	}
}

func processTable() []process {
	ps := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=", "-o", "lstart=")
	ps.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of the reach of Ctrl-C
	rows, _ := ps.Output()                               // What cannot be listed cannot be ended.
	var table []process
	for row := range strings.Lines(string(rows)) {
		const pid, parent, group, state, startTime = 0, 1, 2, 3, 4
		fields := strings.Fields(row)
		if len(fields) <= startTime {
			continue
		}
		p := process{started: strings.Join(fields[startTime:], " "), isZombie: fields[state][0] == 'Z'}
		p.pid, _ = strconv.Atoi(fields[pid])
		p.parent, _ = strconv.Atoi(fields[parent])
		p.group, _ = strconv.Atoi(fields[group])
		table = append(table, p)
	}
	return table
}
