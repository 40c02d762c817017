//go:build unix

package agent

import (
	"os"
	"syscall"
)

// Signals returns those that are to be passed on to an agent.
func Signals() []os.Signal {
	return []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT}
}

func ownGroup() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(attributes)
	return attributes
}

func signalGroup(leader *os.Process, signal os.Signal) {
	if number, ok := signal.(syscall.Signal); ok {
		// These fail only if the group is gone. A stopped process must run to notice.
		_ = syscall.Kill(-leader.Pid, number)
		_ = syscall.Kill(-leader.Pid, syscall.SIGCONT)
	}
}

func groupIsAlive(leader *os.Process) bool { return syscall.Kill(-leader.Pid, 0) == nil }
