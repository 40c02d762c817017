package agent

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tree is the agent and its descendants, in a job object. Closing the job ends
// them all, also if we are killed. They share our console, so Ctrl-C reaches them.
type tree struct {
	mu  sync.Mutex
	job windows.Handle // 0 once it is closed
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tree{job: job}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		// Suspended, it can start nothing before it is in the job.
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
		err = cmd.Start()
	}
	if err != nil {
		t.close()
		return nil, err
	}
	if err := t.admit(cmd.Process); err != nil {
		t.close()
		_ = cmd.Process.Kill() // It may not have got into the job.
		_ = cmd.Wait()
		return nil, err
	}
	return t, nil
}

// admit puts a suspended process in the job, and lets it run.
func (t *tree) admit(process *os.Process) error {
	var assignErr error
	err := process.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(t.job, windows.Handle(handle))
	})
	if err != nil || assignErr != nil {
		return errors.Join(err, assignErr)
	}
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(threads)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	err = windows.Thread32First(threads, &entry)
	for err == nil && int(entry.OwnerProcessID) != process.Pid {
		err = windows.Thread32Next(threads, &entry)
	}
	if err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

// interrupt reports whether the members have an interrupt to act on. Only the
// console can send one.
func (t *tree) interrupt(received os.Signal) bool { return received == os.Interrupt }

func (t *tree) terminate() { t.close() }
func (t *tree) kill()      { t.close() }

func (t *tree) isEmpty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.job == 0
}

func (t *tree) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job != 0 {
		_ = windows.CloseHandle(t.job) // It fails only for a handle that is not open.
		t.job = 0
	}
}
