package agent

import "syscall"

// dieWithParent covers the one end that cannot be handled: our being killed.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGTERM }
