package agent

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Signals returns those that are to be passed on to an agent.
func Signals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// ownGroup leaves the agent on our console, so that Ctrl-C reaches it directly.
func ownGroup() *syscall.SysProcAttr { return nil }

// signalGroup ends the process tree, as Windows has no polite way to.
func signalGroup(leader *os.Process, signal os.Signal) {
	if signal != os.Interrupt && leader.Signal(syscall.Signal(0)) != os.ErrProcessDone { //nolint:errorlint // It is returned as it is.
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	}
}

func groupIsAlive(*os.Process) bool { return false }
